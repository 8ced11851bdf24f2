"""The ResNets, with torchvision's keys and first weights."""

from typing import Any

from ..primitives import is_unknown, refuse
from ..torch import nn
from ..torch.nn._module import require_checkpoint
from . import models

resnet = models


class _Block(nn.Module):
    """Convolutions, each with its norm, around which the input is added."""

    def __init__(self, convolutions: list[Any], downsample: Any, stride: int, norm: Any) -> None:
        super().__init__()
        for number, convolution in enumerate(convolutions, 1):
            self.add_module(f"conv{number}", convolution)
            self.add_module(f"bn{number}", (norm or nn.BatchNorm2d)(convolution.out_channels))
            if number == (1 if len(convolutions) == 2 else 3):
                self.relu = nn.ReLU(inplace=True)
        self.downsample, self.stride, self._depth = downsample, stride, len(convolutions)

    def forward(self, x: Any) -> Any:
        out = self.bn2(self.conv2(self.relu(self.bn1(self.conv1(x)))))
        if self._depth == 3:
            out = self.bn3(self.conv3(self.relu(out)))
        return self.relu(out + (x if self.downsample is None else self.downsample(x)))


def conv3x3(in_planes: int, out_planes: int, stride: int = 1, groups: int = 1, dilation: int = 1) -> Any:
    return nn.Conv2d(in_planes, out_planes, 3, stride, dilation, dilation, groups, bias=False)


def conv1x1(in_planes: int, out_planes: int, stride: int = 1) -> Any:
    return nn.Conv2d(in_planes, out_planes, 1, stride, bias=False)


class BasicBlock(_Block):
    expansion = 1

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        if (groups, base_width, dilation) != (1, 64, 1):
            refuse("A BasicBlock has one group, a base_width of 64 and no dilation.")
        super().__init__([conv3x3(inplanes, planes, stride), conv3x3(planes, planes)], downsample, stride, norm_layer)


class Bottleneck(_Block):
    expansion = 4

    def __init__(
        self,
        inplanes: int,
        planes: int,
        stride: int = 1,
        downsample: Any = None,
        groups: int = 1,
        base_width: int = 64,
        dilation: int = 1,
        norm_layer: Any = None,
    ) -> None:
        width = planes * base_width // 64 * groups
        convolutions = [conv1x1(inplanes, width), conv3x3(width, width, stride, groups, dilation)]
        super().__init__([*convolutions, conv1x1(width, planes * self.expansion)], downsample, stride, norm_layer)


class ResNet(nn.Module):
    def __init__(
        self,
        block: Any,
        layers: list[int],
        num_classes: int = 1000,
        zero_init_residual: bool = False,
        groups: int = 1,
        width_per_group: int = 64,
    ) -> None:
        super().__init__()
        if block is not BasicBlock and block is not Bottleneck:
            refuse(
                "Cairn knows torchvision's ResNet only with its own blocks. Put torchvision's source beside the file."
            )
        self.inplanes, self.groups, self.base_width = 64, groups, width_per_group
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        self.relu, self.maxpool = nn.ReLU(inplace=True), nn.MaxPool2d(3, 2, 1)
        for stage in range(4):
            self.add_module(f"layer{stage + 1}", self._make_layer(block, 64 << stage, layers[stage], 2 if stage else 1))
        self.avgpool, self.fc = nn.AdaptiveAvgPool2d((1, 1)), nn.Linear(self.inplanes, num_classes)
        for module in self.modules():
            if isinstance(module, nn.Conv2d):
                nn.init.kaiming_normal_(module.weight, mode="fan_out", nonlinearity="relu")
            elif zero_init_residual and isinstance(module, _Block):
                getattr(module, f"bn{module._depth}").weight.zero_()

    def _make_layer(self, block: Any, planes: int, blocks: int, stride: int = 1) -> Any:
        inputs, self.inplanes, shortcut = self.inplanes, planes * block.expansion, None
        if stride != 1 or inputs != self.inplanes:
            shortcut = nn.Sequential(conv1x1(inputs, self.inplanes, stride), nn.BatchNorm2d(self.inplanes))
        first = block(inputs, planes, stride, shortcut, self.groups, self.base_width)
        rest = [block(self.inplanes, planes, 1, None, self.groups, self.base_width) for _ in range(1, blocks)]
        return nn.Sequential(first, *rest)

    def _forward_impl(self, x: Any) -> Any:
        x = self.maxpool(self.relu(self.bn1(self.conv1(x))))
        return self.fc(self.avgpool(self.layer4(self.layer3(self.layer2(self.layer1(x))))).flatten(1))

    def forward(self, x: Any) -> Any:
        return self._forward_impl(x)


def _builder(block: Any, layers: list[int], **fixed: Any) -> Any:
    def build(pretrained: Any = False, progress: bool = True, *, weights: Any = None, **named: Any) -> Any:
        if is_unknown(weights) or is_unknown(pretrained) or weights or pretrained:
            require_checkpoint("Cairn does not fetch pretrained weights. Use a checkpoint, or weights=None.")
        return ResNet(block, layers, **fixed, **named)

    return build


resnet18, resnet34 = _builder(BasicBlock, [2, 2, 2, 2]), _builder(BasicBlock, [3, 4, 6, 3])
resnet50, resnet101 = _builder(Bottleneck, [3, 4, 6, 3]), _builder(Bottleneck, [3, 4, 23, 3])
resnet152 = _builder(Bottleneck, [3, 8, 36, 3])
resnext50_32x4d = _builder(Bottleneck, [3, 4, 6, 3], groups=32, width_per_group=4)
resnext101_32x8d = _builder(Bottleneck, [3, 4, 23, 3], groups=32, width_per_group=8)
wide_resnet50_2 = _builder(Bottleneck, [3, 4, 6, 3], width_per_group=128)
wide_resnet101_2 = _builder(Bottleneck, [3, 4, 23, 3], width_per_group=128)
