"""Everything else that a user waits for. Cairn's side is a whole process, unless the row says otherwise."""

import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import torch
import workloads
from harness import report, run_timed
from peer import Peer
from PIL import Image


def python(code, *arguments):
    return [sys.executable, "-c", code, *map(str, arguments)]


def race(bench, name, ours, peer=None):
    """Two processes, from start to finish."""
    memory = {}
    if bench.other:
        peer = bench.of_other().command(*ours[1:])

    def timer(side, command):
        def run():
            seconds, memory[side] = run_timed(command)
            return seconds

        return run

    times = bench.interleave(timer("ours", ours), *([timer("peer", peer)] if peer else []))
    report(name, *times, remark=" against ".join(f"{megabytes:.0f} MB" for megabytes in memory.values()))


def start_up(bench):
    race(bench, "start-up", bench.command("--version"), python("import torch"))


def tables(bench):
    for rows in (100_000, 1_000_000):
        path = workloads.random_table(bench.folder / f"{rows}x19.csv", rows, 19)
        race(
            bench,
            f"read {rows:,} × 20 CSV",
            bench.command("data", path),
            python("import pandas, sys; pandas.read_csv(sys.argv[1])", path),
        )


def splits(bench):
    """Choosing the split and making it, as a share of the rest of loading."""
    rows = 1_000_000
    plain = pd.read_csv(workloads.random_table(bench.folder / f"{rows}x19.csv", rows, 19))
    target = plain.columns[-1]
    random = np.random.default_rng(0)
    for name, frame in {
        "nothing to heed": plain,
        "classes": plain.assign(**{target: random.choice(["a", "b", "c"], rows)}),
        "dates": plain.assign(date=pd.date_range("2020-01-01", periods=rows, freq="min")),
        "subjects": plain.assign(patient_id=random.integers(0, rows // 8, rows)),
        "copies": plain.sample(rows, replace=True, random_state=0),
    }.items():
        frame.to_csv(path := bench.fresh(), index=False)
        command = [bench.programs / "time_splitting", path, target]
        rounds = [subprocess.check_output(command, text=True).split() for _ in range(bench.rounds)]
        whole, split = (statistics.median(float(figures[part]) for figures in rounds) for part in (0, 1))
        share = split / (whole - split)
        report(f"split 1,000,000 rows: {name}", split, remark=f"{share:.1%} on top of loading, {rounds[0][2]}")
        path.unlink()


def images(bench):
    code = (
        "import sys, pathlib, numpy, PIL.Image as Image\n"
        "numpy.stack([numpy.asarray(Image.open(p).convert('RGB')) for p in pathlib.Path(sys.argv[1]).glob('*/*')])"
    )
    random = np.random.default_rng(0)
    for count in (6_000, 60_000):
        folder = bench.fresh()
        for index in range(count):
            (folder / str(index % 10)).mkdir(parents=True, exist_ok=True)
            picture = Image.fromarray(random.integers(0, 256, (8, 8, 3), np.uint8)).resize((32, 32))
            picture.save(folder / str(index % 10) / f"{index}.{'png' if index % 2 else 'jpg'}")
        race(bench, f"read {count:,} images", bench.command("data", folder), python(code, folder))


def large_checkpoint(bench, megabytes, fill):
    path = bench.fresh()
    torch.save({f"layers.{i}.weight": torch.full((500, 1000), fill) for i in range(megabytes // 2)}, path)
    return path


def inspect(bench):
    path = large_checkpoint(bench, 2000, 1.0)
    code = (
        "import sys, time, torch\nstart = time.perf_counter()\n"
        "torch.load(sys.argv[1], mmap=sys.argv[2] == 'True')\nprint(time.perf_counter() - start)"
    )
    _, _, kilobytes = subprocess.check_output([bench.programs / "time_opening", path]).split()
    for mmap in (True, False):
        times = bench.interleave(
            lambda: float(subprocess.check_output([bench.programs / "time_opening", path]).split()[1]),
            lambda mmap=mmap: float(subprocess.check_output(python(code, path, mmap))),
        )
        report(f"list 2 GB, the call alone, mmap={mmap}", *times, f"{int(kilobytes) / 1000:.0f} MB more")
    race(bench, "inspect 2 GB", bench.command("inspect", path), python(code, path, True))
    path.unlink()


def compare(bench):
    code = "import sys, torch\na, b = map(torch.load, sys.argv[1:])\nprint([(a[k] - b[k]).abs().max() for k in a])"
    for megabytes in (100, 1000):
        paths = [large_checkpoint(bench, megabytes, fill) for fill in (1.0, 2.0)]
        race(bench, f"compare two of {megabytes:,} MB", bench.command("compare", *paths), python(code, *paths))
        for path in paths:
            path.unlink()


def predict(bench):
    run, exported = bench.fresh(), bench.fresh()
    bench.cli(
        "train", workloads.Workload("predict", workloads.mlp(128), workloads.table(5000, 19)).write(bench), "--out", run
    )
    bench.cli("export", run, "--out", exported)
    for rows in (100_000, 1_000_000):
        path = workloads.random_table(bench.folder / f"{rows}x19.csv", rows, 19)
        race(
            bench,
            f"predict {rows:,} rows",
            bench.command("predict", run, path),
            [sys.executable, exported / "predict.py", path],
        )


def stored_runs(bench):
    for epochs in (2_000, 20_000):
        run = bench.fresh()
        bench.cli("train", workloads.MAIN[1].write(bench), "--out", run, "--epochs", epochs)
        of = f"of {epochs:,} epochs"
        race(
            bench, f"checkout, {of}", bench.command("checkout", run, "--epoch", epochs // 2 + 1, "--out", bench.fresh())
        )
        race(bench, f"evaluate, {of}", bench.command("evaluate", run))
        race(bench, f"compare best and latest, {of}", bench.command("compare", run, run / "latest.pt"))
    race(bench, "match", bench.command("match", run, "--network", workloads.mlp(256)))


def peer_trials(exported, count):
    start = time.perf_counter()
    for _ in range(count):
        peer = Peer(exported, "Adam(lr=1e-3)", "", 64, 1)
        for _ in range(40):
            peer.seconds_per_epoch(0)
    return time.perf_counter() - start


def sweep(bench):
    experiment, run, exported = workloads.MAIN[1].write(bench), bench.fresh(), bench.fresh()
    bench.cli("train", experiment, "--out", run)
    bench.cli("export", run, "--out", exported)
    cores = len(os.sched_getaffinity(0))
    with multiprocessing.get_context("spawn").Pool(cores) as pool:
        pool.starmap(peer_trials, [(exported, 1)] * cores)
        times = bench.interleave(
            lambda: run_timed(bench.command("sweep", experiment, "--seeds", 100, "--out", bench.fresh()))[0],
            lambda: max(pool.starmap(peer_trials, [(exported, 100 // cores)] * cores)),
        )
    report("sweep of 100 table-adam runs", *times, "the peer is one warm process a core")


def window(bench):
    for name, seconds in json.loads(
        subprocess.check_output([bench.programs / "time_window", "waits", bench.fresh()])
    ).items():
        report(f"window: {name}", seconds)


def loading(bench):
    """Other people's MNIST networks, whose scaling is found by trial."""
    second = workloads.stage(20, 5, 0)
    for file, network in {
        "mnist_mlp_zip.pth": "Flatten, fc1: Linear(?, 128), ReLU, fc2: Linear(?, 64), ReLU, fc3: Linear(?, ?)",
        "mnist_cnn_legacy.pth": f"conv1: {workloads.stage(10, 5, 0)}, conv2: {second}, Flatten, "
        "fc1: Linear(?, 50), ReLU, fc2: Linear(?, ?)",
    }.items():
        mnist = workloads.Workload("mnist", network, lambda _: {"source": str(bench.samples / "images/mnist")})
        paths = mnist.write(bench), bench.samples / "checkpoints" / file
        race(bench, f"match {file}, with its data", bench.command("match", paths[1], "--experiment", paths[0]))
        timed = subprocess.check_output([bench.programs / "time_window", "load", *paths, bench.fresh()])
        for name, seconds in json.loads(timed).items():
            report(f"load dialog, {file}: {name}", seconds)


ALL = {
    f.__name__.replace("_", "-"): f
    for f in (start_up, tables, splits, images, inspect, compare, predict, stored_runs, sweep, window, loading)
}
