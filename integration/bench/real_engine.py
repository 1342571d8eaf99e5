"""One file of play-mode tests on the player that ORKIGE_REAL_PLAYER names, beside two that each take half."""
import os
import re
import shlex
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

from measure import EXAMPLE, Command, medians, peaks, target, write
from suites import LEVEL, orchestrated

TESTS, FRAMES = 80, 300
SHARE = 0.9
# Orkige's own runner has no options, and keeps `shared` between tests.
BODY = f"""function(t)
    t.tap("RETURN")
    t.waitFrames({FRAMES - 2})
    t.near(shared.run.seconds * 60, {FRAMES}, 5)
end"""
DRAWING: dict[str, str] = {}
# Mesa's no-op driver draws nothing, which makes frames cheapest and our share of the time largest.
NO_DRAWING = {"GALLIUM_NOOP": "1"}


def write_suite(project: Path, tests: int) -> Path:
    shutil.copytree(EXAMPLE, project, ignore=shutil.ignore_patterns("tests"))
    names = (f"case {n} {'odd' if n % 2 else 'even'}" for n in range(tests))
    text = "".join(f'test("{name}", {{ scene = "{LEVEL}" }}, {BODY})\n' for name in names)
    write(project, "tests/all.test.lua", text)
    return project


def by_hand(player: str, project: Path, half: str, driver: dict[str, str]) -> Command:
    def passed(output: str) -> int:
        return int(re.findall(r"(\d+) passed", output)[-1])

    folder = Path(tempfile.mkdtemp(dir=project.parent))
    words = [player, "--project", str(project), "--run-tests", "--test-filter", half]
    places = {f"ORKIGE_{name}_DIR": str(folder) for name in ["TEST_REPORT", "PROGRESS", "BREADCRUMB"]}
    environment = driver | places | {"OGRE_MIN_LOGLEVEL": "3"}
    return Command("two players by hand", words, folder, passed, environment, state=folder)


def run(build: Path, work: Path) -> None:
    if not os.environ.get("ORKIGE_REAL_PLAYER") or not os.environ.get("DISPLAY"):
        print("  skipped: ORKIGE_REAL_PLAYER must name Orkige's player, and DISPLAY a display")
        return
    player = os.path.abspath(os.environ["ORKIGE_REAL_PLAYER"])
    for tests, rounds, driver in [(TESTS, 3, DRAWING), (TESTS, 5, NO_DRAWING), (TESTS * 10, 1, NO_DRAWING)]:
        project = write_suite(work / f"{tests}-{rounds}", tests)
        pair = replace(by_hand(player, project, " odd", driver), partner=by_hand(player, project, " even", driver))
        flags = ["--engine", "orkige", "--engine-command", shlex.quote(player)]
        ours = replace(orchestrated(build, project, *flags), label="run -j2", environment=driver)
        others = []
        if tests == TESTS and driver:
            apart = orchestrated(build, project, *flags, "--isolation", "process")
            others.append(replace(apart, label="with --isolation process", environment=driver, every=rounds))
            others.append(replace(orchestrated(build, project), label="on the headless engine"))
        commands = [pair, ours, *others]
        seconds = medians(commands, tests, rounds)
        print(f"  {tests} tests of {FRAMES} frames, {'with no drawing' if driver else 'drawn'}:")
        for command, each in zip(commands, seconds):
            print(f"    {command.label:26} {each:6.2f} s")
        share = seconds[0] / seconds[1]
        print(f"    {share:.1%} of their speed {target(f'{SHARE:.0%}', share >= SHARE)},", end=" ")
        print(f"largest process {peaks(ours, tests).largest:.0f} MB", flush=True)
