"""500 and 5,000 play-mode tests of 20 frames on the example level, in files of 100, from a cold start."""
from pathlib import Path

from measure import at_most, medians, own_cpu_seconds, peaks
from suites import in_files, orchestrated, write_played

COUNTS, PER_FILE, ROUNDS = [500, 5_000], 100, 5
# Few, so that their cost hides none that grows with the suite.
FRAMES = 20
MOST = 12


def run(build: Path, work: Path) -> None:
    commands = [orchestrated(build, write_played(work / str(n), in_files(n, PER_FILE), FRAMES)) for n in COUNTS]
    memory = [peaks(command, tests) for command, tests in zip(commands, COUNTS)]
    seconds = medians(commands, COUNTS, ROUNDS)
    for tests, each, peak in zip(COUNTS, seconds, memory):
        print(f"  {tests:5,} tests {each:6.2f} s, largest process {peak.largest:.1f} MB")
    print(f"  {COUNTS[1]:,} against {COUNTS[0]:,}: {at_most(seconds[1] / seconds[0], MOST)}")
    each = own_cpu_seconds(commands[1], COUNTS[1]) / COUNTS[1]
    print(f"  the orchestrator's own CPU, with the transport, the artifact and the history: {each * 1e6:.0f} us a test")
