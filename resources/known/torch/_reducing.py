"""`sum`, `max` and the like are torch's here, and not Python's."""

from typing import Any

from .. import math
from ..primitives import apply
from ..typing import NamedTuple
from ._creating import with_numbers
from ._elementwise import maximum, minimum
from ._tensor import Tensor


class _Found(NamedTuple):
    values: Tensor
    indices: Tensor


def _over(row: str, input: Tensor, dim: Any, keepdim: bool, numpy_names: dict[str, Any], **settings: object) -> Any:
    dim, keepdim = numpy_names.pop("axis", dim), numpy_names.pop("keepdims", keepdim)
    input = input.to(dtype=numpy_names.pop("dtype", None))
    dims = list(range(input.dim())) if dim is None or dim in ((), []) else dim
    return apply(
        row, input, dim=[dims] if isinstance(dims, int) else dims, keepdim=bool(keepdim), **settings, **numpy_names
    )


def _reduction(row: str, dtype: str | None = None) -> Any:
    return lambda input, dim=None, keepdim=False, **named: _over(row, input.to(dtype=dtype), dim, keepdim, named)


mean, amax, amin, logsumexp = [_reduction(row) for row in ("mean.dim", "amax", "amin", "logsumexp")]
sum, any, all = _reduction("sum.dim_IntList"), _reduction("any.dims", "bool"), _reduction("all.dims", "bool")


def prod(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    if dim is not None:
        return apply("prod.dim_int", input, dim=dim, keepdim=keepdim)
    numbers = input.known_numbers()
    return with_numbers(prod(input.reshape(-1), 0), None if numbers is None else [math.prod(numbers)])


def _spread(row: str) -> Any:
    def spread(
        input: Tensor,
        dim: Any = None,
        unbiased: bool = True,
        keepdim: bool = False,
        correction: Any = None,
        **named: Any,
    ) -> Any:
        dim, unbiased = (None, dim) if isinstance(dim, bool) else (dim, unbiased)
        return _over(row, input, dim, keepdim, named, correction=int(unbiased) if correction is None else correction)

    return spread


var, std = _spread("var.correction"), _spread("std.correction")


def norm(input: Tensor, p: Any = "fro", dim: Any = None, keepdim: bool = False, **named: Any) -> Any:
    return _over("linalg_vector_norm", input, dim, keepdim, named, ord=2 if p in ("fro", None) else p)


def _extreme(row: str, whole: Any, pairwise: Any) -> Any:
    def extreme(input: Tensor, dim: Any = None, keepdim: bool = False, axis: Any = None, keepdims: bool = False) -> Any:
        dim = axis if dim is None else dim
        if dim is None or isinstance(dim, Tensor):
            return whole(input) if dim is None else pairwise(input, dim)
        return _Found(*apply(row, input, dim=dim, keepdim=keepdim or keepdims))

    return extreme


max, min = _extreme("max.dim", amax, maximum), _extreme("min.dim", amin, minimum)
median = _extreme("median.dim", lambda input: median(input.reshape(-1), 0).values, None)


def argmax(input: Tensor, dim: Any = None, keepdim: bool = False, axis: Any = None) -> Any:
    return (max(input.reshape(-1), 0) if dim is None and axis is None else max(input, dim, keepdim, axis)).indices


def argmin(input: Tensor, dim: Any = None, keepdim: bool = False, axis: Any = None) -> Any:
    return (min(input.reshape(-1), 0) if dim is None and axis is None else min(input, dim, keepdim, axis)).indices


def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    return _Found(*apply("topk", input, k=k, dim=dim, largest=largest, sorted=sorted))


def sort(input: Tensor, dim: int = -1, descending: bool = False) -> Any:
    return _Found(*apply("sort", input, dim=dim, descending=descending))


def argsort(input: Tensor, dim: int = -1, descending: bool = False) -> Any:
    return sort(input, dim, descending).indices


def cumsum(input: Tensor, dim: int, dtype: Any = None) -> Any:
    return apply("cumsum", input.to(dtype=dtype), dim=dim)


def cumprod(input: Tensor, dim: int) -> Any:
    return apply("cumprod", input, dim=dim)
