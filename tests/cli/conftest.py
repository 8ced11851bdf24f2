"""Runs the real cairn-cli in a scratch folder."""

import csv
import io
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch

# The tests run side by side, and OpenMP's idle workers would spin on each other's cores.
os.environ["OMP_WAIT_POLICY"] = "passive"
torch.set_num_threads(1)
PROGRAM = Path(os.environ["CAIRN_PROGRAMS"]) / "cairn-cli"


class Cairn:
    program = PROGRAM
    source = Path(__file__).parents[2]

    def start(self, *arguments, **options):
        return subprocess.Popen(
            [PROGRAM, *map(str, arguments)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
        )

    def text(self, *arguments, status=0, **options):
        process = self.start(*arguments, **options)
        out, err = process.communicate(timeout=300)
        assert process.returncode == status, out + err
        return err if status == 2 else out

    def __call__(self, *arguments, status=0):
        return json.loads(self.text(*arguments, "--json", status=status))

    def error(self, *arguments, **options):
        message = self.text(*arguments, status=2, **options)
        assert message.count("error:") == 1
        return message

    def experiment(self, network="Linear(?, 16), ReLU, Linear(?, ?)", data=None, name="exp.toml", **train):
        def section(values):
            return "".join(f"{key} = {json.dumps(value)}\n" for key, value in values.items())

        data = data or {"source": "builtin:listings"}
        Path(name).write_text(
            f"network = {json.dumps(network)}\n[data]\n{section(data)}[train]\n{section({'epochs': 5} | train)}"
        )
        return name

    def train(self, out="run", *arguments, **experiment):
        return self("train", self.experiment(**experiment), "--out", out, *arguments)

    def fit(self, frame, *arguments, out="run", target="y", data=None, **train):
        """Trains on a data frame, long enough to learn it by heart."""
        frame.to_csv("table.csv", index=False)
        recipe = {"network": "Linear(?, 64), ReLU, Linear(?, ?)", "optimizer": "Adam(lr=0.01)", "epochs": 60} | train
        return self.train(out, *arguments, data={"source": "table.csv", "target": target} | (data or {}), **recipe)

    def predict(self, *arguments, **options):
        return pd.read_csv(io.StringIO(self.text("predict", *arguments)), keep_default_na=False, **options)

    def metrics(self, run):
        """Without the clock, which is all that may differ between two runs."""
        with open(Path(run) / "metrics.csv") as file:
            return [{key: float(cell) for key, cell in row.items() if key != "seconds"} for row in csv.DictReader(file)]

    def curve(self, run, column="val_loss"):
        return [row[column] for row in self.metrics(run)]

    def assert_same_state(self, first, second):
        def state(file):
            checkpoint = torch.load(file, weights_only=True)
            own = checkpoint.pop("cairn")
            groups = checkpoint["optimizer"].pop("param_groups"), checkpoint.pop("scheduler", None)
            return (checkpoint, own["noise_generator"]), (groups, own["best"])

        (ours, plain), (theirs, other) = state(first), state(second)
        torch.testing.assert_close(ours, theirs, rtol=0, atol=0)
        assert plain == other

    def assert_same_run(self, first, second):
        assert self.metrics(first) == self.metrics(second)
        for file in ("best.pt", "latest.pt"):
            self.assert_same_state(Path(first) / file, Path(second) / file)


@pytest.fixture
def cairn(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Cairn()


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.fixture
def samples():
    folder = Path(os.environ["CAIRN_SAMPLES"])
    if not folder.exists():
        give_up = pytest.fail if os.environ.get("CAIRN_REQUIRE_SAMPLES") else pytest.skip
        give_up("The folder of real sample files is absent.")
    return folder


@pytest.fixture
def tables(cairn):
    """Fit and validation rows as files and as tensors, unscaled, so that Python needs nothing from Cairn."""

    def make(classes=0, rows=100):
        random = np.random.default_rng(5)
        tensors = []
        for name, count in (("fit.csv", rows), ("val.csv", 40)):
            inputs = random.normal(size=(count, 6)).round(4)
            signal = (inputs[:, 0] * inputs[:, 1] + inputs[:, 2] + random.normal(size=count) / 3).round(4)
            targets = np.digitize(signal, np.linspace(-1, 1, classes + 1)[1:-1]) if classes else signal
            pd.DataFrame(inputs, columns=list("abcdef")).assign(y=targets).to_csv(name, index=False)
            tensors.append(
                (
                    torch.tensor(inputs).float(),
                    torch.tensor(targets) if classes else torch.tensor(targets).float()[:, None],
                )
            )
        return {"source": "fit.csv", "validation": "val.csv", "target": "y", "scale": "none"}, *tensors

    return make
