from typing import Any

from ..primitives import apply, needed
from ._constants import by_formula, derived
from ._creating import as_tensor, full
from ._tensor import Tensor

_SIMPLE = {
    name: name
    for name in (
        *("exp", "expm1", "log", "log1p", "log2", "log10", "sqrt", "rsqrt", "reciprocal", "sin", "cos", "tan"),
        *("asin", "acos", "atan", "sinh", "cosh", "atanh", "erf", "erfinv", "neg", "abs", "sign", "floor", "ceil"),
        *("round", "trunc", "isnan", "isinf", "bitwise_not", "selu", "asinh", "acosh", "erfc", "lgamma"),
    )
}
_SIMPLE.update(arcsin="asin", arccos="acos", arctan="atan", absolute="abs", negative="neg", sgn="sign")


def simple_function(name: str) -> Any:
    return (lambda input: by_formula(apply(_SIMPLE[name], input), name, input)) if name in _SIMPLE else None


def _floats(input: Tensor) -> Any:
    return input if "float" in input.dtype else input.to("float32")


def relu(input: Tensor) -> Any:
    return apply("ReLU", input) if input.dtype == "float32" else clamp(input, 0)


def tanh(input: Tensor) -> Any:
    return 2 * sigmoid(2 * input) - 1 if input.dtype == "float64" else apply("Tanh", _floats(input))


def sigmoid(input: Tensor) -> Any:
    return 1 / (1 + (-input).exp()) if input.dtype == "float64" else apply("Sigmoid", _floats(input))


def logit(input: Tensor, eps: float | None = None) -> Any:
    chance = input if eps is None else clamp(input, eps, 1 - eps)
    return (chance / (1 - chance)).log()


def _softmax(row: str) -> Any:
    def softmax(input: Tensor, dim: Any = None, dtype: Any = None, *, axis: Any = None) -> Any:
        if not input.shape:
            return softmax(input.reshape(1), 0, dtype).reshape(())
        return apply(row, input.to(dtype=dtype), dim=axis if dim is None else dim)

    return softmax


softmax, log_softmax = _softmax("softmax.int"), _softmax("log_softmax.int")


def _binary(name: str, input: Any, other: Any) -> Any:
    if not isinstance(input, Tensor):
        input = as_tensor(input)
    if not isinstance(needed(other), (Tensor, int, float)):
        other = as_tensor(other)
    if isinstance(other, Tensor):
        return by_formula(apply(name + ".Tensor", input, other), name, input, other)
    return by_formula(apply(name + ".Scalar", input, other=other), name, input, other)


def add(input: Any, other: Any, *, alpha: float = 1) -> Any:
    other = other if alpha == 1 else other * alpha
    return _binary("add", input, other) if isinstance(input, Tensor) else _binary("add", other, input)


def sub(input: Any, other: Any, *, alpha: float = 1) -> Any:
    other = other if alpha == 1 else other * alpha
    if isinstance(input, Tensor) or not isinstance(other, Tensor):
        return _binary("sub", input, other)
    return by_formula(apply("rsub.Scalar", other, other=input), "sub", input, other)


def mul(input: Any, other: Any) -> Any:
    return _binary("mul", input, other) if isinstance(input, Tensor) else _binary("mul", other, input)


def div(input: Any, other: Any, *, rounding_mode: str | None = None) -> Any:
    if rounding_mode == "floor":
        return floor_divide(input, other)
    if rounding_mode and "float" not in (input * other).dtype:
        return floor_divide(input - fmod(as_tensor(input), other), other)
    is_inverse = isinstance(other, Tensor) and not isinstance(input, Tensor)
    quotient = other.reciprocal() * input if is_inverse else _binary("div", input, other)
    return quotient.trunc() if rounding_mode else quotient


subtract, multiply, divide, true_divide = sub, mul, div, div


def floor_divide(input: Any, other: Any) -> Any:
    if isinstance(other, Tensor):
        return by_formula(apply("floor_divide", as_tensor(input), other), "floor_divide", input, other)
    return by_formula(apply("floor_divide.Scalar", input, other=other), "floor_divide", input, other)


def remainder(input: Any, other: Any) -> Any:
    return _binary("remainder", input, other)


def fmod(input: Tensor, other: Any) -> Any:
    return remainder(input.abs(), abs(other)) * input.sign()


def pow(input: Any, exponent: Any) -> Any:
    if not isinstance(input, Tensor):
        made = apply("pow.Scalar", exponent, self=input)
    elif isinstance(exponent, Tensor):
        made = apply("pow.Tensor_Tensor", input, exponent)
    else:
        made = apply("pow.Tensor_Scalar", input, exponent=exponent)
    return by_formula(made, "pow", input, exponent)


def square(input: Tensor) -> Any:
    return pow(input, 2)


def _comparison(name: str) -> Any:
    return lambda input, other: _binary(name, input, other)


def _on_tensors(row: str, dtype: str | None = None) -> Any:
    return lambda input, other: apply(row, input.to(dtype=dtype), as_tensor(other, dtype))


eq, ne, lt, le, gt, ge = [_comparison(name) for name in ("eq", "ne", "lt", "le", "gt", "ge")]
not_equal, less, less_equal, greater, greater_equal = ne, lt, le, gt, ge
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


def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: float = 1) -> Any:
    return add(input, tensor1 / tensor2, alpha=value)


def clone(input: Tensor, memory_format: object = None) -> Any:
    return derived(apply("clone", input), input, list)


def fill(input: Tensor, value: float) -> Any:
    return full(input.shape, value, input.dtype)
