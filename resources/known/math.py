from collections.abc import Iterable
from typing import Any

from .primitives import real_function

pi = 3.141592653589793
e = 2.718281828459045
inf = float("inf")
nan = float("nan")


def log(x: float, base: float | None = None) -> float:
    return real_function("log", x) if base is None else real_function("log", x) / real_function("log", base)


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
        return lambda x: real_function(name, x)
    return None
