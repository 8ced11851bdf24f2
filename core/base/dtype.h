#pragma once

#include <cstddef>
#include <string_view>

namespace cairn {

enum class DType { Bool, UInt8, Int8, Int16, Int32, Int64, Float16, BFloat16, Float32, Float64 };

/// PyTorch's name without the module: "float32".
std::string_view dtypeName(DType dtype);
std::size_t dtypeSize(DType dtype);

} // namespace cairn
