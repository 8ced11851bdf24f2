"""Numbers stay plain, and an array is a tensor of float64 or int64."""

from typing import Any

from . import math, torch
from .primitives import is_unknown, real_function

pi, e, inf, newaxis = math.pi, math.e, math.inf, None
float32, float64, int64, int32, uint8 = "float32", "float64", "int64", "int64", "uint8"


def _dtype(dtype: Any, usual: str) -> str:
    return {None: usual, float: float64, int: int64, bool: "bool"}.get(dtype, dtype)


def array(values: Any, dtype: Any = None) -> Any:
    if is_unknown(values):
        return values
    return torch.tensor(values, dtype=_dtype(dtype, float64 if torch.holds_floats(values) else int64))


def zeros(shape: Any, dtype: Any = None) -> Any:
    return torch.zeros(shape, dtype=_dtype(dtype, float64))


def ones(shape: Any, dtype: Any = None) -> Any:
    return torch.ones(shape, dtype=_dtype(dtype, float64))


def arange(*ends: Any, dtype: Any = None) -> Any:
    return torch.arange(*ends, dtype=_dtype(dtype, float64 if torch.holds_floats(ends) else int64))


def linspace(start: float, stop: float, num: int = 50) -> Any:
    return torch.linspace(start, stop, num, dtype=float64)


def triu(values: Any, k: int = 0) -> Any:
    return values.triu(k)


def tril(values: Any, k: int = 0) -> Any:
    return values.tril(k)


def prod(values: Any) -> Any:
    if is_unknown(values) or isinstance(values, (int, float)):
        return values
    return math.prod(values.tolist() if torch.is_tensor(values) else values)


product = prod


def power(base: Any, exponent: Any) -> Any:
    return base**exponent


def __getattr__(name: str) -> Any:
    if name in ("sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tanh", "floor", "ceil", "round"):
        return lambda x: getattr(x.double(), name)() if torch.is_tensor(x) else real_function(name, x)
    return None
