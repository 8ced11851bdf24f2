from typing import Any

from ...primitives import unknown
from .. import nn
from .._tensor import Parameter as Parameter
from . import _lazy
from ._activations import *  # noqa: F403
from ._attention import MultiheadAttention as MultiheadAttention
from ._containers import *  # noqa: F403
from ._layers import *  # noqa: F403
from ._module import Module as Module
from ._norms import *  # noqa: F403
from ._norms import _BatchNorm, _InstanceNorm  # noqa: F401
from ._recurrent import *  # noqa: F403
from ._spatial import *  # noqa: F403
from ._spatial import _ConvNd  # noqa: F401
from ._transformer import *  # noqa: F403

_INNER_MODULES = (
    "modules",
    "parameter",
    "module",
    "batchnorm",
    "conv",
    "linear",
    "container",
    "activation",
    "parallel",
    "normalization",
    "instancenorm",
    "pooling",
    "dropout",
    "transformer",
    "rnn",
)


class _Loss(Module):
    """A network may hold one, and adds no keys by that."""

    def __init__(self, weight: Any = None, *arguments: object, pos_weight: Any = None, **unused: object) -> None:
        super().__init__()
        for name, value in (("weight", weight), ("pos_weight", pos_weight)):
            if isinstance(value, Parameter.__mro__[1]):
                self.register_buffer(name, value)

    def forward(self, *arguments: object, **named: object) -> Any:
        return unknown("Cairn does not compute a loss inside forward(). Return the network's outputs alone.")


def __getattr__(name: str) -> Any:
    if name.startswith("Lazy"):
        return _lazy.__dict__.get(name)
    return nn if name in _INNER_MODULES else _Loss if name.endswith("Loss") else None
