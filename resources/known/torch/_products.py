from typing import Any

from ..primitives import apply
from ._tensor import Tensor, sizes


def matmul(input: Tensor, other: Any = None, mat2: Any = None) -> Any:
    return apply("matmul", input, mat2 if other is None else other)


mm = bmm = mv = dot = matmul


def addmm(input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: float = 1, alpha: float = 1) -> Any:
    product = matmul(mat1, mat2)
    return (product * alpha if alpha != 1 else product).add(input, alpha=beta) if beta else product * alpha


baddbmm = addmm


def outer(input: Tensor, vec2: Tensor) -> Any:
    return input.unsqueeze(1) * vec2


ger = outer


def einsum(equation: str, *operands: Any) -> Any:
    tensors = sizes(operands)
    sides = equation.replace(" ", "").split("->")
    terms = sides[0].split(",")
    # Each dimension under the dots gets a letter, counting from the last.
    unused = "".join([letter for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ" if letter not in equation])
    counts = [one.dim() - len(term) + 3 if "..." in term else 0 for term, one in zip(terms, tensors, strict=True)]
    dots = unused[: max(counts)]
    spelt = [term.replace("...", dots[len(dots) - count :]) for term, count in zip(terms, counts, strict=True)]
    letters = [letter for letter in sides[0] if letter not in ",."]
    once = "".join(sorted([letter for letter in letters if letters.count(letter) == 1]))
    result = sides[1].replace("...", dots) if len(sides) > 1 else dots + once
    if len(tensors) == 1 and sorted(spelt[0]) == sorted(result):
        # PyTorch gives a view then.
        return tensors[0].permute([spelt[0].find(letter) for letter in result])
    return apply("einsum", *tensors, equation=",".join(spelt) + "->" + result)


def cdist(x1: Tensor, x2: Tensor, p: float = 2.0) -> Any:
    return (x1.unsqueeze(-2) - x2.unsqueeze(-3)).norm(p, -1)
