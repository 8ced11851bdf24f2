#pragma once

#include "core/base/error.h"
#include "core/base/value.h"

namespace cairn {

struct Pickled {
    /// Protocol 2, in the instructions that `torch.load(weights_only=True)` knows.
    std::string program;
    /// The program names each by its position here, and expects it in row-major order.
    std::vector<Array> storages;
};

enum class Pickling {
    /// The bytes depend on the value alone: nothing is shared, and each tensor gets a row-major storage of its own.
    ByValue,
    /// Values are written as their origins say, and share what they share in memory.
    AsRead,
};

/// Thrown at an Object that `torch.load(weights_only=True)` would refuse.
class UnsafeToLoad : public Error {
public:
    using Error::Error;
};

Pickled pickleValue(const Value& root, Pickling pickling);

} // namespace cairn
