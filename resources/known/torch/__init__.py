"""A dtype is its name, and every device is the processor."""

from typing import Any

from .. import math
from ..primitives import is_unknown
from . import _elementwise, _environment
from ._arranging import *  # noqa: F403
from ._constants import derived as derived
from ._constants import numbers_of as numbers_of
from ._creating import *  # noqa: F403
from ._elementwise import *  # noqa: F403
from ._environment import *  # noqa: F403
from ._indexing import *  # noqa: F403
from ._products import *  # noqa: F403
from ._reducing import *  # noqa: F403
from ._tensor import Tensor as Tensor

Size: Any = tuple
pi, e, inf, nan, newaxis = math.pi, math.e, math.inf, math.nan, None


def is_tensor(value: object) -> Any:
    return value if is_unknown(value) else isinstance(value, Tensor)


def __getattr__(name: str) -> Any:
    if name in ("relu_", "sigmoid_", "tanh_", "exp_", "clamp_", "abs_", "neg_"):
        return lambda input, *arguments, **named: getattr(input, name)(*arguments, **named)
    return _environment.DTYPES.get(name) or _elementwise.simple_function(name)
