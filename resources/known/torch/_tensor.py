"""A tensor's operators and its own methods. Its other methods are torch's functions."""

from typing import Any

from .. import numpy, torch
from ..primitives import (
    apply,
    become,
    in_forward,
    in_script,
    in_training,
    is_stored,
    is_unknown,
    new_instance,
    refuse,
    unknown,
    view,
    write,
)

_RANDOM: dict[str, Any] = {
    "normal_": lambda mean=0.0, std=1.0: ("normal_", {"mean": mean, "std": std}),
    "uniform_": lambda a=0.0, b=1.0, to=None: ("uniform_", {"from": a, "to": b if to is None else to}),
    "bernoulli_": lambda p=0.5: ("bernoulli_.float", {"p": p}),
    "exponential_": lambda lambd=1.0: ("exponential_", {"lambd": lambd}),
    "random_": lambda a, b=None: ("random_.from", {"from": 0 if b is None else a, "to": a if b is None else b}),
}
_CASTS = {"float": "float32", "double": "float64", "half": "float16", "long": "int64", "int": "int64"}
_RESHAPED_IN_PLACE = ("squeeze_", "unsqueeze_", "transpose_", "swapaxes_", "swapdims_", "t_")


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


def _rebound(tensor: "Tensor", value: "Tensor") -> "Tensor":
    become(tensor, value).formula = None
    return tensor


def _set_data(tensor: "Tensor", value: "Tensor") -> None:
    if in_training():
        refuse("Cairn cannot follow the gradient of a tensor whose data is replaced. Write x + (new - x).detach().")
    _rebound(tensor, value)


def _has_gradient(tensor: "Tensor") -> Any:
    """Of one that has not been told."""
    return unknown("Cairn cannot tell whether this tensor has a gradient.") if in_training() else False


def _set_gradient(tensor: "Tensor", requires_grad: bool) -> None:
    if is_stored(tensor) and tensor.__dict__.get("requires_grad", False) != requires_grad:
        if in_training() or not in_forward():
            refuse("Cairn cannot follow a weight that is frozen or thawed after it is built. Do it in __init__.")
    else:
        tensor.__dict__["requires_grad"] = requires_grad


class Tensor:
    shape: tuple[int, ...]
    dtype: str
    is_cuda = is_sparse = is_nested = False
    grad = None
    # Of a constant, a function that gives its numbers: see _constants.py.
    formula: Any = None
    remembered: Any = None

    def __new__(cls, *given: Any, device: object = None) -> Any:
        if cls is not Tensor:
            refuse("Cairn cannot follow a class that is built on Tensor.")
        return torch.FloatTensor(*given)

    def __getattr__(self, name: str) -> Any:
        if name in _RANDOM:

            def draw(*arguments: object, **named: object) -> Any:
                row, settings = _RANDOM[name](*arguments, **named)
                return apply(row, self, **settings)

            return draw
        if name in _CASTS or name in ("bool", "byte"):
            return lambda: self.to(_CASTS.get(name, "uint8" if name == "byte" else name))
        function: Any = getattr(torch, name[:-1] if name.endswith("_") else name)
        if is_unknown(function) or not callable(function):
            refuse(f"Cairn does not know Tensor.{name}. Write this part with functions that it knows.")
        if name in _RESHAPED_IN_PLACE:
            return lambda *arguments, **named: _rebound(self, function(view(self, self.shape), *arguments, **named))
        if name.endswith("_"):
            return lambda *arguments, **named: self.overwrite(function(self, *arguments, **named))
        return lambda *arguments, **named: function(self, *arguments, **named)

    def overwrite(self, value: "Tensor") -> "Tensor":
        return write(self, value if value.dtype == self.dtype else value.to(self.dtype))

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
    __rfloordiv__, __rmod__ = _operator("floor_divide", True), _operator("remainder", True)
    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__
    __matmul__, __lt__, __le__, __gt__, __ge__ = [_operator(name) for name in ("matmul", "lt", "le", "gt", "ge")]

    def __eq__(self, other: object) -> Any:
        return torch.eq(self, other) if isinstance(other, (Tensor, int, float)) else False

    def __ne__(self, other: object) -> Any:
        return torch.ne(self, other) if isinstance(other, (Tensor, int, float)) else True

    def __neg__(self) -> Any:
        return torch.simple_function("neg")(self)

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

    def known_numbers(self) -> Any:
        return torch.numbers_of(self)

    def tolist(self) -> Any:
        numbers = self.known_numbers()
        if numbers is None:
            return unknown(
                "This depends on the values in a tensor, and Cairn follows only their shapes. "
                "Compute it with tensors, as torch.where does for a choice."
            )
        if len(self.shape) > 1:
            return [row.tolist() for row in self.unbind()]
        return list(numbers()) if self.shape else numbers()[0]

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
    mT: Any = property(lambda self: self.transpose(-2, -1))
    device: Any = property(lambda self: torch.device())
    requires_grad: Any = property(_has_gradient, _set_gradient)
    data: Any = property(lambda self: self.detach(), _set_data)

    def view(self, *shape: Any, size: Any = None) -> Any:
        return torch.viewed(self, sizes(shape) if size is None else size)

    def where(self, condition: "Tensor", other: Any) -> Any:
        return torch.where(condition, self, other)

    def view_as(self, other: "Tensor") -> "Tensor":
        return view(self, other.shape)

    def reshape_as(self, other: "Tensor") -> Any:
        return self.reshape(other.shape)

    def expand_as(self, other: "Tensor") -> Any:
        return self.expand(other.shape)

    def contiguous(self, memory_format: object = None) -> Any:
        return apply("contiguous", self)

    def to(
        self, *targets: Any, dtype: Any = None, device: object = None, non_blocking: bool = False, **named: Any
    ) -> Any:
        for target in targets:
            if not is_unknown(target) and hasattr(target, "dtype"):
                dtype = target.dtype
            elif not is_unknown(target) and torch.is_dtype(target):
                dtype = target
        if named:
            copies = named.pop("copy", False)
            torch.check_placement(named)
            return self.to(dtype=dtype).clone() if copies else self.to(dtype=dtype)
        if dtype is None or dtype == self.dtype or torch.dtype_named(dtype, None) == self.dtype:
            return self
        return torch.derived(apply("to.dtype", self, dtype=torch.dtype_named(dtype, None)), self, list)

    def type(self, dtype: Any, non_blocking: bool = False) -> Any:
        if isinstance(dtype, str) and dtype.startswith("torch."):
            dtype = getattr(torch, dtype.split(".")[-1])
        return self.to(dtype="float32" if dtype is Tensor else getattr(dtype, "dtype", dtype))

    def type_as(self, other: "Tensor") -> Any:
        return self.to(other.dtype)

    def cpu(self, *arguments: object, **named: object) -> "Tensor":
        return self

    cuda = retain_grad = cpu

    def numpy(self) -> Any:
        return numpy.ndarray(self)

    def requires_grad_(self, requires_grad: bool = True) -> "Tensor":
        self.requires_grad = requires_grad
        return self

    def backward(self, *arguments: object, **named: object) -> None:
        refuse("The script trains here." if in_script() else "Cairn cannot follow backward() inside a network.")

    def copy_(self, other: Any, non_blocking: bool = False) -> "Tensor":
        return self.overwrite(torch.as_tensor(other, dtype=self.dtype).expand(self.shape))

    def fill_(self, value: Any) -> "Tensor":
        if isinstance(value, Tensor):
            return self.copy_(value)
        return write(self, apply("full", size=self.shape, fill_value=value, dtype=self.dtype))

    def zero_(self) -> "Tensor":
        return self.fill_(0)

    def new_full(self, size: Any, fill_value: Any, dtype: Any = None, **named: Any) -> Any:
        return torch.full(size, fill_value, dtype or self.dtype, **named)

    def new_zeros(self, *size: Any, **named: Any) -> Any:
        return self.new_full(named.pop("size", sizes(size)), 0, **named)

    def new_ones(self, *size: Any, **named: Any) -> Any:
        return self.new_full(named.pop("size", sizes(size)), 1, **named)

    def new_tensor(self, data: Any, dtype: Any = None, **named: Any) -> Any:
        return torch.tensor(data, dtype or self.dtype, **named)

    def new(self, *given: Any) -> Any:
        return torch.TypedTensor(self.dtype)(*given)

    new_empty = new_zeros


class Parameter(Tensor):
    def __new__(cls, data: Any = None, requires_grad: bool = True) -> Any:
        if in_forward():
            refuse("A layer that is made during forward() is new at each call, and never learns. Make it in __init__.")
        made = become(new_instance(cls), torch.zeros(0) if data is None else data)
        made.__dict__["requires_grad"] = requires_grad
        return made
