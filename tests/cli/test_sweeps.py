import json
import os
import re
import statistics
import subprocess
import time
from pathlib import Path

import pytest

GRID = [
    "--vary",
    "train.batch_size=32",
    "--vary",
    "train.batch_size=all",
    "--vary",
    "train.optimizer=Adam(lr=0.01, betas=(0.8, 0.9))",
]


def test_a_grid_times_seeds_equals_single_runs(cairn):
    answer = cairn("sweep", cairn.experiment(), *GRID, "--seeds", 3, "--out", "sweep")
    assert [run["seed"] for run in answer["runs"]] == [42, 43, 44] * 2
    scores = [run["best_val_loss"] for run in answer["runs"][:3]]
    assert (answer["leaderboard"][0]["mean"], answer["leaderboard"][0]["std"]) == pytest.approx(
        (statistics.mean(scores), statistics.stdev(scores))
    )
    cairn.train(
        "alone",
        "--set",
        "seed=43",
        "--set",
        "data.split_seed=42",
        batch_size=32,
        optimizer="Adam(lr=0.01, betas=(0.8, 0.9))",
    )
    cairn.assert_same_run("alone", answer["runs"][1]["run"])


def test_random_draws_stay_in_range_and_repeat(cairn):
    draws = ["--vary", "train.optimizer=SGD(lr=loguniform(1e-4, 1e-2))", "--vary", "train.epochs=randint(1, 2)"]
    first, second = (cairn("sweep", cairn.experiment(), *draws, "--random", 12, "--out", out)["runs"] for out in "ab")
    assert [run["settings"] for run in first] == [run["settings"] for run in second]
    rates = {cairn.curve(run["run"], "lr")[0] for run in first}
    assert len(rates) == 12 and min(rates) >= 1e-4 and max(rates) <= 1e-2
    assert {run["epochs"] for run in first} == {1, 2}
    assert "--random" in cairn.error("sweep", "exp.toml", *draws, "--out", "c")


def test_a_trial_fails_alone(cairn):
    networks = ["--vary", "network=Linear(7, 1)", "--vary", "network=Linear(?, ?)"]
    runs = cairn("sweep", cairn.experiment(), *networks, "--out", "sweep", status=1)["runs"]
    assert [run["state"] for run in runs] == ["failed", "finished"]
    assert "train.epochs" in cairn.error("sweep", "exp.toml", "--vary", "train.epoch=3", "--out", "other")
    assert "another sweep" in cairn.error("sweep", "exp.toml", "--out", "sweep")


def test_a_killed_sweep_goes_on(cairn):
    command = ["sweep", cairn.experiment(epochs=800), "--seeds", 5, "--out"]
    process = cairn.start(*command, "killed")
    while not Path("killed/001/latest.pt").exists():
        assert process.poll() is None
        time.sleep(0.005)
    process.kill()
    process.wait()
    for ours, whole in zip(
        cairn("sweep", "killed")["runs"], cairn(*command, "whole", "--jobs", 1)["runs"], strict=True
    ):
        cairn.assert_same_run(ours["run"], whole["run"])


@pytest.fixture
def sbatch(cairn, monkeypatch):
    """Numbers its jobs from 77, and lists their scripts in the file that this returns."""
    program = Path("bin/sbatch")
    program.parent.mkdir()
    program.write_text('#!/bin/sh\necho $((77 + $(wc -l < queue)))\nfor last; do :; done\necho "$last" >> queue\n')
    program.chmod(0o755)
    monkeypatch.setenv("PATH", f"{program.parent.resolve()}:{os.environ['PATH']}")
    Path("queue").touch()
    return Path("queue")


def test_a_large_slurm_sweep_is_several_arrays(cairn, sbatch):
    assert cairn("sweep", cairn.experiment(), "--seeds", 2004, "--slurm", "--out", "sweep")["jobs"] == [
        "77",
        "78",
        "79",
    ]
    scripts = sbatch.read_text().splitlines()
    options = [dict(re.findall(r"#SBATCH --(\S+?)=(.*)", Path(script).read_text())) for script in scripts]
    assert [option["array"] for option in options] == ["0-1000", "0-1000", "0-1"]
    assert len({option["output"] for option in options}) == 3
    for script in scripts:
        subprocess.run(["sh", script], env=os.environ | {"SLURM_ARRAY_TASK_ID": "1"}, check=True)
    assert sorted(run.name for run in Path("sweep").glob("[0-9]*")) == ["0001", "1002", "2003"]


def test_the_slurm_script_keeps_names_as_text(cairn, sbatch):
    out = "it's $(touch ran) `touch ran`\n;touch ran"
    assert cairn("sweep", cairn.experiment(), "--seeds", 2, "--slurm", "--out", out)["job"] == "77"
    subprocess.run(["sh", f"{out}/job.sh"], env=os.environ | {"SLURM_ARRAY_TASK_ID": "1"}, check=True)
    assert len(cairn.curve(f"{out}/001")) == 5 and not Path(out, "000").exists() and not Path("ran").exists()


def test_tensorboard_reads_a_resumed_run_once(cairn):
    cairn.train(tensorboard=True, data={"source": "builtin:moons"})
    cairn("resume", "run", "--epochs", 8)
    events = json.loads(
        subprocess.check_output(
            [
                cairn.source / ".deps/tensorboard/bin/python",
                cairn.source / "tests/run/tensorboard_oracle.py",
                "read",
                "run",
            ]
        )
    )
    for tag in ("fit_loss", "val_loss", "lr", "val_accuracy"):
        assert events[tag]["steps"] == list(range(1, 9))
        assert events[tag]["values"] == pytest.approx(cairn.curve("run", tag), rel=1e-6)
