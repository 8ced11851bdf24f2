"""Ordinary slips must lose nothing, and no option may be taken and then ignored."""

import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture
def run(cairn):
    rows = [
        f"{row % 3 + 1}.0;{-200 if row % 7 == 0 else row % 11};{'éa'[row % 2]};{row % 13 + row / 8}"
        for row in range(60)
    ]
    Path("own.csv").write_text("\n".join(["group;size;kind;price", *rows, ""]))
    cairn.train(
        "run",
        "--set",
        'data.kinds={group="category"}',
        data={"source": "own.csv", "target": "price", "missing": ["-200"]},
    )
    return "run"


def test_set_changes_what_a_checkpoint_records(cairn, run):
    Path("few.csv").write_text("".join(Path("own.csv").read_text().splitlines(keepends=True)[:8]))
    assert cairn("evaluate", run, "--set", "data.test=few.csv", "--split", "test")["rows"] == 7
    assert "flatters" in " ".join(cairn("evaluate", run, "--set", "seed=1")["notes"])
    assert "no setting" in cairn.error("predict", run, "few.csv", "--set", "bogus=1")
    assert cairn("match", run, "--set", "network=Linear(?, ?)", status=1)["unexpected"]
    expected = cairn("predict", run, "few.csv")["predictions"]
    Path("few.csv").write_bytes(Path("few.csv").read_text().encode("cp1252"))
    Path("own.csv").unlink()
    assert cairn("predict", run, "few.csv", "--set", "data.encoding=windows-1252")["predictions"] == expected


def test_a_resume_takes_only_limits(cairn, run):
    assert cairn("resume", run, "--set", "train.epochs=7")["epochs"] == 7
    assert "branch" in cairn.error("resume", run, "--set", "train.batch_size=7")
    assert "Python" in cairn.error("resume", run, "--optimizer", "other.pt")
    assert "--init" in cairn.error("train", "exp.toml", "--partial", "--out", "other")


def test_an_output_never_replaces_the_data_or_the_experiment(cairn, run):
    Path("new.csv").write_text(Path("own.csv").read_text())
    before = {name: Path(name).read_bytes() for name in ("own.csv", "exp.toml")}
    for name, contents in before.items():
        cairn.error("predict", run, "new.csv", "--out", name)
        cairn.error("checkout", run, "--epoch", 2, "--out", name)
        cairn.error("convert", run, name)
        assert Path(name).read_bytes() == contents
    assert ".pt" in cairn.error("checkout", run, "--epoch", 2, "--out", "2.safetensors")


def test_predictions_say_which_rows_they_are_for(cairn, run):
    Path("gap.csv").write_text("group,size,kind\n1,2,a\n,,\n3,4,a\n")
    assert list(pd.read_csv(io.StringIO(cairn.text("predict", run, "gap.csv")))["row"]) == [2, 4]


def test_the_exported_script_reads_the_training_file_as_cairn_does(cairn, run):
    cairn("export", run, "--out", "out")
    printed = subprocess.check_output([sys.executable, "out/predict.py", "own.csv"], text=True)
    expected = cairn("predict", run, "own.csv")["predictions"]
    assert list(pd.read_csv(io.StringIO(printed))["prediction"]) == pytest.approx(expected, rel=1e-4)


def test_a_sweep_does_not_rank_unlike_scores_in_silence(cairn):
    moons = cairn.experiment(data={"source": "builtin:moons"})
    monitors = ["--vary", "train.monitor=val_loss", "--vary", "train.monitor=val_accuracy"]
    assert "cannot vary" in cairn.error("sweep", moons, *monitors, "--out", "a")
    losses = ["--vary", "train.loss=MSELoss", "--vary", "train.loss=L1Loss"]
    answer = cairn("sweep", cairn.experiment(), *losses, "--random", 20, "--out", "b")
    assert len(answer["runs"]) == 2
    assert "train.loss" in answer["notes"][0]


def test_a_mistyped_name_gets_a_suggestion(cairn):
    assert "'train'" in cairn.error("trian", "exp.toml")
    assert "'price'" in cairn.error("data", "builtin:listings", "--target", "Price")
