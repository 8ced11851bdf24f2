"""What Cairn 0.1.0 stored gives the numbers that it gave then, which tests/fixtures/format-1/expected.json holds."""

import json
import shutil
from pathlib import Path

import pytest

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
    assert cairn("predict", run, expected["input"])["predictions"] == pytest.approx(expected["predictions"], rel=1e-5)
    for epochs in (5, 7):
        cairn("resume", run, "--epochs", epochs)
    assert cairn.curve(run) == pytest.approx(expected["resumed"], rel=1e-4)


def test_a_sweep_goes_on_as_it_was_planned(cairn):
    assert [run["best_val_loss"] for run in cairn("sweep", "sweep")["runs"]] == pytest.approx(
        EXPECTED["sweep"], rel=1e-4
    )
