"""Dtypes, devices, gradient modes, and the compilers, which change no result."""

from typing import Any

from ..primitives import in_training, record_gradients, refuse
from ..types import SimpleNamespace
from . import _creating, _tensor

# Narrower integers hold the same values as int64.
DTYPES = {
    **{name: name for name in ("float32", "float64", "float16", "bfloat16", "int64", "uint8", "bool")},
    **{"float": "float32", "double": "float64", "half": "float16", "long": "int64", "int": "int64", "int32": "int64"},
}
contiguous_format = preserve_format = channels_last = None


class device:
    type = "cpu"

    def __init__(self, *names: object) -> None:
        pass


def get_default_dtype() -> str:
    return "float32"


def finfo(dtype: str = "float32") -> Any:
    return SimpleNamespace(max=3.4028234663852886e38, min=-3.4028234663852886e38, eps=2.0**-23, tiny=2.0**-126)


class set_grad_enabled:
    def __init__(self, mode: bool) -> None:
        self.mode = mode

    def __enter__(self) -> None:
        self.before = record_gradients(self.mode)

    def __exit__(self, *unused: object) -> None:
        record_gradients(self.before)

    def __call__(self, function: Any) -> Any:
        def inside(*arguments: object, **named: object) -> Any:
            with set_grad_enabled(self.mode):
                return function(*arguments, **named)

        return inside


def no_grad(function: Any = None) -> Any:
    return set_grad_enabled(False)(function) if function else set_grad_enabled(False)


def enable_grad() -> Any:
    return set_grad_enabled(True)


inference_mode = no_grad


def _unchanged(value: Any = None, *arguments: object, **options: object) -> Any:
    return value


def _never(*arguments: object) -> bool:
    return False


def _variable(data: Any, requires_grad: bool = False, volatile: bool = False) -> Any:
    return data


class _Function:
    @classmethod
    def apply(cls: Any, *inputs: object) -> Any:
        if in_training():
            refuse(
                "Cairn cannot train through the backward() of an autograd.Function. Write it with torch's functions."
            )
        return cls.forward(SimpleNamespace(save_for_backward=_unchanged, mark_non_differentiable=_unchanged), *inputs)


def _checkpoint(function: Any, *inputs: object, use_reentrant: bool = False) -> Any:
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
