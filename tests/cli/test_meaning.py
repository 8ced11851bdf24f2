"""A table means the same however it is saved, in training and in prediction, and so does its target."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from PIL import Image


@pytest.fixture
def sales(random):
    frame = pd.DataFrame(
        {
            "rate": random.uniform(0, 9, 200).round(2),
            "size": random.integers(1000, 4000, 200),
            "zip": random.choice(["01234", "04321", "98765"], 200),
            "new": random.choice(["True", "False"], 200),
            "sold": pd.Timestamp("2023-01-01") + pd.to_timedelta(random.integers(0, 700, 200), "D"),
        }
    )
    return frame.assign(
        y=(frame["rate"] * 9 + frame["size"] / 40 + 30 * (frame["new"] == "True") + random.normal(size=200) * 9).round(
            2
        )
    )


SPELLINGS = {
    "plain": lambda frame: frame.to_csv(index=False),
    "german": lambda frame: frame.assign(size=frame["size"].map("{:_}".format).str.replace("_", ".")).to_csv(
        index=False, sep="\t", decimal=",", date_format="%d.%m.%Y"
    ),
    "french": lambda frame: frame.to_csv(index=False, decimal=",", date_format="%d/%m/%Y"),
    "american": lambda frame: frame.assign(size=frame["size"].map("{:,}".format)).to_csv(
        index=False, sep=";", date_format="%m/%d/%Y"
    ),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_training_files_spelling_decides_what_is_ambiguous(cairn, sales, spelling):
    Path("saved.csv").write_text(SPELLINGS[spelling](sales))
    cairn.fit(sales, out="plain", epochs=3)
    cairn.fit(sales, data={"source": "saved.csv"}, epochs=3)
    assert cairn.metrics("run") == cairn.metrics("plain")
    Path("run/best.pt").rename("alone.pt")
    Path("saved.csv").unlink()
    one = pd.DataFrame({"rate": [3], "size": 1200, "zip": "01234", "new": "True", "sold": pd.Timestamp("2024-04-03")})
    for frame, writers in ((one, [SPELLINGS[spelling]]), (sales, SPELLINGS.values())):
        frame.to_csv("clean.csv", index=False)
        expected = cairn("predict", "plain", "clean.csv")["predictions"]
        for write in writers:
            Path("new.csv").write_text(write(frame))
            assert cairn("predict", "alone.pt", "new.csv")["predictions"] == expected


def test_a_spreadsheet_may_respell_the_header_and_the_labels(cairn, sales):
    cairn.fit(sales, epochs=3)
    expected = cairn("predict", "run", "table.csv")["predictions"]
    sales.assign(zip=sales["zip"].astype(int), new=sales["new"].str.upper()).rename(columns=str.title).to_csv(
        "new.csv", index=False
    )
    assert cairn("predict", "run", "new.csv")["predictions"] == expected


def test_a_column_with_no_value_is_refused(cairn, sales):
    cairn.fit(sales.assign(pool=[1.5, 2.5] * 10 + [None] * 180), epochs=1)
    sales[:3].assign(size=None, pool=None).to_csv("new.csv", index=False)
    message = cairn.error("predict", "run", "new.csv")
    assert "'size'" in message and "pool" not in message
    assert "3 in 'size'" in " ".join(cairn("predict", "run", "new.csv", "--fill")["notes"])


def test_a_code_for_missing_stays_missing_in_prediction(cairn, random):
    frame = pd.DataFrame(random.uniform(1, 9, (300, 4)).round(2), columns=["a", "b", "c", "y"])
    frame[::6] = -200
    cairn.fit(frame, epochs=10)
    assert cairn("evaluate", "run")["r2"] < 0.2
    Path("new.csv").write_text("a,b,c\n-200,3,4\n,3,4\n2,3,4\n")
    coded, empty, other = cairn("predict", "run", "new.csv")["predictions"]
    assert coded == empty != other
    cairn("export", "run", "--out", "out")
    printed = subprocess.check_output([sys.executable, "out/predict.py", "new.csv"], text=True)
    assert list(pd.read_csv(io.StringIO(printed))["prediction"]) == pytest.approx([coded, empty, other], rel=1e-4)


@pytest.mark.parametrize(
    ("last", "target"),
    [
        ("Sigmoid", lambda x: 1 / (1 + np.exp(-2 * x))),
        ("Sigmoid", lambda x: 3e5 + 4e4 * x),
        ("Tanh", lambda x: 3e5 + 4e4 * x),
        ("ReLU", lambda x: 3e5 + 4e4 * x),
        ("ReLU", lambda x: 50 * x),
        ("GELU", lambda x: 20 * x**2),
    ],
)
def test_the_last_layer_can_reach_the_target(cairn, random, last, target):
    x = random.uniform(-2, 2, 300).round(3)
    cairn.fit(pd.DataFrame({"x": x, "y": target(x)}), network=f"Linear(?, 64), ReLU, Linear(?, ?), {last}", epochs=100)
    assert cairn("evaluate", "run")["r2"] > 0.998


def test_an_ending_that_cannot_learn_is_refused(cairn):
    def refusal(last, data, **train):
        return cairn.error("train", cairn.experiment(f"Linear(?, 1), {last}", data, **train), "--out", "run")

    moons = {"source": "builtin:moons"}
    assert "sigmoid of its own" in refusal("Sigmoid", moons, loss="BCEWithLogitsLoss")
    assert "sigmoid of its own" in refusal("ReLU", moons)
    assert "same for every row" in refusal("Softmax", None)
    assert "cannot reach" in refusal("Sigmoid", {"source": "builtin:listings", "scale": "none"})
    assert not Path("run").exists()


def test_numbered_classes_are_told_from_quantities(cairn, random):
    numbers = random.integers(0, 26, 1300)
    spread = random.normal(size=(1300, 5))
    for out, target, inputs, classes in (
        ("letters", "y", 3 * random.normal(size=(26, 5))[numbers] + spread, 26),
        ("rings", "y", numbers[:, None] / 4 + spread, 0),
        ("counts", "label", numbers[:, None] / 4 + spread, 0),
        ("unclear", "y", spread, 0),
    ):
        answer = cairn.fit(
            pd.DataFrame(inputs).add_prefix("x").assign(**{target: numbers}), out=out, target=target, epochs=1
        )
        assert len(torch.load(f"{out}/best.pt")["cairn"]["classes"]) == classes
        assert "data.task" in " ".join(answer["notes"])


@pytest.mark.parametrize(
    "labels", [["3.1", "3.10", "01234"], ["3.1", "3.10", "3.2"], ["NA", "EU", "APAC"], ["1.0", "2.0", "3.5"]]
)
def test_classes_keep_their_spelling(cairn, random, labels):
    x = random.uniform(0, 3, 300)
    frame = pd.DataFrame({"x": x, "y": np.array(labels)[x.astype(int)]})
    cairn.fit(frame, data={"task": "classification"})
    assert (cairn.predict("run", "table.csv", dtype=str)["prediction"] == frame["y"]).mean() > 0.95
    assert cairn("evaluate", "run")["rows"] == 60


@pytest.mark.parametrize("odd", [-999, "refused", "-", 1])
@pytest.mark.parametrize("task", ["auto", "classification"])
def test_numbered_classes_read_the_same_when_the_run_is_opened_again(cairn, random, odd, task):
    frame = pd.DataFrame({"x": random.normal(size=300), "y": pd.Series([0.0, 1.0] * 150, dtype=object)})
    frame.loc[[5] if odd == "refused" else [5, 50, 99], "y"] = odd
    cairn.fit(frame, data={"task": task}, epochs=1)
    assert [row["name"] for row in cairn("evaluate", "run")["classes"]] == ["0", "1"]
    cairn("train", "run/experiment.toml", "--out", "again")
    assert cairn.metrics("again") == cairn.metrics("run")


def test_too_many_classes_name_the_limit(cairn):
    pd.DataFrame({"x": range(4004), "y": [f"k{row % 1001}" for row in range(4004)]}).to_csv("table.csv", index=False)
    assert "from 2 to 1,000" in cairn.error(
        "train", cairn.experiment(data={"source": "table.csv", "target": "y"}), "--out", "run"
    )


def test_predictions_keep_a_doubles_digits(cairn, random):
    x = random.normal(size=300)
    cairn.fit(pd.DataFrame({"x": x, "y": (1.7e9 + 30 * x).round()}))
    Path("new.csv").write_text("x\n-1\n0\n1\n")
    said = list(cairn.predict("run", "new.csv", float_precision="round_trip")["prediction"])
    assert (
        said
        == cairn("predict", "run", "new.csv")["predictions"]
        == pytest.approx(1.7e9 + np.array([-30, 0, 30]), abs=1)
    )


def test_numbers_unlike_the_training_data(cairn, sales):
    cairn.fit(sales, network="Linear(?, 4), Tanh, Linear(?, ?)", epochs=1)
    assert not cairn("predict", "run", "table.csv")["caveats"]
    sales[:3].assign(rate=[2, 500, 3]).to_csv("new.csv", index=False)
    assert "'rate' lies far outside" in cairn("predict", "run", "new.csv")["caveats"][0]
    sales[:3].assign(rate=[2, 1e40, 3]).to_csv("new.csv", index=False)
    assert "data row 2" in cairn.error("predict", "run", "new.csv")


def test_images_unlike_the_training_data(cairn, random):
    for name in ("across", "down"):
        for folder in ("chalk", "ink"):
            Path(folder, name).mkdir(parents=True)
        for index in range(20):
            pixels = random.integers(0, 20, (12, 12), np.uint8)
            pixels[2 + index % 8, 2:10] = 255
            pixels = pixels if name == "across" else pixels.T
            Image.fromarray(pixels).save(f"chalk/{name}/{index}.png")
            Image.fromarray(255 - pixels).save(f"ink/{name}/{index}.png")
    cairn.train(network="Flatten, Linear(?, ?)", data={"source": "chalk"})
    assert not cairn("predict", "run", "chalk")["caveats"]
    assert "40 images are far lighter or darker" in cairn("predict", "run", "ink")["caveats"][0]
