"""100,000 and 1,000,000 trivial tests in files of 100, from a cold start."""
from dataclasses import replace
from pathlib import Path

from measure import at_most, medians, peaks, target
from suites import in_files, orchestrated, standalone, write_trivial

FEW, MANY, PER_FILE, ROUNDS = 100_000, 1_000_000, 100, 5
MOST_OVER_STANDALONE, MOST_GROWTH, MOST_MB = 1.5, 11, 150


def run(build: Path, work: Path) -> None:
    for tests in [FEW, MANY]:
        write_trivial(work / str(tests), in_files(tests, PER_FILE))
    alone, few = standalone(build, work / str(FEW)), orchestrated(build, work / str(FEW))
    commands, counts = [alone, few, replace(orchestrated(build, work / str(MANY)), every=2)], [FEW, FEW, MANY]
    memory = [peaks(command, tests) for command, tests in zip(commands, counts)]
    seconds = medians(commands, counts, ROUNDS)
    for command, tests, each, peak in zip(commands, counts, seconds, memory):
        print(f"  {command.label:26} {tests:9,} tests {each:6.2f} s,", end=" ")
        print(f"its own peak {peak.own:5.1f} MB, largest process {peak.largest:5.1f} MB")
    print(f"  {FEW:,} against the standalone player: {at_most(seconds[1] / seconds[0], MOST_OVER_STANDALONE)}")
    own = memory[1].own
    print(f"  the orchestrator's peak for {FEW:,}: {own:.1f} MB {target(f'under {MOST_MB} MB', 0 < own < MOST_MB)}")
    print(f"  {MANY:,} against {FEW:,}: {at_most(seconds[2] / seconds[1], MOST_GROWTH)}")
