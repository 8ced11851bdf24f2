"""Checkpoints that Python trained. Cairn must read them as their author meant, or say that it cannot."""

import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import safetensors.torch
import torch
from PIL import Image
from script import build
from sklearn.datasets import load_digits
from sklearn.preprocessing import (
    LabelEncoder,
    MaxAbsScaler,
    MinMaxScaler,
    PowerTransformer,
    RobustScaler,
    StandardScaler,
)
from torch import nn
from torch.nn.utils import parametrizations, prune

MLP = "Linear(?, 32), ReLU, Linear(?, ?)"
KINDS = ["setosa", "daisy", "rose"]


def trained(layers, inputs, targets, epochs=40):
    torch.manual_seed(1)
    model = build(f"Sequential({layers})") if isinstance(layers, str) else layers
    inputs, targets = torch.tensor(np.asarray(inputs, dtype="f4")), torch.tensor(np.asarray(targets))
    optimizer = torch.optim.Adam(model.parameters(), 5e-3)
    for _ in range(epochs):
        for rows in torch.randperm(len(inputs)).split(64):
            optimizer.zero_grad()
            outputs = model(inputs[rows])
            if outputs.shape[1] > 1:
                nn.functional.cross_entropy(outputs, targets[rows]).backward()
            elif targets.dtype == torch.bool:
                nn.functional.binary_cross_entropy_with_logits(outputs[:, 0], targets[rows].float()).backward()
            else:
                nn.functional.mse_loss(outputs[:, 0], targets[rows].float()).backward()
            optimizer.step()
    return model.eval()


def mlp(inputs, targets, outputs=1, **options):
    return trained(f"Linear({np.shape(inputs)[1]}, 32), ReLU(), Linear(32, {outputs})", inputs, targets, **options)


def outputs_of(model, inputs):
    with torch.no_grad():
        return model(torch.tensor(np.asarray(inputs, dtype="f4"))).numpy()


def certainty(answer, part):
    return answer["interpretation"][part]["certainty"]


@pytest.fixture
def flowers(cairn, random):
    """Three classes, which the author numbered in an order of their own."""
    labels = random.integers(3, size=600)
    inputs = (2.5 * np.eye(3, 4)[labels] + random.normal(size=(600, 4)) / 2).round(3)
    pd.DataFrame(inputs, columns=list("abcd")).assign(y=np.array(KINDS)[labels]).to_csv("table.csv", index=False)
    cairn.experiment(MLP, {"source": "table.csv", "target": "y", "scale": "none"})
    return inputs, labels


@pytest.fixture
def houses(cairn, random):
    size = 900
    frame = pd.DataFrame(
        {
            "town": random.choice(["Oslo", "Bern", "Riga"], size),
            "area": random.uniform(30, 200, size).round(),
            "garden": random.choice(["yes", "no"], size),
            "age": random.uniform(0, 90, size).round(),
        }
    )
    price = frame.area * frame.town.map({"Oslo": 3000, "Bern": 5000, "Riga": 1000}) - 900 * frame.age
    price += 80_000 * (frame.garden == "yes") + random.normal(0, 5000, size) + 100_000
    frame.assign(y=price.round()).to_csv("table.csv", index=False)
    cairn.experiment(MLP, {"source": "table.csv", "target": "y"})
    return frame, price.to_numpy()


@pytest.fixture
def digits(cairn):
    """scikit-learn's 8×8 digits, enlarged to 28×28, in a folder for each class."""
    found = load_digits()
    images = [Image.fromarray((pixels * 255 / 16).astype("u1")).resize((28, 28)) for pixels in found.images]
    for number, (image, label) in enumerate(zip(images, found.target, strict=True)):
        Path(f"digits/{label}").mkdir(parents=True, exist_ok=True)
        image.save(f"digits/{label}/{number:04}.png")

    def pixels(side=28):
        return np.stack([np.asarray(image.resize((side, side), Image.BILINEAR)) for image in images])[:, None] / 255

    return pixels, found.target


def assert_same_classes(cairn, file, model, inputs, labels, *arguments):
    """Of all the digits, which Cairn lists by class."""
    said = cairn.predict(file, "digits", "--experiment", "exp.toml", *arguments).prediction
    expected = outputs_of(model, inputs).argmax(1)[np.argsort(labels, kind="stable")]
    assert (said == expected).mean() > 0.998


@pytest.mark.parametrize(
    "extras",
    [
        {"class_to_idx": {name: index for index, name in enumerate(KINDS)}},
        {"classes": KINDS},
        {"config": {"id2label": {str(index): name for index, name in enumerate(KINDS)}}},
        {"hyper_parameters": {"class_names": np.array(KINDS)}},
        {"classes": ["unrelated", "other", "names"]},
        {},
    ],
)
def test_the_order_of_the_classes_is_read_or_measured(cairn, flowers, extras):
    model = mlp(*flowers, 3)
    torch.save({"state_dict": model.state_dict()} | extras, "file.pt")
    answer = cairn("evaluate", "file.pt", "--experiment", "exp.toml")
    assert answer["accuracy"] > 0.97
    assert certainty(answer, "classes") == ("known" if "setosa" in str(extras) else "measured")
    assert "setosa, daisy and rose" in " ".join(answer["notes"])
    said = cairn.predict("file.pt", "table.csv", "--experiment", "exp.toml")
    expected = torch.tensor(outputs_of(model, flowers[0])).softmax(1).numpy()
    np.testing.assert_allclose(said[[f"probability_{name}" for name in KINDS]], expected, atol=1e-5)
    assert cairn("match", "file.pt", "--experiment", "exp.toml")["shown_right"]


def test_safetensors_metadata_can_name_the_classes(cairn, flowers):
    metadata = {"id2label": json.dumps(dict(enumerate(KINDS))), "author": "not JSON"}
    safetensors.torch.save_file(mlp(*flowers, 3).state_dict(), "file.safetensors", metadata)
    answer = cairn("evaluate", "file.safetensors", "--experiment", "exp.toml")
    assert (certainty(answer, "classes"), answer["accuracy"] > 0.97) == ("known", True)


def test_what_the_user_says_stands_and_is_questioned(cairn, flowers):
    torch.save(mlp(*flowers, 3).state_dict(), "file.pt")
    wrong = ["file.pt", "--experiment", "exp.toml", "--set", 'data.classes=["rose", "setosa", "daisy"]']
    answer = cairn("evaluate", *wrong)
    assert answer["accuracy"] < 0.05
    assert "classes: setosa, daisy and rose" in " ".join(answer["caveats"])
    better = cairn("match", *wrong, status=1)["better_settings"]
    assert cairn("match", *wrong, *(word for setting in better for word in ("--set", setting)))["shown_right"]


def test_untrained_weights_are_not_explained_away(cairn, flowers):
    for seed in range(8):
        torch.manual_seed(seed)
        model = build("Sequential(Linear(4, 32), ReLU(), Linear(32, 3))")
        torch.save(model.state_dict(), "file.pt")
        said = cairn("predict", "file.pt", "table.csv", "--experiment", "exp.toml")
        assert said["predictions"] == list(np.array(sorted(KINDS))[outputs_of(model, flowers[0]).argmax(1)])
        assert said["caveats"]


def test_cairns_own_scaling_is_not_put_around_a_file(cairn):
    pd.DataFrame({"x": range(1, 101), "y": range(2, 202, 2)}).to_csv("table.csv", index=False)
    torch.save({"0.weight": torch.tensor([[2.0]]), "0.bias": torch.zeros(1)}, "file.pt")
    experiment = cairn.experiment("Linear(1, 1)", {"source": "table.csv", "target": "y"})
    assert list(cairn.predict("file.pt", "table.csv", "--experiment", experiment).prediction) == list(range(2, 202, 2))


def numbers_standardised(encoded):
    return encoded.assign(**{name: StandardScaler().fit_transform(encoded[[name]]) for name in ("area", "age")})


@pytest.mark.parametrize(
    ("prepare", "unit", "words"),
    [
        (lambda x: numbers_standardised(pd.get_dummies(x)), 1e5, "numbers before categories"),
        (lambda x: MinMaxScaler().fit_transform(pd.get_dummies(x, drop_first=True)), 1e6, "but the first"),
        (
            lambda x: StandardScaler().fit_transform(pd.get_dummies(x).iloc[:, [2, 3, 4, 5, 6, 0, 1]]),
            1e5,
            "categories before numbers",
        ),
        (
            lambda x: StandardScaler().fit_transform(
                x.assign(**{name: LabelEncoder().fit_transform(x[name]) for name in ("town", "garden")})
            ),
            1e5,
            "number of its level",
        ),
    ],
)
def test_common_ways_to_prepare_a_table_are_found(cairn, houses, prepare, unit, words):
    frame, price = houses
    model = mlp(prepare(frame), price / unit, epochs=80)
    torch.save(model.state_dict(), "file.pt")
    answer = cairn("predict", "file.pt", "table.csv", "--experiment", "exp.toml")
    assert words in answer["interpretation"]["columns"]["text"]
    assert [certainty(answer, part) for part in ("columns", "scaling", "target")] == ["measured"] * 3
    # The author's means came from all the rows, and Cairn's come from the fit rows.
    assert np.abs(answer["predictions"] - unit * outputs_of(model, prepare(frame))[:, 0]).mean() < 0.08 * price.std()


def test_an_odd_table_is_asked_about_and_can_be_spelt_out(cairn, houses):
    frame, price = houses
    names = ["age", "town_Riga", "town_Bern", "garden", "area"]
    encoded = pd.get_dummies(frame, columns=["town"]).assign(garden=frame.garden == "no")[names].astype(float)
    mean, std = encoded.mean(), encoded.std()
    model = mlp((encoded - mean) / std, (price - 5e4) / 3e5)
    torch.save(model.state_dict(), "file.pt")
    assert not cairn("match", "file.pt", "--experiment", "exp.toml", status=1)["shown_right"]
    assert cairn("evaluate", "file.pt", "--experiment", "exp.toml")["caveats"]
    assert "data.scale" in cairn.error("predict", "file.pt", "table.csv", "--experiment", "exp.toml")

    said = {"columns": names, "mean": list(mean), "std": list(std), "target_mean": 5e4, "target_std": 3e5}
    cairn.experiment(MLP, {"source": "table.csv", "target": "y", "codes.garden": ["yes", "no"]} | said)
    expected = 5e4 + 3e5 * outputs_of(model, (encoded - mean) / std)[:, 0]
    answer = cairn("predict", "file.pt", "table.csv", "--experiment", "exp.toml")
    np.testing.assert_allclose(answer["predictions"], expected, atol=1)
    assert answer["notes"] == []

    cairn("train", "exp.toml", "--init", "file.pt", "--out", "run", "--set", "train.optimizer=SGD(lr=0)")
    np.testing.assert_allclose(cairn.predict("run", "table.csv").prediction, expected, atol=1)
    assert cairn("verify", "run")["identical"]
    cairn("export", "run", "--out", "python")
    exported = subprocess.run([sys.executable, "python/predict.py", "table.csv"], capture_output=True, check=True)
    np.testing.assert_allclose(pd.read_csv(io.BytesIO(exported.stdout)).prediction, expected, atol=1)


def test_a_resumed_run_keeps_the_scripts_scaling_and_classes(cairn, flowers):
    inputs, labels = flowers
    inputs = inputs + np.array([8, 0, 0, 0])
    pd.DataFrame(inputs, columns=list("abcd")).assign(y=np.array(KINDS)[labels]).to_csv("table.csv", index=False)
    model = mlp(inputs, labels, 3)
    torch.save({"model": model.state_dict(), "epoch": 1}, "file.pt")
    cairn.experiment(MLP, {"source": "table.csv", "target": "y"}, optimizer="SGD(lr=0)")
    cairn("resume", "file.pt", "--experiment", "exp.toml", "--out", "run", "--first-epoch", 1)
    expected = torch.tensor(outputs_of(model, inputs)).softmax(1).numpy()
    np.testing.assert_allclose(cairn("predict", "run/latest.pt", "table.csv")["probabilities"], expected, atol=1e-5)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ('columns=["area", "size"]', "'size'"),
        ('columns=["town_Oslo", "area", "town_Bern"]', "side by side"),
        ('columns=["area", "y"]', "the target"),
        ('codes={ area = ["a"] }', "category"),
        ('classes=["a", "b"]', "classification"),
        ("mean=[1, 2]", "7 inputs"),
    ],
)
@pytest.mark.usefixtures("houses")
def test_a_layout_that_cannot_be_is_refused(cairn, setting, words):
    assert words in cairn.error("train", "exp.toml", "--out", "run", "--set", f"data.{setting}")


def test_a_scaler_and_column_names_in_the_file_are_used(cairn, houses):
    frame, price = houses
    encoded = pd.get_dummies(frame, drop_first=True)[["garden_yes", "age", "town_Riga", "town_Oslo", "area"]]
    inputs, target = StandardScaler().fit(encoded[:300]), MinMaxScaler().fit(price[:300, None])
    model = mlp(inputs.transform(encoded), target.transform(price[:, None])[:, 0])
    torch.save({"model": model.state_dict(), "scaler_x": inputs, "scaler_y": target}, "file.pt")
    answer = cairn("predict", "file.pt", "table.csv", "--experiment", "exp.toml")
    expected = target.inverse_transform(outputs_of(model, inputs.transform(encoded)))[:, 0]
    np.testing.assert_allclose(answer["predictions"], expected, atol=1)
    assert {part["certainty"] for part in answer["interpretation"].values()} == {"known"}


@pytest.mark.parametrize(
    "scaler",
    [
        MinMaxScaler((-1, 1)),
        StandardScaler(with_mean=False),
        StandardScaler(with_std=False),
        MaxAbsScaler(),
        RobustScaler(),
    ],
)
def test_each_kind_of_scaler_is_applied_as_it_is(cairn, flowers, scaler):
    inputs = scaler.fit_transform(flowers[0])
    model = mlp(inputs, flowers[1], 3, epochs=10)
    torch.save({"model": model.state_dict(), "scaler": scaler, "classes": KINDS}, "file.pt")
    answer = cairn("predict", "file.pt", "table.csv", "--experiment", "exp.toml", "--set", "data.scale=")
    np.testing.assert_allclose(answer["probabilities"], torch.tensor(outputs_of(model, inputs)).softmax(1), atol=1e-5)


def test_what_is_more_than_a_scaling_is_named(cairn, houses):
    frame, price = houses
    inputs = StandardScaler().fit_transform(pd.get_dummies(frame))
    torch.save({"model": mlp(inputs, price / 1e5).state_dict(), "scaler": PowerTransformer().fit(inputs)}, "file.pt")
    assert "PowerTransformer" in cairn.error("predict", "file.pt", "table.csv", "--experiment", "exp.toml")
    standard = (price - price.mean()) / price.std()
    frame.assign(y=1000 * np.exp(standard / 2)).to_csv("table.csv", index=False)
    torch.save(mlp(inputs, standard).state_dict(), "file.pt")
    assert "logarithm" in cairn.error("predict", "file.pt", "table.csv", "--experiment", "exp.toml")


def test_a_rare_class_is_enough_to_find_the_scaling(cairn, random):
    standard = random.normal(size=(8000, 5))
    is_rare = standard[:, 0] + standard[:, 1] + random.normal(size=8000) > 4
    table = pd.DataFrame(standard * [1, 50, 0.1, 9, 300] + 20).add_prefix("x").assign(y=is_rare.astype(int))
    table.to_csv("table.csv", index=False)
    torch.save(mlp(standard, is_rare, epochs=4).state_dict(), "file.pt")
    experiment = cairn.experiment("Linear(5, 32), ReLU, Linear(32, 1)", {"source": "table.csv", "target": "y"})
    assert cairn("evaluate", "file.pt", "--experiment", experiment)["auc"] > 0.9


def test_a_table_that_is_split_in_time_was_scaled_over_all_its_rows(cairn, random):
    inputs = np.stack([np.arange(700) + random.normal(0, 30, 700), random.normal(size=700)], 1)
    target = inputs[:, 0] + 80 * inputs[:, 1]
    days = pd.date_range("2020-01-01", periods=700)
    pd.DataFrame({"day": days, "a": inputs[:, 0], "b": inputs[:, 1], "y": target}).to_csv("table.csv", index=False)
    standard = StandardScaler().fit_transform(inputs)
    model = mlp(standard, target / 100)
    torch.save(model.state_dict(), "file.pt")
    experiment = cairn.experiment(MLP, {"source": "table.csv", "target": "y", "split_by": "time:day"})
    said = cairn.predict("file.pt", "table.csv", "--experiment", experiment).prediction
    np.testing.assert_allclose(said, 100 * outputs_of(model, standard)[:, 0], atol=0.01)


def test_the_head_says_what_whole_numbers_are(cairn, flowers):
    inputs, labels = flowers
    pd.read_csv("table.csv").assign(y=2 * labels + 3).to_csv("table.csv", index=False)
    for outputs in (1, 10):
        model = mlp(inputs, 2 * labels + 3, outputs)
        torch.save(model.state_dict(), "file.pt")
        expected = outputs_of(model, inputs)
        said = cairn.predict("file.pt", "table.csv", "--experiment", "exp.toml").prediction
        np.testing.assert_allclose(said, expected[:, 0] if outputs == 1 else expected.argmax(1), atol=1e-5)


def test_a_new_head_does_not_leave_a_table_unscaled(cairn, houses):
    torch.save(build("Sequential(Linear(7, 32), ReLU(), Linear(32, 4))").state_dict(), "file.pt")
    assert "scaling is unknown" in " ".join(
        cairn("train", "exp.toml", "--init", "file.pt", "--repair", "--out", "run")["notes"]
    )
    area = torch.load("run/latest.pt")["cairn"]["preprocessing"]["columns"][1]
    assert area["mean"] == pytest.approx(houses[0].area.mean(), rel=0.05)


def test_each_side_of_a_comparison_is_read_in_its_own_way(cairn, digits):
    pixels, labels = digits
    order = np.array([3, 1, 2, 0, 4, 5, 6, 9, 8, 7])
    layers = "Flatten(), Linear(784, 32), ReLU(), Linear(32, 10)"
    torch.save(trained(layers, pixels(), labels, 1).state_dict(), "weak.pt")
    torch.save(trained(layers, (pixels() - 0.5) / 0.5, order[labels], 20).state_dict(), "strong.pt")
    convolution = trained("Conv2d(1, 8, 5, 2), Tanh(), Flatten(), Linear(1152, 10)", pixels(), labels, 10)
    torch.save(nn.DataParallel(convolution).state_dict(), "other.pt")
    cairn.experiment(layers, {"source": "digits"})
    alone = cairn("evaluate", "strong.pt", "--experiment", "exp.toml")["accuracy"]
    answer = cairn("compare", "weak.pt", "strong.pt", "--experiment", "exp.toml", status=1)
    assert answer["verdict"].startswith("B has the better")
    assert answer["b"]["accuracy"] == alone > 0.97
    assert answer["b"]["interpretation"]["scaling"] == {"certainty": "measured", "text": "mean and std 0.5"}
    assert answer["a"]["interpretation"]["scaling"]["text"] == "x/255 alone"
    answer = cairn("compare", "strong.pt", "other.pt", "--experiment", "exp.toml", status=1)
    assert min(answer["a"]["accuracy"], answer["b"]["accuracy"]) > 0.97
    assert certainty(answer["b"], "network") == "measured"


@pytest.mark.parametrize(
    ("layers", "side"),
    [
        (
            "Conv2d(1, 6, 5), ReLU(), MaxPool2d(2), Conv2d(6, 16, 5), ReLU(), MaxPool2d(2), Flatten(), Linear(400, 10)",
            32,
        ),
        ("Conv2d(1, 8, 3, 2, 1), ReLU(), Conv2d(8, 16, 3, 2, 1), ReLU(), Flatten(), Linear(784, 10)", 28),
        ("Conv2d(1, 8, 5), ReLU(), BatchNorm2d(8), MaxPool2d(2), Flatten(), Linear(1152, 10)", 28),
    ],
)
def test_a_proposal_finds_the_geometry(cairn, digits, layers, side):
    pixels, labels = digits
    model = trained(layers, pixels(side), labels, 12)
    torch.save(model.state_dict(), "file.pt")
    guess = cairn("match", "file.pt")
    assert not guess["shown_right"]
    assert "skip connections, dropout or a last activation" in " ".join(guess["notes"])
    cairn.experiment("auto", {"source": "digits"})
    assert cairn("match", "file.pt", "--experiment", "exp.toml")["accuracy"] > 0.97
    assert_same_classes(cairn, "file.pt", model, pixels(side), labels)


def test_a_typed_network_settles_the_size_of_the_images(cairn, digits):
    pixels, labels = digits
    layers = "Conv2d(1, 8, 5), ReLU(), Flatten(), Linear(2048, 10)"
    model = trained(layers, pixels(20), labels, 4)
    torch.save(model.state_dict(), "file.pt")
    cairn.experiment(layers, {"source": "digits"})
    assert_same_classes(cairn, "file.pt", model, pixels(20), labels)


def test_the_size_of_images_is_unknown_for_a_network_that_takes_any(cairn, digits):
    pixels, labels = digits
    layers = "Conv2d(1, 8, 5), ReLU(), AdaptiveAvgPool2d(4), Flatten(), Linear(128, 10)"
    torch.save(trained(layers, pixels(), labels, 15).state_dict(), "file.pt")
    cairn.experiment(layers, {"source": "digits"})
    answer = cairn("evaluate", "file.pt", "--experiment", "exp.toml")
    assert certainty(answer, "images") == "unknown"
    assert "any size" in " ".join(answer["caveats"])
    answer = cairn("evaluate", "file.pt", "--experiment", "exp.toml", "--set", "data.size=28")
    assert certainty(answer, "images") == "known"


def test_a_network_that_no_guess_reaches_is_never_shown_right(cairn, digits):
    pixels, labels = digits
    layers = "Conv2d(1, 8, 3, padding=4, dilation=4), ReLU(), MaxPool2d(2), Flatten(), Linear(1568, 10)"
    torch.save(trained(layers, pixels(), labels, 8).state_dict(), "file.pt")
    cairn.experiment(layers, {"source": "digits"})
    assert cairn("match", "file.pt", "--experiment", "exp.toml")["shown_right"]
    process = cairn.start("match", "file.pt", "--experiment", "exp.toml", "--network", "auto", "--json")
    assert '"shown_right":false' in process.communicate()[0]


def test_a_missing_activation_is_found(cairn, digits):
    pixels, labels = digits
    torch.save(trained("Flatten(), Linear(784, 32), ReLU(), Linear(32, 10)", pixels(), labels, 20).state_dict(), "f.pt")
    cairn.experiment("Flatten, Linear(784, 32), 3: Linear(32, 10)", {"source": "digits"})
    answer = cairn("match", "f.pt", "--experiment", "exp.toml", status=1)
    assert "ReLU between the layers" in answer["better"]
    assert cairn("match", "f.pt", "--experiment", "exp.toml", "--set", *answer["better_settings"][:1])["shown_right"]


@pytest.mark.parametrize(
    "wrap",
    [
        lambda layer: prune.l1_unstructured(prune.l1_unstructured(layer, "weight", 0.3), "bias", 0.2),
        nn.utils.spectral_norm,
        nn.utils.weight_norm,
        lambda layer: nn.utils.weight_norm(layer, dim=None),
        parametrizations.spectral_norm,
        lambda layer: parametrizations.weight_norm(layer, dim=1),
    ],
)
@pytest.mark.filterwarnings("ignore::FutureWarning")
def test_weights_that_are_stored_in_parts_are_computed(cairn, flowers, wrap):
    model = trained(nn.Sequential(wrap(nn.Linear(4, 32)), nn.ReLU(), nn.Linear(32, 3)), *flowers, 10)
    torch.save({"model": model.state_dict(), "classes": KINDS}, "file.pt")
    assert "--repair" in cairn.error("evaluate", "file.pt", "--experiment", "exp.toml")
    answer = cairn("predict", "file.pt", "table.csv", "--experiment", "exp.toml", "--repair")
    expected = torch.tensor(outputs_of(model, flowers[0])).softmax(1).numpy()
    np.testing.assert_allclose(answer["probabilities"], expected, atol=1e-5)


def test_sorted_keys_get_the_same_proposal(cairn):
    layers = {"stem": nn.Conv2d(3, 8, 3), "bn1": nn.BatchNorm2d(8), "conv": nn.Conv2d(8, 8, 3)}
    layers |= {"bn2": nn.BatchNorm2d(8), "hidden": nn.Linear(8, 20), "fc": nn.Linear(20, 3)}
    torch.save(nn.ModuleDict(layers).state_dict(), "file.pt")
    safetensors.torch.save_file(nn.ModuleDict(layers).state_dict(), "file.safetensors")
    assert cairn("match", "file.safetensors")["network"] == cairn("match", "file.pt")["network"]


def repairs(cairn, modules, network):
    torch.save(nn.ModuleDict(modules).state_dict(), "file.pt")
    return [repair["kind"] for repair in cairn("match", "file.pt", "--network", network, status=1)["repairs"]]


def test_only_repairs_that_help_are_offered(cairn):
    blocks = nn.Sequential(*(nn.ModuleDict({"conv": nn.Conv2d(4, 4, 3), "bn": nn.BatchNorm2d(4)}) for _ in range(6)))
    assert repairs(cairn, {"layer1": blocks}, "conv: Conv2d(4, 4, 3), bn: BatchNorm2d(4)") == []
    modules = {"conv": nn.Conv2d(1, 4, 3), "fc1": nn.Linear(64, 8), "fc2": nn.Linear(8, 10)}
    assert repairs(cairn, modules, "fc1: Linear(64, 8), ReLU, fc2: Linear(8, 10)") == []
    del modules["conv"]
    assert repairs(cairn, modules, "fc1: Linear(64, 8), ReLU, fc2: Linear(8, 2)") == ["head"]
    assert repairs(cairn, modules, "Linear(64, 16), ReLU, Linear(16, 2)") == ["rename", "width", "head"]
    assert repairs(cairn, modules | {"aux": nn.Linear(8, 1)}, "fc1: Linear(64, 8), fc2: Linear(8, 10)") == ["drop"]


@pytest.mark.parametrize(
    "names", [{"daisy": "zinnia"}, {"daisy": "x", "rose": "b", "setosa": "a"}, {"daisy": "rose", "rose": "tulip"}]
)
@pytest.mark.usefixtures("flowers")
def test_rows_of_the_head_follow_renamed_classes(cairn, names):
    frame = pd.read_csv("table.csv")
    cairn.fit(frame, epochs=10)
    cairn.fit(frame.replace({"y": names}), "--init", "run", out="tuned", epochs=1, optimizer="SGD(lr=0)")
    assert list(cairn.predict("tuned", "table.csv").prediction) == list(
        cairn.predict("run", "table.csv").prediction.replace(names)
    )


def test_a_single_output_follows_its_two_classes(cairn, flowers):
    inputs, labels = flowers
    pd.read_csv("table.csv").assign(y=np.where(labels == 0, "bad", "good")).to_csv("table.csv", index=False)
    model = mlp(inputs, labels == 0)
    torch.save(model.state_dict(), "file.pt")
    cairn.experiment(
        "Linear(4, 32), ReLU, Linear(32, 1)", {"source": "table.csv", "target": "y"}, optimizer="SGD(lr=0)"
    )
    cairn("train", "exp.toml", "--init", "file.pt", "--out", "run")
    expected = torch.tensor(outputs_of(model, inputs)[:, 0]).sigmoid()
    np.testing.assert_allclose(cairn.predict("run", "table.csv").probability_bad, expected, atol=1e-5)


def test_a_new_head_keeps_the_rows_of_the_classes_that_stay(cairn, flowers):
    model = mlp(*flowers, 3)
    torch.save({"model": model.state_dict(), "classes": KINDS}, "file.pt")
    frame = pd.read_csv("table.csv")
    frame.loc[:99, "y"] = "aster"
    frame.to_csv("table.csv", index=False)
    command = ["train", "exp.toml", "--init", "file.pt", "--out", "run", "--set", "train.optimizer=SGD(lr=0)"]
    assert "new head" in cairn.error(*command)
    cairn(*command, "--repair")
    assert torch.equal(torch.load("run/latest.pt")["model"]["2.weight"][1:], model[2].weight[[1, 2, 0]])


@pytest.mark.usefixtures("flowers")
def test_the_start_of_a_fine_tune_is_on_the_curve_and_can_be_the_best(cairn):
    frame = pd.read_csv("table.csv")
    start = cairn.fit(frame, epochs=20)["best_val_loss"]
    answer = cairn.fit(frame, "--init", "run", out="tuned", epochs=3, optimizer="SGD(lr=0.01, weight_decay=5)")
    assert (answer["best_epoch"], answer["best_val_loss"]) == (0, start)
    assert cairn.curve("tuned", "epoch") == [0, 1, 2, 3]
    assert cairn.curve("tuned")[0] == start < min(cairn.curve("tuned")[1:])
    Path("tuned/best.pt").unlink()
    assert cairn("resume", "tuned", "--epochs", 4)["best_epoch"] == 0
    assert cairn("branch", "tuned", "--epoch", 2, "--out", "branch")["best_epoch"] == 0
    for run in ("tuned", "branch"):
        assert cairn("verify", run)["identical"]
        torch.testing.assert_close(torch.load(f"{run}/best.pt")["model"], torch.load("run/best.pt")["model"])
