"""Renames, deletions, signals, kills and careless --out: what was there stays, and what is lost is said."""

import os
import shutil
import signal
import time
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from test_resume import wait_for

ENDLESS = 10**7
FROZEN = {"network": "Linear(?, 8), norm: BatchNorm1d(?), ReLU, Linear(?, ?)", "batch_size": 1, "epochs": 2}


def contents(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def wait_for_more_epochs(run):
    """Until a commit that began after this call has ended."""
    for _ in range(3):
        metrics = Path(run, "metrics.csv")
        size, deadline = metrics.stat().st_size, time.monotonic() + 60
        while metrics.stat().st_size == size:
            assert time.monotonic() < deadline
            time.sleep(0.01)


def delete(folder):
    """A writer can add a file while the folder is emptied."""
    while Path(folder).exists():
        shutil.rmtree(folder, ignore_errors=True)


@pytest.fixture
def start(cairn):
    processes = []

    def started(*arguments, **options):
        processes.append(cairn.start(*arguments, **options))
        return processes[-1]

    yield started
    for process in processes:
        process.kill()
        process.communicate()


@pytest.mark.parametrize("renamed", ["runs/one", "runs"])
def test_a_renamed_run_goes_on_in_its_new_place(cairn, start, tables, renamed):
    data = tables()[0]
    first = start("train", cairn.experiment(data=data, epochs=ENDLESS, tensorboard=True), "--out", "runs/one")
    wait_for("runs/one/latest.pt")
    Path(renamed).rename("moved")
    place = Path("moved", Path("runs/one").relative_to(renamed)).resolve()
    cairn.train("runs/one", data=data)
    second = contents("runs/one")
    wait_for_more_epochs(place)
    first.terminate()
    assert f"in {place}\n" in first.communicate()[0]
    assert contents("runs/one") == second
    epochs = torch.load(place / "latest.pt")["epoch"]
    assert len(cairn.curve(place)) == epochs
    assert cairn("resume", place, "--epochs", epochs + 1)["epochs"] == epochs + 1


@pytest.mark.parametrize("how", ["deleted", "emptied"])
def test_a_deleted_run_says_so_and_spares_its_successor(cairn, start, how):
    first = start("train", cairn.experiment(epochs=ENDLESS), "--out", "run")
    wait_for("run/latest.pt")
    first.send_signal(signal.SIGSTOP)
    os.waitpid(first.pid, os.WUNTRACED)
    for entry in [Path("run")] if how == "deleted" else list(Path("run").iterdir()):
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    cairn.train()
    second = contents("run")
    first.send_signal(signal.SIGCONT)
    message = first.communicate(timeout=60)[1]
    assert first.returncode == 2 and f"{Path('run').resolve()} was deleted" in message and "resumed" not in message
    assert contents("run") == second


def test_a_renamed_sweep_goes_on_in_its_new_place(cairn, start):
    first = start("sweep", cairn.experiment(epochs=300), "--seeds", 4, "--jobs", 1, "--out", "sweep")
    wait_for("sweep/000")
    Path("sweep").rename("moved")
    Path("sweep").mkdir()
    assert first.wait() == 0 and not any(Path("sweep").iterdir())
    assert [len(cairn.curve(f"moved/00{trial}")) for trial in range(4)] == [300] * 4


def test_a_deleted_sweep_says_so_and_spares_its_successor(cairn, start):
    first = start("sweep", cairn.experiment(epochs=ENDLESS), "--seeds", 3, "--jobs", 1, "--out", "sweep")
    wait_for("sweep/000/latest.pt")
    delete("sweep")
    cairn("sweep", cairn.experiment(), "--out", "sweep")
    assert "was deleted" in first.communicate(timeout=60)[1] and first.returncode == 2
    assert sorted(entry.name for entry in Path("sweep").iterdir()) == ["000", "base.toml", "sweep.toml"]
    assert len(cairn.curve("sweep/000")) == 5


def test_a_hang_up_under_nohup_is_ignored(cairn, start):
    experiment = cairn.experiment(epochs=ENDLESS)
    process = start(
        "train", experiment, "--out", "run", preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)
    )
    wait_for("run/latest.pt")
    process.send_signal(signal.SIGHUP)
    wait_for_more_epochs("run")
    process.terminate()
    assert process.wait() == 128 + signal.SIGTERM


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_a_burst_of_signals_saves(cairn, start, stop):
    process = start("train", cairn.experiment(epochs=ENDLESS), "--out", "run")
    wait_for("run/latest.pt")
    for _ in range(20):
        process.send_signal(stop)
        time.sleep(0.0005)
    out = process.communicate()[0]
    assert process.returncode == 128 + stop
    assert f"saved at epoch {torch.load('run/latest.pt')['epoch']:,}," in out


def test_no_save_overwrites_a_table_that_is_read(cairn, tables):
    data = tables()[0]
    for name in ("fit", "val"):
        Path(f"{name}.csv").rename(f"{name}.data")
    cairn.train(data=data | {"source": "fit.data", "validation": "val.data"})
    Path("far/away").mkdir(parents=True)
    shutil.copy("run/best.pt", "far/away/model")
    shutil.copy("val.data", "new.csv")
    Path("soft").symlink_to("fit.data")
    os.link("val.data", "hard")
    Path("again").symlink_to(".")
    before = contents("far") | {file: file.read_bytes() for file in Path().glob("*.*")}
    for out in ("fit.data", "val.data", "soft", "hard", "again/fit.data"):
        assert "own data" in cairn.error("predict", "far/away/model", "new.csv", "--out", out)
        assert "own data" in cairn.error("convert", "far/away/model", out)
        assert "own data" in cairn.error("checkout", "run", "--epoch", 2, "--out", out)
    for out in ("new.csv", "again/far/away/model"):
        assert "being read" in cairn.error("predict", "far/away/model", "new.csv", "--out", out)
    assert {file: file.read_bytes() for file in before} == before


def test_no_save_overwrites_an_image_that_is_read(cairn, random):
    for file in [f"{top}/{label}/deep/{n}.png" for top in ("fit", "new") for label in "ab" for n in range(12)]:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(random.integers(0, 256, (6, 6), np.uint8)).save(file)
    Path("fit/a/deep/0.png").rename("outside.png")
    Path("fit/a/deep/0.png").symlink_to("../../../outside.png")
    cairn.train(network="Flatten, Linear(?, ?)", data={"source": "fit"})
    for out in ("new/b/deep/3.png", "fit/b/deep/3.png", "outside.png"):
        assert "would be lost" in cairn.error("predict", "run", "new", "--out", out)
        assert Image.open(out).size == (6, 6)
    for _ in range(2):
        cairn("predict", "run", "new", "--out", "new/answers.csv")


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize(
    ("command", "files"),
    [
        (["branch", "run", "--epoch", 4], ["experiment.toml", "metrics.csv", "best.pt", "latest.pt"]),
        (["train", "exp.toml", "--init", "run"], ["experiment.toml", "metrics.csv", "snapshots/start.pt"]),
        (["export", "run"], ["model.py", "weights.pt", "data.pt"]),
        (["sweep", "exp.toml"], ["base.toml", "sweep.toml"]),
    ],
)
def test_a_killed_command_leaves_a_whole_folder_or_can_be_repeated(cairn, start, command, files, exists):
    cairn.train()
    out = Path("outs/new")
    (out if exists else out.parent).mkdir(parents=True)
    process = start(*command, "--out", out)
    while not any(files[0] in names for _, _, names in os.walk("outs")):
        assert process.poll() in (None, 0)
    process.kill()
    process.wait()
    if not all((out / file).exists() for file in files):
        assert exists or not out.exists()
        cairn(*command, "--out", out)
        assert not list(Path("outs").rglob("*part"))
    assert all((out / file).exists() for file in files)
    if command[0] == "branch":
        assert cairn.metrics(out)[:4] == cairn.metrics("run")[:4]


def test_a_run_made_in_an_existing_folder_keeps_what_is_there_and_finds_its_data(cairn, tables):
    Path("both/run").mkdir(parents=True)
    Path("both/run/notes.txt").write_text("mine")
    data = tables()[0]
    for name in ("fit.csv", "val.csv"):
        shutil.move(name, "both")
    cairn.train("both/run", data=data | {"source": "both/fit.csv", "validation": "both/val.csv"})
    Path("both").rename("moved")
    for file in ("snapshots/start.pt", "best.pt"):
        assert cairn("evaluate", f"moved/run/{file}")["rows"] == 40
    assert Path("moved/run/notes.txt").read_text() == "mine"


@pytest.mark.skipif(not os.access("/dev/shm", os.W_OK), reason="OpenMP registers elsewhere.")
def test_an_empty_registration_of_openmp_is_no_bus_error(cairn, start):
    def registration(process):
        return Path(f"/dev/shm/__KMP_REGISTERED_LIB_{process}_{os.getuid()}")

    process = start(
        "train", cairn.experiment(), "--out", "run", preexec_fn=lambda: registration(os.getpid()).write_text("")
    )
    status = process.wait()
    registration(process.pid).unlink(missing_ok=True)
    assert status == 0


def test_a_frozen_batch_norm_trains_on_one_row_at_a_time(cairn, tables):
    data = tables()[0]
    assert "one row at a time" in cairn.error("train", cairn.experiment(data=data, **FROZEN), "--out", "run")
    cairn.train(data=data, freeze=["norm"], **FROZEN)
    # With its first statistics and weights, the layer only divides by the root of 1 + eps.
    cairn.train("plain", data=data, **FROZEN | {"network": "Linear(?, 8), ReLU, Linear(?, ?)"})
    assert cairn.curve("run") == pytest.approx(cairn.curve("plain"), rel=1e-2)
    assert torch.load("run/latest.pt")["model"]["norm.running_var"].tolist() == [1] * 8
