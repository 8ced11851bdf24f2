from typing import Any

from ..primitives import apply, is_unknown, literal, needed
from ._tensor import Tensor, sizes

_MOST_KNOWN = 4096


def with_numbers(made: Tensor, numbers: Any) -> Tensor:
    """Lets the source read a small constant back."""
    if numbers is not None and len(numbers) <= _MOST_KNOWN:
        kind = float if "float" in made.dtype else bool if made.dtype == "bool" else int
        made.numbers = [kind(number) for number in numbers]
    return made


def _flattened(data: Any) -> tuple[list[Any], list[int]]:
    if isinstance(data, Tensor):
        return _flattened(needed(data.tolist()))
    if not isinstance(data, (list, tuple, range)):
        return [data], []
    if not data or isinstance(data[0], (int, float)):
        return list(data), [len(data)]
    numbers: list[Any] = []
    for part in data:
        own, shape = _flattened(part)
        numbers.extend(own)
    return numbers, [len(data), *shape]


def holds_floats(data: Any) -> bool:
    if isinstance(data, (list, tuple)):
        for part in data:
            if holds_floats(part):
                return True
    return "float" in data.dtype if isinstance(data, Tensor) else isinstance(data, float)


def _dtype_of(data: Any) -> str:
    first = data
    while isinstance(first, (list, tuple)) and first:
        first = first[0]
    return "float32" if holds_floats(data) or data == [] else "bool" if isinstance(first, bool) else "int64"


def as_tensor(data: Any, dtype: Any = None, **unused: object) -> Any:
    if is_unknown(data) or isinstance(data, Tensor):
        return data.to(dtype=dtype)
    numbers, shape = _flattened(data)
    return with_numbers(literal(numbers, shape, dtype or _dtype_of(data)), numbers)


from_numpy = as_tensor


def tensor(data: Any, dtype: Any = None, **unused: object) -> Any:
    is_tensor = not is_unknown(data) and isinstance(data, Tensor)
    return as_tensor(data.detach().clone() if is_tensor else data, dtype)


class TypedTensor:
    def __init__(self, dtype: str) -> None:
        self.dtype = dtype

    def __call__(self, *given: Any) -> Any:
        # A tuple of whole numbers is taken for a torch.Size, which is by far its commonest use.
        first = given[0] if given else 0
        if is_unknown(first):
            return first if len(given) == 1 else needed(first)
        if isinstance(first, (list, range, Tensor)) or holds_floats(first):
            return as_tensor(first, self.dtype)
        return full(sizes(given or (0,)), 0, dtype=self.dtype)


FloatTensor, DoubleTensor = TypedTensor("float32"), TypedTensor("float64")
LongTensor = IntTensor = TypedTensor("int64")
BoolTensor, ByteTensor = TypedTensor("bool"), TypedTensor("uint8")


def full(size: Any, fill_value: Any, dtype: Any = None, **unused: object) -> Any:
    return apply("full", size=size, fill_value=fill_value, dtype=dtype or _dtype_of(fill_value))


def zeros(*shape: Any, size: Any = None, dtype: Any = None, **unused: object) -> Any:
    return full(sizes(shape) if size is None else size, 0, dtype or "float32")


def ones(*shape: Any, size: Any = None, dtype: Any = None, **unused: object) -> Any:
    return full(sizes(shape) if size is None else size, 1, dtype or "float32")


empty = zeros


def full_like(input: Tensor, fill_value: Any, dtype: Any = None, **unused: object) -> Any:
    return full(input.shape, fill_value, dtype or input.dtype)


def zeros_like(input: Tensor, **named: Any) -> Any:
    return full_like(input, 0, **named)


def ones_like(input: Tensor, **named: Any) -> Any:
    return full_like(input, 1, **named)


empty_like = zeros_like


def arange(start: Any = 0, end: Any = None, step: Any = 1, dtype: Any = None, **unused: object) -> Any:
    start, end = (0, start) if end is None else (start, end)
    made = apply("arange.start_step", start=start, end=end, step=step, dtype=dtype or _dtype_of([start, end, step]))
    is_whole = not holds_floats([start, end, step])
    return with_numbers(made, range(start, end, step) if is_whole and len(made) <= 256 else None)


def linspace(start: float, end: float, steps: int, dtype: Any = None, **unused: object) -> Any:
    made = apply("linspace", start=start, end=end, steps=steps, dtype=dtype or "float32")
    gap = (end - start) / max(1, steps - 1)
    return with_numbers(made, [start + at * gap for at in range(steps)] if steps <= 256 else None)


def eye(n: int, m: int | None = None, dtype: Any = None, **unused: object) -> Any:
    return (arange(n).unsqueeze(1) == arange(n if m is None else m)).to(dtype or "float32")


def rand(*shape: Any, **named: Any) -> Any:
    return _undrawn(shape, named).uniform_()


def randn(*shape: Any, **named: Any) -> Any:
    return _undrawn(shape, named).normal_()


def _undrawn(shape: Any, named: dict[str, Any]) -> Any:
    if named.get("generator") is not None:
        needed(named["generator"])
    return zeros(*shape, **named)


def rand_like(input: Tensor, **named: Any) -> Any:
    return zeros_like(input, **named).uniform_()


def randn_like(input: Tensor, **named: Any) -> Any:
    return zeros_like(input, **named).normal_()


def randint(
    *given: Any, low: int = 0, high: int | None = None, size: Any = None, dtype: Any = None, **unused: object
) -> Any:
    ends = [*(given if size is not None else given[:-1]), *([] if high is None else [high])]
    made = zeros(given[-1] if size is None else size, dtype=dtype or "int64")
    return made.random_(ends[0] if len(ends) > 1 else low, ends[-1])


def normal(mean: Any = 0.0, std: Any = 1.0, size: Any = None, **unused: object) -> Any:
    if size is not None:
        return zeros(size).normal_(mean, std)
    return (randn((as_tensor(mean) + as_tensor(std)).shape) * std + mean).detach()


def bernoulli(input: Tensor) -> Any:
    return (rand_like(input) < input).to(input.dtype)


def multinomial(input: Tensor, num_samples: int, replacement: bool = False) -> Any:
    """The first to arrive, of races at these rates."""
    if replacement:
        input = input.unsqueeze(-2).expand(*input.shape[:-1], num_samples, -1)
    races = input.detach() / zeros_like(input).exponential_()
    return races.argmax(-1) if replacement else races.topk(num_samples)[1]


def randperm(n: int, **unused: object) -> Any:
    return rand(n).argsort()
