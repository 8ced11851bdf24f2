"""The built-in functions that need no C++."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from . import primitives

_ABSENT = object()


class property:
    def __init__(self, fget: Callable[[Any], Any], fset: Any = None) -> None:
        self.fget, self.fset = fget, fset

    def __get__(self, instance: object, owner: type) -> Any:
        return self if instance is None else self.fget(instance)

    def __set__(self, instance: object, value: object) -> None:
        if self.fset is None:
            raise AttributeError("This property cannot be set.")
        self.fset(instance, value)

    def setter(self, fset: Any) -> "property":
        return property(self.fget, fset)


class staticmethod:
    def __init__(self, function: Any) -> None:
        self.function = function

    def __get__(self, instance: object, owner: type) -> Any:
        return self.function


class classmethod:
    def __init__(self, function: Any) -> None:
        self.function = function

    def __get__(self, instance: object, owner: type) -> Any:
        return lambda *arguments, **named: self.function(owner, *arguments, **named)


def enumerate(items: Iterable[Any], start: int = 0) -> Iterator[tuple[int, Any]]:
    for item in items:
        yield start, item
        start += 1


def zip(*sources: Any, strict: bool = False) -> Iterator[tuple[Any, ...]]:
    # It takes no more from an iterator than Python does, since the source may go on with that.
    for one in sources:
        primitives.needed(one)
    walks = [one if type(one).__name__ == "generator" else iter(one) for one in sources]
    while walks:
        row = []
        for walk in walks:
            item = next(walk, _ABSENT)
            if not primitives.is_unknown(item) and item is _ABSENT:
                return
            row.append(item)
        yield tuple(row)


def map(function: Any, *sources: Iterable[Any]) -> Iterator[Any]:
    return (function(*items) for items in zip(*sources))


def filter(test: Any, items: Iterable[Any]) -> Iterator[Any]:
    return (item for item in items if (test(item) if test else item))


def reversed(items: Sequence[Any]) -> Iterator[Any]:
    return iter(list(items)[::-1])


def sum(items: Iterable[Any], start: Any = 0) -> Any:
    if primitives.is_unknown(items):
        return items
    for item in items:
        start = start + item
    return start


def any(items: Iterable[Any]) -> bool:
    return len([item for item in items if item]) > 0


def all(items: Iterable[Any]) -> bool:
    return len([item for item in items if not item]) == 0


def _extreme(given: Any, key: Any, default: Any, beats: Callable[[Any, Any], Any]) -> Any:
    items = list(given[0] if len(given) == 1 else given)
    for item in [items] if primitives.is_unknown(items) else items:
        if primitives.is_unknown(item):
            return item
    if not items and default is _ABSENT:
        raise ValueError("There are no items to choose from.")
    best = items[0] if items else default
    for item in items[1:]:
        if beats(key(item), key(best)) if key else beats(item, best):
            best = item
    return best


def min(*items: Any, key: Any = None, default: Any = _ABSENT) -> Any:
    return _extreme(items, key, default, lambda a, b: a < b)


def max(*items: Any, key: Any = None, default: Any = _ABSENT) -> Any:
    return _extreme(items, key, default, lambda a, b: a > b)


def sorted(items: Iterable[Any], key: Any = None, reverse: bool = False) -> Any:
    if primitives.is_unknown(items):
        return items
    ranks: list[Any] = []
    ordered: list[Any] = []
    for item in items:
        rank, low, high = key(item) if key else item, 0, len(ranks)
        while low < high:
            middle = (low + high) // 2
            comes_before = ranks[middle] < rank if reverse else rank < ranks[middle]
            low, high = (low, middle) if comes_before else (middle + 1, high)
        ranks[low:low], ordered[low:low] = [rank], [item]
    return ordered


def abs(number: Any) -> Any:
    return number.abs() if hasattr(number, "shape") else -number if number < 0 else number + 0


def pow(base: Any, exponent: Any) -> Any:
    return base**exponent


def divmod(number: Any, divisor: Any) -> tuple[Any, Any]:
    return number // divisor, number % divisor


def round(number: float, ndigits: int | None = None) -> Any:
    if ndigits is None:
        return int(primitives.real_function("round", number))
    if isinstance(number, int):
        return number if ndigits >= 0 else round(number / 10**-ndigits) * 10**-ndigits
    if ndigits < 0:
        return primitives.real_function("round", number / 10**-ndigits) * 10**-ndigits
    scaled = number * 10**ndigits
    # The product may have been rounded onto a tie. The halves of a float multiply exactly, and tell from which side.
    high = number * 134217729 - (number * 134217729 - number)
    error = (high * 10**ndigits - scaled) + (number - high) * 10**ndigits
    nudge = 0 if scaled % 1 != 0.5 or error == 0 else 0.5 if error > 0 else -0.5
    return primitives.real_function("round", scaled + nudge) / 10**ndigits


def issubclass(kind: Any, kinds: Any) -> bool:
    return any([one in kind.__mro__ for one in (kinds if isinstance(kinds, tuple) else (kinds,))])


def vars(owner: object) -> Any:
    return owner.__dict__


def delattr(owner: Any, name: str) -> None:
    for names in (owner.__dict__, *[owner.__dict__.get(one, {}) for one in ("_parameters", "_buffers", "_modules")]):
        if name in names:
            del names[name]
            return
    raise AttributeError(name)


def exec(*arguments: object) -> None:
    primitives.refuse("Cairn does not follow exec(). Write the code out.")


def eval(*arguments: object) -> None:
    primitives.refuse("Cairn does not follow eval(). Write the expression out, or look it up in a dict.")


frozenset = set
