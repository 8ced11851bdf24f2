from typing import Any as _Any

TYPE_CHECKING = False


class _Kinds:
    """An abstract class. `isinstance` takes it for these types."""

    def __init__(self, *types: type) -> None:
        self.types = types

    def __getitem__(self, parameters: object) -> "_Kinds":
        return self


List, Tuple, Dict = list, tuple, dict
Sequence = _Kinds(list, tuple, range, str)
Iterable = _Kinds(list, tuple, range, str, dict, set, type(iter(())))
Mapping = _Kinds(dict)


class Generic:
    pass


class NamedTuple:
    _fields: tuple[str, ...]

    def __init_subclass__(cls) -> None:
        cls._fields = tuple(cls.__annotations__) or cls._fields

    def __init__(self, *values: object, **named: object) -> None:
        self.__dict__.update(zip(self._fields, values, strict=False), **named)

    def __eq__(self, other: object) -> _Any:
        return isinstance(other, tuple) and self[:] == other[:]

    def __add__(self, other: _Any) -> _Any:
        return self[:] + other[:]

    def __radd__(self, other: _Any) -> _Any:
        return other[:] + self[:]

    def __len__(self) -> int:
        return len(self._fields)

    def __getitem__(self, place: _Any) -> _Any:
        return tuple([getattr(self, name) for name in self._fields])[place]

    def _asdict(self) -> dict[str, _Any]:
        return {name: getattr(self, name) for name in self._fields}

    def _replace(self, **named: object) -> "NamedTuple":
        return type(self)(**{**self._asdict(), **named})


def cast(kind: object, value: _Any) -> _Any:
    return value


def overload(function: _Any) -> _Any:
    return function


final = no_type_check = overload
