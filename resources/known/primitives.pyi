"""What the evaluator gives the known library. It is written in core/network/python."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn, TypeVar

from .torch._tensor import Tensor

_T = TypeVar("_T")

def append(items: list[_T], item: _T) -> None: ...
def format(pattern: str, *values: object, **named: object) -> str: ...
def lower(text: str) -> str: ...
def real_function(name: str, number: float) -> float: ...
def new_instance(kind: type[_T], like: object = None) -> _T:
    """Without a call of `__init__`. It counts as made where `like` was."""

def unknown(reason: str, name: str = "") -> Any: ...
def is_unknown(value: object) -> bool: ...
def needed(value: _T) -> _T:
    """Stops if the value is unknown."""

def refuse(reason: str) -> NoReturn:
    """Stops with a message that the source cannot catch."""

def in_script() -> bool: ...
def in_forward() -> bool: ...
def in_training() -> bool: ...
def apply(row: str, /, *tensors: Tensor | None, **settings: object) -> Any:
    """Calls a row of the catalogue. It gives a tensor, or a tuple of several."""

def literal(numbers: Sequence[float], shape: Sequence[int], dtype: str) -> Tensor: ...
def view(tensor: Tensor, shape: Sequence[int]) -> Tensor: ...
def write(target: Tensor, value: Tensor) -> Tensor: ...
def become(tensor: _T, other: Tensor) -> _T:
    """Makes an instance a tensor over the other's memory."""

def is_changed(tensor: Tensor) -> bool: ...
def is_shape(sizes: object) -> bool:
    """Whether this very tuple is the shape of a tensor."""

def is_stored(tensor: Tensor) -> bool:
    """Whether Cairn has taken it into the state dict."""

def is_frozen(tensor: Tensor) -> bool: ...
def record_gradients(records: bool) -> bool:
    """Gives what it was before."""

def call_module(module: object, forward: Callable[..., Any], /, *arguments: object, **named: object) -> Any: ...
def caller_arguments(instance: object) -> dict[str, Any]:
    """The arguments of the `__init__`s of an instance that are running, as they stand now."""
