"""The network, in plain PyTorch. `load_model()` gives it with its trained weights."""

# <imports>
from collections import OrderedDict

# </imports>
from pathlib import Path

import torch
from torch import nn


# <residual>
class Residual(nn.Module):
    """after(layers(x) + shortcut(x)), where `shortcut` and `after` name two of the children."""

    def __init__(self, children: list[tuple[str, nn.Module]], shortcut: str = "", after: str = "") -> None:
        super().__init__()
        for name, child in children:
            self.add_module(name, child)
        self.roles = (shortcut, after)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        shortcut, after = self.roles
        y = x
        for name, child in self.named_children():
            if name not in self.roles:
                y = child(y)
        y = y + (self.get_submodule(shortcut)(x) if shortcut else x)
        return self.get_submodule(after)(y) if after else y


# </residual>
def build_model() -> nn.Module:
    # <network>
    return nn.Sequential(OrderedDict())
    # </network>


def load_model(path: Path = Path(__file__).parent / "weights.pt") -> nn.Module:
    model = build_model()
    model.load_state_dict(torch.load(path, weights_only=True))
    return model.eval()
