#pragma once

#include "core/network/layer.h"

#include <map>

namespace at {
class Tensor;
}

namespace cairn::test {

/// The layer's training pass in ATen's composite operations, as torch.nn calls them, for autograd to follow.
/// Dropout is left out.
at::Tensor forwardWithAutograd(const Layer& layer, const std::map<std::string, at::Tensor>& tensors,
                               const at::Tensor& x);

} // namespace cairn::test
