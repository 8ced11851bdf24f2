from typing import Any

from ..primitives import apply, needed
from ._creating import as_tensor, full
from ._tensor import Tensor

_SIMPLE = {
    name: name
    for name in (
        *("exp", "expm1", "log", "log1p", "log2", "log10", "sqrt", "rsqrt", "reciprocal", "sin", "cos", "tan"),
        *("asin", "acos", "atan", "sinh", "cosh", "atanh", "erf", "erfinv", "neg", "abs", "sign", "floor", "ceil"),
        *("round", "trunc", "isnan", "isinf", "bitwise_not", "selu"),
    )
}


def simple_function(name: str) -> Any:
    return (lambda input: apply(_SIMPLE[name], input)) if name in _SIMPLE else None


def _floats(input: Tensor) -> Any:
    return input if "float" in input.dtype else input.to("float32")


def relu(input: Tensor) -> Any:
    return apply("ReLU", input) if input.dtype == "float32" else clamp(input, 0)


def tanh(input: Tensor) -> Any:
    return apply("Tanh", _floats(input))


def sigmoid(input: Tensor) -> Any:
    return apply("Sigmoid", _floats(input))


def softmax(input: Tensor, dim: int, dtype: Any = None) -> Any:
    return apply("softmax.int", input.to(dtype=dtype), dim=dim)


def log_softmax(input: Tensor, dim: int, dtype: Any = None) -> Any:
    return apply("log_softmax.int", input.to(dtype=dtype), dim=dim)


def _binary(name: str, input: Any, other: Any) -> Any:
    if not isinstance(input, Tensor):
        return apply(name + ".Tensor", as_tensor(input), as_tensor(other))
    if isinstance(needed(other), Tensor):
        return apply(name + ".Tensor", input, other)
    return apply(name + ".Scalar", input, other=other)


def add(input: Any, other: Any, *, alpha: float = 1) -> Any:
    other = other if alpha == 1 else other * alpha
    return _binary("add", input, other) if isinstance(input, Tensor) else _binary("add", other, input)


def sub(input: Any, other: Any, *, alpha: float = 1) -> Any:
    other = other if alpha == 1 else other * alpha
    return _binary("sub", input, other) if isinstance(input, Tensor) else apply("rsub.Scalar", other, other=input)


def mul(input: Any, other: Any) -> Any:
    return _binary("mul", input, other) if isinstance(input, Tensor) else _binary("mul", other, input)


def div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Any:
    if rounding_mode == "floor":
        return floor_divide(input, other)
    quotient = _binary("div", input, other) if isinstance(input, Tensor) else other.reciprocal() * input
    return quotient.trunc().to((input * other).dtype) if rounding_mode else quotient


subtract, multiply, divide, true_divide = sub, mul, div, div


def floor_divide(input: Tensor, other: Any) -> Any:
    if isinstance(other, Tensor):
        return apply("floor_divide", input, other)
    return apply("floor_divide.Scalar", input, other=other)


def remainder(input: Tensor, other: Any) -> Any:
    return _binary("remainder", input, other)


def pow(input: Any, exponent: Any) -> Any:
    if not isinstance(input, Tensor):
        return apply("pow.Scalar", exponent, self=input)
    if isinstance(exponent, Tensor):
        return apply("pow.Tensor_Tensor", input, exponent)
    return apply("pow.Tensor_Scalar", input, exponent=exponent)


def square(input: Tensor) -> Any:
    return pow(input, 2)


def _comparison(name: str) -> Any:
    return lambda input, other: _binary(name, input, other)


def _on_tensors(row: str, dtype: str | None = None) -> Any:
    return lambda input, other: apply(row, input.to(dtype=dtype), as_tensor(other, dtype))


eq, ne, lt, le, gt, ge = [_comparison(name) for name in ("eq", "ne", "lt", "le", "gt", "ge")]
maximum, minimum, atan2 = _on_tensors("maximum"), _on_tensors("minimum"), _on_tensors("atan2")
bitwise_and, logical_and = _on_tensors("bitwise_and.Tensor"), _on_tensors("bitwise_and.Tensor", "bool")
bitwise_or, logical_or = _on_tensors("bitwise_or.Tensor"), _on_tensors("bitwise_or.Tensor", "bool")
bitwise_xor, logical_xor = _on_tensors("bitwise_xor.Tensor"), _on_tensors("bitwise_xor.Tensor", "bool")


def logical_not(input: Tensor) -> Any:
    return eq(input, 0)


def isfinite(input: Tensor) -> Any:
    return ~(input.isnan() | input.isinf())


def is_floating_point(input: Tensor) -> bool:
    return "float" in input.dtype


def clamp(input: Tensor, min: Any = None, max: Any = None) -> Any:
    if not isinstance(min, Tensor) and not isinstance(max, Tensor):
        return apply("clamp", input, min=min, max=max)
    input = input if min is None else maximum(input, min)
    return input if max is None else minimum(input, max)


clip = clamp


def clamp_min(input: Tensor, min: Any) -> Any:
    return clamp(input, min)


def clamp_max(input: Tensor, max: Any) -> Any:
    return clamp(input, None, max)


def where(condition: Tensor, input: Any, other: Any) -> Any:
    if condition.dtype not in ("bool", "uint8"):
        # As a method, it has the condition second.
        condition, input = input, condition
    return apply("where.self", condition.to("bool"), as_tensor(input), as_tensor(other))


def masked_fill(input: Tensor, mask: Tensor, value: Any) -> Any:
    if isinstance(value, Tensor):
        return apply("where.self", mask.to("bool"), value.to(input.dtype), input)
    return apply("masked_fill.Scalar", input, mask.to("bool"), value=value)


def nan_to_num(input: Tensor, nan: float = 0.0, posinf: Any = None, neginf: Any = None) -> Any:
    return apply("nan_to_num", input, nan=nan, posinf=posinf, neginf=neginf)


def lerp(input: Tensor, end: Tensor, weight: Any) -> Any:
    return input + weight * (end - input)


def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Any:
    return add(input, tensor1 * tensor2, alpha=value)


def clone(input: Tensor, memory_format: object = None) -> Any:
    return apply("clone", input)


def fill(input: Tensor, value: float) -> Any:
    return full(input.shape, value, input.dtype)
