"""What every row of the benchmark needs: the programs, a scratch folder, interleaving and the table's format."""

import itertools
import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass, field, replace
from pathlib import Path

# OpenMP's workers spin for 0.2 s after their last job, and would take a core from whatever is timed next.
SETTLE_SECONDS = 0.3


@dataclass
class Bench:
    programs: Path
    samples: Path
    folder: Path
    rounds: int
    compile: bool
    # Another build's programs, to take the place of Python.
    other: Path | None = None
    counter: itertools.count = field(default_factory=itertools.count)

    def fresh(self):
        return self.folder / f"out-{next(self.counter)}"

    def command(self, *arguments):
        return [self.programs / "cairn-cli", *map(str, arguments)]

    def cli(self, *arguments):
        return json.loads(subprocess.check_output(self.command(*arguments, "--json")))

    def of_other(self):
        return replace(self, programs=self.other)

    def interleave(self, *contestants):
        """The median, over the rounds, of the seconds that each reports."""
        rounds = [[time.sleep(SETTLE_SECONDS) or run() for run in contestants] for _ in range(self.rounds)]
        return [statistics.median(column) for column in zip(*rounds, strict=True)]


def run_timed(command):
    """The seconds that a process takes, and its peak private memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    peak = 0
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
            if line.startswith("RssAnon"):
                peak = max(peak, int(line.split()[1]))
        time.sleep(0.004)
    seconds = time.perf_counter() - start
    assert process.wait() in (0, 1), process.stderr.read()
    return seconds, peak / 1000


def shown(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def report(name, ours, peer=None, remark=""):
    beside = f"{shown(peer)} | {peer / ours:.{1 if abs(peer / ours - 1) > 0.25 else 2}f}×" if peer else "|"
    print(f"| {name} | {shown(ours)} | {beside} | {remark} |", flush=True)
