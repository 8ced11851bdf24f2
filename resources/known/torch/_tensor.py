"""A tensor's operators and its own methods. Its other methods are torch's functions."""

from typing import Any

from .. import torch
from ..primitives import (
    apply,
    become,
    in_forward,
    in_script,
    is_changed,
    is_unknown,
    new_instance,
    refuse,
    unknown,
    view,
    write,
)

_RANDOM = {
    "normal_": lambda mean=0.0, std=1.0: ("normal_", {"mean": mean, "std": std}),
    "uniform_": lambda a=0.0, b=1.0, to=None: ("uniform_", {"from": a, "to": b if to is None else to}),
    "bernoulli_": lambda p=0.5: ("bernoulli_.float", {"p": p}),
    "exponential_": lambda lambd=1.0: ("exponential_", {"lambd": lambd}),
    "random_": lambda a, b=None: ("random_.from", {"from": 0 if b is None else a, "to": a if b is None else b}),
}
_CASTS = {"float": "float32", "double": "float64", "half": "float16", "long": "int64", "int": "int64"}


def unknown_name(name: str) -> Any:
    return unknown(f"Cairn does not know {name}. Write this part with functions that it knows.")


def sizes(given: Any) -> Any:
    """From `f(2, 3)` or `f((2, 3))`."""
    return given[0] if len(given) == 1 and not is_unknown(given[0]) and isinstance(given[0], (tuple, list)) else given


def _operator(name: str, reflected: bool = False) -> Any:
    if reflected:
        return lambda self, other: getattr(torch, name)(other, self)
    return lambda self, other: getattr(torch, name)(self, other)


def _in_place(name: str) -> Any:
    return lambda self, other: self.overwrite(getattr(torch, name)(self, other))


class Tensor:
    shape: tuple[int, ...]
    dtype: str
    requires_grad = is_cuda = is_sparse = is_nested = False
    grad = None
    # Of a small constant, in row-major order, so that the source can read them back.
    numbers: list[Any] | None = None

    def __new__(cls, *given: Any) -> Any:
        return torch.FloatTensor(*given)

    def __getattr__(self, name: str) -> Any:
        if name in _RANDOM:

            def draw(*arguments: object, **named: object) -> Any:
                row, settings = _RANDOM[name](*arguments, **named)  # type: ignore[operator]
                return apply(row, self, **settings)

            return draw
        if name in _CASTS or name in ("bool", "byte"):
            return lambda: self.to(_CASTS.get(name, "uint8" if name == "byte" else name))
        function = getattr(torch, name[:-1] if name.endswith("_") else name)
        if is_unknown(function) or not callable(function):
            refuse(f"Cairn does not know Tensor.{name}. Write this part with functions that it knows.")
        if name in ("squeeze_", "unsqueeze_", "transpose_", "t_"):
            return lambda *arguments: self.reshaped_in_place(function, arguments)
        if name.endswith("_"):
            return lambda *arguments, **named: self.overwrite(function(self, *arguments, **named))
        return lambda *arguments, **named: function(self, *arguments, **named)

    def overwrite(self, value: "Tensor") -> "Tensor":
        return write(self, value.to(self.dtype))

    def reshaped_in_place(self, function: Any, arguments: Any) -> "Tensor":
        return become(self, function(view(self, self.shape), *arguments))

    __add__, __radd__, __iadd__ = _operator("add"), _operator("add", True), _in_place("add")
    __sub__, __rsub__, __isub__ = _operator("sub"), _operator("sub", True), _in_place("sub")
    __mul__, __rmul__, __imul__ = _operator("mul"), _operator("mul", True), _in_place("mul")
    __truediv__, __rtruediv__, __itruediv__ = _operator("div"), _operator("div", True), _in_place("div")
    __pow__, __rpow__, __ipow__ = _operator("pow"), _operator("pow", True), _in_place("pow")
    __floordiv__, __ifloordiv__ = _operator("floor_divide"), _in_place("floor_divide")
    __mod__, __imod__ = _operator("remainder"), _in_place("remainder")
    __and__, __iand__ = _operator("bitwise_and"), _in_place("bitwise_and")
    __or__, __ior__ = _operator("bitwise_or"), _in_place("bitwise_or")
    __xor__, __ixor__ = _operator("bitwise_xor"), _in_place("bitwise_xor")
    __matmul__, __lt__, __le__, __gt__, __ge__ = [_operator(name) for name in ("matmul", "lt", "le", "gt", "ge")]

    def __eq__(self, other: object) -> Any:
        return torch.eq(self, other) if isinstance(other, (Tensor, int, float)) else False

    def __ne__(self, other: object) -> Any:
        return torch.ne(self, other) if isinstance(other, (Tensor, int, float)) else True

    def __neg__(self) -> Any:
        return apply("neg", self)

    def __pos__(self) -> "Tensor":
        return self

    def __invert__(self) -> Any:
        return apply("bitwise_not", self)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        return torch.read_items(self, index)

    def __setitem__(self, index: Any, value: Any) -> None:
        torch.write_items(self, index, value)

    def known_numbers(self) -> list[Any] | None:
        return None if self.numbers is None or is_changed(self) else self.numbers

    def tolist(self) -> Any:
        numbers = self.known_numbers()
        if numbers is None:
            return unknown(
                "This depends on the values in a tensor, and Cairn follows only their shapes. "
                "Compute it with tensors, as torch.where does for a choice."
            )
        return [row.tolist() for row in self.unbind()] if len(self.shape) > 1 else numbers if self.shape else numbers[0]

    def item(self) -> Any:
        return self.reshape(()).tolist()

    __index__ = __int__ = __float__ = __bool__ = item

    def size(self, dim: int | None = None) -> Any:
        return self.shape if dim is None else self.shape[dim]

    def dim(self) -> int:
        return len(self.shape)

    ndimension = dim
    ndim: Any = property(dim)
    T: Any = property(lambda self: self.permute(list(range(len(self.shape)))[::-1]))
    mT: Any = property(lambda self: self.transpose(-2, -1))  # noqa: N815
    device: Any = property(lambda self: torch.device())
    data: Any = property(lambda self: self.detach(), lambda self, value: become(self, value))

    def view(self, *shape: Any) -> "Tensor":
        return view(self, sizes(shape))

    def view_as(self, other: "Tensor") -> "Tensor":
        return view(self, other.shape)

    def reshape_as(self, other: "Tensor") -> Any:
        return self.reshape(other.shape)

    def expand_as(self, other: "Tensor") -> Any:
        return self.expand(other.shape)

    def contiguous(self, memory_format: object = None) -> Any:
        return apply("contiguous", self)

    def to(self, *targets: Any, dtype: Any = None, device: object = None, non_blocking: bool = False) -> Any:
        for target in targets:
            if not is_unknown(target) and (isinstance(target, Tensor) or hasattr(target, "dtype")):
                dtype = target.dtype
            elif not is_unknown(target) and isinstance(target, str) and target in torch.DTYPES:
                dtype = target
        if dtype is None or dtype == self.dtype:
            return self
        if "16" in dtype:
            refuse("This computes in half precision, and Cairn's networks compute in float32.")
        made = apply("to.dtype", self, dtype=dtype)
        return torch.with_numbers(made, self.known_numbers())

    def type(self, dtype: Any) -> Any:
        return self.to(dtype=dtype if isinstance(dtype, str) else dtype.dtype)

    def astype(self, dtype: Any) -> Any:
        return self.to(dtype={float: "float64", int: "int64", bool: "bool"}.get(dtype, dtype))

    def type_as(self, other: "Tensor") -> Any:
        return self.to(other.dtype)

    def cpu(self, *arguments: object, **named: object) -> "Tensor":
        return self

    cuda = retain_grad = cpu

    def numpy(self) -> Any:
        return unknown("Cairn cannot follow a tensor into NumPy. Compute this with torch.")

    def requires_grad_(self, requires_grad: bool = True) -> "Tensor":
        self.requires_grad = requires_grad
        return self

    def backward(self, *arguments: object, **named: object) -> None:
        refuse("The script trains here." if in_script() else "Cairn cannot follow backward() inside a network.")

    def copy_(self, source: Any) -> "Tensor":
        return self.overwrite(torch.as_tensor(source, dtype=self.dtype).expand(self.shape))

    def fill_(self, value: Any) -> "Tensor":
        return self.copy_(value)

    def zero_(self) -> "Tensor":
        return self.copy_(0)

    def new_full(self, size: Any, fill_value: Any, dtype: Any = None, **unused: object) -> Any:
        return torch.full(size, fill_value, dtype=dtype or self.dtype)

    def new_zeros(self, *size: Any, **named: Any) -> Any:
        return self.new_full(named.pop("size", sizes(size)), 0, **named)

    def new_ones(self, *size: Any, **named: Any) -> Any:
        return self.new_full(named.pop("size", sizes(size)), 1, **named)

    def new_tensor(self, data: Any, dtype: Any = None, **unused: object) -> Any:
        return torch.tensor(data, dtype=dtype or self.dtype)

    def new(self, *given: Any) -> Any:
        return torch.TypedTensor(self.dtype)(*given)

    new_empty = new_zeros


class Parameter(Tensor):
    def __new__(cls, data: Any = None, requires_grad: bool = True) -> Any:
        if in_forward():
            refuse("A layer that is made during forward() is new at each call, and never learns. Make it in __init__.")
        made = become(new_instance(cls), torch.zeros(0) if data is None else data)
        made.requires_grad = requires_grad
        return made
