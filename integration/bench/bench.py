"""Generates each workload, runs it, checks that every test ran, and prints the figures."""
import argparse
import signal
import sys
import tempfile
from pathlib import Path

import agents
import latency
import scenes
import soak
import sync
import trivial
import warm
import worlds

WORKLOADS = {
    "trivial": trivial,
    "scenes": scenes,
    "worlds": worlds,
    "agents": agents,
    "warm": warm,
    "sync": sync,
    "latency": latency,
    "soak": soak,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("workload", nargs="?", choices=list(WORKLOADS), help="all of them by default")
    arguments = parser.parse_args()
    # So that a workload still ends its processes and removes its files.
    for number in [signal.SIGTERM, signal.SIGHUP]:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    for name, workload in WORKLOADS.items():
        if arguments.workload in (None, name):
            print(f"{name}: {workload.__doc__}", flush=True)
            with tempfile.TemporaryDirectory() as work:
                workload.run(arguments.build.resolve(), Path(work))


if __name__ == "__main__":
    main()
