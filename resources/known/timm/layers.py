from typing import Any

from .. import math, torch
from ..torch import nn
from ..torch.nn import utils

to_ntuple = utils._ntuple
to_1tuple, to_2tuple, to_3tuple, to_4tuple = [to_ntuple(count) for count in (1, 2, 3, 4)]


def trunc_normal_(tensor: Any, mean: float = 0.0, std: float = 1.0, a: float = -2.0, b: float = 2.0) -> Any:
    """One uniform draw through the inverse distribution, where PyTorch's own draws again."""
    low, high = [math.erf((end - mean) / std / math.sqrt(2.0)) for end in (a, b)]
    return tensor.copy_((tensor.uniform_(low, high).erfinv() * (std * math.sqrt(2.0)) + mean).clamp(a, b))


def drop_path(x: Any, drop_prob: float = 0.0, training: bool = False, scale_by_keep: bool = True) -> Any:
    if not training or drop_prob == 0:
        return x
    kept = torch.zeros(len(x), *[1] * (x.dim() - 1)).bernoulli_(1 - drop_prob)
    return x * (kept / (1 - drop_prob) if scale_by_keep and drop_prob < 1 else kept)


class DropPath(nn.Module):
    def __init__(self, drop_prob: float = 0.0, scale_by_keep: bool = True) -> None:
        super().__init__()
        self.drop_prob, self.scale_by_keep = drop_prob, scale_by_keep

    def forward(self, x: Any) -> Any:
        return drop_path(x, self.drop_prob, self.training, self.scale_by_keep)
