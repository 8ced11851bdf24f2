"""Scores, intervals and baselines, against scikit-learn and SciPy."""

import io
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler

INPUTS = list("abcd")
HELD_OUT = {"validation": "val.csv"}


def rows(random, label, count=900):
    """Fit rows, and validation rows that are also in val.csv."""
    frame = pd.DataFrame(random.normal(size=(2 * count, 4)).round(3), columns=INPUTS)
    frame["y"] = label(frame["a"] + frame["b"] * frame["c"] + random.normal(size=2 * count) / 2)
    frame[count:].to_csv("val.csv", index=False)
    return frame[:count], frame[count:]


def rare(signal):
    return np.where(signal > 2.2, "fraud", "ok")


def standardised(fit, validation):
    scaler = StandardScaler().fit(fit[INPUTS])
    return scaler.transform(fit[INPUTS]), scaler.transform(validation[INPUTS])


def assert_interval(ours, score, *columns):
    theirs = stats.bootstrap(columns, score, paired=True, vectorized=False, n_resamples=600, method="percentile", rng=1)
    low, high = theirs.confidence_interval
    assert ours == pytest.approx([low, high], abs=0.15 * (high - low))


@pytest.mark.parametrize(
    "network",
    [
        "Linear(?, 16), ReLU, Linear(?, ?)",
        "Linear(?, 16), ReLU, Linear(?, 1)",
        "Linear(?, 16), ReLU, Linear(?, 1), Sigmoid",
    ],
)
def test_two_classes(cairn, random, network):
    fit, validation = rows(random, rare)
    cairn.fit(fit, data=HELD_OUT, network=network, epochs=15)
    answer, said = cairn("evaluate", "run"), cairn.predict("run", "val.csv")
    actual, chance, found = (
        (validation["y"] == "fraud").to_numpy(),
        said["probability_fraud"],
        said["prediction"] == "fraud",
    )
    assert list(chance + said["probability_ok"]) == pytest.approx([1] * len(said), abs=1e-6)
    assert answer["positive_class"] == "fraud"
    for key, score, given in (
        ("accuracy", metrics.accuracy_score, found),
        ("balanced_accuracy", metrics.balanced_accuracy_score, found),
        ("precision", metrics.precision_score, found),
        ("recall", metrics.recall_score, found),
        ("auc", metrics.roc_auc_score, chance),
        ("average_precision", metrics.average_precision_score, chance),
        ("brier", metrics.brier_score_loss, chance),
        ("loss", metrics.log_loss, chance),
    ):
        assert answer[key] == pytest.approx(score(actual, given), rel=1e-4), key
        if network.endswith("?)"):
            assert_interval(answer["intervals"][key], score, actual, given.to_numpy())

    share, probability = calibration_curve(actual, chance, n_bins=10)
    assert answer["calibration"]["share"] == pytest.approx(share)
    assert answer["calibration"]["probability"] == pytest.approx(probability, rel=1e-5)
    curves = pd.DataFrame(answer["curves"])
    assert metrics.auc([0, *curves["false_positive_rate"]], [0, *curves["recall"]]) == pytest.approx(answer["auc"])
    for point in curves[:200:20].itertuples():
        taken = chance >= point.threshold * (1 - 1e-6)
        assert (point.precision, point.recall) == pytest.approx(
            (metrics.precision_score(actual, taken), metrics.recall_score(actual, taken))
        )

    constant, linear = answer["baselines"]
    assert (constant["name"], constant["accuracy"], constant["auc"]) == (
        "constant",
        pytest.approx(1 - actual.mean()),
        0.5,
    )
    assert constant["loss"] == pytest.approx(metrics.log_loss(actual, [(fit["y"] == "fraud").mean()] * len(actual)))
    inputs, scored = standardised(fit, validation)
    theirs = LogisticRegression(tol=1e-8).fit(inputs, fit["y"] == "fraud").predict_proba(scored)[:, 1]
    assert (linear["loss"], linear["auc"]) == pytest.approx(
        (metrics.log_loss(actual, theirs), metrics.roc_auc_score(actual, theirs)), rel=1e-3
    )


def test_many_classes(cairn, random):
    fit, validation = rows(random, lambda signal: np.digitize(signal, [-1, 0, 1.5]))
    cairn.fit(fit, data=HELD_OUT, epochs=15)
    answer = cairn("evaluate", "run")
    chances = cairn.predict("run", "val.csv").filter(like="probability_").to_numpy()
    assert chances == pytest.approx(np.array(cairn("predict", "run", "val.csv")["probabilities"]))
    assert answer["auc"] == pytest.approx(metrics.roc_auc_score(validation["y"], chances, multi_class="ovr"), rel=1e-5)
    assert answer["brier"] == pytest.approx(metrics.brier_score_loss(validation["y"], chances), rel=1e-5)
    inputs, scored = standardised(fit, validation)
    theirs = LogisticRegression(tol=1e-8).fit(inputs, fit["y"]).predict_proba(scored)
    assert answer["baselines"][1]["loss"] == pytest.approx(metrics.log_loss(validation["y"], theirs), rel=1e-3)
    assert answer["verdict"] == "By accuracy, the network beats a constant, and beats a linear model."


def test_numbers_with_a_long_tail(cairn, random):
    fit, validation = rows(random, lambda signal: np.exp(signal).round(3), 300)
    cairn.fit(fit, data=HELD_OUT, epochs=15)
    answer, actual = cairn("evaluate", "run"), validation["y"].to_numpy()
    said = cairn.predict("run", "val.csv")["prediction"].to_numpy()
    constant, linear = answer["baselines"]
    inputs, scored = standardised(fit, validation)
    for key, score, best in (
        ("mae", metrics.mean_absolute_error, fit["y"].median()),
        ("rmse", metrics.root_mean_squared_error, fit["y"].mean()),
        ("r2", metrics.r2_score, fit["y"].mean()),
    ):
        assert answer[key] == pytest.approx(score(actual, said), rel=1e-5)
        assert_interval(answer["intervals"][key], score, actual, said)
        assert constant[key] == pytest.approx(score(actual, [best] * len(actual)))
        assert linear[key] == pytest.approx(score(actual, Ridge().fit(inputs, fit["y"]).predict(scored)), rel=1e-4)
    assert "of the target's variance" in " ".join(answer["caveats"])
    assert torch.load("run/best.pt")["cairn"]["val_mae"] == pytest.approx(answer["mae"], rel=1e-5)


def test_many_rows_get_the_textbook_interval(cairn, random):
    fit, validation = rows(random, lambda signal: signal.round(3), 30_000)
    cairn.fit(fit[:500], data=HELD_OUT, epochs=2)
    errors = np.abs(cairn.predict("run", "val.csv")["prediction"] - validation["y"].to_numpy())
    assert np.diff(cairn("evaluate", "run")["intervals"]["mae"]) == pytest.approx(2 * 1.96 * errors.sem(), rel=0.1)


def test_a_perfect_score_on_few_rows_is_not_certain(cairn, random):
    frame = pd.DataFrame(
        {"x": np.r_[random.normal(-3, 0.3, 50), random.normal(3, 0.3, 50)], "y": ["a"] * 50 + ["b"] * 50}
    )
    cairn.fit(frame)
    wilson = stats.binomtest(20, 20).proportion_ci(method="wilson")
    assert cairn("evaluate", "run")["intervals"]["accuracy"] == pytest.approx([wilson.low, 1], abs=1e-4)


def test_an_accuracy_that_a_constant_matches_says_so(cairn, random):
    fit, validation = rows(random, lambda signal: np.where(random.random(len(signal)) < 0.03, "fraud", "ok"))
    trained = cairn.fit(fit, data=HELD_OUT, epochs=5, monitor="val_accuracy")
    for answer in (trained, cairn("evaluate", "run"), cairn("compare", "run", "run")):
        assert "no better than a constant: always saying 'ok'" in " ".join(answer["caveats"])
    validation.assign(y=["fraud"] * 600 + ["ok"] * 300).to_csv("val.csv", index=False)
    cairn.fit(fit, out="shifted", data=HELD_OUT, epochs=1)
    answer = cairn("evaluate", "shifted")
    assert "always 'ok'" in answer["baselines"][0]["description"]
    assert "always saying 'fraud', the commonest class here, gets 66.67%" in " ".join(answer["caveats"])


def test_a_threshold_goes_wherever_the_checkpoint_does(cairn, random):
    fit, validation = rows(random, rare)
    cairn.fit(fit, data=HELD_OUT, epochs=8)
    before = cairn("evaluate", "run")
    tried = cairn("evaluate", "run", "--threshold", "fraud=0.1")
    assert tried["recall"] > before["recall"] and tried["auc"] == before["auc"]
    cairn("threshold", "run", "fraud=0.1")
    assert cairn("evaluate", "run") == tried and cairn("verify", "run")["identical"]
    Path("alone.pt").write_bytes(Path("run/best.pt").read_bytes())
    said = cairn.predict("alone.pt", "val.csv")
    assert list(said["prediction"] == "fraud") == list(said["probability_fraud"] >= 0.1)
    assert metrics.accuracy_score(validation["y"], said["prediction"]) == pytest.approx(tried["accuracy"])
    cairn("export", "run", "--out", "out")
    assert subprocess.check_output([sys.executable, "out/predict.py", "val.csv"], text=True).split()[1:] == list(
        said["prediction"]
    )
    assert "The threshold in best.pt" in " ".join(cairn("resume", "run")["notes"])
    cairn("threshold", "run", "none")
    assert cairn("evaluate", "run") == before
    assert "'fraud'" in cairn.error("threshold", "run", "Fraud=0.1")
    assert "from 0 to 1" in cairn.error("threshold", "run", "fraud=10")


def test_auc_as_the_monitor_with_class_weights(cairn, random):
    fit, validation = rows(random, rare)
    recipe = {"data": HELD_OUT, "monitor": "val_auc", "loss": "CrossEntropyLoss(weight=[15, 1])"}
    answer = cairn.fit(fit, epochs=8, **recipe)
    curve = cairn.curve("run", "val_auc")
    assert answer["best_val_auc"] == max(curve) == curve[answer["best_epoch"] - 1] == cairn("evaluate", "run")["auc"]
    assert cairn("evaluate", "run")["recall"] > 0.7
    cairn.fit(fit, out="halves", epochs=4, **recipe)
    cairn("resume", "halves", "--epochs", 8)
    cairn.assert_same_run("run", "halves")
    assert cairn("verify", "run")["identical"]
    cairn("export", "run", "--out", "out")
    printed = pd.read_csv(io.StringIO(subprocess.check_output([sys.executable, "out/train.py"], text=True)))
    assert list(printed["val_loss"]) == pytest.approx(cairn.curve("run"), rel=1e-3)
    torch.testing.assert_close(torch.load("out/retrained.pt"), torch.load("run/best.pt")["model"], rtol=0, atol=1e-3)
    assert "each of the 2 classes" in cairn.error(
        "train", "exp.toml", "--out", "x", "--set", "train.loss=CrossEntropyLoss(weight=[1, 2, 3])"
    )
    assert "no AUC" in cairn.error("train", cairn.experiment(monitor="val_auc"), "--out", "x")


def test_a_leak_that_is_kept_is_named_beside_every_score(cairn, random):
    frame = pd.DataFrame(random.integers(0, 900, (300, 3)), columns=["casual", "registered", "wind"])
    frame["y"] = frame["casual"] + frame["registered"]
    answers = [
        cairn.fit(frame, epochs=2),
        cairn("resume", "run", "--epochs", 3),
        cairn("evaluate", "run", "--split", "test"),
        cairn("compare", "run", "run"),
        cairn("checkout", "run", "--epoch", 1, "--out", "1.pt"),
        cairn("match", "run", "--experiment", "exp.toml"),
        cairn("sweep", "exp.toml", "--out", "sweep"),
    ]
    assert all("Leak: A sum of" in " ".join(answer["notes"]) for answer in answers)
    assert not cairn.fit(frame, out="clean", data={"ignore": ["casual"]}, epochs=1)["caveats"]
    assert "These rows chose this epoch" in cairn("evaluate", "clean")["caveats"][0]
    assert not cairn("evaluate", "clean", "--split", "test")["caveats"]
