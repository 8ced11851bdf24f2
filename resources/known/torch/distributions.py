from typing import Any

from .. import math
from ._creating import as_tensor, multinomial, randn
from ._tensor import Tensor


class Normal:
    def __init__(self, loc: Any, scale: Any, validate_args: object = None) -> None:
        loc, scale = as_tensor(loc, "float32"), as_tensor(scale, "float32")
        self.batch_shape = (loc + scale).shape
        self.loc = self.mean = loc.expand(self.batch_shape)
        self.scale = self.stddev = scale.expand(self.batch_shape)
        self.variance = self.scale**2

    def rsample(self, sample_shape: Any = ()) -> Any:
        return self.loc + randn([*sample_shape, *self.batch_shape]) * self.scale

    def sample(self, sample_shape: Any = ()) -> Any:
        return self.rsample(sample_shape).detach()

    def log_prob(self, value: Tensor) -> Any:
        return -((value - self.loc) ** 2) / (2 * self.scale**2) - self.scale.log() - math.log(2 * math.pi) / 2

    def entropy(self) -> Any:
        return 0.5 + math.log(2 * math.pi) / 2 + self.scale.log()


class Categorical:
    def __init__(self, probs: Any = None, logits: Any = None, validate_args: object = None) -> None:
        self.probs = logits.softmax(-1) if probs is None else probs / probs.sum(-1, keepdim=True)
        self.logits = logits.log_softmax(-1) if probs is None else self.probs.clamp(2.0**-23, 1 - 2.0**-23).log()

    def sample(self) -> Any:
        return multinomial(self.probs, 1).squeeze(-1)

    def log_prob(self, value: Tensor) -> Any:
        shape = (value + self.logits[..., 0]).shape
        return self.logits.expand(*shape, -1).gather(-1, value.long().expand(shape).unsqueeze(-1)).squeeze(-1)

    def entropy(self) -> Any:
        return -(self.logits.clamp(min=-3.4e38) * self.probs).sum(-1)


def __getattr__(name: str) -> Any:
    return {"normal": _Module(), "categorical": _Module()}.get(name)


class _Module:
    Normal, Categorical = Normal, Categorical
