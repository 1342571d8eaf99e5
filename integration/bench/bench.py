"""Generates each workload, runs it, checks that every test ran, and prints the figures."""
import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

import against
import agents
import bugs
import frames
import goals
import growth
import latency
import long_search
import love
import love_rescue
import memory
import peers
import play
import real_engine
import returning
import scale
import scheduler
import soak
import sync
import tenfold
import tracing
import warm
import watch
import worlds

GROUPS = {
    "runner": [peers, scale, play, frames, growth, tenfold, memory, scheduler],
    "features": [tracing, watch, worlds, real_engine, love],
    "explore": [goals, bugs, returning, long_search, love_rescue],
    "service": [agents, warm, sync, latency, soak],
}
WORKLOADS = {workload.__name__: workload for group in GROUPS.values() for workload in group}


def main() -> None:
    groups = "; ".join(f"{name} ({', '.join(each.__name__ for each in group)})" for name, group in GROUPS.items())
    parser = argparse.ArgumentParser(description=__doc__, epilog=f"groups and their workloads: {groups}")
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the times of `peers` as SVG")
    parser.add_argument(
        "--only", action="append", default=[], metavar="TEXT", help="take the rows of `tenfold` that contain TEXT"
    )
    parser.add_argument("--against", type=Path, metavar="BUILD", help="compare with another build, and do nothing else")
    parser.add_argument("names", nargs="*", metavar="NAME", help="a workload or a group; all of them by default")
    arguments = parser.parse_args()
    for name in arguments.names:
        if name not in GROUPS and name not in WORKLOADS:
            parser.error(f"{name} is not among {groups}")
    chosen = [each for name in arguments.names or GROUPS for each in GROUPS.get(name) or [WORKLOADS[name]]]
    if arguments.chart and peers not in chosen:
        parser.error("--chart needs the workload `peers`")
    if arguments.only and tenfold not in chosen:
        parser.error("--only needs the workload `tenfold`")
    for text in arguments.only:
        if not tenfold.matching([text]):
            rows = "\n  ".join(each.name for each in tenfold.WORKLOADS)
            parser.error(f"no row of `tenfold` contains {text!r}; its rows are:\n  {rows}")

    # Every process inherits these two, so that a larger machine gives no contender more.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    # So that a workload still ends its processes and removes its files.
    for number in [signal.SIGTERM, signal.SIGHUP]:
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    for workload in [against] if arguments.against else list(dict.fromkeys(chosen)):
        print(f"{workload.__name__}: {workload.__doc__}", flush=True)
        with tempfile.TemporaryDirectory() as work:
            if workload is peers:
                peers.run(arguments.build.resolve(), Path(work), arguments.chart)
            elif workload is against:
                against.run(arguments.build.resolve(), Path(work), arguments.against.resolve())
            elif workload is tenfold:
                tenfold.run(arguments.build.resolve(), Path(work), arguments.only)
            else:
                workload.run(arguments.build.resolve(), Path(work))


if __name__ == "__main__":
    main()
