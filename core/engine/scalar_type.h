#pragma once

#include "core/base/dtype.h"

#include <cstdint>

namespace c10 {
enum class ScalarType : std::int8_t;
}

namespace cairn {

/// ATen's name for a dtype. Throws an Error for one that networks do not compute with.
c10::ScalarType scalarTypeOf(DType dtype);

} // namespace cairn
