#include "core/network/notation/presets.h"

#include "core/base/text.h"

namespace cairn {
namespace {

/// With torchvision's names.
std::string basicBlock(int channels, int stride) {
    const std::string shortcut = concat(",\n        shortcut=downsample: Sequential(Conv2d(?, ", channels,
                                        ", 1, stride=", stride, ", bias=False), BatchNorm2d(?))");
    return concat("    Residual(\n        conv1: Conv2d(?, ", channels, ", 3, stride=", stride,
                  ", padding=1, bias=False), bn1: BatchNorm2d(?), relu: ReLU,\n", "        conv2: Conv2d(?, ", channels,
                  ", 3, padding=1, bias=False), bn2: BatchNorm2d(?)", stride > 1 ? shortcut : "", ", after=ReLU)\n");
}

std::string resNet(std::string text, int channels, int stages, int blocks) {
    for (int stage = 0; stage < stages; ++stage) {
        text += concat("\nlayer", stage + 1, ": Sequential(\n");
        for (int block = 0; block < blocks; ++block)
            text += basicBlock(channels << stage, stage > 0 && block == 0 ? 2 : 1);
        text += ')';
    }
    return text + "\navgpool: AdaptiveAvgPool2d(1), Flatten, fc: Linear(?, ?)";
}

} // namespace

const std::vector<Preset>& networkPresets() {
    static const std::vector<Preset> presets{
        {"Table, 128 hidden units", "Linear(?, 128)\nReLU\nLinear(?, ?)"},
        {"Table, with BatchNorm and Dropout",
         "Linear(?, 128), BatchNorm1d(?), ReLU, Dropout(0.2)\nLinear(?, 64), ReLU\nLinear(?, ?)"},
        {"CNN with conv1, conv2, fc1, fc2",
         "conv1: Conv2d(?, 32, 3, padding=1), ReLU, MaxPool2d(2)\nconv2: Conv2d(?, 64, 3, padding=1), ReLU, "
         "MaxPool2d(2)\nFlatten\nfc1: Linear(?, 512), ReLU\nfc2: Linear(?, ?)",
         true},
        {"CNN for CIFAR",
         "Conv2d(?, 32, 3, padding=1), ReLU, MaxPool2d(2)\nConv2d(?, 64, 3, padding=1), ReLU, "
         "MaxPool2d(2)\nFlatten\nLinear(?, 512), ReLU\nLinear(?, ?)",
         true},
        {"Images, 64 hidden units", "Flatten\nLinear(?, 64)\nReLU\nLinear(?, ?)", true},
        {"Images, 256 hidden units", "Flatten\nLinear(?, 256)\nReLU\nLinear(?, ?)", true},
        {"784-256-10 with fc1, fc2", "Flatten\nfc1: Linear(784, 256)\nReLU\nfc2: Linear(256, 10)", true},
        {"LeNet",
         "conv1: Conv2d(?, 6, 5), ReLU, MaxPool2d(2)\nconv2: Conv2d(?, 16, 5), ReLU, MaxPool2d(2)\nFlatten\nfc1: "
         "Linear(?, 120), ReLU\nfc2: Linear(?, 84), ReLU\nfc3: Linear(?, ?)",
         true},
        {"Small ResNet",
         resNet("conv1: Conv2d(?, 16, 3, padding=1, bias=False), bn1: BatchNorm2d(?), relu: ReLU", 16, 3, 1), true},
        {"ResNet-18, with torchvision's keys",
         resNet("conv1: Conv2d(?, 64, 7, stride=2, padding=3, bias=False), bn1: BatchNorm2d(?), relu: "
                "ReLU\nmaxpool: MaxPool2d(3, stride=2, padding=1)",
                64, 4, 2),
         true}};
    return presets;
}

} // namespace cairn
