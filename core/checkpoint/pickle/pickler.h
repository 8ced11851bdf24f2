#pragma once

#include "core/base/value.h"

namespace cairn {

struct Pickled {
    /// Protocol 2, in the instructions that `torch.load(weights_only=True)` knows.
    std::string program;
    /// The program names each by its position here, and expects it in row-major order.
    std::vector<Array> storages;
};

/// Throws an Error at an Object.
Pickled pickleValue(const Value& root);

} // namespace cairn
