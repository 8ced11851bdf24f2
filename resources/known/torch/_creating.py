from typing import Any

from .. import math
from ..primitives import apply, is_shape, is_unknown, literal, needed, refuse
from ._tensor import Tensor, sizes

# The arguments that change no value.
_PLACEMENT = ("device", "requires_grad", "pin_memory", "layout", "memory_format")


def check_placement(named: dict[str, Any]) -> None:
    for name in named:
        if name not in _PLACEMENT and (is_unknown(named[name]) or named[name] is not None):
            refuse(f"Cairn does not know the argument {name} here. Leave it out.")


def _with_formula(made: Tensor, formula: Any) -> Tensor:
    made.formula = formula
    return made


def dtype_named(dtype: Any, usual: Any) -> Any:
    if needed(dtype) is None:
        return usual
    name = dtype if isinstance(dtype, str) else {float: "float64", int: "int64", bool: "bool"}[dtype]
    if name not in ("float32", "float64", "int64", "uint8", "bool"):
        refuse(f"This computes in {name}, and Cairn's networks compute in float32 and int64.")
    return name


def _flattened(data: Any) -> tuple[list[Any], list[int]]:
    if hasattr(data, "shape"):
        return _flattened(needed(data.tolist()))
    if not isinstance(data, (list, tuple, range)):
        return [data], []
    if not data or isinstance(data[0], (int, float)):
        return list(data), [len(data)]
    numbers: list[Any] = []
    for part in data:
        own, shape = _flattened(part)
        # In a list, a tensor of one number counts as that number.
        shape = [] if isinstance(part, Tensor) and len(own) == 1 else shape
        numbers.extend(own)
    return numbers, [len(data), *shape]


def holds_floats(data: Any) -> bool:
    if isinstance(data, (list, tuple)):
        for part in data:
            if holds_floats(part):
                return True
    return "float" in data.dtype if hasattr(data, "shape") else isinstance(data, float)


def _holds_flags(data: Any) -> bool:
    if isinstance(data, (list, tuple)):
        return not [part for part in data if not _holds_flags(part)]
    return data.dtype == "bool" if hasattr(data, "shape") else isinstance(data, bool)


def dtype_of(data: Any, of_floats: str = "float32") -> str:
    if holds_floats(data) or (isinstance(data, (list, tuple)) and data in ([], (), [[]])):
        return of_floats
    return "bool" if _holds_flags(data) else "int64"


def as_tensor(data: Any, dtype: Any = None, device: object = None) -> Any:
    if is_unknown(data) or isinstance(data, Tensor):
        return data.to(dtype=dtype)
    if hasattr(data, "shape"):
        return data.values.to(dtype=dtype)
    numbers, shape = _flattened(data)
    return _with_formula(literal(numbers, shape, dtype_named(dtype, None) or dtype_of(data)), lambda: numbers)


from_numpy = as_tensor


def tensor(data: Any, dtype: Any = None, **named: Any) -> Any:
    check_placement(named)
    made = as_tensor(data, dtype)
    return made.detach().clone() if not is_unknown(data) and hasattr(data, "shape") else made


class TypedTensor:
    def __init__(self, dtype: str) -> None:
        self.dtype = dtype

    def __call__(self, *given: Any, device: object = None) -> Any:
        first = given[0] if given else 0
        if is_unknown(first):
            return first if len(given) == 1 else needed(first)
        if isinstance(first, int) or is_shape(first):
            return full(sizes(given or (0,)), 0, dtype=self.dtype)
        if isinstance(first, tuple) and not holds_floats(first) and first and isinstance(first[0], int):
            refuse("Cairn cannot tell if this tuple is a torch.Size. Write torch.empty(sizes) or torch.tensor(values).")
        return as_tensor(first, self.dtype)


FloatTensor: TypedTensor = TypedTensor("float32")
LongTensor: TypedTensor = TypedTensor("int64")
DoubleTensor, IntTensor = TypedTensor("float64"), LongTensor
BoolTensor, ByteTensor = TypedTensor("bool"), TypedTensor("uint8")


def full(size: Any, fill_value: Any, dtype: Any = None, **named: Any) -> Any:
    if named or dtype != "float32":
        check_placement(named)
        dtype = dtype_named(dtype, None) or dtype_of(fill_value)
    made = apply("full", size=size, fill_value=fill_value, dtype=dtype)
    number = fill_value.item() if isinstance(fill_value, Tensor) else fill_value
    made.formula = lambda: [number] * math.prod(made.shape)
    return made


def zeros(*shape: Any, size: Any = None, dtype: Any = None, **named: Any) -> Any:
    return full(sizes(shape) if size is None else size, 0, dtype or "float32", **named)


def ones(*shape: Any, size: Any = None, dtype: Any = None, **named: Any) -> Any:
    return full(sizes(shape) if size is None else size, 1, dtype or "float32", **named)


empty = zeros


def full_like(input: Tensor, fill_value: Any, dtype: Any = None, **named: Any) -> Any:
    return full(input.shape, fill_value, dtype or input.dtype, **named)


def zeros_like(input: Tensor, **named: Any) -> Any:
    return full_like(input, 0, **named)


def ones_like(input: Tensor, **named: Any) -> Any:
    return full_like(input, 1, **named)


empty_like = zeros_like


def arange(start: Any = 0, end: Any = None, step: Any = 1, dtype: Any = None, **named: Any) -> Any:
    check_placement(named)
    start, end = (0, start) if end is None else (start, end)
    dtype = dtype_named(dtype, dtype_of([start, end, step]))
    made = apply("arange.start_step", start=start, end=end, step=step, dtype=dtype)
    is_plain = isinstance(start, (int, float)) and isinstance(step, (int, float))
    return _with_formula(made, lambda: [start + at * step for at in range(len(made))]) if is_plain else made


def linspace(start: float, end: float, steps: int, dtype: Any = None, **named: Any) -> Any:
    check_placement(named)
    made = apply("linspace", start=start, end=end, steps=steps, dtype=dtype_named(dtype, "float32"))
    gap = (end - start) / max(1, steps - 1)
    return _with_formula(made, lambda: [end if 0 < at == steps - 1 else start + at * gap for at in range(steps)])


def logspace(start: float, end: float, steps: int, base: float = 10.0, dtype: Any = None, **named: Any) -> Any:
    return (base ** linspace(start, end, steps, "float64", **named)).to(dtype or "float32")


def eye(n: int, m: int | None = None, dtype: Any = None, **named: Any) -> Any:
    return (arange(n, **named).unsqueeze(1) == arange(n if m is None else m)).to(dtype or "float32")


def rand(*shape: Any, **named: Any) -> Any:
    return zeros(*shape, **named).uniform_()


def randn(*shape: Any, **named: Any) -> Any:
    return zeros(*shape, **named).normal_()


def rand_like(input: Tensor, **named: Any) -> Any:
    return zeros_like(input, **named).uniform_()


def randn_like(input: Tensor, **named: Any) -> Any:
    return zeros_like(input, **named).normal_()


def randint(
    *given: Any, low: int = 0, high: int | None = None, size: Any = None, dtype: Any = None, **named: Any
) -> Any:
    ends = [*(given if size is not None else given[:-1]), *([] if high is None else [high])]
    made = zeros(given[-1] if size is None else size, dtype=dtype or "int64", **named)
    return made.random_(ends[0] if len(ends) > 1 else low, ends[-1])


def normal(mean: Any = 0.0, std: Any = 1.0, size: Any = None, **named: Any) -> Any:
    if size is not None:
        return zeros(size, **named).normal_(mean, std)
    return (randn((as_tensor(mean) + as_tensor(std)).shape, **named) * std + mean).detach()


def bernoulli(input: Tensor) -> Any:
    return (rand_like(input) < input).to(input.dtype)


def multinomial(input: Tensor, num_samples: int, replacement: bool = False) -> Any:
    """The first to arrive, of races at these rates."""
    if replacement:
        input = input.unsqueeze(-2).expand(*input.shape[:-1], num_samples, -1)
    races = input.detach() / zeros_like(input).exponential_()
    return races.argmax(-1) if replacement else races.topk(num_samples)[1]


def randperm(n: int, dtype: Any = None, **named: Any) -> Any:
    # Another order than PyTorch's from the same seed.
    return rand(n, **named).argsort().to(dtype=dtype)
