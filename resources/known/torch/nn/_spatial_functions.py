from typing import Any

from ... import math
from ...primitives import apply, needed, refuse
from .._tensor import Tensor

_LINEAR_MODES = {"linear": 1, "bilinear": 2, "bicubic": 2, "trilinear": 3}


def _each(value: Any, axes: int) -> list[Any]:
    values = list(value) if isinstance(value, (tuple, list)) else [needed(value)]
    return values * axes if len(values) == 1 else values


def _changed(result: Any, change: Any) -> Any:
    return tuple([change(one) for one in result]) if isinstance(result, tuple) else change(result)


def _batched(row: str, axes: int, input: Tensor, *tensors: Any, **settings: object) -> Any:
    """PyTorch takes a single example too, without its batch."""
    if input.dim() == axes + 2:
        return apply(row, input, *tensors, **settings)
    if input.dim() != axes + 1:
        refuse(f"This layer works over {axes} dimensions, and cannot take a tensor of shape {list(input.shape)}.")
    return _changed(apply(row, input.unsqueeze(0), *tensors, **settings), lambda one: one.squeeze(0))


def _pooled(row: str, axes: int, input: Tensor, sizes: dict[str, Any], **settings: object) -> Any:
    """A line is pooled as an image of one row."""
    lists = {name: _each(value, axes) for name, value in sizes.items()}
    if axes > 1:
        return _batched(row.format(axes), axes, input, **lists, **settings)
    if input.dim() not in (2, 3):
        refuse(f"This layer works over 1 dimension, and cannot take a tensor of shape {list(input.shape)}.")
    lists = {name: [0 if name == "padding" else 1, *value] for name, value in lists.items()}
    return _changed(_batched(row.format(2), 2, input.unsqueeze(-2), **lists, **settings), lambda one: one.squeeze(-2))


def pad(input: Tensor, pad: Any, mode: str = "constant", value: float | None = None) -> Any:
    return apply("pad", input, pad=pad, mode=mode, value=float(value) if value else None)


def convolve(
    input: Tensor,
    weight: Tensor,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int = 1,
    mode: str = "zeros",
) -> Any:
    axes = weight.dim() - 2
    dilation = _each(dilation, axes)
    if padding == "same":
        reaches = [step * (size - 1) for step, size in zip(dilation, weight.shape[2:], strict=True)]
    else:
        reaches = [2 * margin for margin in _each(0 if padding == "valid" else padding, axes)]
    margins = [reach // 2 for reach in reaches]
    if mode != "zeros" or [reach for reach in reaches if reach % 2]:
        sides = [side for reach in reaches[::-1] for side in (reach // 2, reach - reach // 2)]
        input, margins = pad(input, sides, "constant" if mode == "zeros" else mode), [0] * axes
    settings = {"stride": _each(stride, axes), "padding": margins, "dilation": dilation, "groups": groups}
    return _batched(f"conv{axes}d", axes, input, weight, bias, **settings)


conv1d = conv2d = conv3d = convolve


def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Any = None,
    stride: Any = 1,
    padding: Any = 0,
    output_padding: Any = 0,
    groups: int = 1,
    dilation: Any = 1,
) -> Any:
    axes = weight.dim() - 2
    sizes = {"stride": stride, "padding": padding, "output_padding": output_padding, "dilation": dilation}
    row = "conv_transpose1d" if axes == 1 else f"conv_transpose{axes}d.input"
    return _batched(row, axes, input, weight, bias, groups=groups, **{name: _each(sizes[name], axes) for name in sizes})


conv_transpose1d = conv_transpose3d = conv_transpose2d


def _max_pool(axes: int) -> Any:
    def pool(
        input: Tensor,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        dilation: Any = 1,
        ceil_mode: bool = False,
        return_indices: bool = False,
    ) -> Any:
        sizes = {"kernel_size": kernel_size, "stride": stride or kernel_size, "padding": padding, "dilation": dilation}
        row = "max_pool{}d_with_indices" if return_indices else "max_pool{}d"
        return _pooled(row, axes, input, sizes, ceil_mode=bool(ceil_mode))

    return pool


def _avg_pool(axes: int) -> Any:
    def pool(
        input: Tensor,
        kernel_size: Any,
        stride: Any = None,
        padding: Any = 0,
        ceil_mode: bool = False,
        count_include_pad: bool = True,
        divisor_override: int | None = None,
    ) -> Any:
        sizes = {"kernel_size": kernel_size, "stride": stride or kernel_size, "padding": padding}
        flags = {"ceil_mode": bool(ceil_mode), "count_include_pad": bool(count_include_pad)}
        if divisor_override is None:
            return _pooled("avg_pool{}d", axes, input, sizes, **flags)
        if ceil_mode:
            refuse("Cairn does not know divisor_override together with ceil_mode.")
        return pool(input, kernel_size, stride, padding) * (math.prod(_each(kernel_size, axes)) / divisor_override)

    return pool


def _lp_pool(axes: int) -> Any:
    def pool(input: Tensor, norm_type: float, kernel_size: Any, stride: Any = None, ceil_mode: bool = False) -> Any:
        means = _avg_pool(axes)(input.pow(norm_type), kernel_size, stride, 0, ceil_mode)
        return (means.sign() * means.abs().relu() * math.prod(_each(kernel_size, axes))).pow(1.0 / norm_type)

    return pool


def _adaptive(row: str, axes: int, input: Tensor, output_size: Any) -> Any:
    wanted = zip(_each(output_size, axes), input.shape[-axes:], strict=True)
    return _pooled(row, axes, input, {"output_size": [own if size is None else size for size, own in wanted]})


def _adaptive_avg_pool(axes: int) -> Any:
    return lambda input, output_size: _adaptive("adaptive_avg_pool{}d", axes, input, output_size)


def _adaptive_max_pool(axes: int) -> Any:
    def pool(input: Tensor, output_size: Any, return_indices: bool = False) -> Any:
        found = _adaptive("adaptive_max_pool{}d", axes, input, output_size)
        return found if return_indices else found[0]

    return pool


max_pool1d, max_pool2d, max_pool3d = [_max_pool(axes) for axes in (1, 2, 3)]
avg_pool1d, avg_pool2d, avg_pool3d = [_avg_pool(axes) for axes in (1, 2, 3)]
lp_pool1d, lp_pool2d, lp_pool3d = [_lp_pool(axes) for axes in (1, 2, 3)]
adaptive_avg_pool1d, adaptive_avg_pool2d, adaptive_avg_pool3d = [_adaptive_avg_pool(axes) for axes in (1, 2, 3)]
adaptive_max_pool1d, adaptive_max_pool2d, adaptive_max_pool3d = [_adaptive_max_pool(axes) for axes in (1, 2, 3)]


def max_unpool2d(
    input: Tensor, indices: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, output_size: Any = None
) -> Any:
    window, steps, margins = _each(kernel_size, 2), _each(stride or kernel_size, 2), _each(padding, 2)
    size = output_size or [(input.shape[at] - 1) * steps[at] - 2 * margins[at] + window[at] for at in (-2, -1)]
    if input.dim() == 3:
        return apply("max_unpool2d", input[None], indices[None], output_size=size[-2:])[0]
    return apply("max_unpool2d", input, indices, output_size=size[-2:])


def max_unpool1d(
    input: Tensor, indices: Tensor, kernel_size: Any, stride: Any = None, padding: Any = 0, output_size: Any = None
) -> Any:
    window, steps, margins = [1, *_each(kernel_size, 1)], [1, *_each(stride or kernel_size, 1)], [0, *_each(padding, 1)]
    size = output_size and [1, output_size[-1]]
    return max_unpool2d(input.unsqueeze(-2), indices.unsqueeze(-2), window, steps, margins, size).squeeze(-2)


def interpolate(
    input: Tensor,
    size: Any = None,
    scale_factor: Any = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Any:
    axes = input.dim() - 2
    factors = None if scale_factor is None else [float(factor) for factor in _each(scale_factor, axes)]
    if factors and (recompute_scale_factor or mode == "area"):
        size, factors = [int(own * factor) for own, factor in zip(input.shape[2:], factors, strict=True)], None
    if mode == "area":
        return _adaptive_avg_pool(axes)(input, size)
    sizes = {"output_size": None if size is None else _each(size, axes), "scale_factors": factors}
    if mode in ("nearest", "nearest-exact"):
        return apply(
            ("upsample_nearest" if mode == "nearest" else "_upsample_nearest_exact") + f"{axes}d.vec", input, **sizes
        )
    if _LINEAR_MODES.get(mode) != axes:
        refuse(f"A tensor of shape {list(input.shape)} cannot be resized in the mode '{mode}'.")
    row = f"_upsample_{mode}{axes}d_aa.vec" if antialias else f"upsample_{mode}{axes}d.vec"
    return apply(row, input, align_corners=bool(align_corners), **sizes)


upsample = upsample_nearest = interpolate


def upsample_bilinear(input: Tensor, size: Any = None, scale_factor: Any = None) -> Any:
    return interpolate(input, size, scale_factor, "bilinear", True)


def pixel_shuffle(input: Tensor, upscale_factor: int) -> Any:
    *rows, channels, height, width = input.shape
    blocks = input.reshape(-1, upscale_factor, upscale_factor, height, width).permute(0, 3, 1, 4, 2)
    return blocks.reshape(*rows, -1, height * upscale_factor, width * upscale_factor).clone()


def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Any:
    *rows, channels, height, width = input.shape
    height, width = height // downscale_factor, width // downscale_factor
    blocks = input.reshape(math.prod(rows) * channels, height, downscale_factor, width, downscale_factor)
    return blocks.permute(0, 2, 4, 1, 3).reshape(*rows, -1, height, width).clone()


def unfold(input: Tensor, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1) -> Any:
    sizes = {"kernel_size": kernel_size, "dilation": dilation, "padding": padding, "stride": stride}
    return _pooled("im2col", 2, input, sizes)


def fold(
    input: Tensor, output_size: Any, kernel_size: Any, dilation: Any = 1, padding: Any = 0, stride: Any = 1
) -> Any:
    sizes = {
        "output_size": output_size,
        "kernel_size": kernel_size,
        "dilation": dilation,
        "padding": padding,
        "stride": stride,
    }
    return _batched("col2im", 1, input, **{name: _each(sizes[name], 2) for name in sizes})


def affine_grid(theta: Tensor, size: Any, align_corners: bool | None = None) -> Any:
    return apply("affine_grid_generator", theta, size=size, align_corners=bool(align_corners))


def grid_sample(
    input: Tensor, grid: Tensor, mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool | None = None
) -> Any:
    return apply(
        "grid_sampler",
        input,
        grid,
        interpolation_mode=("bilinear", "nearest", "bicubic").index(mode),
        padding_mode=("zeros", "border", "reflection").index(padding_mode),
        align_corners=bool(align_corners),
    )
