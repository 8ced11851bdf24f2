from typing import Any

from .primitives import become, is_unknown, new_instance
from .torch._tensor import Tensor


def copy(value: Any) -> Any:
    if is_unknown(value) or isinstance(value, (int, float, str, tuple, type(None))):
        return value
    if isinstance(value, (list, dict, set)):
        return type(value)(value)
    made = new_instance(type(value), value)
    if isinstance(value, Tensor):
        become(made, value)
    made.__dict__.update(value.__dict__)
    return made


def deepcopy(value: Any, memo: dict[Any, Any] | None = None) -> Any:
    memo = {} if memo is None else memo
    if is_unknown(value) or isinstance(value, (int, float, str, type, range, type(None), type(copy))):
        # A bound method would go on using the original.
        return getattr(deepcopy(value.__self__, memo), value.__name__) if _is_method(value) else value
    if isinstance(value, (list, set)) or type(value) is tuple:
        return type(value)([deepcopy(item, memo) for item in value])
    if isinstance(value, dict):
        return {key: deepcopy(item, memo) for key, item in value.items()}
    if value not in memo:
        made = memo[value] = new_instance(type(value), value)
        made.__dict__.update(deepcopy(value.__dict__, memo))
        if isinstance(value, Tensor):
            become(made, value.clone()).formula = value.known_numbers()
    return memo[value]


def _is_method(value: Any) -> bool:
    return not is_unknown(value) and isinstance(value, type(copy)) and hasattr(value, "__self__")
