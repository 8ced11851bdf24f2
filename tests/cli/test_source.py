"""A user's own PyTorch source: choosing its class, solving its sizes, and all that then works on it."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

HEAD = "import torch\nimport torch.nn as nn\nimport torch.nn.functional as F\n\n"
MLP = (
    HEAD
    + """
class Net(nn.Module):
    def __init__(self, input_size, hidden_size=16, num_classes=10, depth=1):
        super().__init__()
        self.first = nn.Linear(input_size, hidden_size)
        self.more = nn.ModuleList(nn.Linear(hidden_size, hidden_size) for _ in range(depth))
        self.optimizer = torch.optim.Adam(self.parameters())
        self.drop = nn.Dropout(0.0)
        self.last = nn.Linear(hidden_size, num_classes)

    def forward(self, x):
        x = torch.tanh(self.first(x))
        for layer in self.more:
            x = x + F.gelu(layer(x)) * 0.5
        return self.last(self.drop(x))
"""
)
ATTENTION = (
    HEAD
    + """
class Net(nn.Module):
    def __init__(self, vocab, width, heads):
        super().__init__()
        self.embed = nn.Embedding(vocab, width)
        self.attend = nn.MultiheadAttention(width, heads, batch_first=True)
        self.out = nn.Linear(width, 2)

    def forward(self, tokens):
        x = self.embed(tokens)
        return self.out(self.attend(x, x, x)[0].mean(1))
"""
)


def build(source, call, seed=0):
    """As Python runs it."""
    names = {"__name__": "model"}
    exec(source, names)
    torch.manual_seed(seed)
    return eval(call, names).eval()


def assert_runs_as(cairn, model, network, checkpoint=None, **inputs):
    torch.save(checkpoint or model.state_dict(), "weights.pt")
    np.savez("in.npz", **{name: tensor.numpy() for name, tensor in inputs.items()})
    answer = cairn("predict", "weights.pt", "in.npz", "--network", network, "--out", "out.npz")
    torch.testing.assert_close(torch.tensor(np.load("out.npz")["output_0"]), model(**inputs), rtol=1e-4, atol=1e-5)
    return " ".join(answer["notes"])


def write(source, name="model.py"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(source)
    return name


def test_sizes_and_depth_are_solved_and_shown(cairn):
    model = build(MLP, "Net(7, 24, 3, depth=3)")
    notes = assert_runs_as(cairn, model, write(MLP), x=torch.randn(5, 7))
    assert "input_size=7, hidden_size=24, num_classes=3 and depth=3" in notes
    report = cairn("match", "weights.pt", "--network", "model.py")
    assert report["made_at"]["more.2.bias"] == "model.py, line 10"
    assert report["made_at"]["last.weight"] == "model.py, line 13"


def test_what_is_given_is_not_solved(cairn):
    torch.save(build(MLP, "Net(7, 24, 3)").state_dict(), "weights.pt")
    report = cairn("match", "weights.pt", "--network", write(MLP) + ":Net(hidden_size=32)", status=1)
    with pytest.raises(RuntimeError) as refusal:
        build(MLP, "Net(7, 32, 3)").load_state_dict(torch.load("weights.pt"))
    assert report["pytorch_error"] == str(refusal.value)
    assert "hidden_size" in cairn.error("match", "weights.pt", "--network", "model.py:Net(hiden_size=24)")


@pytest.mark.parametrize(
    ("body", "call", "shape"),
    [
        (
            "def __init__(self, sizes, bias=True):\n  super().__init__()\n"
            "  self.net = nn.Sequential(*[nn.Linear(a, b, bias) for a, b in zip(sizes, sizes[1:])])",
            "Net([6, 20, 11, 4], bias=False)",
            (3, 6),
        ),
        (
            "def __init__(self, channels, side):\n  super().__init__()\n"
            "  self.net = nn.Sequential(nn.Conv2d(channels, 4, 3, 2, 1), nn.Flatten(), nn.Linear(side**2, 2))",
            "Net(2, 12)",
            (3, 2, 12, 12),
        ),
        (
            "def __init__(self, config):\n  super().__init__()\n"
            "  self.net = nn.Sequential(nn.Linear(config.inputs, 3 * config.width), nn.LayerNorm(3 * config.width))",
            "Net(__import__('types').SimpleNamespace(inputs=5, width=7))",
            (3, 5),
        ),
        (
            "def __init__(self, **options):\n  super().__init__()\n  self.net = nn.Linear(WIDTH, 3)",
            "(globals().update(WIDTH=9), Net())[1]",
            (3, 9),
        ),
    ],
)
def test_lists_flags_squares_settings_and_globals_are_solved(cairn, body, call, shape):
    source = f"{HEAD}class Net(nn.Module):\n {body}\n def forward(self, x):\n  return self.net(x)\n"
    assert_runs_as(cairn, build(source, call), write(source), x=torch.randn(shape))


def test_heads_are_asked_for_unless_the_checkpoint_stores_them(cairn):
    model, tokens = build(ATTENTION, "Net(30, 12, 3)"), torch.randint(30, (4, 6))
    assert_runs_as(cairn, model, write(ATTENTION) + ":Net(heads=3)", tokens=tokens)
    message = cairn.error("predict", "weights.pt", "in.npz", "--network", "model.py", "--out", "never.npz")
    assert "needs a value for heads" in message and "model.py:Net(..., vocab=30, width=12, heads=N)" in message
    assert "needs a value for heads" in cairn.error("match", "weights.pt", "--network", "model.py")
    lightning = {"state_dict": model.state_dict(), "hyper_parameters": {"heads": 3}}
    assert "heads" in assert_runs_as(cairn, model, "model.py", lightning, tokens=tokens)


def test_what_only_training_needs_is_asked_for_only_then(cairn):
    source = ATTENTION.replace("width, heads):", "width, pad, heads=3):").replace(
        "(vocab, width)", "(vocab, width, pad)"
    )
    tokens = torch.randint(30, (40, 6))
    assert_runs_as(cairn, build(source, "Net(30, 12, 1)"), write(source), tokens=tokens)
    np.savez("rows.npz", tokens=tokens.numpy(), y=np.arange(40) % 2)
    experiment = cairn.experiment("model.py:Net(30, 12)", {"source": "rows.npz"})
    assert "needs a value for pad" in cairn.error("train", experiment, "--out", "run")


def test_weights_that_the_source_would_fetch_need_a_checkpoint(cairn):
    fetching = MLP.replace("    def forward", "        self.load_state_dict(torch.load('earlier.pt'))\n    def forward")
    assert_runs_as(cairn, build(MLP, "Net(7)"), write(fetching), x=torch.randn(2, 7))
    assert "model.py, line 15: This loads weights" in cairn.error("train", cairn.experiment("model.py"), "--out", "run")


def test_a_part_of_a_constant_is_no_state(cairn):
    source = MLP.replace("    def forward", "        self.places = torch.arange(50.0)\n    def forward").replace(
        "self.first(x)", "self.first(x + self.places[None, : x.size(1)])"
    )
    assert_runs_as(cairn, build(source, "Net(7)"), write(source), x=torch.randn(2, 7))


def test_two_unknowns_that_show_only_as_a_product_are_asked_for(cairn):
    source = (
        HEAD + "class Net(nn.Module):\n def __init__(self, a, b):\n  super().__init__()\n"
        "  self.a, self.fc = a, nn.Linear(a * b, 2)\n def forward(self, x):\n  return self.fc(x) * self.a\n"
    )
    torch.save(build(source, "Net(96, 2)").state_dict(), "weights.pt")
    assert "needs a value for" in cairn.error("match", "weights.pt", "--network", write(source))


def test_a_size_that_is_divided_is_asked_for_only_if_the_rest_matters(cairn):
    source = (
        HEAD + "class Net(nn.Module):\n def __init__(self, n):\n  super().__init__()\n"
        "  self.n, self.fc = n, nn.Linear(4, n // 2)\n def forward(self, x):\n  return self.fc(x)"
    )
    assert_runs_as(cairn, build(source, "Net(7)"), write(source), x=torch.randn(2, 4))
    assert "needs a value for n" in cairn.error("match", "weights.pt", "--network", write(source + " * self.n"))


def test_classes_with_the_same_keys_are_not_guessed_between(cairn):
    twins = MLP + "\nclass Other(Net):\n    def forward(self, x):\n        return -super().forward(x)\n"
    model = build(twins, "Other(7)")
    assert_runs_as(cairn, model, write(twins) + ":Other", x=torch.randn(2, 7))
    assert "Net and Other" in cairn.error("match", "weights.pt", "--network", "model.py")
    assert_runs_as(cairn, model, write(twins + "model = Other(7)\n"), x=torch.randn(2, 7))


def test_of_several_calls_in_a_script_the_one_that_fits_is_taken(cairn):
    model, tokens = build(ATTENTION, "Net(30, 12, 3)"), torch.randint(30, (4, 6))
    calls = ATTENTION + "first = Net(30, 12, 3)\nsecond = Net(30, 16, 4)\n"
    assert_runs_as(cairn, model, write(calls) + ":Net", tokens=tokens)
    message = cairn.error("match", "weights.pt", "--network", write(calls + "third = Net(30, 12, 2)\n"))
    assert "Net(30, 12, 3) and Net(30, 12, 2)" in message


SCRIPT = """
import argparse, os, sys
import pandas as pd
import torch
from torch import nn
from blocks.gate import Gate

parser = argparse.ArgumentParser()
parser.add_argument("--gate-scale", type=float, default=2.5)
args = parser.parse_args()
SECRET = "do not store me"
open("ran.txt", "w").write(SECRET)
os.system("touch ran.txt")

class Net(nn.Module):
    def __init__(self, columns, classes, options, act=nn.ReLU):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(columns, 8), act(), Gate(8, options.gate_scale), nn.Linear(8, classes))

    def forward(self, x):
        return self.body(x), x.sum()

def main():
    frame = pd.read_csv(sys.argv[1])
    model = Net(frame.shape[1] - 1, len(set(frame.y)), args, act=nn.Tanh).to("cuda")
    optimizer = torch.optim.Adam(model.parameters())
    while True:
        model(frame)[0].sum().backward()

if __name__ == "__main__":
    main()
"""
GATE = """
import torch

class Gate(torch.nn.Module):
    def __init__(self, width, scale):
        super().__init__()
        self.scale, self.weight = scale, torch.nn.Parameter(torch.randn(width))

    def forward(self, x):
        return x * torch.sigmoid(self.weight * self.scale)
"""


def script_model(seed):
    gate = build(GATE + "Linear, Tanh = torch.nn.Linear, torch.nn.Tanh", "Gate(1, 1)").__class__
    torch.manual_seed(seed)
    return torch.nn.Sequential(torch.nn.Linear(6, 8), torch.nn.Tanh(), gate(8, 2.5), torch.nn.Linear(8, 3))


def train_in_python(model, fit, epochs):
    optimizer = torch.optim.SGD([one for one in model.parameters() if one.requires_grad], lr=0.1, momentum=0.9)
    for _ in range(epochs):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(model(fit[0]), fit[1]).backward()
        optimizer.step()
    return list(model.state_dict().values())


RECIPE = {"optimizer": "SGD(lr=0.1, momentum=0.9)", "batch_size": "all"}


def test_a_whole_script_trains_as_in_python_and_nothing_in_it_runs(cairn, tables):
    data, fit, _ = tables(classes=3)
    write(GATE, "blocks/gate.py")
    answer = cairn.train(network=write(SCRIPT, "train.py"), data=data, **RECIPE)
    assert "Taken from the data: columns=6 and classes=3." in answer["notes"]
    ours = list(torch.load("run/latest.pt")["model"].values())
    torch.testing.assert_close(ours, train_in_python(script_model(42), fit, 5))
    assert not Path("ran.txt").exists()
    assert all(b"do not store me" not in file.read_bytes() for file in Path("run").rglob("*") if file.is_file())


def test_a_run_resumes_exactly_when_its_source_is_gone(cairn, random):
    source = (
        HEAD
        + """
class Net(nn.Module):
    def __init__(self, num_classes):
        super().__init__()
        self.embed = nn.Embedding(20, 8)
        self.lstm = nn.LSTM(8, 6, num_layers=2, dropout=0.3, bidirectional=True, batch_first=True)
        self.register_buffer("mask", torch.arange(5) > 0)
        self.out = nn.Linear(12 + 2, num_classes)

    def forward(self, tokens, extra):
        steps = self.lstm(self.embed(tokens))[0].masked_fill(~self.mask[:, None], 0)
        return self.out(torch.cat([steps.mean(1), extra + torch.randn_like(extra)], 1)).squeeze()
"""
    )
    tokens = random.integers(20, size=(90, 5))
    np.savez("rows.npz", tokens=tokens, extra=random.normal(size=(90, 2)), y=tokens[:, 1] % 3)
    experiment = {"network": write(source), "data": {"source": "rows.npz"}, "batch_size": 53}
    cairn.train("whole", **experiment, epochs=4)
    cairn.train("halves", **experiment, epochs=2)
    Path("model.py").unlink()
    cairn("resume", "halves", "--epochs", 4)
    cairn.assert_same_run("whole", "halves")
    cairn("verify", "halves")
    assert cairn("compare", "whole/latest.pt", "halves/latest.pt")["identical"]
    assert torch.load("whole/latest.pt")["model"]["mask"].tolist() == [False, True, True, True, True]


def test_a_layer_that_is_called_twice_is_updated_once(cairn, tables):
    # Only a wide layer has its update fused into its backward step.
    source = MLP.replace("for layer in self.more:", "for layer in [*self.more] * 2:").replace("=16", "=512")
    data, fit, _ = tables(classes=3)
    cairn.train(network=source, data=data, **RECIPE)
    ours = list(torch.load("run/latest.pt")["model"].values())
    torch.testing.assert_close(ours, train_in_python(build(source, "Net(6, num_classes=3)", 42), fit, 5))


def test_fine_tuning_takes_a_new_head_and_freezes(cairn, tables):
    data, _, _ = tables(classes=3)
    theirs = build(MLP, "Net(6, 24, 5, depth=2)").state_dict()
    torch.save(theirs, "weights.pt")
    cairn.train("run", "--init", "weights.pt", "--repair", network=write(MLP), data=data, freeze=["first", "more.1"])
    ours = torch.load("run/latest.pt")["model"]
    assert ours["last.weight"].shape == (3, 24)
    assert [key for key in ours if torch.equal(ours[key], theirs[key])] == [
        *("first.weight", "first.bias", "more.1.weight", "more.1.bias")
    ]


def test_a_foreign_checkpoint_is_scored_with_its_source(cairn, tables):
    data, fit, validation = tables(classes=3)
    model = build(MLP, "Net(6, 24, 3)")
    train_in_python(model, fit, 60)
    torch.save({"module." + key: value for key, value in model.state_dict().items()}, "weights.pt")
    experiment = cairn.experiment(write(MLP), data)
    loss = torch.nn.functional.cross_entropy(model(validation[0]), validation[1]).item()
    assert cairn("evaluate", "weights.pt", "--experiment", experiment, "--repair")["loss"] == pytest.approx(loss, 1e-4)


def run_exported(script, *arguments):
    done = subprocess.run([sys.executable, f"out/{script}", *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return [line.split(",") for line in done.stdout.splitlines()[1:]]


def test_an_exported_script_reproduces_the_run(cairn, tables):
    data, _, _ = tables(classes=3)
    write(GATE, "blocks/gate.py")
    cairn.train(network=write(SCRIPT, "train.py"), data=data, batch_size=32)
    cairn("export", "run", "--out", "out")
    assert [float(row[2]) for row in run_exported("train.py")] == pytest.approx(cairn.curve("run"), 1e-4)
    assert [row[0] for row in run_exported("predict.py", "val.csv")] == list(
        cairn.predict("run", "val.csv", dtype=str).prediction
    )
    assert not Path("ran.txt").exists()


def test_a_run_on_arrays_is_exported(cairn, random):
    source = (
        "class Net(nn.Module):\n def __init__(self):\n  super().__init__()\n"
        "  self.embed, self.gru, self.out = nn.Embedding(9, 3), nn.GRU(2, 3, batch_first=True), nn.Linear(3, 1)\n"
        " def forward(self, series, kind):\n  return self.out(self.gru(series)[1][0] * self.embed(kind))[:, 0]\n"
    )
    series = random.normal(5, 3, size=(80, 7, 2))
    np.savez("rows.npz", kind=random.integers(9, size=80), series=series, y=series[:, -1, 0])
    cairn.train(network=source, data={"source": "rows.npz"}, batch_size=16)
    cairn("export", "run", "--out", "out")
    assert [float(row[2]) for row in run_exported("train.py")] == pytest.approx(cairn.curve("run"), 1e-4)
    theirs = [float(row[0]) for row in run_exported("predict.py", "rows.npz")]
    assert theirs == pytest.approx(list(cairn.predict("run", "rows.npz").prediction), 1e-4)


def test_a_notebook_names_its_cells(cairn):
    def notebook(*cells):
        listed = [{"cell_type": kind, "source": text.splitlines(True), "outputs": []} for kind, text in cells]
        return write(json.dumps({"cells": listed}), "my work.ipynb")

    start = [("markdown", "class Net"), ("code", "%matplotlib inline\n!pip install it's\nprint 'old'\nx = (")]
    model = build(MLP, "Net(7)")
    assert_runs_as(cairn, model, notebook(*start, ("code", MLP)), x=torch.randn(2, 7))
    broken = notebook(*start, ("code", MLP.replace("torch.tanh", "other.tanh")))
    message = cairn.error("predict", "weights.pt", "in.npz", "--network", broken, "--out", "out.npz")
    assert "my work.ipynb, cell 3, line 16" in message


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("    ", "\t").rstrip().encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: ("# coding: latin-1\n# réseau\n# file: other.py\n" + text).encode("latin-1"),
    ],
)
def test_source_as_editors_save_it(cairn, saved):
    Path("model.py").write_bytes(saved(MLP))
    assert_runs_as(cairn, build(MLP, "Net(7)"), "model.py", x=torch.randn(2, 7))


def test_images_are_flattened_as_a_script_would(cairn):
    answer = cairn.train(network=write(MLP), data={"source": "builtin:shapes"}, epochs=1)
    assert "forward() gets each row of shape [3, 32, 32] as [3072]." in answer["notes"]


def test_the_data_settles_only_the_sizes_that_depend_on_it(cairn, tables):
    source = HEAD + "def make(a, b, c):\n return nn.Sequential(nn.Linear(a, b), nn.ReLU(), nn.Linear(b, c))\n"
    data = tables(classes=3)[0]
    message = cairn.error("train", cairn.experiment(write(source), data), "--out", "run")
    assert "needs a value for b" in message and "make(..., a=6, c=3, b=N)" in message
    assert "Taken from the data: a=6 and c=3." in cairn.train(network="model.py:make(b=5)", data=data)["notes"]


def test_a_target_is_scaled_into_the_reach_of_the_last_operation(cairn):
    source = MLP.replace("return self.last(self.drop(x))", "return torch.sigmoid(self.last(x)).squeeze()")
    cairn.train("source", network=source, epochs=1)
    cairn.train("chain", network="Linear(?, ?), Sigmoid", epochs=1)
    source, chain = (torch.load(f"{run}/best.pt")["cairn"]["preprocessing"]["target"] for run in ("source", "chain"))
    assert source == chain


def test_a_list_that_the_constructor_changes_is_changed_once(cairn):
    source = (
        HEAD + "class Net(nn.Sequential):\n def __init__(self, sizes):\n  sizes.insert(0, 18)\n"
        "  super().__init__(*map(nn.Linear, sizes, sizes[1:]))\nmodel = Net([4, 1])\n"
    )
    cairn.train(network=source, epochs=1)
    assert [list(one.shape) for one in torch.load("run/best.pt")["model"].values()] == [[4, 18], [4], [1, 4], [1]]


def test_rows_that_depend_on_one_another_are_refused(cairn, random):
    source = (
        HEAD + "class Net(nn.Module):\n def __init__(self):\n  super().__init__()\n"
        "  self.lstm, self.out = nn.LSTM(2, 4), nn.Linear(4, 1)\n"
        " def forward(self, x):\n  return self.out(self.lstm(x)[0][:, -1])\n"
    )
    np.savez("rows.npz", x=random.normal(size=(40, 7, 2)), y=random.normal(size=40))
    assert "batch_first" in cairn.error("train", cairn.experiment(source, {"source": "rows.npz"}), "--out", "run")


def test_a_chain_takes_prefixes_and_arithmetic(cairn):
    model = torch.nn.Sequential(torch.nn.Flatten(), torch.nn.Linear(16, 6), torch.nn.LeakyReLU(0.25))
    text = "nn.Sequential(nn.Flatten(), torch.nn.Linear(4 * 4, (2 + 1) * 2), nn.LeakyReLU(1 / 2 ** 2))"
    assert_runs_as(cairn, model, text, input=torch.randn(3, 4, 4))
