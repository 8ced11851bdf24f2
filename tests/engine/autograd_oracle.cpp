#include "tests/engine/autograd_oracle.h"

#include "core/base/dotted_path.h"

#include <ATen/TensorOperators.h>
#include <ATen/ops/adaptive_avg_pool2d.h>
#include <ATen/ops/avg_pool2d.h>
#include <ATen/ops/batch_norm.h>
#include <ATen/ops/conv2d.h>
#include <ATen/ops/elu.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/group_norm.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/leaky_relu.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/max_pool2d.h>
#include <ATen/ops/silu.h>

namespace cairn::test {

at::Tensor forwardWithAutograd(const Module& layer, const Tensors& tensors, const at::Tensor& x) {
    const Arguments& given = layer.arguments;
    const auto stride = [&] { return given.pair(given.value("stride").isNone() ? "kernel_size" : "stride"); };
    const auto own = [&](std::string_view name) {
        return tensors.contains(childPath(layer.path, name)) ? tensors.at(childPath(layer.path, name)) : at::Tensor();
    };
    const auto chain = [&] {
        at::Tensor main = x;
        at::Tensor bypass = x;
        const Module* after = nullptr;
        for (const Module& child : layer.children) {
            if (child.path.ends_with("shortcut"))
                bypass = forwardWithAutograd(child, tensors, x);
            else if (child.path.ends_with("after"))
                after = &child;
            else
                main = forwardWithAutograd(child, tensors, main);
        }
        main = given.name() == "Residual" ? main + bypass : main;
        return after ? forwardWithAutograd(*after, tensors, main) : main;
    };
    const auto batchNorm = [&] {
        const bool isFrozen = own("weight").defined() && !own("weight").requires_grad();
        own("num_batches_tracked").add_(isFrozen ? 0 : 1);
        return at::batch_norm(x, own("weight"), own("bias"), own("running_mean"), own("running_var"), !isFrozen,
                              given.number("momentum"), given.number("eps"), false);
    };
    const std::map<std::string, std::function<at::Tensor()>> operations{
        {"Sequential", chain},
        {"Residual", chain},
        {"Identity", [&] { return x; }},
        {"Dropout", [&] { return x; }},
        {"Dropout2d", [&] { return x; }},
        {"Flatten", [&] { return x.flatten(1); }},
        {"Linear", [&] { return at::linear(x, own("weight"), own("bias")); }},
        {"ReLU", [&] { return x.relu(); }},
        {"Tanh", [&] { return x.tanh(); }},
        {"Sigmoid", [&] { return x.sigmoid(); }},
        {"GELU", [&] { return at::gelu(x, given.value("approximate").text()); }},
        {"LeakyReLU", [&] { return at::leaky_relu(x, given.number("negative_slope")); }},
        {"ELU", [&] { return at::elu(x, given.number("alpha")); }},
        {"SiLU", [&] { return at::silu(x); }},
        {"PReLU", [&] { return x.prelu(own("weight")); }},
        {"Softmax", [&] { return x.softmax(1); }},
        {"LogSoftmax", [&] { return x.log_softmax(1); }},
        {"BatchNorm1d", batchNorm},
        {"BatchNorm2d", batchNorm},
        {"LayerNorm",
         [&] { return at::layer_norm(x, own("weight").sizes(), own("weight"), own("bias"), given.number("eps")); }},
        {"GroupNorm",
         [&] {
             return at::group_norm(x.contiguous(), given.integer("num_groups"), own("weight"), own("bias"),
                                   given.number("eps"));
         }},
        {"Conv2d",
         [&] {
             return at::conv2d(x, own("weight"), own("bias"), stride(), given.pair("padding", 0),
                               given.pair("dilation"), given.integer("groups"));
         }},
        {"MaxPool2d",
         [&] {
             return at::max_pool2d(x, given.pair("kernel_size"), stride(), given.pair("padding", 0),
                                   given.pair("dilation"), given.flag("ceil_mode"));
         }},
        {"AvgPool2d",
         [&] {
             return at::avg_pool2d(x, given.pair("kernel_size"), stride(), given.pair("padding", 0),
                                   given.flag("ceil_mode"), given.flag("count_include_pad"));
         }},
        {"AdaptiveAvgPool2d", [&] { return at::adaptive_avg_pool2d(x, given.pair("output_size")); }}};
    return operations.at(given.name())();
}

} // namespace cairn::test
