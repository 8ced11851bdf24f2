"""Times the listing of a 2 GB checkpoint by Cairn and by torch.load: `compare.py build/bin/time_opening`."""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import safetensors.torch
import torch

TENSORS = 1000
PEER = """
import re, sys, time, torch
peak = lambda: int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
before, start = peak(), time.perf_counter()
state = torch.load(sys.argv[2], weights_only=True, mmap=sys.argv[1] == "mmap")
print(len(state), time.perf_counter() - start, peak() - before)
"""


def report(label, command):
    """The median of three runs, each in a new process, with the file in the system's cache."""
    runs = [subprocess.check_output(command, text=True).split() for _ in range(3)]
    count, seconds, kilobytes = (statistics.median(map(float, column)) for column in zip(*runs, strict=True))
    assert count == TENSORS
    print(f"{label:32} {seconds:7.3f} s {kilobytes / 1000:8.1f} MB", flush=True)


def main(program):
    state = {f"layers.{i}.weight": torch.ones(500, 1000) for i in range(TENSORS)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "big"
        torch.save(state, path)
        report("zip, Cairn", [program, path])
        report("zip, torch.load with mmap", [sys.executable, "-c", PEER, "mmap", path])
        report("zip, torch.load", [sys.executable, "-c", PEER, "read", path])
        torch.save(state, path, _use_new_zipfile_serialization=False)
        report("legacy, Cairn", [program, path])
        report("legacy, torch.load", [sys.executable, "-c", PEER, "read", path])
        safetensors.torch.save_file(state, path)
        report("safetensors, Cairn", [program, path])


if __name__ == "__main__":
    main(sys.argv[1])
