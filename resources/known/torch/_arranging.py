from typing import Any

from .. import math
from ..primitives import apply, refuse, view
from ._constants import derived
from ._creating import arange
from ._tensor import Tensor, sizes


def axis_of(dim: int, rank: int) -> int:
    if not -max(rank, 1) <= dim < max(rank, 1):
        refuse(f"A tensor of {rank} dimensions has no dimension {dim}.")
    return dim % max(rank, 1)


def numel(input: Tensor) -> int:
    return int(math.prod(input.shape))


nelement = numel


def detach(input: Tensor) -> Any:
    return derived(apply("detach", input), input, list)


def reshape(input: Tensor, *given: Any, shape: Any = None) -> Any:
    return _keeping(apply("reshape", input, shape=sizes(given) if shape is None else shape), input)


def viewed(input: Tensor, shape: Any) -> Any:
    return _keeping(view(input, shape), input)


def _keeping(made: Tensor, input: Tensor) -> Tensor:
    if input.formula:
        made.formula = input.known_numbers()
    return made


def ravel(input: Tensor) -> Any:
    return reshape(input, -1)


def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Any:
    first, end = axis_of(start_dim, input.dim()), axis_of(end_dim, input.dim()) + 1
    return reshape(input, [*input.shape[:first], math.prod(input.shape[first:end]), *input.shape[end:]])


def unflatten(input: Tensor, dim: int, sizes: Any) -> Any:
    axis = axis_of(dim, input.dim())
    return view(input, [*input.shape[:axis], *sizes, *input.shape[axis + 1 :]])


def unsqueeze(input: Tensor, dim: Any = None, axis: Any = None) -> Any:
    return viewed(input, _with(input.shape, axis_of(axis if dim is None else dim, input.dim() + 1), 1))


def _with(items: Any, place: int, item: Any) -> list[Any]:
    return [*items[:place], item, *items[place:]]


def squeeze(input: Tensor, dim: Any = None, axis: Any = None) -> Any:
    dim = axis if dim is None else dim
    axes = range(input.dim()) if dim is None else [axis_of(one, input.dim()) for one in sizes([dim])]
    return viewed(input, [size for at, size in enumerate(input.shape) if size != 1 or at not in axes])


def permute(input: Tensor, *order: Any, dims: Any = None) -> Any:
    return apply("permute", input, dims=[axis_of(dim, input.dim()) for dim in (dims or sizes(order))])


def transpose(input: Tensor, dim0: int, dim1: int) -> Any:
    order = list(range(input.dim()))
    if not order:
        return input
    first, second = axis_of(dim0, len(order)), axis_of(dim1, len(order))
    order[first], order[second] = second, first
    return apply("permute", input, dims=order)


swapaxes = swapdims = transpose


def t(input: Tensor) -> Any:
    return transpose(input, 0, -1)


def movedim(input: Tensor, source: Any, destination: Any) -> Any:
    moved, places = [[axis_of(dim, input.dim()) for dim in sizes([given])] for given in (source, destination)]
    rest = [axis for axis in range(input.dim()) if axis not in moved]
    return permute(input, [moved[places.index(at)] if at in places else rest.pop(0) for at in range(input.dim())])


moveaxis = movedim


def expand(input: Tensor, *given: Any, size: Any = None) -> Any:
    wanted = sizes(given) if size is None else size
    shape = tuple([input.shape[at - len(wanted)] if own == -1 else own for at, own in enumerate(wanted)])
    return input if shape == input.shape else apply("expand", input, size=shape)


broadcast_to = expand


def repeat(input: Tensor, *repeats: Any) -> Any:
    return apply("repeat", input, repeats=sizes(repeats))


def tile(input: Tensor, *dims: Any) -> Any:
    return repeat(input, [1] * (input.dim() - len(sizes(dims))) + list(sizes(dims)))


def repeat_interleave(input: Tensor, repeats: int, dim: int | None = None) -> Any:
    input, axis = (reshape(input, -1), 0) if dim is None else (input, axis_of(dim, input.dim()))
    spread = expand(unsqueeze(input, axis + 1), _with(input.shape, axis + 1, repeats))
    return flatten(spread, axis, axis + 1).clone()


def narrow(input: Tensor, dim: int, start: int, length: int) -> Any:
    start = start + input.shape[dim] if start < 0 else start
    return sliced(input, dim, start, start + length, 1)


def sliced(input: Tensor, dim: int, start: int, end: int, step: int) -> Any:
    made = apply("slice.Tensor", input, dim=dim, start=start, end=end, step=step)
    return derived(made, input, lambda numbers: numbers[start:end:step]) if len(input.shape) == 1 else made


def diff(input: Tensor, n: int = 1, dim: int = -1) -> Any:
    for _ in range(n):
        later, earlier = [narrow(input, dim, start, input.shape[dim] - 1) for start in (1, 0)]
        input = later ^ earlier if input.dtype == "bool" else later - earlier
    return input


def select(input: Tensor, dim: int, index: int) -> Any:
    made = apply("select.int", input, dim=dim, index=index)
    if dim != 0 or not input.formula:
        return made
    first = int(index) % len(input) * numel(made)
    return derived(made, input, lambda numbers: numbers[first : first + numel(made)])


def unbind(input: Tensor, dim: int = 0) -> Any:
    return tuple([select(input, dim, index) for index in range(input.shape[dim])])


def split(tensor: Tensor, split_size_or_sections: Any = None, dim: int = 0, split_size: Any = None) -> Any:
    size, length = split_size_or_sections or split_size, tensor.shape[dim]
    lengths = [min(size, length - at) for at in range(0, length, size)] if isinstance(size, int) else size
    if sum(lengths) != length:
        refuse(f"The parts {list(lengths)} do not add up to {length}.")
    parts, start = [], 0
    for own in lengths or [0]:
        parts.append(narrow(tensor, dim, start, own))
        start += own
    return tuple(parts)


def chunk(input: Tensor, chunks: int, dim: int = 0, *, axis: Any = None) -> Any:
    dim = dim if axis is None else axis
    return split(input, -(-input.shape[dim] // chunks), dim)


def cat(tensors: Any, dim: int = 0, axis: Any = None) -> Any:
    tensors = list(tensors)
    # As in PyTorch, an empty tensor of one dimension joins anything, though its dtype counts.
    parts = [one for one in tensors if one.shape != (0,)] or list(tensors)
    dtypes = [one.dtype for one in tensors]
    made = apply("cat", *parts, dim=(dim if axis is None else axis) if parts[0].shape != (0,) else 0)
    return made.to("float32") if "float32" in dtypes and "float" not in made.dtype else made


concat = concatenate = cat


def stack(tensors: Any, dim: int = 0, axis: Any = None) -> Any:
    dim = dim if axis is None else axis
    return cat([unsqueeze(one, dim) for one in tensors], dim)


def hstack(tensors: Any) -> Any:
    return cat([one if one.shape else reshape(one, 1) for one in tensors], 1 if tensors[0].dim() > 1 else 0)


def vstack(tensors: Any) -> Any:
    return cat([one if one.dim() > 1 else reshape(one, 1, -1) for one in tensors])


def flip(input: Tensor, *given: Any, dims: Any = None) -> Any:
    return apply("flip", input, dims=sizes(given if dims is None else [dims]))


def roll(input: Tensor, shifts: Any, dims: Any = ()) -> Any:
    return apply("roll", input, shifts=sizes([shifts]), dims=sizes([dims]))


def tril(input: Tensor, diagonal: int = 0) -> Any:
    return apply("tril", input, diagonal=diagonal)


def triu(input: Tensor, diagonal: int = 0) -> Any:
    return apply("triu", input, diagonal=diagonal)


def diag(input: Tensor) -> Any:
    return diag_embed(input) if input.dim() == 1 else diagonal(input).clone()


def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Any:
    last = movedim(input, (dim1, dim2), (-2, -1))[..., max(-offset, 0) :, max(offset, 0) :]
    return apply("diagonal", last)


def diag_embed(input: Tensor) -> Any:
    places = arange(input.shape[-1])
    return unsqueeze(input, -1).masked_fill(unsqueeze(places, 1) != places, 0)


def unfold(input: Tensor, dimension: int, size: int, step: int) -> Any:
    return apply("unfold", input, dimension=dimension, size=size, step=step)


def meshgrid(*tensors: Any, indexing: str | None = "ij") -> Any:
    lines = sizes(tensors)
    shape = [len(line) for line in lines]
    grids = [expand(reshape(line, _with([1] * (len(shape) - 1), at, -1)), shape) for at, line in enumerate(lines)]
    return tuple([transpose(grid, 0, 1) if indexing == "xy" and len(shape) > 1 else grid for grid in grids])
