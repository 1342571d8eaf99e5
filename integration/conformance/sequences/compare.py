#!/usr/bin/env python3
"""Compares the headless engine with Orkige's own player on seeded sequences of API calls. It exits 1 if any differ."""
import argparse
import random
import sys
from collections import Counter
from pathlib import Path

import runner
from areas import AREAS
from runner import Sequence
from values import fill

RECORDED = Path(__file__).parent / "recorded.txt"
STEPS = 16
BATCH = 1000
GUEST_AREAS = tuple(name for name, area in AREAS.items() if area.needs_guest)


def generate(seed: int, areas: list[str]) -> tuple[Sequence, list[str]]:
    """Returns the sequence of a seed, and the call that each of its steps was made from."""
    dice = random.Random(seed)
    name = areas[seed % len(areas)]
    area = AREAS[name]
    # A few calls that are repeated reach deeper states than many that are each made once.
    chosen = dice.sample(area.calls, min(len(area.calls), dice.choice([6, 12, 24])))
    calls = [*area.start, *dice.choices(chosen, k=STEPS)]
    return Sequence(f"{name} {seed}", area.scene, [fill(call, dice) for call in calls]), calls


def record(sequences: list[Sequence], options: argparse.Namespace) -> None:
    guest = ["--engine", "orkige", "--engine-command", options.player, "--isolation", "process", "--trace", "off"]
    for needs_guest, flags in [(False, ["--stock-player", options.player]), (True, guest)]:
        some = [each for each in sequences if each.name.startswith(GUEST_AREAS) == needs_guest]
        results = runner.run(some, options.build, [*flags, "-j2"]) if some else {}
        for sequence in some:
            sequence.recorded = results[sequence.name]


def record_again(options: argparse.Namespace) -> int:
    sequences = runner.read(RECORDED)
    record(sequences, options)
    for sequence in sequences:
        if not isinstance(sequence.recorded, list):
            sys.exit(f"{sequence.name}: {sequence.recorded}")
    heading = RECORDED.read_text().partition("\n==")[0]
    RECORDED.write_text(heading + "".join(map(runner.text_of, sequences)))
    return 0


def compare(options: argparse.Namespace) -> int:
    found: Counter[str] = Counter()
    seeds = range(options.seed, options.seed + options.count)
    for first in range(0, len(seeds), BATCH):
        batch = [generate(seed, options.area or list(AREAS)) for seed in seeds[first:][:BATCH]]
        sequences = [sequence for sequence, _ in batch]
        record(sequences, options)
        results = runner.run(sequences, options.build, ["--trace", "off"])
        for sequence, calls in batch:
            ours, theirs = results[sequence.name], sequence.recorded
            at = runner.first_difference(ours, theirs)
            kind = None if at is None else calls[at] if at >= 0 else f"{sequence.scene} did not finish"
            if kind is None or at is None:
                continue
            found[kind] += 1
            if found[kind] > 1:
                continue
            if at < 0:
                print(f"\n== {sequence.name}", *sequence.steps, f"here: {ours}", f"in Orkige: {theirs}", sep="\n")
                continue
            del sequence.steps[at + 1 :]  # noqa: E203
            print(f"{runner.text_of(sequence)}here: {ours[at]}")
            if options.keep:
                with open(RECORDED, "a", encoding="utf-8") as file:
                    file.write(runner.text_of(sequence))
    print(f"\n{sum(found.values())} of {len(seeds)} sequences differ, at {len(found)} calls")
    return 1 if found else 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", help="the command that starts Orkige's player, which needs a display")
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--seed", type=int, default=0, help="the seed of the first sequence")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--area", action="append", choices=AREAS)
    parser.add_argument("--keep", action="store_true", help=f"add one sequence for each difference to {RECORDED.name}")
    parser.add_argument("--record", action="store_true", help=f"only record the values of {RECORDED.name} again")
    options = parser.parse_args()
    return record_again(options) if options.record else compare(options)


if __name__ == "__main__":
    sys.exit(main())
