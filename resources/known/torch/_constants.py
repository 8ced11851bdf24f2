"""Lets the source read back small constants, and what it works out from them. Nothing is computed until it asks."""

from typing import Any

from .. import math
from ..primitives import is_changed, real_function
from ._tensor import Tensor

_MOST_KNOWN = 4096

_FORMULAS: dict[str, Any] = {
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul": lambda a, b: a * b,
    "div": lambda a, b: a / b,
    "pow": lambda a, b: a**b,
    "floor_divide": lambda a, b: a // b,
    "remainder": lambda a, b: a % b,
    "eq": lambda a, b: a == b,
    "ne": lambda a, b: a != b,
    "lt": lambda a, b: a < b,
    "le": lambda a, b: a <= b,
    "gt": lambda a, b: a > b,
    "ge": lambda a, b: a >= b,
    "neg": lambda a: -a,
    "abs": abs,
    "reciprocal": lambda a: 1 / a,
    "exp": lambda a: real_function("exp", a),
    "log": lambda a: real_function("log", a),
    "log2": lambda a: real_function("log2", a),
    "sqrt": lambda a: real_function("sqrt", a),
    "floor": lambda a: real_function("floor", a),
    "ceil": lambda a: real_function("ceil", a),
    "round": lambda a: real_function("round", a),
}


def _as_float32(number: float) -> float:
    if not 0 < abs(number) < 2.0**128:
        return number * math.inf if number else float(number)
    unit = 2.0 ** max(real_function("floor", real_function("log2", abs(number))) - 23, -149)
    return float(real_function("round", number / unit) * unit)


def rounded(numbers: Any, dtype: str) -> list[Any]:
    """As a tensor of this dtype holds them."""
    kinds: Any = {"float32": _as_float32, "float64": float, "bool": bool, "int64": int, "uint8": lambda n: int(n) % 256}
    return [kinds[dtype](number) for number in numbers]


def numbers_of(tensor: Tensor) -> Any:
    """A function that gives them, in row-major order. None unless it is a small constant that has not been changed."""
    if tensor.formula is None or is_changed(tensor) or math.prod(tensor.shape) > _MOST_KNOWN:
        return None
    formula, dtype = tensor.formula, tensor.dtype
    if formula is tensor.remembered:
        return formula
    found: list[Any] = []

    def remembered() -> list[Any]:
        found[:] = found or rounded(formula(), dtype)
        return found

    tensor.formula = tensor.remembered = remembered
    return remembered


def derived(made: Tensor, source: Tensor, work: Any) -> Tensor:
    numbers: Any = source.formula and numbers_of(source)
    if numbers:
        made.formula = lambda: work(numbers())
    return made


def by_formula(made: Tensor, name: str, *operands: Any) -> Tensor:
    """Of an elementwise function, whose operands are as large as its result or are single numbers."""
    for one in operands:
        if isinstance(one, Tensor) and not (one.formula and numbers_of(one) and one.shape in (made.shape, (), (1,))):
            return made
    if name not in _FORMULAS:
        return made
    sources: list[Any] = [one.formula if isinstance(one, Tensor) else lambda one=one: [one] for one in operands]
    dtypes = [made.dtype, *[one.dtype for one in operands if isinstance(one, Tensor) and made.dtype == "bool"]]

    def work() -> list[Any]:
        columns = [rounded(source(), "float32") if "float32" in dtypes else source() for source in sources]
        return [_FORMULAS[name](*[own[at % len(own)] for own in columns]) for at in range(math.prod(made.shape))]

    made.formula = work
    return made
