#pragma once

#include "core/network/graph.h"

namespace at {
class Tensor;
struct Generator;
} // namespace at

namespace cairn {

/// Its outputs, in main memory. It needs a generator only if it draws.
std::vector<at::Tensor> runProgram(const Program& program, const at::Generator* generator = nullptr);

/// A deep copy, as this dtype.
at::Tensor tensorFrom(const Array& values, DType dtype);

} // namespace cairn
