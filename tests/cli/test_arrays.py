"""Training and predicting on .npy and .npz files, against NumPy and PyTorch."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from sklearn.linear_model import Ridge
from torch import nn

FLAT = "Flatten, Linear(?, 16), ReLU, Linear(?, ?)"
CNN = "Conv2d(?, 4, 3), ReLU, Flatten, Linear(?, ?)"


def flat(inputs, outputs):
    return nn.Sequential(nn.Flatten(), nn.Linear(inputs, 16), nn.ReLU(), nn.Linear(16, outputs))


def cnn(channels):
    return nn.Sequential(nn.Conv2d(channels, 4, 3), nn.ReLU(), nn.Flatten(), nn.Linear(4 * 6 * 8, 3))


def outputs_of(model, inputs, weights="run/best.pt"):
    if weights:
        model.load_state_dict(torch.load(weights)["model"])
    with torch.no_grad():
        return model(torch.tensor(np.ascontiguousarray(inputs)).float())


def chances(frame):
    return frame.filter(like="probability_").to_numpy()


def stored(run="run"):
    return torch.load(f"{run}/best.pt")["cairn"]["preprocessing"]


def apply_stored(form, array):
    """As docs/arrays.md gives it."""
    rows = (np.moveaxis(array, -1, 1) if form["channels_last"] else array).reshape(-1, *form["shape"])
    if form["mean"]:
        along = [-1 if axis == form["axis"] else 1 for axis in range(len(form["shape"]))]
        rows = (rows - np.reshape(form["mean"], along)) / np.reshape(form["std"], along)
    return rows.astype(form["dtype"])


@pytest.fixture
def rows(random):
    """Five features in different units, and three classes."""
    plain = random.normal(size=(300, 5))
    return plain * [1, 10, 100, 0.1, 5] + [0, 50, -300, 2, 0], np.digitize(plain[:, 0] + plain[:, 1], [-0.6, 0.6])


@pytest.fixture
def pictures(random):
    """8 by 10 in colour, with the channels last. The class shows in which channel has a bright stripe, and where."""
    labels = np.arange(600) % 3
    images = random.integers(0, 120, (600, 8, 10, 3))
    for label in range(3):
        images[labels == label, 2 * label : 2 * label + 2, :, label] += 50
    return images.astype(np.uint8), labels


def test_an_unscaled_run_is_pytorchs(cairn, random):
    x, y = random.normal(3, 2, (140, 4, 3)).astype("f4"), random.normal(5, 2, 140).astype("f4")
    np.savez("fit.npz", x=x[:100], y=y[:100])
    np.savez_compressed("val.npz", x=np.asfortranarray(x[100:].astype(">f8")), y=y[100:, None])
    data = {"source": "fit.npz", "validation": "val.npz", "scale": "none"}
    cairn.train(network=FLAT, data=data, optimizer="SGD(lr=0.01)", batch_size="all")
    model = flat(12, 1)
    model.load_state_dict(torch.load("run/snapshots/start.pt")["model"])
    optimizer, losses = torch.optim.SGD(model.parameters(), lr=0.01), []
    inputs, targets = torch.tensor(x), torch.tensor(y)[:, None]
    for _ in range(5):
        optimizer.zero_grad()
        nn.functional.mse_loss(model(inputs[:100]), targets[:100]).backward()
        optimizer.step()
        losses.append(nn.functional.mse_loss(model(inputs[100:]), targets[100:]).item())
    np.testing.assert_allclose(cairn.curve("run"), losses, rtol=1e-4)
    np.save("new.npy", x)
    np.testing.assert_allclose(cairn.predict("run", "new.npy")["prediction"], outputs_of(model, x)[:, 0], rtol=1e-4)


@pytest.mark.parametrize(
    ("shape", "units", "over"),
    [
        ((), None, (0,)),
        ((5,), 0, (0,)),
        ((20, 3), 1, (0, 1)),
        ((3, 20), 0, (0, 2)),
        ((3, 20), 1, (0, 1)),
        ((9, 9), None, (0, 1, 2)),
        ((2, 6, 6), 0, (0, 2, 3)),
        ((6, 6, 2), 2, (0, 1, 2)),
    ],
)
def test_scaling_is_fitted_on_the_fit_rows_for_each_feature(cairn, random, shape, units, over):
    x = random.normal(1e4, 1, (120, *shape))
    if units is not None:
        x *= np.geomspace(1, 1e3, shape[units]).reshape([-1 if axis == units else 1 for axis in range(len(shape))])
    y = random.normal(40, 7, 120)
    np.savez("rows.npz", x_train=x[:80], y_train=y[:80], x_val=x[80:], y_val=y[80:])
    cairn.train(network=FLAT, data={"source": "rows.npz"})
    scaled = ((x - x[:80].mean(over, keepdims=True)) / x[:80].std(over, keepdims=True)).reshape(120, -1)
    np.testing.assert_allclose(apply_stored(stored()["arrays"][0], x).reshape(120, -1), scaled, atol=1e-5)
    np.savez("new.npz", x=x)
    expected = outputs_of(flat(scaled.shape[1], 1), scaled)[:, 0] * y[:80].std() + y[:80].mean()
    np.testing.assert_allclose(cairn.predict("run", "new.npz")["prediction"], expected, rtol=1e-5)
    assert cairn("evaluate", "run")["mae"] == pytest.approx(np.abs(expected.numpy() - y)[80:].mean(), rel=1e-4)


def test_a_run_is_that_of_the_same_table(cairn, rows):
    x, y = rows
    np.savez("rows.npz", x=x, y=y)
    pd.DataFrame(x, columns=list("abcde")).assign(y=y).to_csv("rows.csv", index=False)
    cairn.train("arrays", data={"source": "rows.npz", "split_seed": 4})
    cairn.train("table", data={"source": "rows.csv", "target": "y", "split_seed": 4})
    np.testing.assert_allclose(cairn.curve("arrays"), cairn.curve("table"), rtol=1e-5)
    assert "takes arrays, but rows.csv is a table" in cairn.error("predict", "arrays", "rows.csv")
    assert "takes a table, but rows.npz holds arrays" in cairn.error("predict", "table", "rows.npz")


def save_pair(inputs, targets):
    def save(x, y):
        np.save(inputs, x)
        np.save(targets, y)
        return inputs

    return save


SPELLINGS = {
    "capitals": lambda x, y: np.savez("other.npz", Y=y, X=x),
    "unnamed": lambda x, y: np.savez("other.npz", x, y),
    "words": lambda x, y: np.savez("other.npz", features=x, labels=y.astype("u1")),
    "a part": lambda x, y: np.savez("other.npz", X_train=x, y_train=y),
    "no test target": lambda x, y: np.savez("other.npz", X_train=x, y_train=y, X_test=x[:9]),
    "whole floats": lambda x, y: np.savez("other.npz", x=x, y=y.astype("f2")),
    "a column": lambda x, y: np.savez("other.npz", x=x, y=y[:, None]),
    "one-hot": lambda x, y: np.savez("other.npz", x=x, y=np.eye(3)[y]),
    "one-hot bools": lambda x, y: np.savez("other.npz", x=x, y=np.eye(3, dtype=bool)[y]),
    "strings": lambda x, y: np.savez("other.npz", x=x, y=np.array(["ant", "bee", "été"])[y]),
    "bytes": lambda x, y: np.savez("other.npz", x=x, y=np.array([b"a", b"bb", b"c"])[y]),
    "extras": lambda x, y: np.savez("other.npz", x=x, y=y, mean=x.mean(0), seed=3, ids=y.astype(str), args={"a": 1}),
    "unlabelled rows": lambda x, y: np.savez("other.npz", x=np.r_[x, x[:2] * np.nan], y=np.r_[y, np.nan, np.nan]),
    "x.npy": save_pair("x.npy", "y.npy"),
    "X_train.npy": save_pair("X_train.npy", "y_train.npy"),
    "train-images.npy": save_pair("train-images.npy", "train-labels.npy"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_the_ways_that_people_save_rows_give_one_run(cairn, rows, spelling):
    np.savez("plain.npz", x=rows[0], y=rows[1])
    cairn.train("plain", data={"source": "plain.npz"})
    cairn.train(data={"source": SPELLINGS[spelling](*rows) or "other.npz"})
    assert cairn.metrics("run") == cairn.metrics("plain")
    said = cairn.predict("run", "plain.npz")
    np.testing.assert_array_equal(chances(said), chances(cairn.predict("plain", "plain.npz")))
    assert spelling != "strings" or set(said["prediction"]) <= {"ant", "bee", "été"}


def test_a_files_own_test_rows_stay_sealed(cairn, rows):
    x, y = rows
    np.savez("keras.npz", x_test=x[200:], x_train=x[:200], y_train=y[:200], y_test=y[200:])
    assert cairn("data", "keras.npz")["split_rows"] == [150, 50, 100]
    cairn.train(network=FLAT, data={"source": "keras.npz"})
    said = outputs_of(flat(5, 3), apply_stored(stored()["arrays"][0], x[200:])).argmax(1).numpy()
    assert cairn("evaluate", "run", "--split", "test")["accuracy"] == pytest.approx((said == y[200:]).mean())
    assert len(cairn.predict("run", "keras.npz")) == 200


def test_many_whole_numbers_are_classes_unless_they_are_a_quantity(cairn, random):
    y = np.arange(1500) % 30
    np.savez("classes.npz", x=random.normal(size=(30, 8))[y] + random.normal(size=(1500, 8)), y=y)
    np.savez("counts.npz", x=y[:, None] / 5 + random.normal(size=(1500, 8)), y=y)
    assert cairn("data", "classes.npz")["split_by"] == "class"
    assert cairn("data", "counts.npz")["split_by"] == "random"


@pytest.mark.parametrize("layout", ["channels last", "channels first", "grey"])
def test_bytes_are_pixels(cairn, pictures, layout):
    images, labels = pictures
    first = np.moveaxis(images, -1, 1)[:, : 1 if layout == "grey" else 3]
    saved = {"channels last": images, "channels first": first, "grey": images[..., 0]}[layout]
    np.savez(
        "set.npz", train_images=saved[:400], train_labels=labels[:400], val_images=saved[400:], val_labels=labels[400:]
    )
    cairn.train(network=CNN, data={"source": "set.npz"}, flip=True, crop_padding=1)
    scaled = (first - first[:400].mean((0, 2, 3), keepdims=True)) / first[:400].std((0, 2, 3), keepdims=True)
    np.testing.assert_allclose(apply_stored(stored()["arrays"][0], saved), scaled, atol=1e-5)
    np.save("new.npy", saved)
    expected = outputs_of(cnn(first.shape[1]), scaled).softmax(1)
    np.testing.assert_allclose(chances(cairn.predict("run", "new.npy")), expected, atol=1e-5)
    np.save("new.npy", saved / 255)
    assert "takes pixels from 0 to 255" in cairn.error("predict", "run", "new.npy")


def test_pixels_can_stay_as_they_are_or_take_torchvisions_numbers(cairn, pictures):
    images, labels = pictures
    np.savez("set.npz", x=images, y=labels)
    cairn.train(network=FLAT, data={"source": "set.npz", "scale": "none"}, epochs=1)
    expected = outputs_of(flat(240, 3), images).softmax(1)
    np.testing.assert_allclose(chances(cairn.predict("run", "set.npz")), expected, atol=1e-4)
    mean, std = [0.5, 0.4, 0.3], [0.2, 0.3, 0.4]
    cairn.train("given", network=CNN, data={"source": "set.npz", "mean": mean, "std": std}, epochs=1)
    expected = outputs_of(cnn(3), np.moveaxis((images / 255 - mean) / std, -1, 1), "given/best.pt").softmax(1)
    np.testing.assert_allclose(chances(cairn.predict("given", "set.npz")), expected, atol=1e-5)


def test_each_array_is_an_input_of_its_own_type(cairn, rows, random):
    x, y = rows
    tokens = random.integers(0, 50, (300, 7), dtype="i4")
    np.savez("rows.npz", tokens=tokens, mask=tokens > 9, x=x, age=x[:, 0], table=np.zeros((50, 4)), y=y)

    def inputs(*settings):
        found = cairn("data", "rows.npz", *[word for setting in settings for word in ("--set", setting)])
        return [tuple(field.values()) for field in found["inputs"]]

    assert inputs() == [("x", "float32", [5]), ("tokens", "int64", [7]), ("mask", "bool", [7]), ("age", "float32", [])]
    assert inputs('data.columns=["age", "mask"]') == [("age", "float32", []), ("mask", "bool", [7])]
    assert inputs('data.ignore=["x", "mask", "age"]') == [("x", "int64", [7])]
    assert inputs('data.columns=["tokens"]', 'data.kinds={tokens="number"}') == [("x", "float32", [7])]
    assert inputs("data.target=age", 'data.ignore=["mask", "tokens"]') == [("x", "float32", [5]), ("y", "int64", [])]
    roles = {array["name"]: array["role"] for array in cairn("data", "rows.npz")["arrays"]}
    assert (roles["x"], roles["table"], roles["y"]) == ("input", "left out", "target")
    cairn.train(data={"source": "rows.npz"})
    assert [bool(form["mean"]) for form in stored()["arrays"]] == [True, False, False, True]
    assert [baseline["name"] for baseline in cairn("evaluate", "run")["baselines"]] == ["constant"]
    assert "linear" not in cairn.text("evaluate", "run")


def test_the_linear_baseline_sees_every_input(cairn, random):
    x, flags = random.normal(size=(200, 2, 3)), random.random((200, 4)) > 0.5
    y = x.sum((1, 2)) + flags @ [1, 2, 3, 4] + random.normal(size=200)
    np.savez("fit.npz", x=x[:150], flags=flags[:150], weights=flags[:150] * 1.0, y=y[:150])
    np.savez("val.npz", x=x[150:], flags=flags[150:], weights=flags[150:] * 1.0, y=y[150:])
    cairn.train(network=FLAT, data={"source": "fit.npz", "validation": "val.npz"})
    assert stored()["arrays"][2]["mean"] == [], "a mask of floats stays a mask"
    numbers = x.reshape(200, -1)
    both = np.c_[(numbers - numbers[:150].mean(0)) / numbers[:150].std(0), flags, flags]
    expected = np.abs(Ridge().fit(both[:150], y[:150]).predict(both[150:]) - y[150:]).mean()
    assert cairn("evaluate", "run")["baselines"][1]["mae"] == pytest.approx(expected, rel=1e-3)


def test_copies_and_subjects_stay_together(cairn, random):
    x, y = random.normal(size=(100, 6, 4)).repeat(3, 0), (np.arange(100) % 2).repeat(3)
    np.savez("copies.npz", x=x, y=y, serial=np.arange(300))
    found = cairn("data", "copies.npz", "--set", 'data.ignore=["serial"]')
    assert found["copies"] == 200
    assert all(count % 3 == 0 for count in found["split_rows"])
    np.savez("chance.npz", x=random.integers(0, 2, (600, 6)) * 1.0, y=np.arange(600) % 2)
    assert cairn("data", "chance.npz")["copies"] == 0
    np.savez("subjects.npz", x=random.normal(size=(300, 4)), y=y, patient=np.arange(300) // 30)
    found = cairn("data", "subjects.npz", "--set", "data.split_by=group:patient")
    assert found["split_rows"] == [180, 60, 60]
    assert [field["name"] for field in found["inputs"]] == ["x"]


def test_a_resume_is_exact_and_knows_its_data(cairn, rows):
    source = save_pair("x.npy", "y.npy")(*rows)
    recipe = {"network": "Linear(?, 16), ReLU, Dropout(0.2), Linear(?, ?)", "data": {"source": source}}
    cairn.train("whole", epochs=6, **recipe)
    cairn.train(epochs=3, **recipe)
    np.save("x.npy", np.asfortranarray(rows[0]))
    cairn("resume", "run", "--epochs", 6)
    cairn.assert_same_run("run", "whole")
    cairn.text("compare", "run/latest.pt", "whole/latest.pt")
    cairn.train("tuned", "--init", "run/best.pt", **recipe)
    assert stored("tuned") == stored()
    assert "y.npy" in cairn.error("convert", "run/best.pt", "y.npy")
    np.save("y.npy", np.roll(rows[1], 1))
    assert "has changed since the run began" in cairn.error("resume", "run", "--epochs", 8)


def learn(model, inputs, labels):
    torch.manual_seed(0)
    for layer in model:
        getattr(layer, "reset_parameters", lambda: None)()
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01)
    for _ in range(150):
        optimizer.zero_grad()
        nn.functional.cross_entropy(model(torch.tensor(inputs).float()), torch.tensor(labels)).backward()
        optimizer.step()
    torch.save(model.state_dict(), "theirs.pt")
    return outputs_of(model, inputs, None)


@pytest.mark.parametrize("reading", ["as it is", "sequences", "x/255", "channels first", "flat, channels first"])
def test_a_foreign_checkpoint_gets_its_authors_reading(cairn, pictures, reading):
    images, labels = pictures
    floats, first = (images / 50 - 2).astype("f4"), np.moveaxis(images, -1, 1) / 255
    saved, inputs = {
        "as it is": (floats, floats),
        "sequences": (floats.reshape(600, 80, 3), floats),
        "x/255": (images, images / 255),
        "channels first": (images, first),
        "flat, channels first": (images, first),
    }[reading]
    np.savez("set.npz", x=saved, y=labels)
    model, network = (cnn(3), CNN) if reading == "channels first" else (flat(240, 3), FLAT)
    expected = learn(model, inputs, labels).softmax(1)
    said = cairn.predict("theirs.pt", "set.npz", "--experiment", cairn.experiment(network, {"source": "set.npz"}))
    np.testing.assert_allclose(chances(said), expected, atol=1e-4)


def test_a_foreign_checkpoints_scaling_is_measured(cairn, rows):
    x, y = rows
    np.savez("rows.npz", x=x, y=y)
    expected = learn(flat(5, 3), (x - x.mean(0)) / x.std(0), y).argmax(1).numpy()
    experiment = cairn.experiment(FLAT, {"source": "rows.npz"})
    assert (cairn.predict("theirs.pt", "rows.npz", "--experiment", experiment)["prediction"] == expected).mean() > 0.9
    torch.save(cnn(3).state_dict(), "images.pt")
    cairn.error("evaluate", "images.pt", "--experiment", cairn.experiment(CNN, {"source": "rows.npz"}))


def test_a_foreign_network_names_the_input_that_it_lacks(cairn, rows):
    np.savez("rows.npz", a=rows[0], b=rows[0], y=rows[1])
    torch.save(flat(5, 3).state_dict(), "theirs.pt")
    assert "'x'" in cairn.error("evaluate", "theirs.pt", "--experiment", cairn.experiment(FLAT, {"source": "rows.npz"}))


def spoilt(array, value):
    array = array.copy()
    array[17, 2] = value
    return array


BAD = {
    "x[17] of bad.npz holds NaN": lambda x, y: {"x": spoilt(x, np.nan), "y": y},
    "x[17] of bad.npz holds 1e+300": lambda x, y: {"x": spoilt(x, 1e300), "y": y},
    "5 values for each row, and they are not one-hot": lambda x, y: {"x": x, "y": x},
    "3 values for each row, and they are not one-hot": lambda x, y: {"x": x, "y": spoilt(np.eye(3)[y], 2)},
    "'y' of bad.npz does not have 300 rows": lambda x, y: {"x": x, "y": y[1:]},
    "'y' of bad.npz does not have 5 rows": lambda x, y: {"x": x.T, "y": y},
    "no array named 'y' to predict, only 'a' (float64 [300, 5]) and 'b'": lambda x, y: {"a": x, "b": y},
    "'y' of bad.npz holds Python objects": lambda x, y: {"x": x, "y": y.astype(object)},
    "'x' of bad.npz holds Python objects": lambda x, y: {"x": x.astype(object), "y": y},
    "'x' of bad.npz holds complex numbers": lambda x, y: {"x": x * 1j, "y": y},
    "'words' of bad.npz holds text": lambda x, y: {"words": y.astype(str), "y": y},
    "no array of 300 rows left to use as an input": lambda x, y: {"y": y},
    "has no rows": lambda x, y: {"x": x[:0], "y": y[:0]},
    "has both 'x' and 'x_train'": lambda x, y: {"x": x, "x_train": x, "y": y},
    "rows of shape [5], but bad.npz (test)": lambda x, y: {"x": x, "y": y, "x_test": x[:, 1:], "y_test": y},
    "sparse matrix": lambda x, y: {"data": y, "indices": y, "indptr": y, "shape": x.shape, "format": "csr"},
}


@pytest.mark.parametrize("message", BAD)
def test_bad_arrays_are_named(cairn, rows, message):
    np.savez("bad.npz", **BAD[message](*rows))
    assert message in cairn.error("train", cairn.experiment(data={"source": "bad.npz"}), "--out", "run")
    assert not Path("run").exists()


def test_new_rows_are_checked(cairn, rows):
    x, y = rows
    np.savez("rows.npz", x=x, y=y)
    cairn.train(data={"source": "rows.npz"})
    for arrays, message in [
        ({"x": x[0]}, "The first axis counts the rows"),
        ({"z": x}, "needs the array 'x'"),
        ({"x": spoilt(x, np.inf)}, "x[17] of new.npz holds inf"),
    ]:
        np.savez("new.npz", **arrays)
        assert message in cairn.error("predict", "run", "new.npz")
    np.savez("new.npz", x=spoilt(x, 9000))
    assert "such as 9,000 in x[17] of new.npz" in cairn.start("predict", "run", "new.npz").communicate()[1]
