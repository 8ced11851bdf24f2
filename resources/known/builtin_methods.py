"""The methods of the built-in types. The evaluator looks for those of `list` in `list_methods`."""

from collections.abc import Iterable
from typing import Any

from . import primitives


class tuple_methods:
    def index(self: Any, item: object) -> int:
        for place, own in enumerate(self):
            if own is item or own == item:
                return place
        raise ValueError("The item is not there.")

    def count(self: Any, item: object) -> int:
        return len([own for own in self if own is item or own == item])

    def numel(self: Any) -> int:
        """A tensor's shape is a tuple here."""
        product = 1
        for size in self:
            product *= size
        return product


class list_methods:
    append = primitives.append
    index = tuple_methods.index
    count = tuple_methods.count

    def extend(self: Any, items: Iterable[object]) -> None:
        self[len(self) :] = items

    def insert(self: Any, place: int, item: object) -> None:
        self[place:place] = [item]

    def pop(self: Any, place: int = -1) -> Any:
        item = self[place]
        del self[place]
        return item

    def remove(self: Any, item: object) -> None:
        del self[self.index(item)]

    def clear(self: Any) -> None:
        self[:] = []

    def reverse(self: Any) -> None:
        self[:] = self[::-1]

    def sort(self: Any, key: Any = None, reverse: bool = False) -> None:
        self[:] = sorted(self, key=key, reverse=reverse)

    def copy(self: Any) -> Any:
        return self[:]


class set_methods:
    def add(self: Any, item: object) -> None:
        if item not in self:
            self[len(self) :] = [item]

    def update(self: Any, items: Iterable[object]) -> None:
        for item in items:
            self.add(item)


class dict_methods:
    def keys(self: Any) -> list[Any]:
        return list(self)

    def values(self: Any) -> list[Any]:
        return [self[key] for key in self]

    def items(self: Any) -> list[Any]:
        return [(key, self[key]) for key in self]

    def get(self: Any, key: object, default: object = None) -> Any:
        return self[key] if key in self else default

    def pop(self: Any, key: object, *default: object) -> Any:
        if default and key not in self:
            return default[0]
        value = self[key]
        del self[key]
        return value

    def setdefault(self: Any, key: object, default: object = None) -> Any:
        self[key] = self.get(key, default)
        return self[key]

    def update(self: Any, *others: Any, **named: object) -> None:
        for key, value in dict(*others, **named).items():
            self[key] = value

    def copy(self: Any) -> Any:
        return dict(self)


class float_methods:
    def is_integer(self: Any) -> bool:
        return bool(self % 1 == 0)

    def item(self: Any) -> Any:
        """NumPy's numbers are plain ones here."""
        return self


class int_methods:
    item = float_methods.item


class str_methods:
    format = primitives.format
    lower = primitives.lower

    def upper(self: Any) -> str:
        capitals = {letter.lower(): letter for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
        return "".join([capitals.get(letter, letter) for letter in self])

    def capitalize(self: Any) -> Any:
        return self[:1].upper() + self[1:].lower()

    def join(self: Any, parts: Iterable[str]) -> str:
        whole = ""
        for place, part in enumerate(parts):
            whole += self + part if place else part
        return whole

    def find(self: Any, part: str) -> int:
        for place in range(len(self) + 1) if part in self else ():
            if self[place : place + len(part)] == part:
                return place
        return -1

    def startswith(self: Any, start: Any) -> bool:
        return any([self[: len(one)] == one for one in (start if isinstance(start, tuple) else (start,))])

    def endswith(self: Any, end: Any) -> bool:
        return any([self[len(self) - len(one) :] == one for one in (end if isinstance(end, tuple) else (end,))])

    def split(self: Any, sep: str | None = None, maxsplit: int = -1) -> list[str]:
        mark = sep or " "
        parts: list[str] = []
        while mark in self and len(parts) != maxsplit:
            parts.append(self[: self.find(mark)])
            self = self[len(parts[-1]) + len(mark) :]
        return [part for part in [*parts, self] if sep or part]

    def replace(self: Any, old: str, new: str) -> str:
        return new.join(self.split(old))

    def strip(self: Any, chars: str = " \t\r\n") -> Any:
        kept = [place for place, letter in enumerate(self) if letter not in chars]
        return self[kept[0] : kept[-1] + 1] if kept else ""

    def isdigit(self: Any) -> bool:
        return len(self) > 0 and all([letter in "0123456789" for letter in self])

    def zfill(self: Any, width: int) -> Any:
        return "0" * (width - len(self)) + self
