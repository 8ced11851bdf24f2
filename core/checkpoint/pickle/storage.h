#pragma once

#include "core/checkpoint/pickle/unpickle.h"

#include <map>

namespace cairn {

/// The type of the origin of an Array that stands for a storage, and not for a tensor.
constexpr std::string_view storageOrigin = "torch.Storage";

/// The element type of a storage class such as "torch.FloatStorage"; bytes for an untyped or unknown one.
DType storageDType(std::string_view className);
Array wholeStorage(DType dtype, const Bytes& bytes);

/// Throws an Error if the file has nothing under a key that it uses.
template <typename Item>
Item lookUp(const std::map<std::string, Item>& known, const std::string& key) {
    const auto found = known.find(key);
    if (found == known.end())
        failDamaged("its pickle and its list of storages disagree on ", inQuotes(key));
    return found->second;
}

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
