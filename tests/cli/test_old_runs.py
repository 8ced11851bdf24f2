"""What Cairn 0.1.0 stored gives the numbers that it gave then, which tests/fixtures/format-1/expected.json holds."""

import json
import shutil
from pathlib import Path

import pytest
import tomllib

FIXTURES = Path(__file__).parents[1] / "fixtures/format-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())


@pytest.fixture(autouse=True)
def kept(cairn):
    shutil.copytree(FIXTURES, ".", dirs_exist_ok=True)


@pytest.mark.parametrize("run", EXPECTED["runs"])
def test_a_run_evaluates_predicts_and_resumes(cairn, run):
    expected = EXPECTED["runs"][run]
    for split, loss in expected["loss"].items():
        assert cairn("evaluate", run, "--split", split)["loss"] == pytest.approx(loss, rel=1e-5)
    said = cairn.predict(run, expected["input"])
    if "file" in said:
        # Cairn 0.1.0 passed over these without a word.
        said = said[~said["file"].str.endswith(".gif")]
    assert list(said["prediction"]) == pytest.approx(expected["predictions"], rel=1e-5)
    for epochs in (5, 7):
        cairn("resume", run, "--epochs", epochs)
    assert cairn.curve(run) == pytest.approx(expected["resumed"], rel=1e-4)


@pytest.mark.parametrize("run", EXPECTED["runs"])
def test_a_past_epoch_is_replayed(cairn, run):
    then = cairn.curve(run)[2]
    rebuilt = cairn("checkout", run, "--epoch", 3, "--out", "3.pt")
    assert rebuilt["val_loss"] == pytest.approx(then, rel=1e-4)
    assert rebuilt["val_loss"] == then or "cannot promise" in rebuilt["notes"][0]


def test_a_run_of_an_earlier_engine_goes_on_with_a_caveat(cairn):
    """Its replay proves nothing: Adam turns the rounding noise of a bias before BatchNorm into whole steps."""
    before = cairn.metrics("run")
    assert cairn("evaluate", "run")["loss"] == pytest.approx(min(cairn.curve("run")), rel=1e-5)
    assert cairn("predict", "run", "plants.csv")["predictions"][0] in ("fern", "moss", "reed")
    assert "cannot promise" in cairn("checkout", "run", "--epoch", 2, "--out", "2.pt")["notes"][0]
    resumed = cairn("resume", "run", "--epochs", 8)
    assert resumed["epochs"] == 8
    assert "cannot promise the same bits" in " ".join(resumed["notes"])
    assert cairn.metrics("run")[:5] == before


def test_the_old_behaviour_becomes_explicit_settings(cairn):
    cairn("resume", "table", "--epochs", 5)
    data = tomllib.loads(Path("table/experiment.toml").read_text())["data"]
    assert (data["split_by"], data["split_seed"], data["reading"], data["pixels"]) == ("random", 42, "format-1", "raw")
    cairn("train", "table/experiment.toml", "--out", "again")
    assert cairn.curve("again") == pytest.approx(EXPECTED["runs"]["table"]["resumed"][:5], rel=1e-4)
    assert "share their 'patient_id'" in " ".join(cairn("evaluate", "table")["caveats"])
    assert cairn("compare", "table/snapshots/start.pt", "table/latest.pt", status=1)["loss_gap"]["mean"] < 0


def test_a_branch_and_a_fine_tune_keep_the_old_split(cairn):
    cairn("branch", "table", "--epoch", 2, "--out", "retraced")
    assert cairn.curve("retraced") == pytest.approx(cairn.curve("table"), rel=1e-4)
    data = {"source": "visits.csv", "target": "outcome"}
    cairn.train(
        "tuned", "--init", "table", network="Linear(?, 4), Tanh, Linear(?, ?)", data=data, optimizer="SGD(lr=0)"
    )
    assert cairn.curve("tuned")[0] == pytest.approx(EXPECTED["runs"]["table"]["loss"]["validation"], rel=1e-5)


def test_a_sweep_goes_on_as_it_was_planned(cairn):
    assert [run["best_val_loss"] for run in cairn("sweep", "sweep")["runs"]] == pytest.approx(
        EXPECTED["sweep"], rel=1e-4
    )
