from collections.abc import Iterable
from typing import Any

from .primitives import is_unknown, real_function

pi = 3.141592653589793
tau = 2 * pi
e = 2.718281828459045
inf: float = float("inf")
nan: float = float("nan")


def _checked(name: str, x: float) -> float:
    """Python raises where C gives NaN or infinity."""
    result = real_function(name, x)
    if not is_unknown(result) and isfinite(x) and not isfinite(result):
        raise ValueError(f"{name} has no value at {x}.")
    return result


def isnan(x: float) -> bool:
    return x != x


def isinf(x: float) -> bool:
    return abs(x) == inf


def isfinite(x: float) -> bool:
    return abs(float(x)) < inf


def log(x: float, base: float | None = None) -> float:
    return _checked("log", x) if base is None else _checked("log", x) / _checked("log", base)


def trunc(x: float) -> int:
    return int(x)


def isqrt(n: int) -> int:
    root = int(_checked("sqrt", n))
    return root - 1 if root * root > n else root


def ceil(x: float) -> int:
    return int(real_function("ceil", x))


def floor(x: float) -> int:
    return int(real_function("floor", x))


def pow(x: float, y: float) -> Any:
    return float(x) ** y


def fabs(x: float) -> float:
    return abs(float(x))


def prod(numbers: Iterable[Any], start: Any = 1) -> Any:
    for number in numbers:
        start = start * number
    return start


def gcd(a: int, b: int) -> int:
    return gcd(b, a % b) if b else abs(a)


def __getattr__(name: str) -> Any:
    if name in ("sqrt", "exp", "log2", "log10", "log1p", "sin", "cos", "tan", "tanh", "atan", "erf"):
        return lambda x: _checked(name, x)
    return None
