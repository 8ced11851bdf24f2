"""Many classes and many levels take the memory of the data and one batch, and give the numbers of PyTorch."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from script import Script
from sklearn.metrics import roc_auc_score
from torch import nn

# The peak of a child starts from its parent's, so a small process stands between the tests and Cairn.
MEASURE = """
import os, subprocess, sys
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_maxrss * 1024)
"""
needs_plain_allocator = pytest.mark.skipif(
    any(name in os.environ for name in ("UBSAN_OPTIONS", "TSAN_OPTIONS")), reason="A sanitizer has its own memory."
)


def many_classes(random, rows, classes):
    labels = np.arange(rows) % classes
    inputs = np.stack([labels % 32, labels // 32], 1) + random.normal(size=(rows, 2))
    return pd.DataFrame(inputs.round(3), columns=["a", "b"]).assign(y=[f"k{label:04}" for label in labels])


def many_levels(random, rows, levels):
    codes = {name: random.permutation(rows) % levels for name in "abc"}
    frame = pd.DataFrame({name: [f"{name}{code:04}" for code in column] for name, column in codes.items()})
    frame.insert(1, "x", random.normal(size=rows).round(3))
    return frame.assign(y=(codes["a"] % 7 + random.normal(size=rows)).round(3))


def peaks(cairn, frame, run, new_rows):
    frame.to_csv("table.csv", index=False)
    frame[:new_rows].to_csv("new.csv", index=False)
    data = {"source": "table.csv", "target": "y", "split_by": "random", "split": [0.5, 0.5, 0]}
    commands = {
        "train": ["train", cairn.experiment(data=data, epochs=1, batch_size=256), "--out", run],
        "evaluate": ["evaluate", run],
        "compare": ["compare", run, f"{run}/snapshots/start.pt"],
        "csv": ["predict", run, "new.csv"],
        "json": ["predict", run, "new.csv", "--json"],
    }
    found = {}
    for name, command in commands.items():
        status, peak = subprocess.check_output([sys.executable, "-c", MEASURE, cairn.program, *command]).split()
        assert int(status) == (name == "compare")
        found[name] = int(peak)
    return found


@needs_plain_allocator
@pytest.mark.parametrize(("make", "new_rows"), [(many_classes, 20_000), (many_levels, 80_000)])
def test_memory_does_not_grow_with_rows_times_classes_or_levels(cairn, random, make, new_rows):
    few = peaks(cairn, make(random, 20_000, 1000), "few", new_rows // 4)
    many = peaks(cairn, make(random, 80_000, 1000), "many", new_rows)
    # One float for each further row and class would be 60 MB in predict, and 120 MB elsewhere.
    growth = {name: many[name] - few[name] for name in few}
    assert max(growth.values()) < 50e6, growth


@pytest.mark.parametrize("loss", ["CrossEntropyLoss()", "CrossEntropyLoss(label_smoothing=0.1)"])
def test_scores_of_too_many_outputs_to_hold_are_those_of_pytorch(cairn, random, loss):
    parts = {name: many_classes(random, 9000, 600) for name in ("fit.csv", "val.csv")}
    for name, frame in parts.items():
        frame.to_csv(name, index=False)
    data = {"source": "fit.csv", "validation": "val.csv", "target": "y", "scale": "none"}
    cairn.train(network="Linear(?, ?)", data=data, loss=loss, monitor="val_auc", optimizer="SGD(lr=0)", epochs=2)
    model = nn.Sequential(nn.Linear(2, 600))
    model.load_state_dict(torch.load("run/best.pt")["model"])
    labels = torch.arange(9000) % 600
    with torch.no_grad():
        fit, val = (model(torch.tensor(frame[["a", "b"]].to_numpy()).float()) for frame in parts.values())
    criterion, probabilities = eval(f"nn.{loss}"), val.softmax(1)
    auc = np.mean([roc_auc_score(labels == label, probabilities[:, label]) for label in range(600)])
    expected = {"loss": criterion(val, labels).item(), "accuracy": (val.argmax(1) == labels).double().mean().item()}
    for epoch in cairn.metrics("run"):
        assert epoch["fit_loss"] == pytest.approx(criterion(fit, labels).item(), rel=1e-5)
        assert {key: epoch[f"val_{key}"] for key in expected} == pytest.approx(expected, rel=1e-5)
        assert epoch["val_auc"] == pytest.approx(auc, abs=1e-4)
    scores = cairn("evaluate", "run")
    assert (scores["loss"], scores["auc"]) == (epoch["val_loss"], pytest.approx(auc, abs=1e-4))
    brier = (probabilities - nn.functional.one_hot(labels)).square().sum(1).mean().item()
    assert scores["brier"] == pytest.approx(brier, rel=1e-5)
    assert scores["baselines"][0]["auc"] == 0.5 and scores["baselines"][1]["auc"] > 0.9
    said = cairn.predict("run", "val.csv")
    np.testing.assert_allclose(said.iloc[:, 2:], probabilities, atol=1e-5)
    np.testing.assert_allclose(said["probability"], probabilities.amax(1), atol=1e-5)


def test_steps_over_too_many_outputs_to_hold_are_those_of_pytorch(cairn, random):
    frame = many_classes(random, 4000, 600)
    frame.to_csv("fit.csv", index=False)
    frame[:600].assign(a=0.5).to_csv("val.csv", index=False)
    data = {"source": "fit.csv", "validation": "val.csv", "target": "y", "scale": "none"}
    recipe = {"optimizer": "SGD(lr=0.001)", "batch_size": 96}
    cairn.train(network="Linear(2, 600)", data=data, epochs=2, **recipe)
    rows = torch.tensor(frame[["a", "b"]].to_numpy()).float(), torch.arange(4000) % 600
    script = Script("Linear(2, 600)", rows, rows, loss="CrossEntropyLoss()", **recipe)
    assert cairn.curve("run", "fit_loss") == pytest.approx([script.epoch()["fit_loss"] for _ in range(2)], rel=1e-4)


def test_many_levels_reach_the_network_as_one_input_each(cairn, random):
    frame = many_levels(random, 3000, 40)
    cairn.fit(frame, network="Linear(?, ?)", data={"scale": "none", "split_by": "random"}, epochs=1)
    cairn("export", "run", "--out", "python")
    inputs, _ = torch.load("python/data.pt")["fit"]
    assert inputs.shape[1] == 121 and (inputs.sum(1) - inputs[:, 40]).round().eq(3).all()
    frame.loc[0, "b"], frame.loc[1, "c"] = None, "unseen"
    frame[:50].to_csv("new.csv", index=False)
    checkpoint = torch.load("run/best.pt")
    weight, bias = checkpoint["model"].values()
    a, b, c = ([frame[name][:50] == f"{name}{level:04}" for level in range(40)] for name in "abc")
    expected = torch.tensor(np.array([*a, frame["x"][:50], *b, *c]).T).float() @ weight[0] + bias
    assert cairn("predict", "run", "new.csv")["predictions"] == pytest.approx(expected.tolist(), abs=1e-5)


def test_many_levels_keep_their_fingerprint(cairn):
    """Stored runs name their data by it."""
    rows = [f"a{row * 7 % 40},{row % 9},b{row * 3 % 23},{row % 5 + row / 1000}" for row in range(1000)]
    Path("table.csv").write_text("\n".join(["a,x,b,y", *rows]))
    cairn.train(data={"source": "table.csv", "target": "y", "split_by": "random", "scale": "none"}, epochs=1)
    assert torch.load("run/best.pt")["cairn"]["fingerprint"] == "6508cfb9b9af240a"


@needs_plain_allocator
def test_running_out_of_memory_is_one_sentence(cairn):
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_DATA, (1 << 29, 1 << 29))}
    experiment = cairn.experiment("Linear(?, 60000), ReLU, Linear(?, ?)", batch_size="all", threads=1)
    sentence = "There is not enough memory: use a smaller train.batch_size, a narrower network or less data.\n"
    assert cairn.error("train", experiment, "--out", "run", **limit).endswith(f"error: {sentence}")
    cairn.text("sweep", experiment, "--out", "sweep", status=1, **limit)
    assert Path("sweep/000-failed.txt").read_text() == sentence
