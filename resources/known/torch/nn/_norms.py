from typing import Any

from ...primitives import apply, in_forward, is_frozen, refuse
from .._creating import ones, zeros
from .._tensor import Parameter, Tensor
from . import functional as F
from ._module import Module
from ._plain import REQUIRED, plain_layer

LocalResponseNorm = plain_layer("LocalResponseNorm", F.local_response_norm, size=REQUIRED, alpha=1e-4, beta=0.75, k=1.0)


class _Scaled(Module):
    def _add_scale(self, shape: Any, has_weight: bool, has_bias: bool, dtype: Any) -> None:
        self.register_parameter("weight", Parameter(ones(shape, dtype=dtype)) if has_weight else None)
        self.register_parameter("bias", Parameter(zeros(shape, dtype=dtype)) if has_weight and has_bias else None)

    def reset_parameters(self) -> None:
        for name, value in (("weight", 1), ("bias", 0)):
            if self._parameters.get(name) is not None:
                self._parameters[name].fill_(value)


class _ChannelNorm(_Scaled):
    _ranks: tuple[int, ...]
    _is_full: bool

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool | None = None,
        track_running_stats: bool | None = None,
        device: Any = None,
        dtype: Any = None,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine = self._is_full if affine is None else affine
        tracks = self.track_running_stats = self._is_full if track_running_stats is None else track_running_stats
        self._add_scale(num_features, self.affine, bias, dtype)
        self.register_buffer("running_mean", zeros(num_features) if tracks else None)
        self.register_buffer("running_var", ones(num_features) if tracks else None)
        self.register_buffer("num_batches_tracked", zeros((), dtype="int64") if tracks else None)

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            self.running_mean.zero_()
            self.running_var.fill_(1)
            self.num_batches_tracked.zero_()

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        super().reset_parameters()

    def _check(self, input: Tensor) -> None:
        if input.dim() not in self._ranks:
            refuse(f"{type(self).__name__} cannot take a tensor of shape {list(input.shape)}.")

    def _uses_batch(self) -> bool:
        return self.running_mean is None or (self.training and not is_frozen(self.running_mean))


class _BatchNorm(_ChannelNorm):
    _is_full = True

    def forward(self, input: Tensor) -> Any:
        self._check(input)
        uses_batch = self._uses_batch()
        if self.running_mean is None or (uses_batch and not self.track_running_stats):
            return F.batch_norm(input, None, None, self.weight, self.bias, True, 0.0, self.eps)
        if uses_batch and not in_forward():
            self.num_batches_tracked += 1
        tensors = (self.weight, self.bias, self.running_mean, self.running_var, self.num_batches_tracked)
        return apply(
            "batch_norm",
            input,
            *tensors,
            training=uses_batch,
            momentum=self.momentum if uses_batch else 0.0,
            eps=self.eps,
        )


class BatchNorm1d(_BatchNorm):
    _ranks = (2, 3)


class BatchNorm2d(_BatchNorm):
    _ranks = (4,)


class BatchNorm3d(_BatchNorm):
    _ranks = (5,)


class SyncBatchNorm(_BatchNorm):
    _ranks = (2, 3, 4, 5)


class _InstanceNorm(_ChannelNorm):
    _is_full = False

    def forward(self, input: Tensor) -> Any:
        self._check(input)
        if input.dim() == self._ranks[0]:
            return _InstanceNorm.forward(self, input.unsqueeze(0)).squeeze(0)
        statistics = (self.running_mean, self.running_var)
        uses_input = self._uses_batch() or not self.track_running_stats
        return F.instance_norm(input, *statistics, self.weight, self.bias, uses_input, self.momentum or 0.0, self.eps)


class InstanceNorm1d(_InstanceNorm):
    _ranks = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    _ranks = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    _ranks = (4, 5)


class LayerNorm(_Scaled):
    def __init__(
        self,
        normalized_shape: Any,
        eps: Any = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = (normalized_shape,) if isinstance(normalized_shape, int) else tuple(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self._add_scale(self.normalized_shape, elementwise_affine, bias, dtype)

    def forward(self, input: Tensor) -> Any:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)


class RMSNorm(_Scaled):
    def __init__(
        self,
        normalized_shape: Any,
        eps: float | None = None,
        elementwise_affine: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        self.normalized_shape = (normalized_shape,) if isinstance(normalized_shape, int) else tuple(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine
        self.register_parameter(
            "weight", Parameter(ones(normalized_shape, dtype=dtype)) if elementwise_affine else None
        )

    def forward(self, x: Tensor) -> Any:
        return F.rms_norm(x, self.normalized_shape, self.weight, self.eps)


class GroupNorm(_Scaled):
    def __init__(
        self,
        num_groups: int,
        num_channels: int,
        eps: float = 1e-5,
        affine: bool = True,
        device: Any = None,
        dtype: Any = None,
        bias: bool = True,
    ) -> None:
        super().__init__()
        self.num_groups, self.num_channels, self.eps, self.affine = num_groups, num_channels, eps, affine
        self._add_scale(num_channels, affine, bias, dtype)

    def forward(self, input: Tensor) -> Any:
        return F.group_norm(input, self.num_groups, self.weight, self.bias, self.eps)
