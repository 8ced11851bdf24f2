"""Numbers stay plain, and an array wraps a tensor. Their methods share names but not meanings, so few are passed on."""

from typing import Any

from . import math, torch
from .primitives import is_unknown, real_function, refuse

pi, e, inf, nan, newaxis = math.pi, math.e, math.inf, math.nan, None
float32, float64, int64, int32, uint8, bool_ = "float32", "float64", "int64", "int64", "uint8", "bool"


def _inside(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple([_inside(part) for part in value])
    return value.values if isinstance(value, ndarray) else value


def _floats(tensor: Any) -> Any:
    return tensor if "float" in tensor.dtype else tensor.double()


def _operator(name: str, reflected: bool = False) -> Any:
    def operator(self: "ndarray", other: Any) -> Any:
        if is_unknown(other):
            return other
        if torch.is_tensor(other):
            refuse("Cairn cannot follow arithmetic of a NumPy array with a tensor. Use torch.from_numpy.")
        own, other = self.values, _inside(array(other) if isinstance(other, (list, tuple)) else other)
        # Where PyTorch takes float32 for whole numbers, NumPy takes float64.
        if name == "div" or torch.holds_floats([own, other]):
            own, other = _floats(own), _floats(other) if torch.is_tensor(other) else other
        return ndarray(getattr(torch, name)(other, own) if reflected else getattr(torch, name)(own, other))

    return operator


def _in_place(name: str) -> Any:
    def operator(self: "ndarray", other: Any) -> Any:
        self.values.overwrite(_operator(name)(self, other).values)
        return self

    return operator


class ndarray:
    shape: tuple[int, ...]

    def __init__(self, values: Any) -> None:
        self.values, self.shape, self.dtype = values, values.shape, values.dtype

    __add__, __radd__, __iadd__ = _operator("add"), _operator("add", True), _in_place("add")
    __sub__, __rsub__, __isub__ = _operator("sub"), _operator("sub", True), _in_place("sub")
    __mul__, __rmul__, __imul__ = _operator("mul"), _operator("mul", True), _in_place("mul")
    __truediv__, __rtruediv__, __itruediv__ = _operator("div"), _operator("div", True), _in_place("div")
    __pow__, __rpow__, __ipow__ = _operator("pow"), _operator("pow", True), _in_place("pow")
    __floordiv__, __ifloordiv__ = _operator("floor_divide"), _in_place("floor_divide")
    __mod__, __imod__ = _operator("remainder"), _in_place("remainder")
    __eq__, __ne__, __lt__, __le__, __gt__, __ge__ = [_operator(name) for name in ("eq", "ne", "lt", "le", "gt", "ge")]
    __matmul__ = dot = _operator("matmul")
    T: Any = property(lambda self: ndarray(self.values.T))
    ndim: Any = property(lambda self: len(self.shape))
    size: Any = property(lambda self: math.prod(self.shape))

    def __getattr__(self, name: str) -> Any:
        refuse(f"Cairn does not know {name} of a NumPy array. Compute this with torch.")

    def __neg__(self) -> Any:
        return ndarray(-self.values)

    def __len__(self) -> int:
        return self.shape[0]

    def __getitem__(self, index: Any) -> Any:
        picked = self.values[_plain_index(index)]
        return picked.item() if not picked.shape and picked.known_numbers() else ndarray(picked)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.values[_plain_index(index)] = _inside(value)

    def item(self) -> Any:
        return self.values.item()

    __index__ = __int__ = __float__ = __bool__ = item

    def tolist(self) -> Any:
        return self.values.tolist()

    def astype(self, dtype: Any) -> Any:
        return ndarray(self.values.to(dtype=dtype, copy=True))

    def copy(self) -> Any:
        return ndarray(self.values.clone())

    def reshape(self, *shape: Any) -> Any:
        return ndarray(self.values.reshape(*shape))

    def flatten(self) -> Any:
        return self.reshape(-1).copy()

    def squeeze(self, axis: Any = None) -> Any:
        return ndarray(self.values.squeeze(axis))


def _plain_index(index: Any) -> Any:
    parts = index if isinstance(index, tuple) else (index,)
    if any([isinstance(one, (ndarray, list)) for one in parts]) and any([isinstance(one, int) for one in parts]):
        refuse("NumPy and PyTorch read a number beside an array in an index differently. Index in two steps.")
    return tuple([_inside(one) for one in parts])


def array(values: Any, dtype: Any = None) -> Any:
    if is_unknown(values):
        return values
    usual = values.dtype if hasattr(values, "shape") else torch.dtype_of(values, float64)
    return ndarray(torch.tensor(values, dtype or usual))


def asarray(values: Any, dtype: Any = None) -> Any:
    return ndarray(torch.as_tensor(values, dtype)) if hasattr(values, "shape") else array(values, dtype)


def zeros(shape: Any, dtype: Any = None) -> Any:
    return ndarray(torch.zeros(shape, dtype=dtype or float64))


def ones(shape: Any, dtype: Any = None) -> Any:
    return ndarray(torch.ones(shape, dtype=dtype or float64))


def eye(N: int, dtype: Any = None) -> Any:
    return ndarray(torch.eye(N, dtype=dtype or float64))


def arange(start: Any, stop: Any = None, step: Any = 1, dtype: Any = None) -> Any:
    return ndarray(torch.arange(start, stop, step, dtype or torch.dtype_of([start, stop, step], float64)))


def linspace(start: float, stop: float, num: int = 50) -> Any:
    return ndarray(torch.linspace(start, stop, num, float64))


def triu(m: Any, k: int = 0) -> Any:
    return ndarray(asarray(m).values.triu(k))


def tril(m: Any, k: int = 0) -> Any:
    return ndarray(asarray(m).values.tril(k))


def concatenate(arrays: Any, axis: int = 0) -> Any:
    return ndarray(torch.cat([asarray(one).values for one in arrays], axis))


def stack(arrays: Any, axis: int = 0) -> Any:
    return ndarray(torch.stack([asarray(one).values for one in arrays], axis))


def prod(a: Any) -> Any:
    if is_unknown(a) or isinstance(a, (int, float)):
        return a
    numbers = a.tolist() if hasattr(a, "shape") else a
    return prod(numbers) if not isinstance(numbers, (list, tuple, range)) else math.prod([prod(one) for one in numbers])


product = prod


def power(x1: Any, x2: Any) -> Any:
    return (array(x1) if isinstance(x1, (list, tuple)) else x1) ** (array(x2) if isinstance(x2, (list, tuple)) else x2)


def _elementwise(name: str, x: Any) -> Any:
    keeps_whole = name in ("floor", "ceil", "round")
    if is_unknown(x) or isinstance(x, (int, float)):
        return x if is_unknown(x) or (keeps_whole and isinstance(x, int)) else real_function(name, x)
    values = asarray(x).values
    made = getattr(values if keeps_whole else _floats(values), name)()
    return made if torch.is_tensor(x) else ndarray(made)


def __getattr__(name: str) -> Any:
    if name in ("sqrt", "exp", "log", "log2", "log10", "sin", "cos", "tanh", "floor", "ceil", "round"):
        return lambda x: _elementwise(name, x)
    return None
