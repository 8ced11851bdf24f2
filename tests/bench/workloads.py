"""The networks and data that are timed."""

import json
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd


@dataclass
class Workload:
    name: str
    network: str
    data: Callable
    optimizer: str = "Adam(lr=1e-3)"
    batch: int | str = 64
    scheduler: str = ""

    def write(self, bench):
        data = "\n".join(f"{key} = {json.dumps(value)}" for key, value in self.data(bench).items())
        path = bench.folder / f"{self.name}.toml"
        path.write_text(
            f'network = "{self.network}"\n[data]\n{data}\n[train]\noptimizer = "{self.optimizer}"\n'
            f'scheduler = "{self.scheduler}"\nbatch_size = {json.dumps(self.batch)}\n'
        )
        return path


def listings(_):
    return {"source": "builtin:listings"}


def shapes(_):
    return {"source": "builtin:shapes"}


def fashion(_):
    folder = Path("/usr/share/datasets/fashion-mnist")
    if not folder.exists():
        raise SystemExit("fashion-mlp needs Debian's package dataset-fashion-mnist.")
    return {"source": str(folder)}


def cifar(bench):
    archive, folder = bench.samples / "images/cifar10-subset.tar.xz", bench.folder / "cifar"
    if not archive.exists():
        print("| (no CIFAR images in --samples, so the next row trains on builtin:shapes) | | | | |")
        return shapes(bench)
    if not folder.exists():
        folder.mkdir()
        subprocess.run(["tar", "-xf", archive, "-C", folder], check=True)
    return {"source": str(next(folder.rglob("train")).parent), "mean": 0.5, "std": 0.5}


def random_table(path, rows, columns):
    if not path.exists():
        inputs = np.random.default_rng(0).normal(size=(rows, columns)).round(5)
        frame = pd.DataFrame(inputs, columns=[f"x{i}" for i in range(columns)])
        frame["y"] = (np.sin(inputs[:, :5]).sum(1) + inputs[:, -1] * inputs[:, 0]).round(5)
        frame.to_csv(path, index=False)
    return path


def table(rows, columns):
    return lambda bench: {
        "source": str(random_table(bench.folder / f"{rows}x{columns}.csv", rows, columns)),
        "target": "y",
    }


def series(bench):
    path = bench.folder / "series.npz"
    if not path.exists():
        steps = np.random.default_rng(0).normal(size=(2000, 48, 8))
        np.savez(path, x=steps.astype("float32"), y=steps[:, -4:, 0].argmax(1))
    return {"source": str(path)}


def source(call):
    return f"{Path(__file__).with_name('networks.py')}:{call}"


def mlp(*widths, between="ReLU"):
    return ", ".join([*(f"Linear(?, {width}), {between}" for width in widths), "Linear(?, ?)"])


def block(channels, stride):
    shortcut = f", shortcut=Sequential(Conv2d(?, {channels}, 1, {stride}, bias=False), BatchNorm2d(?))" * (stride > 1)
    return (
        f"Residual(Conv2d(?, {channels}, 3, {stride}, 1, bias=False), BatchNorm2d(?), ReLU, "
        f"Conv2d(?, {channels}, 3, 1, 1, bias=False), BatchNorm2d(?){shortcut}, after=ReLU)"
    )


def stage(channels, size=3, padding=1, between="ReLU"):
    return f"Conv2d(?, {channels}, {size}, padding={padding}), {between}, MaxPool2d(2)"


MAIN = [
    Workload("table-full", mlp(128), listings, "SGD(lr=0.1)", "all"),
    Workload("table-adam", mlp(128), listings),
    Workload("shapes", f"Flatten, {mlp(64)}", shapes, "AdamW(lr=1e-3)", 10, "StepLR(1, 0.9)"),
    Workload("fashion-mlp", f"Flatten, {mlp(256)}", fashion),
    Workload("cifar-cnn", f"{stage(32)}, {stage(64)}, Flatten, {mlp(512)}", cifar, scheduler="StepLR(7, 0.1)"),
]

UNTUNED = [
    Workload("deep", mlp(*[96] * 12), table(8000, 40), batch=128),
    Workload("very-wide", mlp(2048, 2048), table(8000, 40), batch=256),
    Workload("odd-sizes", mlp(211, 67, 5), table(5000, 37), "SGD(lr=0.01, momentum=0.9)", 45),
    Workload("batch-1", mlp(64, 64), listings, batch=1),
    Workload("batch-4096", mlp(256, 256), table(40000, 60), batch=4096),
    Workload("batch-norm", mlp(200, 100, between="BatchNorm1d(?), ReLU"), table(8000, 40), batch=128),
    Workload("dropout", mlp(512, 256, between="ReLU, Dropout(0.3)"), table(8000, 40), "AdamW(lr=1e-3)", 100),
    Workload("tanh", mlp(150, 150, between="Tanh"), table(8000, 40), "RMSprop(lr=1e-3)", 32),
    Workload("lenet-5x5", f"{stage(6, 5, 0)}, {stage(16, 5, 0)}, Flatten, {mlp(120, 84)}", shapes, batch=32),
    Workload(
        "strided", "Conv2d(?, 24, 4, 2, 1), ReLU, Conv2d(?, 48, 3, 2, 1), ReLU, Flatten, Linear(?, ?)", shapes, batch=50
    ),
    Workload(
        "conv-batch-norm",
        f"{stage(32, between='BatchNorm2d(?), ReLU')}, " * 2 + "Flatten, Linear(?, ?)",
        shapes,
    ),
    Workload(
        "small-resnet",
        f"Conv2d(?, 16, 3, padding=1, bias=False), BatchNorm2d(?), ReLU, "
        f"{block(16, 1)}, {block(32, 2)}, {block(64, 2)}, AdaptiveAvgPool2d(1), Flatten, Linear(?, ?)",
        shapes,
        "SGD(lr=0.05, momentum=0.9)",
    ),
]

SOURCE = [
    Workload("lstm", source("Recurrent('LSTM')"), series, batch=32),
    Workload("gru", source("Recurrent('GRU')"), series, batch=32),
    Workload("own-cell", source("HandWrittenCell"), series, batch=32),
    Workload("transformer", source("Transformer(0.1)"), series, batch=32),
    Workload("transformer-plain", source("Transformer(0.0)"), series, batch=32),
    Workload("conv-1d", source("Convolution1d"), series, batch=32),
    Workload("depthwise", source("Depthwise"), shapes, batch=32),
    Workload("u-net", source("UNet"), shapes, batch=32),
]
