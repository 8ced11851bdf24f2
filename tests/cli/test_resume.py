import os
import random
import resource
import shutil
import signal
import time
from pathlib import Path

import pytest
import torch
from script import Script

NOISY = {
    "network": "Linear(?, 32), BatchNorm1d(?), ReLU, Dropout(0.2), Linear(?, ?)",
    "optimizer": "Adam(lr=0.01)",
    "scheduler": "StepLR(4, 0.99)",
}
IMAGES = {
    "network": "Conv2d(?, 16, 3), ReLU, MaxPool2d(3), Residual(Conv2d(?, 16, 3, padding=1), "
    "BatchNorm2d(?)), Dropout2d, AvgPool2d(2), Flatten, Linear(?, ?)",
    "data": {"source": "builtin:shapes", "fit_rows": 150},
    "flip": True,
    "crop_padding": 2,
}


def wait_for(path):
    deadline = time.monotonic() + 60
    while not Path(path).exists():
        assert time.monotonic() < deadline
        time.sleep(0.005)


@pytest.mark.parametrize("setup", [NOISY, IMAGES, {"patience": 3, "optimizer": "SGD(lr=0.2, momentum=0.5)"}])
def test_a_resumed_run_is_the_unbroken_run(cairn, setup):
    cairn.train("whole", epochs=9, **setup)
    cairn.train("parts", epochs=2, **setup)
    for total in (5, 9, 9):
        cairn("resume", "parts", "--epochs", total)
    cairn.assert_same_run("whole", "parts")


def test_kills_at_random_moments_lose_nothing(cairn):
    """CAIRN_KILLS=200 makes this the soak."""
    moments, kills, run = random.Random(1), 0, 0
    cairn.train("whole", epochs=900, **NOISY)
    while kills < int(os.environ.get("CAIRN_KILLS", "6")):
        folder = Path(f"killed-{(run := run + 1)}")
        while True:
            begun = (folder / "experiment.toml").exists()
            process = cairn.start(*(("resume", folder) if begun else ("train", "exp.toml", "--out", folder)))
            time.sleep(moments.uniform(0.05, 0.7))
            process.kill()
            if process.wait() != -signal.SIGKILL:
                assert process.returncode == 0, process.stderr.read()
                break
            kills += 1
            for file in folder.glob("[bl]*.pt"):
                assert torch.load(file, weights_only=True)["epoch"] > 0
            if kills % 8 == 0 and begun:
                cairn("resume", folder)
        cairn.assert_same_run("whole", folder)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_saves_and_a_second_writer_is_refused(cairn, stop):
    process = cairn.start("train", cairn.experiment(epochs=10**7, **NOISY), "--out", "run")
    wait_for("run/latest.pt")
    assert "another Cairn" in cairn.error("resume", "run")
    process.send_signal(stop)
    assert process.wait() == 128 + stop
    reached = torch.load("run/latest.pt")["epoch"]
    assert len(cairn.curve("run")) == reached
    cairn("resume", "run", "--epochs", reached + 3)
    assert cairn("verify", "run")["identical"]


def test_a_failed_write_leaves_the_old_files(cairn):
    cairn.train()
    before = {file: file.read_bytes() for file in Path("run").glob("*.pt")}
    message = cairn.error(
        "resume", "run", "--epochs", 9, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))
    )
    assert ".pt" in message and "File too large" in message
    assert {file: file.read_bytes() for file in Path("run").glob("*.pt*")} == before
    cairn("resume", "run", "--epochs", 9)
    cairn.train("whole", epochs=9)
    cairn.assert_same_run("whole", "run")


def test_changed_data_is_refused_and_moved_data_is_found(cairn, tables):
    cairn.train(data=tables()[0])
    Path("elsewhere").mkdir()
    for file in ("fit.csv", "val.csv"):
        shutil.move(file, "elsewhere")
    assert "fit.csv" in cairn.error("resume", "run", "--epochs", 6)
    assert cairn("resume", "run", "--epochs", 6, "--data", "elsewhere/fit.csv")["epochs"] == 6
    with open("elsewhere/fit.csv", "a") as file:
        file.write("1,2,3,4,5,6,7\n")
    assert "has changed" in cairn.error("resume", "run", "--epochs", 7)


def test_checkout_rebuilds_any_epoch(cairn):
    cairn.train("long", epochs=30, **NOISY)
    cairn.train("short", epochs=13, **NOISY)
    assert cairn("checkout", "long", "--epoch", 13, "--out", "13.pt")["epoch"] == 13
    cairn.assert_same_state("13.pt", "short/latest.pt")
    assert "no epoch 31" in cairn.error("checkout", "long", "--epoch", 31, "--out", "31.pt")


def test_branches(cairn):
    parent = cairn.train(epochs=60, **NOISY)
    assert parent["best_epoch"] < 60
    cairn("resume", "run/best.pt")
    cairn.assert_same_run("run", f"run-from-{parent['best_epoch']}")
    cairn(
        "branch",
        "run",
        "--epoch",
        7,
        "--out",
        "slow",
        "--set",
        "train.optimizer=SGD(lr=0.001)",
        "--set",
        "train.batch_size=32",
    )
    assert cairn.metrics("slow")[:7] == cairn.metrics("run")[:7]
    assert cairn.curve("slow", "lr")[7] == 0.001
    assert cairn("verify", "slow")["identical"]
    cairn("checkout", "slow", "--epoch", 3, "--out", "3.pt")
    assert torch.load("3.pt")["val_loss"] == cairn.curve("run")[2]


def test_verify_catches_tampering(cairn):
    cairn.train(epochs=12)
    shutil.copytree("run", "other")
    checkpoint = torch.load("run/latest.pt")
    checkpoint["model"]["2.weight"][0, 3] += 1e-6
    torch.save(checkpoint, "run/latest.pt")
    answer = cairn("verify", "run", status=1)
    assert (answer["identical"], answer["epoch"]) == (False, 12) and "2.weight" in answer["item"]
    metrics = Path("other/metrics.csv")
    metrics.write_text(metrics.read_text().replace(str(cairn.curve("other")[4]), "0.01"))
    assert cairn("verify", "other", status=1)["epoch"] == 5
    assert cairn("verify", "other", "--from", 7)["identical"]


@pytest.mark.parametrize("layout", ["ours", "tutorial", "lightning"])
def test_a_run_that_python_began_goes_on_along_its_curve(cairn, tables, layout):
    data, *rows = tables()
    network, recipe = (
        "Linear(6, 16), ReLU(), Linear(16, 1)",
        {"optimizer": "Adam(lr=0.01)", "scheduler": "StepLR(4, 0.5)", "batch_size": 32},
    )
    script = Script(network, *rows, **recipe)
    losses = [script.epoch()["val_loss"] for _ in range(3)]
    model, optimizer, scheduler = (part.state_dict() for part in (script.model, script.optimizer, script.scheduler))
    saved = {
        "ours": {"epoch": 3, "model": model, "optimizer": optimizer, "scheduler": scheduler},
        "tutorial": {
            "epoch": 2,
            "model_state_dict": model,
            "optimizer_state_dict": optimizer,
            "lr_scheduler_state_dict": scheduler,
        },
        "lightning": {
            "epoch": 2,
            "global_step": 12,
            "pytorch-lightning_version": "2.0",
            "state_dict": model,
            "optimizer_states": [optimizer],
            "lr_schedulers": [scheduler],
        },
    }[layout]
    torch.save(saved | {"generator": script.generator.get_state(), "val_losses": losses}, "python.pt")
    answer = cairn(
        "resume", "python.pt", "--experiment", cairn.experiment(network, data, epochs=10, **recipe), "--out", "run"
    )
    assert cairn.curve("run") == pytest.approx(losses + [script.epoch()["val_loss"] for _ in range(7)], rel=1e-4)
    assert "declined" not in [item["status"] for item in answer["checklist"]]
    assert "cannot be rebuilt" in cairn.error("checkout", "run", "--epoch", 1, "--out", "1.pt")
    assert cairn("verify", "run")["identical"]


def test_an_unclear_epoch_is_asked_for(cairn, tables):
    data, *rows = tables()
    network = "Linear(6, 1)"
    torch.save({"epoch": 3, "model": Script(network, *rows).model.state_dict()}, "python.pt")
    command = ["resume", "python.pt", "--experiment", cairn.experiment(network, data, epochs=6), "--out", "run"]
    assert "--first-epoch" in cairn.error(*command)
    assert "absent" in [item["status"] for item in cairn(*command, "--first-epoch", 0)["checklist"]]
    assert cairn.curve("run", "epoch") == [4, 5, 6]


def test_a_batch_norm_shows_the_epoch(cairn, tables):
    data, *rows = tables()
    network = "Linear(6, 4), BatchNorm1d(4), Linear(4, 1)"
    script = Script(network, *rows)
    for _ in range(4):
        script.epoch()
    torch.save({"epoch": 3, "model": script.model.state_dict()}, "python.pt")
    cairn("resume", "python.pt", "--experiment", cairn.experiment(network, data, epochs=6), "--out", "run")
    assert cairn.curve("run", "epoch") == [4, 5, 6]


MNIST_CNN = (
    "conv1: Conv2d(1, 10, 5), MaxPool2d(2), ReLU, conv2: Conv2d(10, 20, 5), Dropout2d, MaxPool2d(2), ReLU, Flatten, "
    "fc1: Linear(320, 50), ReLU, Dropout, fc2: Linear(50, 10), LogSoftmax"
)


def test_real_optimizer_states_find_their_parameters(cairn, samples):
    data = {"source": str(samples / "images/mnist"), "fit_rows": 128, "mean": 0.1307, "std": 0.3081}
    files = samples / "checkpoints"
    experiment = cairn.experiment(MNIST_CNN, data, epochs=1)
    cairn(
        "resume",
        files / "mnist_cnn_legacy.pth",
        "--optimizer",
        files / "mnist_cnn_legacy_sgd_optimizer.pth",
        "--experiment",
        experiment,
        "--out",
        "run",
    )
    ours = torch.load("run/snapshots/start.pt")["optimizer"]
    theirs = torch.load(files / "mnist_cnn_legacy_sgd_optimizer.pth", weights_only=False)
    assert (ours["param_groups"][0]["lr"], ours["param_groups"][0]["momentum"]) == (0.01, 0.5)
    torch.testing.assert_close(
        list(ours["state"].values()), [theirs["state"][key] for key in theirs["param_groups"][0]["params"]]
    )

    theirs = torch.load(files / "mnist_crossbar_sgd_extra_keys.pth.tar", map_location="cpu", weights_only=False)
    cairn(
        "resume",
        files / "mnist_crossbar_sgd_extra_keys.pth.tar",
        "--repair",
        "--first-epoch",
        1,
        "--experiment",
        experiment,
        "--epochs",
        theirs["epoch"] + 1,
        "--out",
        "extra",
    )
    state = theirs["optimizer"]["state"]
    expected = [state[key] for key in theirs["optimizer"]["param_groups"][0]["params"] if key in state]
    torch.testing.assert_close(list(torch.load("extra/snapshots/start.pt")["optimizer"]["state"].values()), expected)
