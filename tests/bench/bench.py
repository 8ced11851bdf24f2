"""Times Cairn beside Python PyTorch, interleaved in one run, and prints one table. See docs/performance.md."""

import argparse
import statistics
import tempfile
from pathlib import Path

import training
import waits
import workloads
from harness import Bench


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="rows, or the groups main, untuned, source and waits; all by default")
    parser.add_argument("--programs", type=Path, required=True)
    parser.add_argument("--samples", type=Path, default=Path(__file__).parents[3] / "shared/samples")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--compile", action="store_true", help="let the peer try torch.compile too, which takes minutes"
    )
    parser.add_argument("--against", type=Path, help="time the programs of another build in place of Python")
    options = parser.parse_args()

    def wanted(name, group):
        return not options.names or name in options.names or group in options.names

    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(
            options.programs.resolve(), options.samples, Path(folder), options.rounds, options.compile, options.against
        )
        print(f"| what | Cairn | {options.against or 'Python'} | ratio | |\n|---|---|---|---|---|", flush=True)
        for group, members in (("main", workloads.MAIN), ("untuned", workloads.UNTUNED), ("source", workloads.SOURCE)):
            ratios = [training.measure(bench, w, group == "main") for w in members if wanted(w.name, group)]
            if group == "untuned" and len(ratios) == len(members):
                print(f"| untuned, geometric mean | | | {statistics.geometric_mean(ratios):.1f}× | |", flush=True)
        for name, measure in waits.ALL.items():
            if wanted(name, "waits"):
                measure(bench)


if __name__ == "__main__":
    main()
