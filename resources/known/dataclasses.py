from typing import Any


class field:
    def __init__(self, default: object = None, default_factory: Any = None, **unused: object) -> None:
        self.make = default_factory or (lambda: default)


def dataclass(cls: Any = None, **options: object) -> Any:
    if cls is None:
        return dataclass
    names = list({name: None for base in cls.__mro__[::-1] for name in base.__dict__.get("__annotations__", ())})

    def initialise(self: Any, *values: object, **named: object) -> None:
        given = dict(zip(names, values, strict=False), **named)
        if len(values) > len(names) or [name for name in given if name not in names]:
            raise TypeError(f"{cls.__name__} gets an argument that it does not have.")
        for name in names:
            value = given[name] if name in given else getattr(cls, name)
            setattr(self, name, value.make() if isinstance(value, field) else value)
        if hasattr(self, "__post_init__"):
            self.__post_init__()

    cls.__dataclass_fields__ = names
    if "__init__" not in cls.__dict__:
        cls.__init__ = initialise
    return cls


def asdict(instance: Any) -> dict[str, Any]:
    return {name: getattr(instance, name) for name in instance.__dataclass_fields__}


def replace(instance: Any, **changes: object) -> Any:
    return type(instance)(**{**asdict(instance), **changes})
