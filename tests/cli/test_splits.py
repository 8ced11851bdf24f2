"""The default split is an expert's, and one split serves all that grows from a run."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import tomllib
import torch
from PIL import Image


def noise(random, rows, columns=6):
    return pd.DataFrame(random.normal(size=(rows, columns)).round(3)).add_prefix("x")


def coins(random, rows):
    return random.choice(["ill", "well"], rows)


def patients(random, name="patient_id", ids=None):
    """Eight near twins for each of a hundred coin flips."""
    each = noise(random, 100).assign(y=coins(random, 100))
    frame = each.loc[each.index.repeat(8)].reset_index(drop=True)
    frame.iloc[:, :6] += noise(random, 800) / 20
    frame.insert(0, name, np.repeat(np.arange(1000, 1100) if ids is None else ids, 8))
    return frame.round(3)


def walk(random, rows=1000):
    close = pd.Series(random.normal(size=rows + 30).cumsum())
    change = close.shift(-30) - close
    return pd.DataFrame({"date": pd.date_range("2020-01-01", periods=rows), "close": close[:rows], "y": change[:rows]})


def choice(cairn, frame):
    frame.to_csv("table.csv", index=False)
    answer = cairn("data", "table.csv", "--target", "y")
    return answer["split_by"], answer["copies"]


def recorded(run):
    return tomllib.loads(Path(run, "experiment.toml").read_text())["data"]


def said(answer):
    return " ".join(answer["caveats"])


def test_a_patients_rows_stay_together(cairn, random):
    cairn.fit(patients(random))
    answer = cairn("evaluate", "run", "--split", "test")
    assert answer["intervals"]["accuracy"][0] < 0.5 and answer["accuracy"] < 0.75
    assert recorded("run")["split_by"] == "group:patient_id"
    assert "patient_id" not in [
        column["name"] for column in torch.load("run/best.pt")["cairn"]["preprocessing"]["columns"]
    ]
    # Twenty patients tell far less than 160 rows would.
    assert np.diff(answer["intervals"]["accuracy"]) > 0.3

    trained = cairn.fit(patients(random), out="flattered", data={"split_by": "random"})
    flattered = cairn("evaluate", "flattered")
    assert flattered["accuracy"] > 0.95
    compared = cairn("compare", "flattered", "flattered/snapshots/start.pt", status=1)
    assert all("share their 'patient_id'" in said(answer) for answer in (trained, flattered, compared))
    assert "caution: 160 of the 160" in cairn.text("evaluate", "flattered")


@pytest.mark.parametrize("name", ["Subject", "CustomerNo", "device_id", "code", "wer"])
@pytest.mark.parametrize("ids", [None, [f"K{number * 7}" for number in range(100)]])
def test_subjects_are_known_under_any_name_and_in_any_order(cairn, random, name, ids):
    assert choice(cairn, patients(random, name, ids).sample(frac=1, random_state=1))[0] == f"group:{name}"


def test_subjects_are_known_by_what_they_share(cairn, random):
    def repeated(count, each, **columns):
        traits = noise(random, count, 3).assign(y=coins(random, count), **columns)
        return traits.loc[traits.index.repeat(each)].assign(pulse=random.normal(size=count * each).round(2))

    assert choice(cairn, repeated(150, 6, SEQN=random.permutation(150) * 13))[0] == "group:SEQN"
    assert choice(cairn, repeated(150, 6, country=[f"land {n}" for n in range(150)]))[0] == "group:country"
    assert choice(cairn, repeated(12, 80, machine_id=range(12))[["machine_id", "pulse", "y"]])[0] == "group:machine_id"
    crossed = repeated(150, 6, id=range(150)).assign(ward_id=random.integers(0, 100, 900))
    assert choice(cairn, crossed)[0] == "group:id"
    nested = noise(random, 900).assign(
        visit_id=np.arange(900) // 2, family_id=np.arange(900) // 6, y=coins(random, 900)
    )
    assert choice(cairn, nested)[0] == "group:family_id"


def test_near_twins_without_an_id_are_named(cairn, random):
    assert "near twins" in said(cairn.fit(patients(random).drop(columns="patient_id"), epochs=1))
    assert not said(cairn.fit(noise(random, 800, 3).assign(y=coins(random, 800)), out="plain", epochs=1))


def test_copies_stay_together(cairn, random):
    once = noise(random, 150).assign(income=random.integers(1000, 9000, 150), y=coins(random, 150))
    frame = pd.concat([once] * 5).sample(frac=1, random_state=1)
    assert choice(cairn, frame) == ("class", 600)
    cairn.fit(frame)
    assert cairn("evaluate", "run", "--split", "test")["accuracy"] < 0.75
    assert "copies of a fit row" in said(cairn.fit(frame, out="flattered", data={"split_by": "random"}))
    assert choice(cairn, frame.assign(y=frame["income"] / 7)) == ("random", 600)


def test_an_oversampled_class_counts_as_copies(cairn, random):
    frame = noise(random, 3000).assign(y=["ok"] * 2997 + ["fraud"] * 3)
    assert choice(cairn, pd.concat([frame, frame[-3:], frame[-3:]])) == ("class", 6)


def test_copied_images_stay_together(cairn, random):
    for name in ("heads", "tails"):
        Path("images", name).mkdir(parents=True)
        for index in range(40):
            image = Image.fromarray(random.integers(0, 255, (8, 8), np.uint8))
            for copy in range(4):
                image.save(f"images/{name}/{index}-{copy}.png")
    cairn.train(
        network="Flatten, Linear(?, 64), ReLU, Linear(?, ?)",
        data={"source": "images"},
        optimizer="Adam(lr=0.01)",
        epochs=80,
    )
    assert cairn("evaluate", "run/latest.pt", "--split", "fit")["accuracy"] > 0.95
    assert cairn("evaluate", "run/latest.pt")["accuracy"] < 0.8


def test_validation_comes_after_fit(cairn, random):
    frame = walk(random)
    cairn.fit(frame[::-1])
    answer = cairn("evaluate", "run", "--split", "test")
    assert recorded("run")["split_by"] == "time:date" and answer["r2"] < 0.1
    errors = cairn.predict("run", "table.csv")["prediction"].to_numpy()[::-1] - frame["y"]
    assert answer["mae"] == pytest.approx(errors[800:].abs().mean(), rel=1e-5)
    assert cairn("evaluate", "run")["mae"] == pytest.approx(errors[600:800].abs().mean(), rel=1e-5)
    assert "blocks of time" in cairn.text("evaluate", "run")
    assert "seen their future" in said(cairn.fit(frame, out="flattered", data={"split_by": "random"}))


def test_time_is_found_in_each_of_its_shapes(cairn, random):
    frame = walk(random, 400)
    assert choice(cairn, frame.sample(frac=1, random_state=1))[0] == "time:date"
    shops = pd.concat([walk(random, 100).assign(shop=name) for name in "ABCD"])
    assert choice(cairn, shops)[0] == "time:date"
    assert cairn("data", "table.csv", "--target", "y")["split_rows"] == [240, 80, 80]
    assert choice(cairn, frame.drop(columns="date").assign(Year=range(1600, 2000)))[0] == "time:Year"
    dates, undated = frame["date"].dt, frame.drop(columns="date")
    assert choice(cairn, undated.assign(year=dates.year, month=dates.month, day=dates.day))[0] == "time:year+month+day"
    for name, times in {
        "open_time": 1.6e12 + np.arange(400) * 6e4,
        "Time (s)": np.arange(400) / 4,
        "quarter": [f"{1900 + n // 4}Q{n % 4 + 1}" for n in range(400)],
    }.items():
        assert choice(cairn, undated.assign(**{name: times}))[0] == f"time:{name}"
    uneven = undated.assign(timestamp=1_600_000_000 + random.integers(1, 900, 400).cumsum())
    assert choice(cairn, uneven.sample(frac=1, random_state=1))[0] == "time:timestamp"
    assert choice(cairn, shops.assign(y=shops["close"]).sample(frac=1, random_state=1))[0] == "time:date"
    visits = patients(random).sample(frac=1, random_state=1).assign(seen=pd.date_range("2020-01-01", periods=800))
    assert choice(cairn, visits)[0] == "group:patient_id"


def test_nothing_misfires(cairn, random):
    rows = 2000
    days = pd.Timestamp("1950-01-01") + pd.to_timedelta(random.integers(0, 20000, rows), "D")
    city = random.integers(0, 60, rows)
    plain = noise(random, rows, 3).assign(y=random.normal(size=rows) + city / 10)
    mood = random.normal(size=(rows, 1))
    answers = pd.DataFrame(
        (3 + 1.2 * mood + random.normal(size=(rows, 8)) / 2).round().clip(1, 5).astype(int)
    ).add_prefix("q")
    age = np.sort(random.integers(18, 80, rows))
    for name, frame in {
        "a sorted birth date": plain.assign(date_of_birth=days).sort_values("date_of_birth"),
        "a date in no order": plain.assign(sold=days),
        "a month that comes round": plain.assign(month=np.arange(rows) % 12 + 1),
        "a town": plain.assign(town=[f"T{code}" for code in city], size=city**2, height=city % 7).sort_values("town"),
        "the id of a category": plain.assign(category_id=city),
        "the id of a few shops": plain.assign(shop_id=city % 25),
        "the id of an occupation": plain.assign(occupation_id=city, y=city + plain["x0"]),
        "kinds of animal": plain.assign(animal=random.choice(["cat", "dog", "cow", "hen", "pig", "goat"], rows)),
        "a date that the target depends on": plain.assign(opened=days, y=days.year + plain["x0"]),
        "passengers": pd.DataFrame(
            {
                "age": np.where(mood[:, 0] > 0.8, np.nan, age),
                "fare": np.where(mood[:, 0] > 0.4, 8, random.integers(9, 400, rows)),
                "deck": city % 3 * (mood[:, 0] < 0.5),
                "port": city % 2,
                "y": (mood[:, 0] < 0) * 0.5,
            }
        ),
        "a yes or no about people": plain.assign(student=city % 2, patient_age=city + 20),
        "a quantity that all depends on": (noise(random, rows, 4) / 10)
        .add(age / 10, axis=0)
        .assign(age=age, y=plain["y"]),
        "a survey": answers.assign(y=(mood[:, 0] > 0) * 1.5),
        "one rounded input": pd.DataFrame({"x": mood[:, 0].round(3)}).assign(y=lambda f: f["x"].abs()),
        "a few doses": pd.DataFrame({"dose": city % 9 + 1}).assign(
            log=lambda f: np.log(f["dose"]), y=lambda f: 1 / f["dose"]
        ),
        "a few switches": pd.DataFrame(random.integers(0, 2, (rows, 4)))
        .add_prefix("on")
        .assign(y=lambda f: f.sum(axis=1) / 3),
        "one-hot columns": pd.get_dummies(pd.DataFrame(random.choice(list("abcd"), (rows, 4))), dtype=int).assign(
            y=lambda f: f["0_a"] / 2
        ),
    }.items():
        assert choice(cairn, frame) == ("random", 0), name


def test_a_table_entered_class_by_class_is_not_split_in_time(cairn, random):
    frame = noise(random, 150).assign(entered=pd.date_range("2020-01-01", periods=150), y=np.repeat(list("abc"), 50))
    assert choice(cairn, frame)[0] == "class"


@pytest.mark.parametrize(
    ("file", "target", "rule", "copies"),
    [
        ("tables/AirQualityUCI.csv", "AH", "time:Date", 0),
        ("tables/ENB2012_data.xlsx", "Y1", "random", 0),
        ("tables/adult.data", "column_15", "class", 0),
        ("tables/ames_housing.csv", "SalePrice", "random", 0),
        ("tables/bank.csv", "y", "class", 0),
        ("tables/bike_day.csv", "cnt", "time:dteday", 0),
        ("tables/california_housing.csv", "median_house_value", "random", 0),
        ("tables/nasa_gistemp.csv", "J-D", "time:Year", 0),
        ("tables/penguins.csv", "species", "class", 0),
        ("tables/winequality-red.csv", "quality", "class", 240),
        ("series/ETTh1.csv", "OT", "time:date", 0),
    ],
)
def test_real_tables_get_an_experts_split(cairn, samples, file, target, rule, copies):
    answer = cairn("data", samples / file, "--target", target)
    assert (answer["split_by"], answer["copies"]) == (rule, copies)


@pytest.mark.parametrize("seed", range(4))
def test_each_part_has_its_share_of_each_class(cairn, random, seed):
    cairn.fit(
        noise(random, 200).assign(y=["fraud"] * 5 + ["odd"] * 45 + ["ok"] * 150), "--set", f"seed={seed}", epochs=1
    )
    for split, counts in {"fit": [3, 27, 90], "validation": [1, 9, 30], "test": [1, 9, 30]}.items():
        assert [row["rows"] for row in cairn("evaluate", "run", "--split", split)["classes"]] == counts
    assert "fewer than 5 of 'fraud'" in said(cairn("evaluate", "run"))


def test_a_split_that_cannot_be_made_is_refused(cairn, random):
    noise(random, 50).assign(site=["a", "b"] * 25, y=random.normal(size=50)).to_csv("table.csv", index=False)
    command = ["train", cairn.experiment(data={"source": "table.csv", "target": "y"}), "--out", "run", "--set"]
    for rule, cause in {
        "class": "is a number",
        "time:site": "reads as category",
        "group:Site2": "'site'",
        "group:y": "own target",
        "group:": "COLUMN",
    }.items():
        assert cause in cairn.error(*command, f"data.split_by={rule}")


def test_a_validation_file_that_overlaps_says_so(cairn, random):
    frame = patients(random)
    frame[::5].to_csv("val.csv", index=False)
    caveats = said(cairn.fit(frame, data={"validation": "val.csv"}, epochs=1))
    assert "share their 'patient_id'" in caveats and "copies of a fit row" in caveats


def test_a_fine_tune_keeps_the_earlier_split(cairn, random):
    frame = noise(random, 300).assign(y=coins(random, 300))
    cairn.fit(frame)
    Path("copy.csv").write_text(Path("table.csv").read_text())
    still = {"optimizer": "SGD(lr=0)", "epochs": 1}
    tuned = cairn.fit(frame, "--init", "run", "--set", "seed=5", out="tuned", data={"source": "copy.csv"}, **still)
    assert tuned["val_loss"] == min(cairn.curve("run")) and not tuned["caveats"]
    assert cairn("evaluate", "run", "--set", "seed=5")["loss"] == tuned["val_loss"]

    other = cairn.fit(frame, "--init", "run", out="other", data={"split_seed": 5}, **still)
    cairn("branch", "other", "--epoch", 1, "--epochs", 2, "--out", "branch")
    pd.concat([frame, noise(random, 50).assign(y="ill")]).to_csv("more.csv", index=False)
    grown = cairn.fit(frame, "--init", "run", out="grown", data={"source": "more.csv"}, **still)
    for answer in (other, cairn("evaluate", "other"), cairn("evaluate", "branch"), grown):
        assert "The weights were fitted on" in said(answer)


def test_a_sweep_has_one_split_and_calls_ties(cairn):
    rates = [part for rate in (0.01, 0.0101, 1e-6) for part in ("--vary", f"train.optimizer=Adam(lr={rate})")]
    answer = cairn("sweep", cairn.experiment(), *rates, "--seeds", 3, "--out", "sweep")
    assert len({torch.load(f"{run['run']}/best.pt")["cairn"]["fingerprint"] for run in answer["runs"]}) == 1
    assert answer["ranked"] and [row["tied"] for row in answer["leaderboard"]] == [None, True, False]
    assert "1 other setting cannot be told from the first" in cairn.text("sweep", "sweep")


def test_a_sweep_on_unlike_rows_is_not_ranked(cairn, random):
    splits = ["--vary", "data.split=[0.6, 0.2, 0.2]", "--vary", "data.split=[0.5, 0.5]"]
    assert not cairn("sweep", cairn.experiment(), *splits, "--out", "splits")["ranked"]
    frame = noise(random, 100).assign(y=random.normal(size=100))
    frame.to_csv("table.csv", index=False)
    sizes = ["--vary", "train.batch_size=8", "--vary", "train.batch_size=16"]
    cairn(
        "sweep", cairn.experiment(data={"source": "table.csv", "target": "y"}), *sizes, "--out", "sizes", "--trial", 0
    )
    frame.assign(x0=frame["y"]).to_csv("table.csv", index=False)
    answer = cairn("sweep", "sizes")
    assert not answer["ranked"] and "changed between them" in answer["notes"][0]
