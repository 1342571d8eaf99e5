"""What it costs `explore` to return to a state by replaying its input, beside the least that `fork` could cost."""
import subprocess
from pathlib import Path

from exploring import JUMPER, MAZES, only, records_of, without_tests

SEARCH_FRAMES = 500_000


def run(build: Path, work: Path) -> None:
    for level in [JUMPER, MAZES[1]]:
        project = without_tests(level.project, work / level.project)
        flags = ["--scene", level.scene, "--frames", SEARCH_FRAMES, "-j1", "--ignore", "lost-body"]
        records, seconds = records_of(build, "explore", project, *flags)
        [search] = only(records, "search")
        replayed = search["replayed"] / search["walks"]
        fresh = round(search["frames"] / search["walks"] - replayed)
        words = [str(build / "tests/returning_bench"), str(project), level.scene, str(fresh)]
        here, forked = map(float, subprocess.check_output(words, text=True).split())
        # A frame of the search costs more than one of the idle level that is forked.
        fork = (forked - here) / (seconds * 1e6 / search["frames"])
        print(
            f"  {level.project:11} a walk replays {replayed:.0f} frames and plays {fresh} new ones; a fork costs "
            f"{forked - here:.0f} us, or {fork:.0f} frames; it would make a walk "
            f"{(replayed + fresh) / (fork + fresh):.2f}x as fast"
        )
