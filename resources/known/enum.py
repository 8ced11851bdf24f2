from typing import Any

from .primitives import new_instance


class auto:
    pass


class Enum:
    name: str
    value: Any
    # The evaluator follows no other __new__ for a class of the source.
    _is_enumeration = True

    def __init_subclass__(cls) -> None:
        members: dict[Any, Any] = {}
        last: Any = 0
        for name, value in cls.__dict__.items():
            if not name.startswith("_") and not callable(value) and not hasattr(type(value), "__get__"):
                last = last + 1 if isinstance(value, auto) else value
                # A second name for a value is the same member.
                if last not in members:
                    members[last] = new_instance(cls)
                    members[last].name, members[last].value = name, last
                setattr(cls, name, members[last])

    def __new__(cls, value: object) -> "Enum":
        for member in cls.__dict__.values():
            if isinstance(member, cls) and (member is value or member.value == value):
                return member
        raise ValueError("The enumeration has no such value.")

    def __class_getitem__(cls: Any, name: str) -> Any:
        return cls.__dict__[name]

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"
