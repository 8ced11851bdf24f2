from collections.abc import Iterator
from typing import Any

from ...primitives import call_module, in_forward, is_unknown, needed, refuse, unknown
from .._tensor import Parameter, Tensor

# PyTorch's modules have these, so Cairn must not answer that there is no such attribute.
_LACKING = (
    *("state_dict", "type", "bfloat16", "to_empty", "get_parameter", "get_buffer", "set_submodule", "compile"),
    *("register_backward_hook", "register_full_backward_hook", "register_full_backward_pre_hook", "_apply"),
    *("register_state_dict_pre_hook", "register_load_state_dict_post_hook", "_register_load_state_dict_pre_hook"),
)


def require_checkpoint(advice: str) -> None:
    """Weights that the source would fetch do not matter where a checkpoint takes their place."""
    needed(getattr(unknown(advice, "checkpoint"), "is_given"))  # noqa: B009


class _Handle:
    def __init__(self, hooks: list[Any], hook: Any) -> None:
        hooks.append(hook)
        self.remove = lambda: hooks.remove(hook)


class Module:
    """The evaluator looks in the three registries for an attribute that an instance lacks."""

    training: bool
    forward: Any
    _parameters: dict[str, Any]
    _buffers: dict[str, Any]
    _modules: dict[str, Any]
    _unsaved: list[str]
    _hooks_before: list[Any]
    _hooks_after: list[Any]

    def __init__(self) -> None:
        own = self.__dict__
        own["_parameters"], own["_buffers"], own["_modules"], own["training"] = {}, {}, {}, True
        own["_unsaved"], own["_hooks_before"], own["_hooks_after"] = [], [], []

    def __setattr__(self, name: str, value: Any) -> None:
        own = self.__dict__
        is_known = not is_unknown(value)
        if is_known and isinstance(value, (Parameter, Module)):
            if "_modules" not in own:
                raise AttributeError("Call super().__init__() before assigning layers.")
            home = self._modules if isinstance(value, Module) else self._parameters
            for other in (own, self._parameters, self._buffers, self._modules):
                if other is not home and name in other:
                    del other[name]
            home[name] = value
        elif "_modules" not in own or not (name in self._parameters or name in self._buffers or name in self._modules):
            object.__setattr__(self, name, value)
        elif name in self._buffers:
            self._register(self._buffers, name, value)
        elif not is_known or value is None:
            (self._modules if name in self._modules else self._parameters)[name] = value
        else:
            raise TypeError(f"{name} is a parameter or a layer, and cannot be given a {type(value).__name__}.")

    def __getattr__(self, name: str) -> Any:
        if name in _LACKING:
            refuse(f"Cairn does not know Module.{name}. Write this part without it.")
        raise AttributeError(name)

    def _get_name(self) -> str:
        return type(self).__name__

    def _register(self, home: dict[str, Any], name: str, value: Any) -> None:
        if in_forward() and name not in self._unsaved:
            refuse(f"This replaces {name} during forward(), and Cairn cannot follow a state dict that changes so.")
        home[name] = value

    def register_parameter(self, name: str, param: Any) -> None:
        self._register(self._parameters, name, param)

    def register_buffer(self, name: str, tensor: Any, persistent: bool = True) -> None:
        if not persistent:
            self._unsaved.append(name)
        self._register(self._buffers, name, tensor)

    def add_module(self, name: str, module: Any) -> None:
        if not isinstance(name, str) or "." in name:
            raise KeyError("The name of a layer must be text without a dot.")
        if not is_unknown(module) and module is not None and not isinstance(module, Module):
            raise TypeError(f"A {type(module).__name__} is not an nn.Module.")
        self._modules[name] = module

    register_module = add_module

    def __call__(self, *arguments: Any, **named: object) -> Any:
        if self._hooks_before or self._hooks_after:
            return call_module(self, self._forward_with_hooks, *arguments, **named)
        return call_module(self, self.forward, *arguments, **named)

    def _forward_with_hooks(self, *arguments: Any, **named: object) -> Any:
        for hook in self._hooks_before:
            changed = hook(self, arguments)
            arguments = arguments if changed is None else changed if isinstance(changed, tuple) else (changed,)
        output = self.forward(*arguments, **named)
        for hook in self._hooks_after:
            changed = hook(self, arguments, output)
            output = output if changed is None else changed
        return output

    def register_forward_pre_hook(self, hook: Any) -> _Handle:
        return _Handle(self._hooks_before, hook)

    def register_forward_hook(self, hook: Any) -> _Handle:
        return _Handle(self._hooks_after, hook)

    def named_children(self) -> Iterator[tuple[str, Any]]:
        seen = {}
        for name, child in self._modules.items():
            if child is not None and child not in seen:
                seen[child] = True
                yield name, child

    def children(self) -> Iterator[Any]:
        return (child for _, child in self.named_children())

    def _gather(self, path: str, found: dict[Any, str]) -> dict[Any, str]:
        found[self] = path
        for name, child in self._modules.items():
            if child is not None and child not in found:
                child._gather(path + "." + name if path else name, found)
        return found

    def named_modules(self, prefix: str = "") -> Iterator[tuple[str, Any]]:
        return ((path, module) for module, path in self._gather(prefix, {}).items())

    def modules(self) -> Iterator[Any]:
        return iter(self._gather("", {}))

    def _named(self, registry: str, prefix: str, recurse: bool) -> Iterator[tuple[str, Any]]:
        seen = {}
        for path, module in self.named_modules(prefix) if recurse else [(prefix, self)]:
            for name, tensor in getattr(module, registry).items():
                if is_unknown(tensor):
                    yield path + "." + name if path else name, tensor
                elif tensor is not None and tensor not in seen:
                    seen[tensor] = True
                    yield path + "." + name if path else name, tensor

    def named_parameters(self, prefix: str = "", recurse: bool = True) -> Iterator[tuple[str, Any]]:
        return self._named("_parameters", prefix, recurse)

    def parameters(self, recurse: bool = True) -> Iterator[Any]:
        return (tensor for _, tensor in self.named_parameters("", recurse))

    def named_buffers(self, prefix: str = "", recurse: bool = True) -> Iterator[tuple[str, Any]]:
        return self._named("_buffers", prefix, recurse)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (tensor for _, tensor in self.named_buffers("", recurse))

    def get_submodule(self, target: str) -> Any:
        module = self
        for name in target.split(".") if target else ():
            module = getattr(module, name)
        return module

    def apply(self, fn: Any) -> "Module":
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def train(self, mode: bool = True) -> "Module":
        self.__dict__["training"] = mode
        for child in self._modules.values():
            if child is not None:
                child.train(mode)
        return self

    def eval(self) -> "Module":
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> "Module":
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def to(self, *targets: Any, dtype: Any = None, **unused: object) -> "Module":
        for target in (*targets, dtype):
            one = getattr(target, "dtype", target)
            if not is_unknown(one) and one in ("float64", "float16", "bfloat16"):
                refuse(f"This makes the network compute in {one}, and Cairn's networks compute in float32.")
        return self

    def double(self) -> "Module":
        return self.to("float64")

    def half(self) -> "Module":
        return self.to("float16")

    def load_state_dict(self, *arguments: object, **named: object) -> None:
        require_checkpoint("This loads weights from elsewhere, which Cairn does not fetch. Start from that checkpoint.")

    cpu = cuda = float = zero_grad = share_memory = to
