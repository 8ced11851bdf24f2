"""Reads or writes a folder's event files with the real TensorBoard."""

import json
import sys

from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.summary import Writer
from tensorboard.summary.writer.event_file_writer import EventFileWriter


def read(folder):
    events = EventAccumulator(folder).Reload()
    series = {tag: events.Scalars(tag) for tag in events.Tags()["scalars"]}
    print(
        json.dumps(
            {
                tag: {"steps": [e.step for e in found], "values": [e.value for e in found]}
                for tag, found in series.items()
            }
        )
    )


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


{"read": read, "write": write}[sys.argv[1]](sys.argv[2])
