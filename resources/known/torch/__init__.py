"""A dtype is its name, and every device is the processor."""

from typing import Any

from ..primitives import is_unknown
from . import _elementwise, _environment
from ._arranging import *  # noqa: F403
from ._creating import *  # noqa: F403
from ._elementwise import *  # noqa: F403
from ._environment import *  # noqa: F403
from ._indexing import *  # noqa: F403
from ._products import *  # noqa: F403
from ._reducing import *  # noqa: F403
from ._tensor import Tensor as Tensor

Size = tuple
pi, inf = 3.141592653589793, 1e300 * 1e300


def is_tensor(value: object) -> Any:
    return value if is_unknown(value) else isinstance(value, Tensor)


def __getattr__(name: str) -> Any:
    return _environment.DTYPES.get(name) or _elementwise.simple_function(name)
