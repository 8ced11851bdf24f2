"""Each function makes the draws that PyTorch's makes, in the same order."""

from typing import Any

from ... import math
from ...primitives import apply
from .._creating import eye, zeros
from .._tensor import Tensor


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    if nonlinearity == "leaky_relu":
        return float(math.sqrt(2.0 / (1 + (0.01 if param is None else param) ** 2)))
    if nonlinearity in ("linear", "sigmoid") or nonlinearity.startswith("conv"):
        return 1
    return float({"tanh": 5.0 / 3, "relu": math.sqrt(2.0), "selu": 3.0 / 4}[nonlinearity])


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.dim() < 2:
        raise ValueError("A tensor of fewer than 2 dimensions has no fan in and fan out.")
    window = math.prod(tensor.shape[2:])
    return tensor.shape[1] * window, tensor.shape[0] * window


def _calculate_correct_fan(tensor: Tensor, mode: str) -> int:
    return _calculate_fan_in_and_fan_out(tensor)[("fan_in", "fan_out").index(mode.lower())]


def uniform_(tensor: Tensor, a: float = 0.0, b: float = 1.0) -> Any:
    return tensor.uniform_(a, b)


def normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0) -> Any:
    return tensor.normal_(mean, std)


def trunc_normal_(tensor: Tensor, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0) -> Any:
    low, high = [math.erf((end - mean) / std / math.sqrt(2.0)) for end in (a, b)]
    if high - low > 0.6:
        return apply("truncated_normal_", tensor, mean=mean, std=std, low=a, high=b)
    # Most draws would miss so narrow a range. These follow the same law as PyTorch's, but are other numbers.
    return tensor.copy_((tensor.uniform_(low, high).erfinv() * (std * math.sqrt(2.0)) + mean).clamp(a, b))


def constant_(tensor: Tensor, val: float) -> Any:
    return tensor.fill_(val)


def ones_(tensor: Tensor) -> Any:
    return tensor.fill_(1)


def zeros_(tensor: Tensor) -> Any:
    return tensor.fill_(0)


def eye_(tensor: Tensor) -> Any:
    return tensor.copy_(eye(*tensor.shape))


def _xavier_deviation(tensor: Tensor, gain: float) -> Any:
    return gain * math.sqrt(2.0 / sum(_calculate_fan_in_and_fan_out(tensor)))


def _kaiming_deviation(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> Any:
    return calculate_gain(nonlinearity, a) / math.sqrt(max(1, _calculate_correct_fan(tensor, mode)))


def _uniform_with(tensor: Tensor, deviation: float) -> Any:
    return tensor.uniform_(-math.sqrt(3.0) * deviation, math.sqrt(3.0) * deviation)


def xavier_uniform_(tensor: Tensor, gain: float = 1.0) -> Any:
    return _uniform_with(tensor, _xavier_deviation(tensor, gain))


def xavier_normal_(tensor: Tensor, gain: float = 1.0) -> Any:
    return tensor.normal_(0.0, _xavier_deviation(tensor, gain))


def kaiming_uniform_(tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu") -> Any:
    return _uniform_with(tensor, _kaiming_deviation(tensor, a, mode, nonlinearity))


def kaiming_normal_(tensor: Tensor, a: float = 0, mode: str = "fan_in", nonlinearity: str = "leaky_relu") -> Any:
    return tensor.normal_(0.0, _kaiming_deviation(tensor, a, mode, nonlinearity))


def orthogonal_(tensor: Tensor, gain: float = 1) -> Any:
    drawn = zeros(tensor.shape[0], math.prod(tensor.shape[1:])).normal_()
    is_wide = drawn.shape[0] < drawn.shape[1]
    basis, triangle = apply("linalg_qr", drawn.t() if is_wide else drawn)
    # With the signs of the diagonal, every orthogonal matrix is equally likely.
    basis = basis * triangle.diag().sign()
    return tensor.copy_((basis.t() if is_wide else basis).reshape(tensor.shape) * gain)


uniform, normal, constant, orthogonal = uniform_, normal_, constant_, orthogonal_
xavier_uniform, xavier_normal = xavier_uniform_, xavier_normal_
kaiming_uniform, kaiming_normal = kaiming_uniform_, kaiming_normal_


def dirac_(tensor: Tensor, groups: int = 1) -> Any:
    tensor.zero_()
    outputs = tensor.shape[0] // groups
    for group in range(groups):
        for channel in range(min(outputs, tensor.shape[1])):
            tensor[(group * outputs + channel, channel, *[size // 2 for size in tensor.shape[2:]])] = 1
    return tensor
