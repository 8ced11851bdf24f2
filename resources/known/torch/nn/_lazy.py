"""Layers that take their number of inputs from what reaches them.

That number is an unknown of its own name, as `lazy.inputs_1`, which a checkpoint's shapes settle. To settle it from
data, Cairn builds the network with 0 for it, and the layer then stops forward() with the number that it gets.
"""

from typing import Any

from ...primitives import in_forward, is_unknown, needed, unknown
from .._tensor import Tensor
from . import _layers, _norms, _spatial
from ._module import Module

_REASON = "A lazy layer takes its size from the data or from a checkpoint, and there is neither."
_made: list[Any] = []
_drawn: list[Any] = []


def _lazy(kind: Any, axis_from_end: int | None) -> Any:
    class Lazy(kind):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **named: Any) -> None:
            Module.__init__(self)
            _made.append(self)
            self._name, self._given = f"inputs_{len(_made)}", (arguments, named)
            inputs = getattr(unknown(_REASON, "lazy"), self._name)
            self._is_built = not is_unknown(inputs) and inputs > 0
            if self._is_built:
                kind.__init__(self, inputs, *arguments, **named)
            elif is_unknown(inputs):
                self._parameters["weight"] = inputs

        def reset_parameters(self) -> None:
            if self in _drawn:
                kind.reset_parameters(self)

        def _draw(self) -> None:
            """PyTorch draws these weights in the first call, and so after those of the other layers."""
            if self._is_built and self not in _drawn:
                _drawn.append(self)
                self.reset_parameters()

        def train(self, mode: bool = True) -> Any:
            self._draw()
            return kind.train(self, mode)

        def forward(self, input: Tensor, *others: Any, **named: Any) -> Any:
            if not self._is_built:
                inputs = input.shape[1 if axis_from_end is None else -axis_from_end]
                if in_forward():
                    needed(unknown(_REASON, f"lazy.{self._name}={inputs}"))
                kind.__init__(self, inputs, *self._given[0], **self._given[1])
                self._is_built = True
            self._draw()
            return kind.forward(self, input, *others, **named)

    # PyTorch's layer becomes the plain one once it is built.
    Lazy.__name__ = kind.__name__
    return Lazy


LazyLinear = _lazy(_layers.Linear, 1)
LazyConv1d, LazyConv2d, LazyConv3d = [_lazy(getattr(_spatial, f"Conv{axes}d"), axes + 1) for axes in (1, 2, 3)]
LazyConvTranspose1d, LazyConvTranspose2d, LazyConvTranspose3d = [
    _lazy(getattr(_spatial, f"ConvTranspose{axes}d"), axes + 1) for axes in (1, 2, 3)
]
LazyBatchNorm1d, LazyBatchNorm2d, LazyBatchNorm3d = [
    _lazy(getattr(_norms, f"BatchNorm{axes}d"), None) for axes in (1, 2, 3)
]
