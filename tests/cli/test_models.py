import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image

NASTY = "\"); import os #'\\"


@pytest.fixture
def houses(cairn):
    random = np.random.default_rng(2)
    frame = pd.DataFrame(
        {"size": random.uniform(30, 200, 300).round(1), NASTY: random.choice(["=1+1", "Zürich", 'a "b"'], 300)}
    )
    frame["price"] = (frame["size"] * 1000 + (frame[NASTY] == "Zürich") * 5e4 + random.normal(0, 1e4, 300)).round()
    frame.loc[::17, "size"] = np.nan
    frame.to_csv("houses.csv", index=False)
    return frame


def predictions(text):
    return pd.read_csv(io.StringIO(text), dtype={"prediction": str})["prediction"]


def python(*arguments):
    return subprocess.check_output([sys.executable, "-B", *arguments], text=True)


def test_scores_are_in_the_targets_units(cairn, houses):
    cairn.train(data={"source": "houses.csv", "validation": "houses.csv", "target": "price"}, epochs=60)
    error = predictions(cairn.text("predict", "run", "houses.csv")).astype(float) - houses["price"]
    answer = cairn("evaluate", "run")
    assert answer["mae"] == pytest.approx(error.abs().mean(), rel=1e-5)
    assert answer["r2"] == pytest.approx(1 - (error**2).mean() / houses["price"].var(ddof=0), rel=1e-5)
    assert answer["trivial"]["r2"] == pytest.approx(0, abs=1e-9)


def test_preprocessing_is_fitted_on_the_fit_rows_only(cairn, houses):
    cairn.train(data={"source": "houses.csv", "target": "price"})
    fit = houses.iloc[torch.randperm(300, generator=torch.Generator().manual_seed(42))[:180].tolist()]
    assert torch.load("run/best.pt")["cairn"]["preprocessing"]["columns"][0]["mean"] == pytest.approx(
        fit["size"].mean()
    )


def test_prediction_needs_only_the_checkpoint(cairn, houses):
    cairn.train(data={"source": "houses.csv", "target": "price"})
    expected = cairn("predict", "run", "houses.csv")["predictions"]
    Path("run/best.pt").rename("alone.pt")
    Path("houses.csv").unlink()
    houses.loc[0, NASTY] = "Atlantis"
    houses[[NASTY, "size"]].to_csv("new.csv", index=False, sep=";")
    answer = cairn("predict", "alone.pt", "new.csv")
    assert answer["predictions"][1:] == expected[1:]
    assert "Atlantis" in " ".join(answer["notes"])
    houses[["size"]].to_csv("short.csv", index=False)
    assert "import os" in cairn.error("predict", "alone.pt", "short.csv")


def test_a_class_that_looks_like_a_formula_stays_text(cairn, houses):
    houses.assign(label=np.where(houses["price"] > 1.3e5, "=cmd()", "low")).to_csv("labelled.csv", index=False)
    cairn.train(data={"source": "labelled.csv", "target": "label"}, epochs=60)
    assert set(predictions(cairn.text("predict", "run", "labelled.csv"))) == {"'=cmd()", "low"}


def test_each_look_at_the_test_rows_is_recorded(cairn):
    cairn.train(network="Linear(?, 8), BatchNorm1d(?), Dropout, Linear(?, ?)")
    assert cairn("evaluate", "run")["loss"] == cairn("evaluate", "run")["loss"] == torch.load("run/best.pt")["val_loss"]
    assert not Path("run/test_looks.csv").exists()
    assert [cairn("evaluate", "run", "--split", "test")["test_looks"] for _ in range(2)] == [1, 2]


def test_compare(cairn):
    cairn("train", cairn.source / "data/listings.toml", "--out", "run")
    answer = cairn("compare", "run", "run/latest.pt", status=1)
    best, latest = torch.load("run/best.pt"), torch.load("run/latest.pt")
    assert {row["name"]: row["max_abs_diff"] for row in answer["tensors"]} == pytest.approx(
        {key: (value - latest["model"][key]).abs().max().item() for key, value in best["model"].items()}
    )
    assert 0 < answer["loss_gap"]["low"] < latest["val_loss"] - best["val_loss"] < answer["loss_gap"]["high"]
    cairn("convert", "run", "best.safetensors")
    assert cairn("compare", "run", "best.safetensors")["identical"]
    cairn.train("narrow")
    other = cairn("compare", "run", "narrow", status=1)
    assert len(other["structure"]) == 3 and other["b"]["loss"] == min(cairn.curve("narrow"))
    assert "network" in [change["key"] for change in other["settings"]]


def test_exported_python_gives_our_predictions_and_our_curve(cairn, houses):
    network = (
        "body: Sequential(Linear(?, 16), BatchNorm1d(?), Tanh), Residual(Linear(?, 16), after=ReLU), out: Linear(?, ?)"
    )
    cairn.train(
        network=network,
        data={"source": "houses.csv", "target": "price"},
        optimizer="SGD(lr=0.05, momentum=0.5)",
        scheduler="StepLR(2)",
    )
    cairn("export", "run", "--out", "out")
    assert not any("import os" in file.read_text() for file in Path("out").glob("*.py"))
    assert list(predictions(python("out/predict.py", "houses.csv")).astype(float)) == pytest.approx(
        cairn("predict", "run", "houses.csv")["predictions"], rel=1e-4
    )
    assert list(pd.read_csv(io.StringIO(python("out/train.py")))["val_loss"]) == pytest.approx(
        cairn.curve("run"), rel=1e-4
    )
    assert "already holds" in cairn.error("export", "run", "--out", "out")


def test_images_keep_their_class_names_here_and_in_python(cairn):
    random = np.random.default_rng(1)
    for part, names in (("train", ["1", "2", "10"]), ("val", ["1", "2"])):
        for name in names:
            Path(f"images/{part}/{name}").mkdir(parents=True)
            for index in range(12):
                pixels = random.integers(0, 60, (12 + index, 14, 3), np.uint8)
                pixels[..., int(name) % 10] += 150
                Image.fromarray(pixels).save(f"images/{part}/{name}/{index}.png")
    network = "Conv2d(?, 16, 3), ReLU, MaxPool2d(2), Conv2d(?, 8, 3), MaxPool2d(2), Flatten, Linear(?, ?), Softmax"
    cairn.train(
        network=network, data={"source": "images", "size": [12, 12], "mean": 0.5, "std": 0.5}, epochs=15, batch_size=9
    )
    assert torch.load("run/best.pt")["cairn"]["classes"] == cairn("data", "images")["classes"] == ["1", "10", "2"]
    assert cairn("evaluate", "run")["confusion"] == [[12, 0, 0], [0, 0, 0], [0, 0, 12]]
    cairn("export", "run", "--out", "out")
    assert (
        set(predictions(cairn.text("predict", "run", "images/train/10")))
        == set(predictions(python("out/predict.py", "images/train/10")))
        == {"10"}
    )
    assert list(pd.read_csv(io.StringIO(python("out/train.py")))["val_loss"]) == pytest.approx(
        cairn.curve("run"), rel=1e-3, abs=1e-6
    )


def test_batch_norm_says_what_became_of_the_odd_row(cairn, tables):
    data = tables(rows=9)[0] | {"validation": "fit.csv"}
    assert "single row" in " ".join(
        cairn.train(network="Linear(?, 4), BatchNorm1d(?), Linear(?, ?)", data=data, batch_size=4)["notes"]
    )
    assert cairn("evaluate", "run")["rows"] == 9


def test_constant_and_telling_columns_are_flagged(cairn, houses):
    houses.assign(flat=1.5, tax=houses["price"] * 0.02).to_csv("fit.csv", index=False)
    houses.assign(flat=1e6, tax=1).to_csv("val.csv", index=False)
    assert [
        column["name"] for column in cairn("data", "fit.csv", "--target", "price")["columns"] if column["warning"]
    ] == ["flat", "tax"]
    answer = cairn.train(data={"source": "fit.csv", "validation": "val.csv", "target": "price", "ignore": ["tax"]})
    assert "flat" in " ".join(answer["notes"]) and answer["val_loss"] < 2


def test_every_real_table_reads_as_expected(cairn, samples):
    """As pandas reads it, which knows no codes for missing."""
    for name, expected in json.loads((samples / "tables/expected.json").read_text()).items():
        answer = cairn("data", samples / "tables" / name, "--set", "data.find_missing_codes=false")
        column = expected["column"]
        found = (
            answer["columns"][column]
            if isinstance(column, int)
            else next(c for c in answer["columns"] if c["name"] == column)
        )
        assert (answer["rows"], found["missing"], found["mean"]) == (
            expected["rows"],
            expected["missing"],
            pytest.approx(expected["mean"], abs=1e-6),
        ), name
