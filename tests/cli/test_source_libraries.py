"""Lazy layers, and what Cairn knows of einops, timm and torchvision. The tests need none of those installed."""

# A case is one line, however long.
# ruff: noqa: E501

from pathlib import Path

import numpy as np
import pytest
import torch
from source_oracle import HEAD, differs, pytorchs

LAZY = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.LazyConv2d(4, 3), nn.LazyBatchNorm2d(), nn.ReLU(), nn.LazyConvTranspose2d(2, 2))
        self.head = nn.Sequential(nn.Flatten(), nn.LazyLinear(out_features=7), nn.Tanh(), nn.Linear(7, 1))
        {last}

    def forward(self, x):
        return self.head(self.body(x))
"""
# Each is written with einops or timm, and then with torch alone.
PAIRS = {
    "rearrange(x, 'b c (h p) (w q) -> b (h w) (p q c)', p=2, q=3)": "x.view(2, 3, 2, 2, 2, 3).permute(0, 2, 4, 3, 5, 1).reshape(2, 4, 18)",
    "rearrange(x, 'b ... w -> w () b (...) 1')": "x.permute(3, 0, 1, 2).reshape(6, 1, 2, 12, 1)",
    "rearrange([x, -x], 'n b c ... -> (b n) ... c')": "torch.stack([x, -x], 1).flatten(0, 1).movedim(1, -1)",
    "repeat(x[:1, 0], '1 h w -> b (h 2) (2 w)', b=3)": "x[:1, 0].repeat_interleave(2, 1).repeat(3, 1, 2)",
    "reduce(x, 'b c (h 2) (w 2) -> b c h w', 'max')": "F.max_pool2d(x, 2)",
    "reduce(x, 'b c ... -> c () b', 'prod')": "x.flatten(2).prod(2).t()[:, None]",
    "Reduce('b c h w -> b c', 'mean')(Rearrange('b c h w -> b h c w')(x))": "x.mean((1, 3))",
    "einsum(x, x, 'b one h w, b two h w -> b one two')": "x.flatten(2) @ x.flatten(2).mT",
    "DropPath(0.5).eval()(x) * to_2tuple(3)[1]": "x * 3",
}
IMPORTS = """
from einops import einsum, rearrange, reduce, repeat
from einops.layers.torch import Rearrange, Reduce
from timm.models.layers import DropPath, to_2tuple
"""


def network_of(layer, result):
    return f"""{HEAD}
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.m = {layer}

    def forward(self, x):
        return {result}
"""


def predicted(cairn, network, x, name="model.py:Net"):
    torch.save(network.state_dict(), "weights.pt")
    np.savez("in.npz", x=x)
    cairn.text("predict", "weights.pt", "in.npz", "--network", name, "--out", "out.npz")
    return list(np.load("out.npz").values())


def first_weights(cairn, x, name="model.py:Net"):
    np.savez("rows.npz", x=x, y=np.linspace(0, 1, len(x)))
    data = {"source": "rows.npz", "validation": "rows.npz", "scale": "none"}
    cairn.train(network=name, data=data, epochs=1)
    return torch.load("run/snapshots/start.pt")["model"]


@pytest.mark.parametrize("last", ["", "self(torch.zeros(2, 3, 6, 5))"])
def test_lazy_layers_take_their_sizes_from_data_or_a_checkpoint(cairn, random, last):
    Path("model.py").write_text(HEAD + LAZY.format(last=last))
    x, network = random.normal(size=(8, 3, 6, 5)).astype("f4"), pytorchs().eval()
    expected = network(torch.tensor(x)).detach()
    ours = first_weights(cairn, x)
    assert list(ours) == list(network.state_dict())
    torch.testing.assert_close(ours, network.state_dict())
    assert not differs(predicted(cairn, network, x)[0], expected, 1e-5)


def test_einops_and_timm_are_known(cairn, random):
    x = random.normal(size=(2, 3, 4, 6)).astype("f4")
    Path("plain.py").write_text(network_of("nn.PReLU()", ", ".join(PAIRS.values())))
    Path("model.py").write_text(IMPORTS + network_of("nn.PReLU()", ", ".join(PAIRS)))
    network = pytorchs(file="plain.py")
    for case, ours, theirs in zip(PAIRS, predicted(cairn, network, x), network(torch.tensor(x)), strict=True):
        assert not differs(ours, theirs, 1e-5), case


def test_a_library_beside_the_source_comes_first(cairn, random):
    Path("einops.py").write_text("def rearrange(x, pattern):\n    return x + 1\n")
    Path("model.py").write_text("import einops\n" + network_of("nn.PReLU()", "einops.rearrange(x, 'a -> a')"))
    weights = torch.nn.ModuleDict({"m": torch.nn.PReLU()})
    assert predicted(cairn, weights, np.zeros(2, "f4"))[0].tolist() == [1, 1]


def test_resnets_have_torchvisions_keys_and_no_pretrained_weights(cairn, random):
    head = "from torchvision import models\n"
    Path("model.py").write_text(head + network_of("models.resnet18(weights=None, num_classes=1)", "self.m(x)"))
    ours = first_weights(cairn, random.normal(size=(4, 3, 8, 8)).astype("f4"), "model.py:Net()")
    # torchvision's has 11,689,512 for 1,000 classes.
    assert sum(ours[key].numel() for key in ours if key.endswith(("weight", "bias"))) == 11_689_512 - 999 * 513
    assert len(ours) == 122 and ours["m.layer2.0.downsample.0.weight"].shape == (128, 64, 1, 1)
    for weights in ("pretrained=True", "weights=models.ResNet18_Weights.DEFAULT"):
        Path("model.py").write_text(head + network_of(f"models.resnet18({weights})", "self.m(x)"))
        assert "weights=None" in cairn.error("train", "exp.toml", "--out", "other")
