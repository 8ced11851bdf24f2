"""A run that Python began goes on as Python's own does, or Cairn declines or asks. It never guesses."""

import inspect
import itertools
import shutil

import pytest
import torch
from script import Script
from torch.optim import lr_scheduler

NETWORK = "Linear(6, 16, bias=False), ReLU(), Linear(16, 3, bias=False)"
TOTAL = 12


class Python:
    """A script of 4 batches an epoch, and the command that takes over from it."""

    def __init__(self, cairn, tables, optimizer="Adam(lr=0.01)", scheduler=""):
        self.cairn = cairn
        self.data, *rows = tables(classes=3)
        self.script = Script(NETWORK, *rows, optimizer, scheduler, "CrossEntropyLoss()", 32)
        self.scheduler, self.script.scheduler = self.script.scheduler, None
        self.watch, self.past = None, []

    def accuracy(self):
        inputs, targets = self.script.validation
        return (self.script.model(inputs).argmax(1) == targets).double().mean().item()

    def step(self):
        if self.scheduler:
            self.scheduler.step(*[self.watch(self)] if self.watch else [])

    def train(self, epochs, last_step=True):
        for left in reversed(range(epochs)):
            self.past.append(self.script.epoch())
            if left or last_step:
                self.step()
        return self

    def state(self, **more):
        parts = {"model": self.script.model, "optimizer": self.script.optimizer, "scheduler": self.scheduler}
        state = {key: part.state_dict() for key, part in parts.items() if part}
        return state | {"generator": self.script.generator.get_state()} | more

    def command(self, state, *options, **train):
        torch.save(state, "python.pt")
        shutil.rmtree("run", ignore_errors=True)
        experiment = self.cairn.experiment(NETWORK, self.data, **{"epochs": TOTAL, "batch_size": 32} | train)
        return "resume", "python.pt", "--experiment", experiment, "--out", "run", *options

    def resume(self, state, *options, **train):
        checklist = self.cairn(*self.command(state, *options, **train))["checklist"]
        return {item["part"]: f"{item['status']}: {item['detail']}" for item in checklist}

    def question(self, state, *options, **train):
        return self.cairn.error(*self.command(state, *options, **train))

    def assert_goes_on_alike(self):
        done = len(self.past)
        self.train(TOTAL - done)
        for column in ("val_loss", "lr"):
            expected = [epoch[column] for epoch in self.past[done:]]
            assert self.cairn.curve("run", column)[done - TOTAL :] == pytest.approx(expected, rel=2e-4, abs=1e-12)


@pytest.fixture
def python(cairn, tables):
    return lambda *arguments, **recipe: Python(cairn, tables, *arguments, **recipe)


def classes_in(module, base):
    found = inspect.getmembers(module, lambda item: inspect.isclass(item) and issubclass(item, base))
    return [name for name, kind in found if kind is not base and name[0] != "_"]


OPTIMIZERS = {
    "SGD": "momentum=0.9, nesterov=True, weight_decay=0.05",
    "Adam": "weight_decay=0.05, amsgrad=True",
    "AdamW": "weight_decay=0.5",
    "RMSprop": "momentum=0.5, centered=True",
    "Adagrad": "lr_decay=0.01",
    "Adadelta": "rho=0.8",
}


@pytest.mark.parametrize("name", classes_in(torch.optim, torch.optim.Optimizer))
def test_every_optimizer_goes_on_or_is_declined(python, name):
    run = python(f"{name}(lr=0.01, {OPTIMIZERS.get(name, '')})")
    if name not in ("LBFGS", "SparseAdam"):  # They take a closure, or sparse gradients.
        run.train(5)
    found = run.resume(run.state(epoch=5), "--first-epoch", 1)["optimizer"]
    if name in OPTIMIZERS:
        assert found.startswith(f"restored: {name}(")
        run.assert_goes_on_alike()
    else:
        assert found.startswith("declined: It is of a kind")


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_the_layouts_of_old_versions_go_on(python, name):
    run = python(f"{name}(lr=0.01, {OPTIMIZERS[name]})").train(5)
    state = run.state(epoch=5)
    (group,) = state["optimizer"]["param_groups"]
    for key in ("maximize", "foreach", "capturable", "differentiable", "fused", "decoupled_weight_decay"):
        group.pop(key, None)
    # Parameters went by their addresses, and steps were plain numbers.
    group["params"] = [9000 - index for index in group["params"]]
    state["optimizer"]["state"] = {
        9000 - index: {key: int(value) if key == "step" else value for key, value in own.items()}
        for index, own in state["optimizer"]["state"].items()
    }
    options = ["--first-epoch", 1]
    if name.startswith("Adam"):
        assert "--optimizer-is" in run.question(state)
        assert f"{name}(" in run.resume(state, optimizer=f"{name}(weight_decay=0.1)")["optimizer"]
        options = ["--optimizer-is", name]
    run.resume(state, *options)
    run.assert_goes_on_alike()


@pytest.mark.parametrize(
    ("optimizer", "setting", "slot"),
    [
        ("Adam()", "correct_bias", None),
        ("Adam()", None, "slow_buffer"),
        ("SGD(momentum=0.9)", "trust_coefficient", None),
        ("SGD(momentum=0.9)", "rho", None),
        ("RMSprop()", "lr_in_momentum", None),
    ],
)
def test_an_optimizer_with_anything_added_is_declined(python, optimizer, setting, slot):
    run = python(optimizer, "StepLR(2)").train(2)
    state = run.state(epoch=1)
    if setting:
        state["optimizer"]["param_groups"][0][setting] = 0.5
    else:
        state["optimizer"]["state"][1][slot] = torch.zeros(3, 16)
    found = run.resume(state, optimizer="SGD(lr=0.3)")
    assert found["optimizer"].startswith("declined") and (setting or slot) in found["optimizer"]
    assert found["scheduler"].startswith("declined")
    assert run.cairn.curve("run", "lr")[-1] == 0.3


SCHEDULERS = {
    "StepLR": "2, 0.5",
    "MultiStepLR": "[3, 5, 8, 8], 0.5",
    "ExponentialLR": "0.9",
    "CosineAnnealingLR": "7, 0.001",
    "ReduceLROnPlateau": "patience=1, threshold=0.1, factor=0.5",
}
OTHER_SCHEDULERS = {
    "LambdaLR": "lambda epoch: 0.9**epoch",
    "MultiplicativeLR": "lambda epoch: 0.9",
    "SequentialLR": "[ConstantLR(optimizer), StepLR(optimizer, 2)], [2]",
    "CyclicLR": "0.001, 0.01, 3",
    "CosineAnnealingWarmRestarts": "3",
    "OneCycleLR": "0.01, 20",
}


@pytest.mark.parametrize("stepped", [True, False])
@pytest.mark.parametrize("name", classes_in(lr_scheduler, lr_scheduler.LRScheduler))
def test_every_scheduler_goes_on_or_is_declined(python, name, stepped):
    chained = name == "ChainedScheduler"
    run = python(scheduler="StepLR(2)" if chained else f"{name}({(SCHEDULERS | OTHER_SCHEDULERS).get(name, '')})")
    if chained:
        run.scheduler = lr_scheduler.ChainedScheduler([run.scheduler])
    if name == "ReduceLROnPlateau":
        run.watch = lambda run: run.past[-1]["val_loss"]
    run.train(5, stepped)
    found = run.resume(run.state(epoch=5, val_losses=[epoch["val_loss"] for epoch in run.past]))["scheduler"]
    if name in SCHEDULERS:
        assert found.startswith(f"restored: {name}(")
        if not stepped:
            run.step()
        run.assert_goes_on_alike()
    else:
        assert found.startswith("declined: It is of a kind")


def test_a_schedule_that_only_looks_like_one_of_ours_is_declined(python):
    class InverseTime(lr_scheduler.ExponentialLR):
        def get_lr(self):
            return [base / (1 + self.gamma * self.last_epoch) for base in self.base_lrs]

    run = python()
    run.scheduler = InverseTime(run.script.optimizer, 0.5)
    assert "something else set the rate" in run.train(5).resume(run.state(epoch=5))["scheduler"]

    run = python(scheduler="ExponentialLR(1.0)").train(5)
    state = run.state(epoch=5)
    assert "holds 2 schedulers" in run.resume(state | {"decay": state["scheduler"]})["scheduler"]
    assert "with warmup" in run.resume(state | {"scheduler": state["scheduler"] | {"warmup": 10}})["scheduler"]
    for _ in range(15):
        run.step()
    assert "20 steps in 5 epochs" in run.resume(run.state(epoch=5))["scheduler"]


def test_a_schedule_without_its_optimizer_keeps_its_rate(python):
    run = python("SGD(lr=0.1)", "StepLR(2, 0.5)").train(5)
    state = run.state(epoch=4)
    del state["optimizer"]
    run.resume(state, optimizer="SGD(lr=0.1)")
    run.assert_goes_on_alike()


@pytest.mark.parametrize(
    ("unit", "threshold"), [(1, ""), (100, ""), (40, ""), (100, "threshold=4, threshold_mode='abs'")]
)
def test_a_plateau_on_accuracy_goes_on_in_any_unit(python, unit, threshold):
    run = python(scheduler=f"ReduceLROnPlateau('max', 0.5, 1, {threshold})")
    run.watch = lambda run: unit * run.accuracy()
    run.train(1).resume(run.state(epoch=1))
    run.assert_goes_on_alike()
    assert run.past[-1]["lr"] < run.past[2]["lr"] == 0.01


def test_an_earlier_accuracy_is_told_from_other_rising_scores(python):
    run = python("Adam(lr=0.007)", "ReduceLROnPlateau('max', 0.5, 3, 0.5)")
    run.watch = lambda run: 100 * run.accuracy()
    state = run.train(2).state(epoch=2)
    assert state["scheduler"]["num_bad_epochs"] == 1 and state["scheduler"]["best"] != run.watch(run)
    like_f1 = state["scheduler"] | {"best": run.watch(run) - 0.37}
    assert "--plateau-follows" in run.question(state | {"scheduler": like_f1})
    run.resume(state)
    run.assert_goes_on_alike()


def test_what_a_plateau_follows_is_asked_for(python):
    plateau = "ReduceLROnPlateau(patience=2, threshold=0.1)"
    run = python(scheduler=plateau)
    run.watch = lambda run: run.past[-1]["fit_loss"]
    state = run.train(1).state(epoch=1)
    assert "--plateau-follows" in run.question(state)
    assert "--plateau-follows" in run.question(state, scheduler=plateau)
    assert run.resume(state, "--plateau-follows", "other")["scheduler"].startswith("declined")

    for options, train in ((["--plateau-follows", "val_loss"], {}), ([], {"scheduler": plateau})):
        run = python(scheduler=plateau)
        run.watch = lambda run: run.past[-1]["val_loss"]
        state = run.train(2).state(epoch=2)
        assert "--plateau-follows" in run.question(state)
        run.resume(state, *options, **train)
        run.assert_goes_on_alike()


@pytest.mark.parametrize(
    ("optimizer", "first", "stepped"), list(itertools.product(["SGD", "Adam"], [0, 1], [True, False]))
)
def test_epochs_are_counted_or_asked_for(python, optimizer, first, stepped):
    run = python(f"{optimizer}(lr=0.01)", "CosineAnnealingLR(12)").train(5, stepped)
    state, options = run.state(epoch=4 + first), []
    # From 1 and after the step looks just like from 0 and before it, unless the optimizer counts its steps.
    if optimizer == "SGD" and first == stepped:
        assert "--first-epoch" in run.question(state)
        options = ["--first-epoch", first]
    assert run.resume(state, *options)["epoch"].startswith("restored: 5 epochs done")
    if not stepped:
        run.step()
    run.assert_goes_on_alike()


def test_clues_that_disagree_or_lack_an_epoch_are_asked_about(python):
    run = python().train(7)
    assert "--first-epoch" in run.question(run.state(epoch=7, losses=[0.5] * 8))
    found = run.resume(run.state(epoch=7), batch_size=20)
    assert "7 epochs done" in found["epoch"] and "4 steps an epoch" in found["batch size"]

    run = python("SGD(lr=0.1)", "StepLR(2)").train(5)
    assert "--epochs-done" in run.question(run.state())
    run.resume(run.state(), "--epochs-done", 5)
    run.assert_goes_on_alike()


@pytest.mark.parametrize(
    ("epoch", "batches", "done"), [(2, 5, "3 epochs"), (3, 5, "3 epochs"), (2, 1, "2.2 epochs"), (3, 2, "2.4 epochs")]
)
def test_lightning_is_counted_by_its_loops(python, epoch, batches, done):
    """As Lightning 2.6 writes them: at an epoch's end, after fit(), every n steps, and after max_steps."""
    progress = {"total": {"processed": 10 + batches}, "current": {"processed": batches}, "is_last_batch": batches == 5}
    loop = {"epoch_progress": {"current": {"started": 3}}, "epoch_loop.batch_progress": progress}
    run = python("SGD(lr=0.1)")
    state = run.state(epoch=epoch, global_step=10 + batches, loops={"fit_loop": loop})
    assert run.resume(state)["epoch"].startswith(f"restored: {done} done")
    assert run.cairn.curve("run", "epoch")[0] == int(done[0])


@pytest.mark.parametrize(
    "entry",
    [
        {"best_train_loss": 0.01},
        {"best_test_loss": 0.01},
        {"best_f1": 0.01},
        {"callbacks": {"ModelCheckpoint": {"monitor": "train_loss", "best_model_score": torch.tensor(0.01)}}},
        {"test_losses": [0.3, 0.01, 0.2]},
        {"val_losses": [0.03, 0.01, 0.02], "best_val_loss": 0.01},
    ],
)
def test_the_best_is_never_a_score_of_other_rows(python, entry):
    run = python().train(3)
    answer = run.cairn(*run.command(run.state(epoch=3, **entry)))
    assert "declined" in [item["status"] for item in answer["checklist"]]
    assert answer["best_val_loss"] == pytest.approx(min(e["val_loss"] for e in run.train(9).past[2:]), rel=1e-4)
