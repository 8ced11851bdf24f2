"""`sum`, `max` and the like are torch's here, and not Python's."""

from typing import Any

from .. import math
from ..primitives import apply, refuse
from ..typing import NamedTuple
from ._constants import derived
from ._elementwise import maximum, minimum
from ._tensor import Tensor


class _Found(NamedTuple):
    values: Tensor
    indices: Tensor


def _over(row: str, input: Tensor, dim: Any, keepdim: bool, numpy_names: dict[str, Any], **settings: object) -> Any:
    dim, keepdim = numpy_names.pop("axis", dim), numpy_names.pop("keepdims", keepdim)
    input = input.to(dtype=numpy_names.pop("dtype", None))
    if not input.shape:
        return _over(row, input.reshape(1), 0, False, numpy_names, **settings)
    dims = list(range(input.dim())) if dim is None or dim in ((), []) else dim
    return apply(
        row, input, dim=[dims] if isinstance(dims, int) else dims, keepdim=bool(keepdim), **settings, **numpy_names
    )


def _reduction(row: str) -> Any:
    return lambda input, dim=None, keepdim=False, **named: _over(row, input, dim, keepdim, named)


def _of_flags(row: str) -> Any:
    def reduction(input: Tensor, dim: Any = None, keepdim: bool = False, **named: Any) -> Any:
        return _over(row, input.to("bool"), dim, keepdim, named).to("uint8" if input.dtype == "uint8" else "bool")

    return reduction


mean, amax, amin, logsumexp = [_reduction(row) for row in ("mean.dim", "amax", "amin", "logsumexp")]
_sum, any, all = _reduction("sum.dim_IntList"), _of_flags("any.dims"), _of_flags("all.dims")


def _total(numbers: Any) -> Any:
    total = 0
    for number in numbers:
        total += number
    return total


def sum(input: Tensor, dim: Any = None, keepdim: bool = False, **named: Any) -> Any:
    dtype = named.get("dtype")
    made = _sum(input, dim, keepdim, **named).to(dtype=dtype)
    return made if made.shape or dtype else derived(made, input, lambda numbers: [_total(numbers)])


def prod(input: Tensor, dim: int | None = None, keepdim: bool = False, *, axis: int | None = None) -> Any:
    if dim is not None or axis is not None:
        return apply("prod.dim_int", input, dim=axis if dim is None else dim, keepdim=keepdim)
    return derived(prod(input.reshape(-1), 0), input, lambda numbers: [math.prod(numbers)])


def count_nonzero(input: Tensor, dim: Any = None) -> Any:
    return sum(input != 0, dim)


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


def _with_mean(spread: Any) -> Any:
    def both(
        input: Tensor, dim: Any = None, unbiased: bool = True, keepdim: bool = False, correction: Any = None
    ) -> Any:
        over = None if isinstance(dim, bool) else dim
        return spread(input, dim, unbiased, keepdim, correction), mean(input, over, keepdim)

    return both


var_mean, std_mean = _with_mean(var), _with_mean(std)


def norm(input: Tensor, p: Any = "fro", dim: Any = None, keepdim: bool = False, **named: Any) -> Any:
    if p == "nuc":
        refuse("Cairn does not know the nuclear norm.")
    return _over("linalg_vector_norm", input, dim, keepdim, named, ord=2 if p in ("fro", None) else p)


def _extreme(row: str, whole: Any, pairwise: Any) -> Any:
    def extreme(
        input: Tensor,
        dim: Any = None,
        keepdim: bool = False,
        *,
        axis: Any = None,
        keepdims: bool = False,
        other: Any = None,
    ) -> Any:
        dim = dim if dim is not None else axis if other is None else other
        if dim is None or isinstance(dim, Tensor):
            return whole(input) if dim is None else pairwise(input, dim)
        return _Found(*apply(row, input, dim=dim, keepdim=keepdim or keepdims))

    return extreme


max, min = _extreme("max.dim", amax, maximum), _extreme("min.dim", amin, minimum)
median: Any = _extreme("median.dim", lambda input: median(input.reshape(-1), 0).values, None)


def _place(extreme: Any) -> Any:
    def place(
        input: Tensor, dim: Any = None, keepdim: bool = False, *, axis: Any = None, keepdims: bool = False
    ) -> Any:
        if dim is not None or axis is not None:
            return extreme(input, dim, keepdim or keepdims, axis=axis).indices
        return extreme(input.reshape(-1), 0).indices.reshape([1] * input.dim() if keepdim or keepdims else [])

    return place


argmax, argmin = _place(max), _place(min)


def topk(input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True) -> Any:
    return _Found(*apply("topk", input, k=k, dim=dim, largest=largest, sorted=sorted))


def sort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return _Found(*apply("sort.stable", input, stable=stable, dim=dim, descending=descending))


def argsort(input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False) -> Any:
    return sort(input, dim, descending, stable=stable).indices


def _running(row: str) -> Any:
    def running(input: Tensor, dim: Any = None, dtype: Any = None, *, axis: Any = None) -> Any:
        return apply(row, input.to(dtype=dtype), dim=axis if dim is None else dim).to(dtype=dtype)

    return running


cumsum, cumprod = _running("cumsum"), _running("cumprod")
