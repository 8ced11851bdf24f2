#pragma once

#include "core/network/module.h"

#include <map>

namespace at {
class Tensor;
}

namespace cairn::test {

using Tensors = std::map<std::string, at::Tensor>;

/// The layer's training pass in ATen's composite operations, as torch.nn calls them, for autograd to follow.
/// Dropout is left out.
at::Tensor forwardWithAutograd(const Module& layer, const Tensors& tensors, const at::Tensor& x);

} // namespace cairn::test
