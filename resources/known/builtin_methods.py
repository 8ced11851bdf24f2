"""The methods of the built-in types. The evaluator looks for those of `list` in `list_methods`."""

from collections.abc import Iterable
from typing import Any

from . import primitives

_SPACES = " \t\r\n\x0b\x0c"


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

    def union(self: Any, *others: Iterable[object]) -> Any:
        return {item for items in (self, *others) for item in items}

    def intersection(self: Any, other: Iterable[object]) -> Any:
        return {item for item in other if item in self}

    def issubset(self: Any, other: Iterable[object]) -> bool:
        return len(self.intersection(other)) == len(self)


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

    def clear(self: Any) -> None:
        for key in list(self):
            del self[key]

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

    def bit_length(self: Any) -> int:
        return len([place for place in range(63) if abs(self) >> place])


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
        parts = [""]
        if sep is None:
            for letter in self:
                if letter not in _SPACES or (len(parts) - 1 == maxsplit and parts[-1]):
                    parts[-1] += letter
                elif parts[-1]:
                    parts.append("")
            return parts if parts[-1] else parts[:-1]
        if not sep:
            raise ValueError("The separator is empty.")
        while sep in self and len(parts) - 1 != maxsplit:
            parts.insert(-1, self[: self.find(sep)])
            self = self[len(parts[-2]) + len(sep) :]
        return [*parts[:-1], self]

    def rsplit(self: Any, sep: str | None = None, maxsplit: int = -1) -> list[str]:
        return [part[::-1] for part in self[::-1].split(sep and sep[::-1], maxsplit)][::-1]

    def partition(self: Any, sep: str) -> tuple[str, str, str]:
        parts = self.split(sep, 1)
        return (parts[0], sep, parts[1]) if len(parts) > 1 else (self, "", "")

    def count(self: Any, part: str) -> int:
        return len(self.split(part)) - 1 if part else len(self) + 1

    def replace(self: Any, old: str, new: str, count: int = -1) -> str:
        if not old:
            primitives.refuse("Cairn cannot follow the replacing of empty text.")
        return new.join(self.split(old, count))

    def lstrip(self: Any, chars: str | None = None) -> Any:
        kept = [place for place, letter in enumerate(self) if letter not in (_SPACES if chars is None else chars)]
        return self[kept[0] :] if kept else ""

    def rstrip(self: Any, chars: str | None = None) -> Any:
        return self[::-1].lstrip(chars)[::-1]

    def strip(self: Any, chars: str | None = None) -> Any:
        return self.lstrip(chars).rstrip(chars)

    def removeprefix(self: Any, start: str) -> Any:
        return self[len(start) :] if self.startswith(start) else self

    def removesuffix(self: Any, end: str) -> Any:
        return self[: len(self) - len(end)] if self.endswith(end) else self

    def isdigit(self: Any) -> bool:
        return len(self) > 0 and all([letter in "0123456789" for letter in self])

    def zfill(self: Any, width: int) -> Any:
        signs = 1 if self.startswith(("-", "+")) else 0
        return self[:signs] + "0" * (width - len(self)) + self[signs:]
