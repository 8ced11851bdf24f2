from typing import Any

from .primitives import is_unknown

_ABSENT = object()


class field:
    def __init__(
        self,
        default: object = _ABSENT,
        default_factory: Any = None,
        init: bool = True,
        repr: bool = True,
        metadata: object = None,
    ) -> None:
        self.default, self.default_factory, self.init = default, default_factory, init


def dataclass(cls: Any = None, *, eq: bool = True, frozen: bool = False, **options: bool) -> Any:
    if cls is None:
        return lambda cls: dataclass(cls, eq=eq)
    fields = {name: one for base in cls.__mro__[::-1] for name, one in base.__dict__.get("_own_fields", {}).items()}
    cls._own_fields = {}
    for name in cls.__dict__["__annotations__"]:
        value: Any = getattr(cls, name, _ABSENT)
        fields[name] = cls._own_fields[name] = value if _is(value, field) else field(value)
        if _is(value, field) and _is_given(value.default):
            setattr(cls, name, value.default)
    names = [name for name in fields if fields[name].init]

    def initialise(self: Any, *values: object, **named: object) -> None:
        given = dict(zip(names, values, strict=False), **named)
        if len(values) > len(names) or [name for name in given if name not in names]:
            raise TypeError(f"{cls.__name__} gets an argument that it does not have.")
        for name, one in fields.items():
            value = given[name] if name in given else one.default_factory() if one.default_factory else one.default
            if _is_given(value):
                setattr(self, name, value)
            elif one.init:
                raise TypeError(f"{cls.__name__} gets no value for {name}.")
        if hasattr(self, "__post_init__"):
            self.__post_init__()

    cls.__dataclass_fields__ = fields
    if "__init__" not in cls.__dict__:
        cls.__init__ = initialise
    if eq and "__eq__" not in cls.__dict__:
        cls.__eq__ = lambda self, other: type(self) is type(other) and asdict(self) == asdict(other)
    return cls


def _is(value: object, kind: type) -> bool:
    return not is_unknown(value) and isinstance(value, kind)


def _is_given(value: object) -> bool:
    return is_unknown(value) or value is not _ABSENT


def asdict(instance: Any) -> dict[str, Any]:
    values = {name: getattr(instance, name) for name in instance.__dataclass_fields__}
    return {name: asdict(one) if _is_dataclass(one) else one for name, one in values.items()}


def _is_dataclass(value: object) -> bool:
    return not is_unknown(value) and "__dataclass_fields__" in type(value).__dict__


def replace(instance: Any, **changes: object) -> Any:
    kept = {name: getattr(instance, name) for name, one in instance.__dataclass_fields__.items() if one.init}
    return type(instance)(**{**kept, **changes})
