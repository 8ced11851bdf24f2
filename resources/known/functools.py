from collections.abc import Iterable
from typing import Any


class partial:
    def __init__(self, func: Any, /, *args: object, **keywords: object) -> None:
        self.func, self.args, self.keywords = func, args, keywords

    def __call__(self, *args: object, **keywords: object) -> Any:
        return self.func(*self.args, *args, **{**self.keywords, **keywords})


def reduce(function: Any, items: Iterable[Any], *start: Any) -> Any:
    result, *rest = [*start, *items]
    for item in rest:
        result = function(result, item)
    return result


def wraps(wrapped: object) -> Any:
    return lambda function: function


class cached_property:
    def __init__(self, func: Any) -> None:
        self.func = func

    def __get__(self, instance: Any, owner: type) -> Any:
        if instance is None:
            return self
        instance.__dict__[self.func.__name__] = self.func(instance)
        return instance.__dict__[self.func.__name__]
