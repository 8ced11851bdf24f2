from typing import Any

from . import typing

OrderedDict = dict
abc = typing
Iterable, Sequence = typing.Iterable, typing.Sequence


def namedtuple(typename: str, field_names: Any) -> type:
    class Named(typing.NamedTuple):
        _fields = tuple(field_names.replace(",", " ").split() if isinstance(field_names, str) else field_names)

    Named.__name__ = typename
    return Named
