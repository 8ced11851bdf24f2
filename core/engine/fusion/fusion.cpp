#include "core/engine/fusion/fusion.h"

#include "core/engine/layers/window.h"
#include "core/engine/weights.h"

namespace cairn {
namespace {

bool isPlainConvolution(const Layer& layer) {
    return layer.type() == "Conv2d" && layer.arguments().integer("groups") == 1 &&
           layer.window()->dilation == Window::Pair{1, 1};
}

bool isPlainMaxPool(const Layer& layer) {
    return layer.type() == "MaxPool2d" && layer.window()->padding == Window::Pair{0, 0} &&
           layer.window()->dilation == Window::Pair{1, 1} && !layer.window()->roundUp;
}

} // namespace

Shape fusedStrides(const Layer& layer) {
    // Vectors run along the outputs, unless there are too few of those to fill one.
    constexpr std::int64_t fewOutputs = 16;
    const Shape& shape = layer.entries().at(0).shape;
    if (layer.type() == "Linear" && (shape[0] >= fewOutputs || shape[0] > shape[1]))
        return {1, shape[0]};
    if (isPlainConvolution(layer))
        return {1, shape[0], shape[3] * shape[1] * shape[0], shape[1] * shape[0]};
    return {};
}

std::size_t planFused(std::span<const std::unique_ptr<Layer>> layers, Plan& plan, Signal& signal) {
    const Layer& first = *layers[0];
    const bool isBatchNorm = first.type().starts_with("BatchNorm");
    if (!plan.weights().kernels() || (first.type() != "Linear" && !isBatchNorm && !isPlainConvolution(first)))
        return 0;
    bool rectify = false;
    const Layer* pool = nullptr;
    std::size_t taken = 1;
    // ReLU and a max pool give the same in either order.
    for (; taken < layers.size(); ++taken) {
        if (!rectify && layers[taken]->type() == "ReLU")
            rectify = true;
        else if (!pool && isPlainMaxPool(*layers[taken]))
            pool = layers[taken].get();
        else
            break;
    }
    signal = first.type() == "Linear" ? planFusedLinear(first, rectify, plan, signal)
             : isBatchNorm            ? planFusedBatchNorm(first, rectify, pool, plan, signal)
                                      : planFusedConvolution(first, rectify, pool, plan, signal);
    return taken;
}

} // namespace cairn
