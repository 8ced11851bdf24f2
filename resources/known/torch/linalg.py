from typing import Any

from ..primitives import refuse
from ._tensor import Tensor


def vector_norm(x: Tensor, ord: float = 2, dim: Any = None, keepdim: bool = False) -> Any:
    return x.norm(ord, dim, keepdim)


def norm(input: Tensor, ord: Any = None, dim: Any = None, keepdim: bool = False) -> Any:
    if ord not in (None, "fro") and not isinstance(dim, int) and input.dim() > 1:
        refuse("Cairn does not know this norm of a matrix.")
    return input.norm(ord, dim, keepdim)
