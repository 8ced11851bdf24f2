"""The network, from its own source in the folder `source`. `load_model()` gives it with its trained weights."""

import runpy
import sys
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

HERE = Path(__file__).parent
# <settings>
SCRIPT = "source.model"
INPUTS = ["x"]
ROW_SHAPE: list[int] = []
OUTPUT_WIDTH = 1
# </settings>


def run_source() -> dict[str, Any]:
    """Its files may have the names of these scripts, and import one another from any folder above them."""
    parts = SCRIPT.split(".")
    paths, ours = list(sys.path), {name: sys.modules.pop(name, None) for name in ("model", "predict", "train")}
    for name in [name for name in sys.modules if name.split(".")[0] == parts[0]]:
        del sys.modules[name]  # Those of another export.
    sys.path[:0] = [str(HERE.joinpath(*parts[:depth])) for depth in reversed(range(len(parts)))]
    try:
        return runpy.run_module(SCRIPT, run_name="__main__")
    finally:
        sys.path[:] = paths
        sys.modules.update({name: module for name, module in ours.items() if module})


def tensors_in(value: Any) -> list[Tensor]:
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, tuple | list) else []
    return [value] if isinstance(value, Tensor) else [tensor for part in parts for tensor in tensors_in(part)]


def build_model() -> nn.Module:
    """It takes the rows as the run did, and gives the one output that the run was trained on."""
    model: nn.Module = run_source()["build_network"]()
    forward = model.forward

    def forward_rows(*inputs: Tensor) -> Tensor:
        rows = len(inputs[0])
        if len(inputs) > 1:
            outputs = forward(**dict(zip(INPUTS, inputs, strict=True)))
        else:
            outputs = forward(inputs[0].reshape(rows, *ROW_SHAPE) if ROW_SHAPE else inputs[0])
        fitting = [one for one in tensors_in(outputs) if one.numel() == rows * OUTPUT_WIDTH]
        return next(one for one in fitting if rows == 1 or len(one) == rows).reshape(rows, OUTPUT_WIDTH)

    model.forward = forward_rows
    return model


def load_model(path: Path = HERE / "weights.pt") -> nn.Module:
    model = build_model()
    model.load_state_dict(torch.load(path, weights_only=True))
    return model.eval()
