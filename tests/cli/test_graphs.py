"""Networks whose wiring or layout once went wrong, and layers that only autograd differentiates."""

import io
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

SHAPES = {"source": "builtin:shapes"}


@pytest.mark.parametrize(
    "start",
    [
        "GELU, Conv2d(?, 8, 3)",
        "Conv2d(?, 8, 3), LayerNorm(?), GELU",
        "GroupNorm(1, ?), Conv2d(?, 8, 3), Residual(GroupNorm(4, ?), SiLU, after=Conv2d(?, 4, 1), shortcut=PReLU)",
    ],
)
def test_python_trains_to_the_same_curve(cairn, start):
    cairn.train(network=f"{start}, Flatten, Linear(?, ?)", data=SHAPES, optimizer="SGD(lr=0.001)", epochs=2)
    cairn("export", "run", "--out", "out")
    theirs = pd.read_csv(io.StringIO(subprocess.check_output([sys.executable, "-B", "out/train.py"], text=True)))
    assert list(theirs["val_loss"]) == pytest.approx(cairn.curve("run"), rel=1e-4)
    cairn("verify", "run")


def test_a_softmax_inside_a_last_residual_is_not_the_end(cairn, random):
    frame = pd.DataFrame({"x": random.normal(size=150)})
    frame["y"] = pd.cut(frame["x"], [-9, -0.5, 0.5, 9], labels=list("abc"))
    cairn.fit(frame, network="Linear(?, 3), Residual(Linear(?, ?), Softmax)")
    assert "CrossEntropyLoss" in Path("run/experiment.toml").read_text()
    shares = cairn.predict("run", "table.csv").filter(like="probability_")
    assert shares.shape[1] == 3 and shares.min().min() >= 0
    assert list(shares.sum(axis=1)) == pytest.approx([1] * 150, abs=1e-3)


def test_a_relu_after_the_sum_is_another_network(cairn):
    cairn.train(network="Linear(?, 16), Residual(Linear(?, 16), after=ReLU), Linear(?, ?)")
    other = "Linear(?, 16), Residual(Linear(?, 16), ReLU), Linear(?, 1)"
    said = cairn.text("match", "run/best.pt", "--network", other, status=1)
    assert "Linear, Linear, Add, ReLU and Linear" in said


def test_only_commands_that_compute_need_the_engine(cairn):
    programs = Path(os.environ["CAIRN_PROGRAMS"])
    for name in ("cairn", "cairn-cli"):
        loaded = subprocess.check_output(["ldd", programs / name], text=True)
        assert not re.search("lib(torch_cpu|c10)", loaded)
        # A second pool of threads would ignore train.threads, and change the bits.
        assert "/lib/cairn/" in re.search(r"libg?omp.*", loaded)[0]
    cairn.train()
    Path("alone/bin").mkdir(parents=True)
    Path("alone/lib").mkdir()
    Path("alone/lib/cairn").symlink_to(programs.parent / "lib/cairn")
    alone = shutil.copy(programs / "cairn-cli", "alone/bin")
    assert "0.weight" in subprocess.check_output([alone, "inspect", "run/best.pt"], text=True)
    refusal = subprocess.run([alone, "evaluate", "run"], capture_output=True, text=True)
    assert refusal.returncode == 2 and "engine, or LibTorch, could not be loaded" in refusal.stderr
