from typing import Any

from ...primitives import apply
from .. import _elementwise
from .._creating import zeros_like
from .._elementwise import sigmoid as sigmoid
from .._elementwise import tanh as tanh
from .._elementwise import where
from .._tensor import Tensor


def _given(input: Tensor, result: Tensor, inplace: bool) -> Any:
    return input.overwrite(result) if inplace else result


def _simple(row: str) -> Any:
    return lambda input, inplace=False: _given(input, apply(row, input), inplace)


silu, selu, mish = _simple("SiLU"), _simple("selu"), _simple("mish")
hardswish, hardsigmoid, logsigmoid = _simple("hardswish"), _simple("hardsigmoid"), _simple("log_sigmoid")


def relu(input: Tensor, inplace: bool = False) -> Any:
    return _given(input, _elementwise.relu(input), inplace)


def relu_(input: Tensor) -> Any:
    return relu(input, True)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Any:
    return _given(input, apply("LeakyReLU", input, negative_slope=float(negative_slope)), inplace)


def leaky_relu_(input: Tensor, negative_slope: float = 0.01) -> Any:
    return leaky_relu(input, negative_slope, True)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Any:
    return _given(input, apply("ELU", input, alpha=float(alpha)), inplace)


def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Any:
    return _given(input, apply("celu", input, alpha=alpha), inplace)


def gelu(input: Tensor, approximate: str = "none") -> Any:
    return apply("GELU", input, approximate=approximate)


def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False) -> Any:
    return _given(input, apply("hardtanh", input, min_val=min_val, max_val=max_val), inplace)


def relu6(input: Tensor, inplace: bool = False) -> Any:
    return hardtanh(input, 0.0, 6.0, inplace)


def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Any:
    return _given(input, apply("threshold", input, threshold=threshold, value=value), inplace)


def rrelu(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False, inplace: bool = False
) -> Any:
    slopes = zeros_like(input).uniform_(lower, upper) if training else (lower + upper) / 2
    return _given(input, where(input > 0, input, input * slopes), inplace)


def prelu(input: Tensor, weight: Tensor) -> Any:
    return apply("prelu", input, weight) if input.dim() > 1 else prelu(input.reshape(-1, 1), weight).view_as(input)


def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Any:
    return apply("softplus", input, beta=beta, threshold=threshold)


def hardshrink(input: Tensor, lambd: float = 0.5) -> Any:
    return apply("hardshrink", input, lambd=lambd)


def softshrink(input: Tensor, lambd: float = 0.5) -> Any:
    return apply("softshrink", input, lambd=lambd)


def tanhshrink(input: Tensor) -> Any:
    return input - tanh(input)


def softsign(input: Tensor) -> Any:
    return input / (input.abs() + 1)


def glu(input: Tensor, dim: int = -1) -> Any:
    values, gates = input.chunk(2, dim)
    return values * sigmoid(gates)


def _usual_dim(input: Tensor, dim: int | None) -> int:
    return dim if dim is not None else 0 if input.dim() in (0, 1, 3) else 1


def softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
    return input.softmax(_usual_dim(input, dim), dtype)


def log_softmax(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
    return input.log_softmax(_usual_dim(input, dim), dtype)


def softmin(input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: Any = None) -> Any:
    return softmax(-input, dim, dtype=dtype)


def gumbel_softmax(logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1) -> Any:
    soft = ((logits - zeros_like(logits).exponential_().log()) / tau).softmax(dim)
    return zeros_like(soft).scatter(dim, soft.argmax(dim, True), 1.0) - soft.detach() + soft if hard else soft


def _dropped(row: str, input: Tensor, p: float, training: bool, inplace: bool, batched_rank: int = 0) -> Any:
    if not training or p == 0:
        return input
    if input.dim() == batched_rank - 1:
        return _given(input, apply(row, input.unsqueeze(0), p=float(p)).squeeze(0), inplace)
    return _given(input, apply(row, input, p=float(p)), inplace)


def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Any:
    return _dropped("dropout", input, p, training, inplace)


def _channel_dropout(rank: int) -> Any:
    return lambda input, p=0.5, training=True, inplace=False: _dropped(
        "feature_dropout", input, p, training, inplace, rank
    )


dropout1d, dropout2d, dropout3d = _channel_dropout(3), _channel_dropout(0), _channel_dropout(5)


def alpha_dropout(input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False) -> Any:
    if not training or p == 0:
        return input
    # A dropped value takes SELU's least, and the whole is brought back to a mean of 0 and a variance of 1.
    least = -1.7580993408473766
    scale = ((1 - p) * (1 + p * least**2)) ** -0.5
    kept = zeros_like(input).bernoulli_(1 - p)
    return _given(input, (input * kept + least * (1 - kept) - least * p) * scale, inplace)
