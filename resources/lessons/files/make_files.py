"""Writes the harmless checkpoints beside this script, which the lesson "What not to save" opens."""

from pathlib import Path

import numpy
import torch
from torch import nn

HERE = Path(__file__).parent


class Net(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fc = nn.Linear(4, 2)


torch.manual_seed(0)
model = Net()
torch.save(model, HERE / "whole_model.pt")
torch.save({"model": model.state_dict(), "val_loss": numpy.mean([0.5, 0.25])}, HERE / "numpy_number.pt")
torch.save({"model": model.state_dict(), "val_loss": float(numpy.mean([0.5, 0.25]))}, HERE / "plain.pt")
