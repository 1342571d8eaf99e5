"""Generates each workload, runs it, checks that every test ran, and prints the figures."""
import argparse
import tempfile
from pathlib import Path

import scenes
import trivial
import worlds

WORKLOADS = {"trivial": trivial, "scenes": scenes, "worlds": worlds}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("workload", nargs="?", choices=list(WORKLOADS), help="all of them by default")
    arguments = parser.parse_args()
    for name, workload in WORKLOADS.items():
        if arguments.workload in (None, name):
            print(f"{name}: {workload.__doc__}", flush=True)
            with tempfile.TemporaryDirectory() as work:
                workload.run(arguments.build.resolve(), Path(work))


if __name__ == "__main__":
    main()
