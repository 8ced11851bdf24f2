from typing import Any

from ...primitives import needed, refuse
from .._tensor import Parameter, Tensor
from . import _packing
from ._containers import ModuleDict
from ._module import Module

rnn = _packing


def _ntuple(count: int) -> Any:
    return lambda value: tuple(value) if isinstance(value, (tuple, list)) else (needed(value),) * count


_single, _pair, _triple, _quadruple = _ntuple(1), _ntuple(2), _ntuple(3), _ntuple(4)


def _lengths(weight: Tensor, dim: int | None) -> Any:
    if dim is None or dim == -1:
        return weight.norm()
    others = [axis for axis in range(weight.dim()) if axis != dim % weight.dim()]
    return weight.norm(2, others, True) if others else weight.abs()


def _split(module: Module, name: str, dim: int | None, home: Module, names: tuple[str, str]) -> Any:
    """Puts a length and a direction in the place of a weight, and gives the function that makes it again."""
    weight = module._parameters.pop(name)
    home.register_parameter(names[0], Parameter(_lengths(weight, dim)))
    home.register_parameter(names[1], Parameter(weight))

    def remade(owner: Any) -> Any:
        length, direction = [getattr(owner, one) for one in names]
        return direction * (length / _lengths(direction, dim))

    module.__dict__[name] = remade(home)
    return remade


def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
    remade = _split(module, name, dim, module, (name + "_g", name + "_v"))
    module.register_forward_pre_hook(lambda own, inputs: own.__dict__.update({name: remade(own)}))
    return module


class _Parametrizations:
    @staticmethod
    def weight_norm(module: Module, name: str = "weight", dim: int | None = 0) -> Module:
        if "parametrizations" not in module._modules:
            module.parametrizations = ModuleDict()
        module.parametrizations[name] = Module()
        remade = _split(module, name, dim, module.parametrizations[name], ("original0", "original1"))
        module.register_forward_pre_hook(
            lambda own, inputs: own.__dict__.update({name: remade(own.parametrizations[name])})
        )
        return module

    @staticmethod
    def spectral_norm(*arguments: object, **named: object) -> None:
        refuse("spectral_norm changes its buffers during forward(), which Cairn cannot follow.")


parametrizations = _Parametrizations
spectral_norm = _Parametrizations.spectral_norm
