import gzip
import subprocess
from pathlib import Path

import pytest
import safetensors.torch
import torch
from script import build
from torch import nn

SAVED = "Linear(18, 128), ReLU(), Linear(128, 1)"


def saved(network=SAVED, rename=lambda key: key):
    state = build(f"Sequential({network})").state_dict()
    torch.save({rename(key): value for key, value in state.items()}, "file.pt")
    return "file.pt"


@pytest.mark.parametrize(
    ("network", "repair"),
    [
        ("Linear(18, 256), ReLU(), Linear(256, 1)", "width"),
        ("Linear(18, 128), ReLU(), Dropout(), Linear(128, 1)", "renumber"),
        ("Sequential(Linear(18, 128), ReLU(), Linear(128, 1)), Identity()", "prefix"),
        ("Linear(18, 128, bias=False), BatchNorm1d(128), Linear(128, 2)", None),
    ],
)
def test_a_mismatch_is_pytorchs_word_for_word(cairn, network, repair):
    answer = cairn("match", saved(), "--network", network, status=1)
    with pytest.raises(RuntimeError) as refusal:
        build(f"Sequential({network})").load_state_dict(torch.load("file.pt"))
    assert answer["pytorch_error"].strip() == str(refusal.value).strip()
    assert repair is None or [found["kind"] for found in answer["repairs"]] == [repair]
    if repair == "width":
        assert [row["key"] for row in answer["size_mismatch"]] == ["0.weight", "0.bias", "2.weight"]
        assert answer["size_mismatch"][0] == {"key": "0.weight", "file": [128, 18], "model": [256, 18]}
    if repair == "renumber":
        assert (answer["missing"], answer["unexpected"]) == (["3.weight", "3.bias"], ["2.weight", "2.bias"])


@pytest.mark.parametrize("prefix", ["module.", "_orig_mod.", "module._orig_mod.", "_orig_mod.module."])
def test_a_prefix_is_named_and_the_repaired_file_loads(cairn, prefix):
    answer = cairn("match", saved(rename=lambda key: prefix + key), "--network", SAVED, "--out", "mended.pt", status=1)
    assert prefix in answer["repairs"][0]["description"]
    build(f"Sequential({SAVED})").load_state_dict(torch.load("mended.pt"))


def test_a_real_child_called_module_is_left_alone(cairn):
    assert (
        cairn("match", saved(rename=lambda key: f"module.{key}"), "--network", f"module: Sequential({SAVED})")[
            "repairs"
        ]
        == []
    )


def test_filter_sizes_say_which_is_the_files(cairn):
    answer = cairn("match", saved("Conv2d(3, 4, 3)"), "--network", "Conv2d(3, 4, 5)", status=1)
    assert answer["size_mismatch"] == [{"key": "0.weight", "file": [4, 3, 3, 3], "model": [4, 3, 5, 5]}]


def test_old_batch_norm(cairn):
    state = dict(nn.Sequential(nn.BatchNorm1d(4)).state_dict())
    del state["0.num_batches_tracked"]
    torch.save(state, "old.pt")
    assert "num_batches_tracked" in " ".join(cairn("match", "old.pt", "--network", "BatchNorm1d(4)")["notes"])
    del state["0.running_mean"]
    torch.save(state, "old.pt")
    assert cairn("match", "old.pt", "--network", "BatchNorm1d(4)", status=1)["missing"] == ["0.running_mean"]


def test_the_wrong_activation_is_caught(cairn):
    cairn.train(network=SAVED, epochs=20)
    tanh = SAVED.replace("ReLU", "Tanh")
    assert "Tanh" in cairn("match", "run", "--network", tanh, status=1)["warnings"][0]
    cairn("convert", "run", "bare.pt")
    assert "Not checked" in " ".join(cairn("match", "bare.pt", "--network", tanh)["notes"])
    assert "ReLU" in cairn("match", "bare.pt", "--network", tanh, "--experiment", "exp.toml", status=1)["better"]
    assert cairn("match", "bare.pt", "--experiment", "exp.toml")["warnings"] == []


def test_partial_loads_are_explicit_and_frozen_layers_stay(cairn):
    experiment = cairn.experiment("Linear(18, 128), ReLU, Dropout, Linear(128, 1)", freeze=["0"])
    assert "--partial" in cairn.error("train", experiment, "--init", saved(), "--out", "run")
    assert not Path("run").exists()
    assert "3.weight" in " ".join(cairn("train", experiment, "--init", "file.pt", "--partial", "--out", "run")["notes"])
    assert torch.equal(torch.load("run/latest.pt")["model"]["0.weight"], torch.load("file.pt")["0.weight"])
    assert cairn("verify", "run")["identical"]
    assert "no key that fits" in cairn.error(
        "train", experiment, "--init", saved(rename=lambda key: f"x.{key}"), "--partial", "--out", "none"
    )


def test_several_sets_of_weights_are_asked_about(cairn):
    sets = {name: nn.Linear(2, 3).half().state_dict() for name in ("model", "ema")}
    torch.save(sets, "both.pt")
    assert "--weights" in cairn.error("convert", "both.pt", "out.safetensors")
    cairn("convert", "both.pt", "out.safetensors", "--weights", "ema")
    torch.testing.assert_close(safetensors.torch.load_file("out.safetensors"), dict(sets["ema"]), rtol=0, atol=0)
    assert cairn("inspect", "out.safetensors")["tensors"][0] == {"name": "weight", "dtype": "float16", "shape": [3, 2]}
    assert "being read" in cairn.error("convert", "both.pt", "both.pt", "--weights", "ema")


def test_a_whole_sequential_gives_its_network(cairn):
    torch.save(nn.Sequential(nn.Linear(3, 4), nn.LeakyReLU(0.2), nn.Linear(4, 1)), "whole.pt")
    assert "LeakyReLU(negative_slope=0.2)" in cairn("match", "whole.pt")["network"]
    assert "Sequential" in " ".join(refusal["name"] for refusal in cairn("inspect", "whole.pt")["refusals"])


def test_the_input_scaling_of_a_strangers_classifier_is_found(cairn, samples):
    file = samples / "checkpoints/mnist_mlp_zip.pth"
    network = cairn("match", file)["network"]
    data = {"source": str(samples / "images/mnist"), "validation": str(samples / "images/mnist")}
    wrong = cairn.experiment(f"Flatten\n{network}", data | {"mean": 0.5, "std": 0.5})
    assert "255" in cairn("match", file, "--experiment", wrong, status=1)["better"]


def images_of(folder):
    pixels, labels = (bytearray(gzip.decompress(file.read_bytes())) for file in sorted(folder.glob("*.gz")))
    return torch.frombuffer(pixels[16:], dtype=torch.uint8).view(-1, 1, 28, 28) / 255, torch.frombuffer(
        labels[8:], dtype=torch.uint8
    )


def pooled(inputs, outputs, size, padding=0):
    return f"Conv2d({inputs}, {outputs}, {size}, padding={padding}), ReLU(), MaxPool2d(2)"


@pytest.mark.parametrize(
    ("file", "network", "mean", "std"),
    [
        ("mnist_mlp_zip.pth", "Flatten(), Linear(784, 128), ReLU(), Linear(128, 64), ReLU(), Linear(64, 10)", 0, 1),
        (
            "mnist_cnn_legacy.pth",
            f"{pooled(1, 10, 5)}, {pooled(10, 20, 5)}, Flatten(), Linear(320, 50), ReLU(), Linear(50, 10)",
            0.1307,
            0.3081,
        ),
        (
            "mnist_cnn_lightning_adam.ckpt",
            f"{pooled(1, 32, 3, 1)}, {pooled(32, 64, 3, 1)}, Flatten(), Linear(3136, 10)",
            0,
            1,
        ),
    ],
)
def test_real_classifiers_score_as_in_python(cairn, samples, file, network, mean, std):
    folder, file = samples / "images/mnist", samples / "checkpoints" / file
    experiment = cairn.experiment(network, {"source": str(folder), "validation": str(folder), "mean": mean, "std": std})
    cairn("match", file, "--experiment", experiment, "--out", "renamed.pt", status=1)
    model = build(f"Sequential({network})")
    model.load_state_dict(torch.load("renamed.pt"))
    images, labels = images_of(folder)
    with torch.no_grad():
        accuracy = (
            (torch.cat([model(chunk) for chunk in ((images - mean) / std).split(500)]).argmax(1) == labels)
            .double()
            .mean()
            .item()
        )
    assert cairn("evaluate", file, "--experiment", experiment, "--repair")["accuracy"] == pytest.approx(
        accuracy, abs=1e-4
    )
    assert accuracy > 0.96


def test_the_real_lenet_scores_on_cifar(cairn, samples):
    subprocess.run(["tar", "-xf", samples / "images/cifar10-subset.tar.xz"], check=True)
    file, data = (
        samples / "checkpoints/cifar_lenet_legacy.pt",
        {"source": str(next(Path().rglob("train")).parent), "mean": 0.5, "std": 0.5},
    )
    experiment = cairn.experiment(cairn("match", file)["network"], data)
    assert cairn("evaluate", file, "--experiment", experiment)["accuracy"] > 0.5
