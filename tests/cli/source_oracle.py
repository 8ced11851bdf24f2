"""Gives the same source to Cairn and to PyTorch, and lists where they differ.

A case is one line: statements and then an expression, with `;` between them. Before a `::` it may build a layer, `m`.
Starting Cairn is dear, so all the cases of a test become one network.
"""

import re
import warnings
from pathlib import Path

import numpy as np
import torch

SHAPES = {"s": (), "v": (5,), "a": (4, 5), "b": (4, 5), "x": (2, 4, 6), "img": (2, 4, 7, 6), "vol": (2, 2, 5, 4, 6)}
HEAD = """\
import collections, copy, dataclasses, enum, functools, itertools, math, operator, typing
import numpy as np
import torch
import torch.nn.functional as F
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence, pad_sequence

def flat(value):
    if isinstance(value, (tuple, list)):
        return [tensor for part in value for tensor in flat(part)]
    if isinstance(value, str):
        return [torch.tensor([len(value)] + [LETTERS.find(letter) for letter in value])]
    if isinstance(value, float):
        # All its digits, though the outputs are float32.
        return [torch.tensor([value]), torch.tensor([int(value % 1 * 2**40)] if abs(value) < 1e30 else [0])]
    return [torch.tensor([-77] if value is None else value) if value is None or isinstance(value, int) else value]

LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 _.,-+:'()[]"
"""


def arrays():
    random = np.random.default_rng(3)
    floats = {name: random.normal(size=shape).astype("f4") for name, shape in SHAPES.items()}
    return floats | {
        "i": random.integers(-4, 6, (4, 5)),
        "ids": np.array([[1, 0, 3], [2, 2, 0]]),
        "mask": np.array([[1, 0, 0, 1, 1], [0, 1, 0, 0, 1], [1, 1, 1, 0, 0], [0, 0, 1, 0, 0]], bool),
        "lengths": np.array([2, 4]),
    }


def cases_in(text):
    return [line.strip() for line in text.splitlines() if line.strip()]


def class_for(number, case, trains):
    """Five lines. In training, its inputs are parameters, which shows their gradients."""
    layer, _, body = case.rpartition(" :: ")
    *statements, result = body.strip().split(";")
    *preparation, layer = (layer.strip() or "None").split(";")
    names = [name for name in arrays() if re.search(rf"(?<![\w.'\"]){name}\b", body)]
    built = [*preparation, f"self.m = {layer}"]
    taken = [f"{name} = given['{name}'].clone()" for name in names]
    if trains:
        built += [f"self.{name} = nn.Parameter(torch.randn({SHAPES[name]}))" for name in names if name in SHAPES]
        taken = [f"{name} = {f'self.{name}' if name in SHAPES else f'given[{name!r}]'}.clone()" for name in names]
    steps = ["m = self.m", *taken, *statements, f"return flat(({result}))"]
    return (
        f"class Case{number}(nn.Module):\n"
        f"    def __init__(self):\n        super().__init__(); {'; '.join(built)}\n"
        f"    def forward(self, given):\n        {'; '.join(steps)}\n"
    )


def write_source(cases, preamble, trains=False):
    """Gives the line on which the first case starts."""
    head = HEAD + preamble + "\n"
    names = [name for name in arrays() if not trains or name not in SHAPES]
    if trains:
        given = ", ".join(f"{name}=torch.tensor({arrays()[name].tolist()})" for name in names)
        forward = (
            f"(self, x):\n        given = dict({given})\n"
            # Indices that come from the data are no constants.
            "        given = {name: (one + x[0, 0].long()).to(one.dtype) for name, one in given.items()}\n"
            "        outs = [out for case in self.cases for out in case(given) if out.dtype == torch.float32]\n"
            "        return x + sum([(out.reshape(-1) * torch.arange(out.numel()).cos()).sum() for out in outs])\n"
        )
    else:
        given = ", ".join(f"{name}={name}" for name in names)
        forward = f"(self, {', '.join(names)}):\n        return [case(dict({given})) for case in self.cases]\n"
    Path("model.py").write_text(
        head
        + "".join(class_for(number, case, trains) for number, case in enumerate(cases))
        + "class Net(nn.Module):\n    def __init__(self):\n        super().__init__()\n"
        + "        self.register_buffer('anything', torch.zeros(1))\n"
        + f"        self.cases = nn.ModuleList([{', '.join(f'Case{number}()' for number in range(len(cases)))}])\n"
        + f"    def forward{forward}"
    )
    return head.count("\n") + 1


def pytorchs(seed=42, file="model.py"):
    names = {"__name__": __name__}
    exec(compile(Path(file).read_text(), file, "exec"), names)
    torch.manual_seed(seed)
    return names["Net"]()


def attempt(cairn, *arguments):
    """Gives Cairn's message, if it fails."""
    process = cairn.start(*arguments)
    message = process.communicate(timeout=300)[1]
    return f"exit {process.returncode}: {message.strip()}" if process.returncode else None


def differs(ours, theirs, tolerance):
    ours, theirs = np.asarray(ours), np.asarray(theirs)
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return f"{ours.dtype} {ours.shape}, and not {theirs.dtype} {theirs.shape}"
    is_same = (
        np.allclose(ours, theirs, tolerance, tolerance, True) if ours.dtype.kind == "f" else (ours == theirs).all()
    )
    return None if is_same else f"{ours.ravel()[:6]}, and not {theirs.ravel()[:6]}"


def in_evaluation(cairn, cases):
    network, inputs = pytorchs().eval(), arrays()
    # Other weights and statistics than a layer starts with.
    for tensor in network.state_dict().values():
        if tensor.is_floating_point():
            tensor.add_(torch.rand_like(tensor) / 4)
    torch.save(network.state_dict(), "weights.pt")
    np.savez("in.npz", **inputs)
    with torch.no_grad():
        expected = network(**{name: torch.tensor(array) for name, array in inputs.items()})
    if message := attempt(cairn, "predict", "weights.pt", "in.npz", "--network", "model.py:Net", "--out", "out.npz"):
        return message
    found = np.load("out.npz")
    pairs = zip(cases, expected, strict=True)
    wanted = [(case, one.detach()) for case, outputs in pairs for one in outputs if torch.is_tensor(one)]
    if len(found) != len(wanted):
        return f"{len(found)} outputs, and not {len(wanted)}"
    return [(case, differs(found[f"output_{at}"], one, 2e-5)) for at, (case, one) in enumerate(wanted)]


def train_once(cairn, epochs, optimizer="SGD(lr=0.01, momentum=0.5, weight_decay=0.3)"):
    """The loss is linear in the output, so one case's mistake does not reach another's gradients."""
    np.savez("rows.npz", x=np.zeros((2, 1), "f4"), y=np.array([-1e6, -1.1e6], "f4"))
    data = {"source": "rows.npz", "validation": "rows.npz", "scale": "none", "task": "regression"}
    settings = {"optimizer": optimizer, "loss": "L1Loss()", "batch_size": "all", "epochs": epochs}
    run = f"run{len(list(Path().glob('run*')))}"
    return run, attempt(cairn, "train", cairn.experiment("model.py:Net()", data, **settings), "--out", run)


def in_training(cairn, cases):
    network = pytorchs()
    run, message = train_once(cairn, 2)
    if message:
        return message

    def compare(file, tolerance):
        ours, theirs = torch.load(f"{run}/{file}")["model"], network.state_dict()
        assert list(ours) == list(theirs)
        found = {key: differs(ours[key], theirs[key], tolerance) for key in ours if "." in key}
        return [(cases[int(key.split(".")[1])], found[key] and f"{file}, {key}: {found[key]}") for key in found]

    first = compare("snapshots/start.pt", 1e-6)
    optimizer = torch.optim.SGD(network.parameters(), lr=0.01, momentum=0.5, weight_decay=0.3)
    for _ in range(2):
        optimizer.zero_grad()
        network(torch.zeros(2, 1)).mean().backward()
        optimizer.step()
    return first + compare("latest.pt", 5e-5)


def differences(cairn, cases, preamble, trains):
    """Where Cairn fails, the case to blame is found by its line or by halving, and the others are tried again."""
    start = write_source(cases, preamble, trains)
    with warnings.catch_warnings(action="ignore"):
        found = (in_training if trains else in_evaluation)(cairn, cases)
    if not isinstance(found, str):
        return list({case: f"{case}\n    {text}" for case, text in found[::-1] if text}.values())[::-1]
    if len(cases) == 1:
        return [f"{cases[0]}\n    {found[:400]}"]
    line = re.search(r"model\.py(?::|, line )(\d+)", found)
    at = (int(line[1]) - start) // 5 if line else -1
    if 0 <= at < len(cases):
        return [f"{cases[at]}\n    {found[:400]}", *differences(cairn, cases[:at] + cases[at + 1 :], preamble, trains)]
    halves = cases[: len(cases) // 2], cases[len(cases) // 2 :]
    return [text for half in halves for text in differences(cairn, half, preamble, trains)] or [found]


def assert_alike(cairn, text, preamble="", trains=False):
    found = differences(cairn, cases_in(text), preamble, trains)
    assert not found, "\n".join(["", *found])


def refusal(cairn, case, preamble="", trains=False):
    """Cairn's message, which must name a line of the case."""
    start = write_source([case], preamble, trains)
    if trains:
        message = train_once(cairn, 1)[1]
    else:
        torch.save(pytorchs().state_dict(), "weights.pt")
        np.savez("in.npz", **arrays())
        message = attempt(cairn, "predict", "weights.pt", "in.npz", "--network", "model.py:Net", "--out", "out.npz")
    assert message and message.startswith("exit 2"), message
    line = re.search(r"model\.py(?::|, line )(\d+)", message)
    assert line and HEAD.count("\n") < int(line[1]) < start + 5, message
    return message
