from collections.abc import Iterable, Iterator
from typing import Any

from .._tensor import Parameter, Tensor
from ._module import Module


class ModuleList(Module):
    def __init__(self, modules: Any = None) -> None:
        super().__init__()
        self.extend([] if modules is None else modules)

    def __len__(self) -> int:
        return len(self._modules)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._modules.values())

    def __getitem__(self, index: Any) -> Any:
        found = list(self._modules.values())[index]
        return ModuleList(found) if isinstance(index, slice) else found

    def __setitem__(self, index: int, module: Module) -> None:
        self._modules[list(self._modules)[index]] = module

    def __delitem__(self, index: Any) -> None:
        modules = list(self)
        del modules[index]
        self._renumber(modules)

    def __iadd__(self, modules: Iterable[Module]) -> "ModuleList":
        return self.extend(modules)

    def __add__(self, modules: Iterable[Module]) -> "ModuleList":
        return ModuleList([*self, *modules])

    def _renumber(self, modules: list[Module]) -> None:
        self.__dict__["_modules"] = {}
        self.extend(modules)

    def append(self, module: Module) -> "ModuleList":
        self.add_module(str(len(self._modules)), module)
        return self

    def extend(self, modules: Iterable[Module]) -> "ModuleList":
        for module in modules:
            self.append(module)
        return self

    def insert(self, index: int, module: Module) -> "ModuleList":
        modules = list(self)
        modules.insert(index, module)
        self._renumber(modules)
        return self

    def pop(self, key: int) -> Any:
        module = self[key]
        del self[key]
        return module


class Sequential(Module):
    __len__, __iter__, __setitem__, __delitem__ = [
        ModuleList.__dict__[name] for name in ("__len__", "__iter__", "__setitem__", "__delitem__")
    ]
    __iadd__, _renumber, append, extend, insert, pop = [
        ModuleList.__dict__[name] for name in ("__iadd__", "_renumber", "append", "extend", "insert", "pop")
    ]

    def __init__(self, *modules: Any) -> None:
        super().__init__()
        is_named = len(modules) == 1 and isinstance(modules[0], dict)
        for name, module in modules[0].items() if is_named else enumerate(modules):
            self.add_module(str(name), module)

    def __getitem__(self, index: Any) -> Any:
        found = list(self._modules.items())[index]
        return Sequential(dict(found)) if isinstance(index, slice) else found[1]

    def __add__(self, other: Any) -> "Sequential":
        return Sequential(*self._modules.values(), *other)

    def __mul__(self, times: int) -> "Sequential":
        return Sequential(*list(self._modules.values()) * times)

    def forward(self, input: Any) -> Any:
        for module in self._modules.values():
            input = module(input)
        return input


class _Registry(Module):
    """A dict over one of a module's registries."""

    def __init__(self, items: Any = None) -> None:
        super().__init__()
        self.update({} if items is None else items)

    def _own(self) -> dict[str, Any]:
        return self._modules

    def __len__(self) -> int:
        return len(self._own())

    def __iter__(self) -> Iterator[Any]:
        return iter(self._own())

    def __contains__(self, key: str) -> bool:
        return key in self._own()

    def __getitem__(self, key: Any) -> Any:
        return self._own()[key]

    def __setitem__(self, key: str, value: Any) -> None:
        self._own()[key] = value

    def update(self, items: Any) -> None:
        for key, value in dict(items).items():
            self[key] = value

    def __delitem__(self, key: str) -> None:
        del self._own()[key]

    def pop(self, key: str) -> Any:
        return self._own().pop(key)

    def keys(self) -> Any:
        return self._own().keys()

    def values(self) -> Any:
        return self._own().values()

    def items(self) -> Any:
        return self._own().items()


class ModuleDict(_Registry):
    def __init__(self, modules: Any = None) -> None:
        super().__init__(modules)


class ParameterDict(_Registry):
    def __init__(self, parameters: Any = None) -> None:
        super().__init__(parameters)

    def __setitem__(self, key: str, value: Any) -> None:
        self.register_parameter(key, value if isinstance(value, Parameter) else Parameter(value))

    def _own(self) -> dict[str, Any]:
        return self._parameters

    def update(self, items: Any) -> None:
        # PyTorch sorts the keys of a plain dict.
        super().update(sorted(items.items(), key=lambda item: item[0]) if isinstance(items, dict) else items)


class ParameterList(Module):
    def __init__(self, values: Any = None) -> None:
        super().__init__()
        self.extend([] if values is None else values)

    def __len__(self) -> int:
        return len(self._parameters)

    def __getitem__(self, index: Any) -> Any:
        return list(self._parameters.values())[index]

    def append(self, value: Tensor) -> "ParameterList":
        self.register_parameter(str(len(self)), value if isinstance(value, Parameter) else Parameter(value))
        return self

    def extend(self, values: Iterable[Tensor]) -> "ParameterList":
        for value in values:
            self.append(value)
        return self

    __iadd__ = extend


class DataParallel(Module):
    def __init__(self, module: Module, *arguments: object, **unused: object) -> None:
        super().__init__()
        self.module = module

    def forward(self, *arguments: object, **named: object) -> Any:
        return self.module(*arguments, **named)


DistributedDataParallel = DataParallel
