from typing import Any

from ..primitives import apply, needed, refuse
from ._arranging import axis_of, select, sliced, unsqueeze
from ._creating import as_tensor, full
from ._tensor import Tensor


def _is_mask(index: Any) -> bool:
    return isinstance(index, Tensor) and index.dtype in ("bool", "uint8")


def _end(given: Any, default: int, length: int) -> int:
    place = default if given is None else int(needed(given))
    return max(place + length, 0) if place < 0 else min(place, length)


def _resolved(tensor: Any, index: Any) -> tuple[Any, list[Any]]:
    """The view that the numbers and slices give, and for its first dimensions the tensors that pick from it."""
    parts = [_part(one) for one in _parts(index)]
    taken = sum([one.dim() if _is_mask(one) else 1 for one in parts if one is not None and one is not Ellipsis])
    spare, axis = tensor.dim() - taken, 0
    if spare < 0:
        refuse(f"There are too many indices for a tensor of shape {list(tensor.shape)}.")
    picks: list[Any] = []
    for one in parts:
        if isinstance(one, bool):
            refuse("Cairn cannot follow True or False as an index.")
        if isinstance(one, int):
            tensor = select(tensor, axis, one)
            continue
        if one is None:
            tensor = unsqueeze(tensor, axis)
        elif isinstance(one, Tensor):
            picks += [None] * (axis - len(picks)) + [one]
            axis += one.dim() - 1 if _is_mask(one) else 0
        elif one is not Ellipsis and (one.start, one.stop, one.step) != (None, None, None):
            start = _end(one.start, 0, tensor.shape[axis])
            end = max(start, _end(one.stop, tensor.shape[axis], tensor.shape[axis]))
            tensor = sliced(tensor, axis, start, end, int(one.step or 1))
        axis += spare if one is Ellipsis else 1
    picking = [one for one in picks if one is not None]
    # PyTorch applies such a number first, which can move the dimensions that the others pick.
    if [one for one in picking if not one.shape] and len([one for one in picking if one.shape]) > 0:
        refuse("Cairn cannot follow a tensor of one number beside other tensors in an index. Index in two steps.")
    return tensor, picks


def _part(index: Any) -> Any:
    if needed(index) is None or isinstance(index, (int, slice)) or index is Ellipsis:
        return index
    picks = as_tensor(index, "int64" if isinstance(index, list) and not index else None)
    return picks.item() if not picks.shape and picks.known_numbers() else picks


def _parts(index: Any) -> Any:
    holds_indices = isinstance(index, list) and [one for one in index if not isinstance(one, int)] and len(index) < 32
    return index if isinstance(index, tuple) or holds_indices else (index,)


def read_items(tensor: Tensor, index: Any) -> Any:
    part, picks = _resolved(tensor, index)
    if [one for one in picks if _is_mask(one)]:
        refuse("The shape of this depends on the values in the mask. Use masked_fill or torch.where.")
    return apply("index.Tensor", part, *picks) if picks else part


def write_items(tensor: Tensor, index: Any, value: Any) -> None:
    part, picks = _resolved(tensor, index)
    value = as_tensor(needed(value), part.dtype)
    masks = [one for one in picks if _is_mask(one)]
    if masks:
        if value.numel() != 1 or len([one for one in picks if one is not None]) > 1:
            refuse("Through a mask, Cairn can assign only one number. Use torch.where.")
        mask = masks[0].reshape(*masks[0].shape, *[1] * (part.dim() - len(picks) + 1 - masks[0].dim()))
        part.overwrite(part.masked_fill(mask, value.reshape(())))
    elif picks:
        part.overwrite(apply("index_put", part, *picks, value, indices=len(picks), accumulate=False))
    else:
        while value.dim() > part.dim() and value.shape[0] == 1:
            value = value[0]
        part.copy_(value)


def index_select(input: Tensor, dim: int, index: Tensor) -> Any:
    return apply("index.Tensor", input, *[None] * axis_of(dim, input.dim()), index.reshape(-1))


def gather(input: Tensor, dim: Any = None, index: Any = None, *, axis: Any = None) -> Any:
    return apply("gather", input, index, dim=axis if dim is None else dim)


def scatter(input: Tensor, dim: int, index: Tensor, src: Any = None, value: Any = None) -> Any:
    src = value if src is None else src
    return apply(
        "scatter.src", input, index, src if isinstance(src, Tensor) else full(index.shape, src, input.dtype), dim=dim
    )


def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Any:
    return apply("scatter_add", input, index, src, dim=dim)


def index_add(input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: float = 1) -> Any:
    picks, source = [*[None] * axis_of(dim, input.dim()), index], source if alpha == 1 else source * alpha
    return apply("index_put", input, *picks, source, indices=len(picks), accumulate=True)
