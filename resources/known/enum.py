from .primitives import new_instance


class Enum:
    name: str
    value: object

    def __init_subclass__(cls) -> None:
        for name, value in cls.__dict__.items():
            if not name.startswith("_") and not callable(value) and not hasattr(type(value), "__get__"):
                member = new_instance(cls)
                member.name, member.value = name, value
                setattr(cls, name, member)

    def __new__(cls, value: object) -> "Enum":
        for member in cls.__dict__.values():
            if isinstance(member, cls) and member.value == value:
                return member
        raise ValueError("The enumeration has no such value.")
