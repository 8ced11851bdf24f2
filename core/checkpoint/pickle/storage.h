#pragma once

#include "core/checkpoint/pickle/unpickle.h"

#include <map>

namespace cairn {

/// The element type of a storage class such as "torch.FloatStorage"; bytes for an untyped or unknown one.
DType storageDType(std::string_view className);

/// Answers a pickle's references to what lies outside it, and fetches each storage once.
class Storages {
public:
    explicit Storages(const PickleContext& context) : m_context(context) {}

    /// A storage is given as an Array of one dimension.
    Value resolve(const Value& persistentId);

private:
    const Bytes& fetch(const std::string& key, DType dtype);

    const PickleContext& m_context;
    std::map<std::string, Bytes> m_fetched;
};

} // namespace cairn
