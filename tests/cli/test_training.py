from pathlib import Path

import pytest
import torch
from script import Script

MLP = "Linear(6, 24), ReLU(), Linear(24, {})"
RECIPES = [
    {"optimizer": "SGD(lr=0.05)", "batch_size": "all"},
    {"optimizer": "SGD(lr=0.02, momentum=0.9, dampening=0.1, weight_decay=0.01)", "scheduler": "StepLR(4, 0.5)"},
    {
        "optimizer": "SGD(lr=0.02, momentum=0.9, nesterov=True)",
        "scheduler": "MultiStepLR([3, 11], 0.3)",
        "drop_last": True,
    },
    {"optimizer": "Adam(lr=0.01, weight_decay=0.01)", "scheduler": "ExponentialLR(0.9)", "loss": "L1Loss()"},
    {
        "optimizer": "Adam(lr=0.01, amsgrad=True)",
        "scheduler": "CosineAnnealingLR(6, 0.001)",
        "loss": "HuberLoss(delta=0.5)",
    },
    {
        "optimizer": "AdamW(lr=0.01, betas=(0.8, 0.99))",
        "scheduler": "ReduceLROnPlateau(patience=1, threshold=0.1, cooldown=1)",
    },
    {
        "optimizer": "Adam(lr=0.01)",
        "batch_size": 5,
        "network": "Linear(6, 64), ReLU(), Linear(64, 32), ReLU(), Linear(32, 1)",
    },
    {"optimizer": "RMSprop(lr=0.002)", "clip_grad_norm": 0.3},
    {"optimizer": "RMSprop(lr=0.001, momentum=0.5, centered=True, weight_decay=0.01)"},
    {"optimizer": "Adagrad(lr=0.05, lr_decay=0.01, initial_accumulator_value=0.1)", "clip_grad_value": 0.05},
    {"optimizer": "Adadelta()"},
    {"optimizer": "Adam(lr=0.01)", "clip_grad_norm": 0.1},
    {"classes": 3, "loss": "CrossEntropyLoss()"},
    {"classes": 3, "loss": "CrossEntropyLoss(label_smoothing=0.1)"},
    {"classes": 3, "loss": "NLLLoss()", "network": MLP.format(3) + ", LogSoftmax(dim=1)"},
    {"classes": 2, "loss": "BCEWithLogitsLoss()", "network": MLP.format(1)},
    {"classes": 3, "loss": "CrossEntropyLoss(weight=[1, 5, 0.5])"},
    {"classes": 3, "loss": "CrossEntropyLoss(weight=[1, 5, 0.5], label_smoothing=0.2)"},
    {"classes": 3, "loss": "NLLLoss(weight=[3, 1, 2])", "network": MLP.format(3) + ", LogSoftmax(dim=1)"},
    {"classes": 2, "loss": "BCEWithLogitsLoss(pos_weight=[4])", "network": MLP.format(1)},
    {"classes": 2, "loss": "BCELoss()", "network": MLP.format(1) + ", Sigmoid()"},
    {
        "optimizer": "SGD(lr=0.05)",
        "network": "Linear(6, 9), BatchNorm1d(9), GELU(), Linear(9, 9), LayerNorm(9), PReLU(), Linear(9, 1)",
    },
]


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: " ".join(map(str, recipe.values())))
def test_our_curve_is_pythons_and_python_continues_it(cairn, tables, recipe):
    recipe = {"batch_size": 32, "optimizer": "Adam(lr=0.01)"} | recipe
    classes = recipe.pop("classes", 0)
    network = recipe.pop("network", MLP.format(classes or 1))
    data, *rows = tables(classes)
    if classes == 2:
        rows = [(inputs, targets.float()[:, None]) for inputs, targets in rows]
    epochs = {"all": 60, 32: 16, 5: 4}[recipe["batch_size"]]
    cairn.train(network=network, data=data, epochs=epochs // 2, **recipe)
    half_way = torch.load("run/latest.pt", weights_only=True)
    cairn("resume", "run", "--epochs", epochs)

    script = Script(network, *rows, **recipe)
    torch.testing.assert_close(torch.load("run/snapshots/start.pt")["model"], script.model.state_dict(), rtol=0, atol=0)
    ours = [{key: row[key] for key in ("fit_loss", "val_loss", "lr")} for row in cairn.metrics("run")]
    assert ours == [pytest.approx(script.epoch(), rel=1e-4) for _ in range(epochs)]
    latest = torch.load("run/latest.pt", weights_only=True)
    assert torch.equal(latest["generator"], script.generator.get_state())
    assert latest["optimizer"]["param_groups"][0].keys() == script.optimizer.state_dict()["param_groups"][0].keys()

    script = Script(network, *rows, **recipe)
    script.load(half_way)
    assert script.validate() == pytest.approx(half_way["val_loss"], rel=1e-5)
    assert ours[epochs // 2 :] == [pytest.approx(script.epoch(), rel=1e-4) for _ in range(epochs // 2)]


def test_the_listings_overfit(cairn):
    answer = cairn("train", cairn.source / "data/listings.toml", "--out", "run")
    assert 50 <= answer["best_epoch"] <= 500
    assert answer["val_loss"] > 1.15 * answer["best_val_loss"]
    assert torch.load("run/best.pt")["model"]["0.weight"].shape == (128, 18)
    assert cairn("evaluate", "run")["loss"] == answer["best_val_loss"] == min(cairn.curve("run"))


def test_patience_counts_from_the_best(cairn):
    answer = cairn.train(epochs=500, patience=4, optimizer="Adam(lr=0.05)")
    assert answer["epochs"] == answer["best_epoch"] + 4 < 500


def test_divergence_keeps_the_last_finite_checkpoint(cairn):
    experiment = cairn.experiment(optimizer="SGD(lr=1.5)", batch_size="all", epochs=200)
    assert "diverged at epoch" in cairn.error("train", experiment, "--out", "run")
    for file in ("best.pt", "latest.pt"):
        assert all(tensor.isfinite().all() for tensor in torch.load(f"run/{file}")["model"].values())
    assert not torch.tensor(cairn.curve("run", "fit_loss")[-1]).isfinite()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("train.epoch=3", ["train.epoch", "train.epochs"]),
        ("train.lr=3", ["argument of the optimizer"]),
        ("network=Linear(?, 8), Relu, Linear(?, ?)", ["Relu", "ReLU"]),
        ("network=Linear(?, 8), ReLU, Linear(9, 1)", ["Linear(9, 1)", "8"]),
        ("network=Linear(?, 3000000), ReLU, Linear(?, 3000000), Linear(?, ?)", ["memory"]),
        ("data.target=prize", ["prize", "price"]),
        ("data.source=absent.csv", ["absent.csv"]),
        ("train.optimizer=Adam(rate=1)", ["rate"]),
        ("train.batch_size=0", ["train.batch_size"]),
        ("train.device=gpu", ["cuda"]),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(cairn, change, words):
    message = cairn.error("train", cairn.experiment(), "--out", "run", "--set", change)
    assert all(word in message for word in words), message
    assert not Path("run").exists()


def test_a_misspelt_key_is_named_with_its_line(cairn):
    assert "exp.toml, line 6" in cairn.error("train", cairn.experiment(batchsize=3), "--out", "run")


def test_nothing_overwrites_a_run(cairn):
    cairn.train()
    before = Path("run/best.pt").read_bytes()
    assert "already holds a run" in cairn.error("train", "exp.toml", "--out", "run")
    assert "part of a run" in cairn.error("checkout", "run", "--epoch", 1, "--out", "run/best.pt")
    assert "part of a run" in cairn.error("convert", "run/latest.pt", "run/best.pt")
    assert Path("run/best.pt").read_bytes() == before
