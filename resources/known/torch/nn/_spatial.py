from typing import Any

from ...primitives import refuse
from .._tensor import Tensor
from . import functional as F
from ._layers import add_weight_and_bias, draw_weight_and_bias
from ._module import Module
from ._plain import REQUIRED, plain_layer
from .utils import _ntuple


class _ConvNd(Module):
    _axes: int
    reset_parameters = draw_weight_and_bias

    def _describe(self, channels: tuple[int, int], groups: int, bias: bool, dtype: Any, **window: Any) -> None:
        self.in_channels, self.out_channels = channels
        self.groups = groups
        for name, value in window.items():
            self.__dict__[name] = value if isinstance(value, str) else _ntuple(self._axes)(value)
        if channels[0] % groups or channels[1] % groups:
            raise ValueError("groups must divide both in_channels and out_channels.")
        first, second = channels if self.transposed else channels[::-1]
        add_weight_and_bias(self, [first, second // groups, *self.kernel_size], channels[1], bias, dtype)


class _Conv(_ConvNd):
    transposed = False

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        dilation: Any = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.padding_mode = padding_mode
        window = {"kernel_size": kernel_size, "stride": stride, "padding": padding, "dilation": dilation}
        self._describe((in_channels, out_channels), groups, bias, dtype, output_padding=0, **window)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Any:
        return F.convolve(input, weight, bias, self.stride, self.padding, self.dilation, self.groups, self.padding_mode)

    def forward(self, input: Tensor) -> Any:
        return self._conv_forward(input, self.weight, self.bias)


class _ConvTranspose(_ConvNd):
    transposed = True

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Any,
        stride: Any = 1,
        padding: Any = 0,
        output_padding: Any = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Any = 1,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if padding_mode != "zeros":
            refuse("A transposed convolution pads only with zeros.")
        self.padding_mode = padding_mode
        window = {"kernel_size": kernel_size, "stride": stride, "padding": padding, "dilation": dilation}
        self._describe((in_channels, out_channels), groups, bias, dtype, output_padding=output_padding, **window)

    def forward(self, input: Tensor, output_size: Any = None) -> Any:
        extra = self.output_padding
        if output_size is not None:
            extra = [
                output_size[at]
                - ((input.shape[at] - 1) * self.stride[at] - 2 * self.padding[at] + 1)
                - self.dilation[at] * (self.kernel_size[at] - 1)
                for at in range(-self._axes, 0)
            ]
        return F.conv_transpose2d(
            input, self.weight, self.bias, self.stride, self.padding, extra, self.groups, self.dilation
        )


class Conv1d(_Conv):
    _axes = 1


class Conv2d(_Conv):
    _axes = 2


class Conv3d(_Conv):
    _axes = 3


class ConvTranspose1d(_ConvTranspose):
    _axes = 1


class ConvTranspose2d(_ConvTranspose):
    _axes = 2


class ConvTranspose3d(_ConvTranspose):
    _axes = 3


def _each(name: str, function: str, **signature: object) -> list[Any]:
    return [plain_layer(f"{name}{axes}d", getattr(F, f"{function}{axes}d"), **signature) for axes in (1, 2, 3)]


def _padding(name: str, mode: str, **signature: object) -> list[Any]:
    def over(axes: int) -> Any:
        return lambda input, padding, value=None: F.pad(input, _ntuple(2 * axes)(padding), mode, value)

    return [plain_layer(f"{name}Pad{axes}d", over(axes), padding=REQUIRED, **signature) for axes in (1, 2, 3)]


_POOL = {"kernel_size": REQUIRED, "stride": None, "padding": 0}
_PATCHES = {"kernel_size": REQUIRED, "dilation": 1, "padding": 0, "stride": 1}

MaxPool1d, MaxPool2d, MaxPool3d = _each(
    "MaxPool", "max_pool", **_POOL, dilation=1, return_indices=False, ceil_mode=False
)
AvgPool1d, AvgPool2d, AvgPool3d = _each(
    "AvgPool", "avg_pool", **_POOL, ceil_mode=False, count_include_pad=True, divisor_override=None
)
LPPool1d, LPPool2d, LPPool3d = _each(
    "LPPool", "lp_pool", norm_type=REQUIRED, kernel_size=REQUIRED, stride=None, ceil_mode=False
)
AdaptiveAvgPool1d, AdaptiveAvgPool2d, AdaptiveAvgPool3d = _each(
    "AdaptiveAvgPool", "adaptive_avg_pool", output_size=REQUIRED
)
AdaptiveMaxPool1d, AdaptiveMaxPool2d, AdaptiveMaxPool3d = _each(
    "AdaptiveMaxPool", "adaptive_max_pool", output_size=REQUIRED, return_indices=False
)
MaxUnpool1d = plain_layer("MaxUnpool1d", F.max_unpool1d, **_POOL)
MaxUnpool2d = plain_layer("MaxUnpool2d", F.max_unpool2d, **_POOL)

ZeroPad1d, ZeroPad2d, ZeroPad3d = _padding("Zero", "constant")
ConstantPad1d, ConstantPad2d, ConstantPad3d = _padding("Constant", "constant", value=REQUIRED)
ReflectionPad1d, ReflectionPad2d, ReflectionPad3d = _padding("Reflection", "reflect")
ReplicationPad1d, ReplicationPad2d, ReplicationPad3d = _padding("Replication", "replicate")
CircularPad1d, CircularPad2d, CircularPad3d = _padding("Circular", "circular")

Upsample = plain_layer(
    "Upsample",
    F.interpolate,
    size=None,
    scale_factor=None,
    mode="nearest",
    align_corners=None,
    recompute_scale_factor=None,
)
UpsamplingNearest2d = plain_layer("UpsamplingNearest2d", F.interpolate, size=None, scale_factor=None)
UpsamplingBilinear2d = plain_layer("UpsamplingBilinear2d", F.upsample_bilinear, size=None, scale_factor=None)
PixelShuffle = plain_layer("PixelShuffle", F.pixel_shuffle, upscale_factor=REQUIRED)
PixelUnshuffle = plain_layer("PixelUnshuffle", F.pixel_unshuffle, downscale_factor=REQUIRED)
Unfold = plain_layer("Unfold", F.unfold, **_PATCHES)
Fold = plain_layer("Fold", F.fold, output_size=REQUIRED, **_PATCHES)
