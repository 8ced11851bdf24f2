"""Each function splits the input into its named axes, works on those, and joins them as the right side says."""

from typing import Any

from .. import math, torch
from ..primitives import refuse


def _groups(side: str, dots: list[str], mark: str) -> list[list[str]]:
    """The names of the axes in each dimension. An axis that is a number gets a name that no other has."""
    groups: list[list[str]] = []
    is_open = False
    for at, word in enumerate(side.replace("(", " ( ").replace(")", " ) ").split()):
        names = dots if word == "..." else [] if word in ("1", "(") else [word + f"{mark}{at}" * word.isdigit()]
        if word == ")":
            is_open = False
        elif is_open:
            groups[-1].extend(names)
        else:
            groups.extend([[name] for name in dots] if word == "..." else [list(names)])
            is_open = word == "("
    return groups


def _reduced(tensor: Any, reduction: Any, axes: list[int]) -> Any:
    if callable(reduction):
        return reduction(tensor, tuple(axes))
    if reduction != "prod":
        return getattr(tensor, {"max": "amax", "min": "amin"}.get(reduction, reduction))(axes)
    for axis in axes[::-1]:
        tensor = tensor.prod(axis)
    return tensor


def _follow(tensor: Any, pattern: str, reduction: Any, given: dict[str, Any]) -> Any:
    tensor = torch.stack(tensor) if isinstance(tensor, (list, tuple)) else tensor
    sides = pattern.split("->")
    dots = [f".{at}" for at in range(tensor.dim() - len(_groups(sides[0], [], "<")))]
    left, right = _groups(sides[0], dots, "<"), _groups(sides[1], dots, ">")
    misfit = f"The pattern '{pattern}' does not fit a tensor of shape {list(tensor.shape)}."
    before, after = [[name for group in side for name in group] for side in (left, right)]
    lengths = {name: int(name.replace("<", ">").split(">")[0]) for name in before + after if name[0].isdigit()}
    lengths.update(given)
    for group, size in zip(left, tensor.shape, strict=False):
        known = math.prod([lengths[name] for name in group if name in lengths])
        lengths.update({name: size // known for name in group if name not in lengths})
        if math.prod([lengths[name] for name in group]) != size:
            refuse(misfit)
    gone = [at for at, name in enumerate(before) if name not in after]
    if len(left) != tensor.dim() or (gone and not reduction) or [name for name in after if name not in lengths]:
        refuse(misfit)
    tensor = tensor.reshape([lengths[name] for name in before])
    tensor = _reduced(tensor, reduction, gone) if gone else tensor
    kept = [name for name in before if name in after]
    tensor = tensor.permute([kept.index(name) for name in after if name in kept])
    if len(after) > len(kept):
        tensor = tensor.reshape([lengths[name] if name in kept else 1 for name in after])
        tensor = tensor.expand([lengths[name] for name in after])
    return tensor.reshape([math.prod([lengths[name] for name in group]) for group in right])


def rearrange(tensor: Any, pattern: str, **axes_lengths: int) -> Any:
    return _follow(tensor, pattern, None, axes_lengths)


repeat = rearrange


def reduce(tensor: Any, pattern: str, reduction: Any, **axes_lengths: int) -> Any:
    return _follow(tensor, pattern, reduction, axes_lengths)


def einsum(*tensors_and_pattern: Any) -> Any:
    *tensors, pattern = tensors_and_pattern
    letters = {",": ",", "->": "->", "...": "..."}
    words = pattern.replace(",", " , ").replace("->", " -> ").split()
    spelt = [letters.setdefault(word, "abcdefghijklmnopqrstuvwxyz"[len(letters) - 3]) for word in words]
    return torch.einsum("".join(spelt), *tensors)
