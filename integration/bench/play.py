"""400 play-mode tests of 300 frames on the example level, beside two standalone players that each take half."""
from dataclasses import replace
from pathlib import Path

from measure import medians, peaks, target
from suites import in_files, orchestrated, standalone, write_played

TESTS, FRAMES, PER_FILE, ROUNDS = 400, 300, 10, 9
SHARE = 0.92


def run(build: Path, work: Path) -> None:
    most = TESTS * 9 // 10
    layouts = {
        f"even, in files of {PER_FILE}": in_files(TESTS, PER_FILE),
        "nine tenths in one file": [*in_files(TESTS - most, PER_FILE), range(TESTS - most, TESTS)],
    }
    for number, (layout, files) in enumerate(layouts.items()):
        project = write_played(work / str(number), files, FRAMES)
        # Every other test, so that the two have the same work however the files are laid out.
        odd, even = (standalone(build, project, "--test-filter", half) for half in [" odd", " even"])
        pair, ours = replace(odd, label="two standalone players", partner=even), orchestrated(build, project)
        peak = peaks(ours, TESTS)
        alone, split, shared = medians([standalone(build, project), pair, ours], TESTS, ROUNDS)
        print(f"  {layout}: one standalone player {alone:.2f} s")
        print(f"    {pair.label:22} {split:5.2f} s, a speed-up of {alone / split:.2f}x")
        print(f"    {ours.label:22} {shared:5.2f} s, a speed-up of {alone / shared:.2f}x,", end=" ")
        print(f"largest process {peak.largest:.1f} MB")
        print(
            f"    {split / shared:.1%} of their speed-up {target(f'{SHARE:.0%}', split / shared >= SHARE)}", flush=True
        )
