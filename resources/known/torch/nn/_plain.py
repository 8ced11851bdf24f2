"""Layers without tensors, which keep their arguments as attributes and hand them to a function."""

from typing import Any

from ...primitives import refuse
from ._module import Module

REQUIRED = object()


class PlainLayer(Module):
    # The names of the arguments, in their order, with their defaults.
    _signature: dict[str, Any] = {}
    _function: Any
    stride: Any

    def __init__(self, *arguments: object, **named: object) -> None:
        super().__init__()
        given = dict(zip(self._signature, arguments, strict=False), **named)
        if len(arguments) > len(self._signature) or [name for name in named if name not in self._signature]:
            refuse(f"Cairn knows {type(self).__name__} only with the arguments {list(self._signature)}.")
        for name, default in self._signature.items():
            if name not in given and default is REQUIRED:
                raise TypeError(f"{type(self).__name__} gets no value for {name}.")
            self.__dict__[name] = given[name] if name in given else default
        # The source may read a pool's stride, to work out a size.
        if "stride" in self._signature and "norm_type" not in self._signature and self.stride is None:
            self.stride = self.kernel_size

    def forward(self, *inputs: object, **named: object) -> Any:
        settings = {name: self.__dict__[name] for name in self._signature}
        if "training" in self._passes:
            settings["training"] = self.training
        return type(self)._function(*inputs, **settings, **named)

    _passes: tuple[str, ...] = ()


def plain_layer(name: str, function: Any, passes: tuple[str, ...] = (), /, **signature: object) -> Any:
    class Layer(PlainLayer):
        _signature, _function, _passes = signature, function, passes

    Layer.__name__ = name
    return Layer
