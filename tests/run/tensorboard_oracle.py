"""Reads or writes a folder's event files with the real TensorBoard."""

import json
import sys
import time
from pathlib import Path

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.compat.proto.event_pb2 import Event, SessionLog
from tensorboard.context import RequestContext
from tensorboard.data import provider, server_ingester
from tensorboard.plugins.hparams import summary_v2 as hparams
from tensorboard.summary import Writer
from tensorboard.summary.writer.event_file_writer import EventFileWriter
from tensorboard.util.grpc_util import ChannelCredsType


def print_series(series):
    steps_and_values = {
        name: {"steps": [point.step for point in points], "values": [point.value for point in points]}
        for name, points in series.items()
    }
    print(json.dumps(steps_and_values))


def read(folder):
    events = EventAccumulator(folder).Reload()
    print_series({tag: events.Scalars(tag) for tag in events.Tags()["scalars"]})


def write(folder):
    """One series as plain numbers, as PyTorch logs them, and one as tensors, as TensorFlow does."""
    plain, tensors = EventFileWriter(folder, filename_suffix=".plain"), Writer(folder)
    for step in range(3000):
        event = Event(step=step, wall_time=1000.0 + step)
        event.summary.value.add(tag="Loss/train", simple_value=1 / (step + 1))
        plain.add_event(event)
    for step, loss in enumerate([0.5, 0.25, 0.75]):
        tensors.add_scalar("Loss/val", loss, step * 1000)
    plain.close()
    tensors.close()


def show(folder):
    """What `tensorboard --logdir` draws, from the data server that it starts for that."""
    server = server_ingester.SubprocessServerDataIngester(
        server_ingester.get_server_binary(),
        folder,
        reload_interval=0,
        channel_creds_type=ChannelCredsType.LOCAL,
        samples_per_plugin={"scalars": 0},
    )
    server.start()
    runs = {str(file.parent.relative_to(folder)) for file in Path(folder).rglob("*tfevents*")}
    found, deadline = {}, time.monotonic() + 60
    # It gives out a run only when it has read all of it.
    while set(found) != runs and time.monotonic() < deadline:
        time.sleep(0.05)
        found = server.data_provider.read_scalars(
            RequestContext(),
            experiment_id="",
            plugin_name="scalars",
            downsample=10**6,
            run_tag_filter=provider.RunTagFilter(),
        )
    print_series({f"{run}/{tag}": points for run in found for tag, points in found[run].items()})


def log(folder, part, tag, values, first=0, purge=False):
    """A file of its own, as each start of a script makes."""
    writer = EventFileWriter(folder, filename_suffix=f".{part}")
    if purge:
        writer.add_event(Event(step=first, session_log=SessionLog(status=SessionLog.START)))
    for step, value in enumerate(values, first):
        event = Event(step=step, wall_time=1000.0 + step)
        event.summary.value.add(tag=tag, simple_value=value)
        writer.add_event(event)
    writer.add_event(Event(summary=hparams.hparams_pb({"rate": 0.1})))
    writer.close()
    Path(writer._file_name).rename(Path(folder) / f"events.out.tfevents.{part}")


def layouts(folder):
    """In each, the best validation loss that still stands is 0.25, at step 3."""
    crashed, resumed = [0.75, 0.5, 0.5, 0.125, 0.0625, 0.0625], [0.5, 0.25, 0.375]
    whole, lower = [0.75, 0.5, *resumed], [0.125] * 5
    for name in ("resumed", "purged"):
        log(f"{folder}/{name}", 1, "Loss/val", crashed)
        log(f"{folder}/{name}", 2, "Loss/val", resumed, first=2, purge=name == "purged")
    log(f"{folder}/cut", 1, "Loss/val", [*whole, 0.125])
    log(f"{folder}/cut", 2, "Loss/train", [0.5], first=5, purge=True)
    log(f"{folder}/keras/train", 1, "epoch_loss", lower)
    log(f"{folder}/keras/validation", 1, "epoch_loss", whole)
    log(f"{folder}/keras/validation", 2, "evaluation_loss_vs_iterations", whole, first=100)
    for name, tag, below in (
        ("scalars", "Loss", "Loss_{}"),
        ("group", "all", "all_{}_loss"),
        ("x", "a/loss", "a/loss/{}"),
    ):
        log(f"{folder}/{name}", 1, "value_loss", lower)
        for rows in ("train", "test", "val"):
            log(f"{folder}/{name}/{below.format(rows)}", 1, tag, whole if rows == "val" else lower)


{"read": read, "write": write, "show": show, "layouts": layouts}[sys.argv[1]](sys.argv[2])
