"""Dtypes, devices, gradient modes, and the compilers, which change no result."""

from typing import Any

from ..primitives import in_forward, in_training, record_gradients, refuse
from ..types import SimpleNamespace
from . import _creating, _tensor

# int32 holds the same values as int64, until it overflows.
DTYPES = {
    **{name: name for name in ("float32", "float64", "int64", "uint8", "bool")},
    # These are known only so that they are refused, and not taken for devices.
    **{name: name for name in ("float16", "bfloat16", "int8", "int16", "short", "cfloat", "complex64", "complex128")},
    **{"float": "float32", "double": "float64", "half": "float16", "long": "int64", "int": "int64", "int32": "int64"},
}
contiguous_format = preserve_format = channels_last = strided = None


def is_dtype(value: Any) -> Any:
    return value in DTYPES if isinstance(value, str) else value is float or value is int or value is bool


class device:
    type = "cpu"

    def __init__(self, *names: object) -> None:
        pass

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device)

    def __str__(self) -> str:
        return "cpu"


def manual_seed(seed: int) -> None:
    if in_forward():
        refuse("Cairn cannot follow a seed that is set during forward(). Remove it, and set the run's seed.")


def get_default_dtype() -> str:
    return "float32"


def finfo(type: str = "float32") -> Any:
    bits, reach = {"float16": (10, 15), "bfloat16": (7, 127), "float32": (23, 127), "float64": (52, 1023)}[type]
    most, tiny = (2 - 2.0**-bits) * 2.0**reach, 2.0 ** (1 - reach)
    return SimpleNamespace(max=most, min=-most, eps=2.0**-bits, tiny=tiny, smallest_normal=tiny)


class _GradientMode:
    def __init__(self, mode: bool) -> None:
        self.mode = mode

    def __enter__(self) -> None:
        self.before = record_gradients(self.mode)

    def __exit__(self, *unused: object) -> None:
        record_gradients(self.before)

    def __call__(self, function: Any) -> Any:
        def inside(*arguments: object, **named: object) -> Any:
            with _GradientMode(self.mode):
                return function(*arguments, **named)

        return inside


class set_grad_enabled(_GradientMode):
    """It takes effect without a `with` too."""

    def __init__(self, mode: bool) -> None:
        self.mode, self.before = mode, record_gradients(mode) if in_forward() else True

    def __enter__(self) -> None:
        record_gradients(self.mode)


def no_grad(function: Any = None) -> Any:
    return _GradientMode(False)(function) if function else _GradientMode(False)


def enable_grad(function: Any = None) -> Any:
    return _GradientMode(True)(function) if function else _GradientMode(True)


def inference_mode(mode: Any = True) -> Any:
    return _GradientMode(not mode) if isinstance(mode, bool) else no_grad(mode)


def _unchanged(value: Any = None, *arguments: object, **options: object) -> Any:
    return value


def _never(*arguments: object) -> bool:
    return False


def _variable(data: Any, requires_grad: bool = False, volatile: bool = False) -> Any:
    return data.detach()


class _Function:
    @classmethod
    def apply(cls: Any, *inputs: object) -> Any:
        if in_training():
            refuse(
                "Cairn cannot train through the backward() of an autograd.Function. Write it with torch's functions."
            )
        return cls.forward(SimpleNamespace(save_for_backward=_unchanged, mark_non_differentiable=_unchanged), *inputs)


def _checkpoint(function: Any, *inputs: object, use_reentrant: bool = False) -> Any:
    """PyTorch calls it again for the gradients, and so moves a BatchNorm's statistics twice. Cairn does so once."""
    return function(*inputs)


class _Partly:
    """A module of which only these names are known."""

    def __init__(self, path: str, **names: object) -> None:
        self.__dict__.update(names, _path=path)

    def __getattr__(self, name: str) -> Any:
        return _tensor.unknown_name(f"{self._path}.{name}")


compile = _assert = _unchanged
cuda = _Partly(
    "torch.cuda",
    is_available=_never,
    device_count=lambda: 0,
    FloatTensor=_creating.FloatTensor,
    LongTensor=_creating.LongTensor,
)
backends = _Partly("torch.backends", mps=_Partly("torch.backends.mps", is_available=_never))
autograd = _Partly("torch.autograd", Variable=_variable, Function=_Function)
fx = _Partly("torch.fx", wrap=_unchanged)
onnx = _Partly("torch.onnx", is_in_onnx_export=_never)
utils = _Partly("torch.utils", checkpoint=_Partly("torch.utils.checkpoint", checkpoint=_checkpoint))
jit = _Partly(
    "torch.jit",
    is_scripting=_never,
    is_tracing=_never,
    annotate=lambda kind, value: value,
    **{name: _unchanged for name in ("script", "unused", "export", "ignore", "script_method", "_overload_method")},
)
