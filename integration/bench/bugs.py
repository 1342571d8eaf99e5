"""`check` and `explore` on the bugs of planted/, with one goal for each level and no invariants, beside random play."""
import os
import subprocess
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from exploring import JUMPER, MAZES, Level, only, read_report, records_of, without_tests
from measure import PROJECTS, target, write

# The search is given less than the limit, which leaves time to shrink and confirm what it found last.
SEARCH_SECONDS, MOST_SECONDS, LEAST_SHARE = 20, 30, 0.9
# A search with a smaller budget is the start of one with a larger, so trying this first only saves time.
FEW_FRAMES = 150_000
# The first maze is won from the menu, as a new player has to.
LEVELS = [
    JUMPER,
    Level("tilt-maze", "scenes/menu.oscene", MAZES[0].goal),
    *MAZES[1:],
    Level("rifle-range", "scenes/range.oscene", 'not world.exists("Near") and not world.exists("Far")'),
]
GOAL = 'explore("{0.scene} can be won", {{ scene = "{0.scene}", goal = function() return {0.goal} end }})\n'


@dataclass
class Found:
    what: str = ""
    seconds: float = 0

    def counts(self) -> bool:
        return bool(self.what) and self.seconds <= MOST_SECONDS


def plant(project: str, edits: list[dict[str, str]], work: Path) -> Path:
    folder = without_tests(project, work / project)
    write(folder, "tests/goals.explore.lua", "".join(GOAL.format(each) for each in LEVELS if each.project == project))
    for edit in edits:
        path = folder / edit["file"]
        if "rename" in edit:
            path.rename(folder / edit["rename"])
            continue
        if "old" in edit and path.read_text().count(edit["old"]) != 1:
            raise SystemExit(f"{project}/{edit['file']} no longer has this exactly once:\n{edit['old']}")
        write(
            folder, edit["file"], path.read_text().replace(edit["old"], edit["new"]) if "old" in edit else edit["new"]
        )
        if path.suffix == ".json" and path.parent.name in ["scenes", "assets"]:
            made = subprocess.check_output([sys.executable, PROJECTS / "tools/oscene.py", path], text=True)
            path.with_suffix(".oprefab" if "orkige.oprefab" in made else ".oscene").write_text(made)
    return folder


def reports(build: Path, project: Path, command: str, *flags: object) -> tuple[set[str], float]:
    """What the command reports. A finding of `explore` counts only if a new process confirmed it."""
    records, seconds = records_of(build, command, project, *flags)
    failed = [each for each in only(records, "test") if each["status"] != "pass"]
    if command == "check":
        return {"check: " + each["message"].splitlines()[0] for each in failed + only(records, "warning")}, seconds
    found = {each["name"] for each in only(records, "finding") if each["confirmed"] and each["kind"] != "goal"}
    missed = {"no win: " + each["name"] for each in failed if each["message"].startswith("the goal was not reached")}
    return found | missed, seconds


def search(build: Path, project: Path, bug: dict[str, Any], usual: set[str], budget: list[object]) -> Found:
    for flags in [["--frames", FEW_FRAMES, *budget[2:]], budget]:
        seen, seconds = reports(build, project, "explore", *flags)
        # A missed goal says nothing about any other kind of bug, nor before the whole budget is spent.
        takes_no_win = bug["kind"] == "cannot be won" and flags is budget
        if new := sorted(each for each in seen - usual if takes_no_win or not each.startswith("no win")):
            return Found(new[0], seconds)
    return Found()


def run(build: Path, work: Path) -> None:
    usual: dict[tuple[str, str], set[str]] = {}
    timed: list[object] = ["--for", SEARCH_SECONDS]
    random: dict[str, list[object]] = {}
    for name in sorted({level.project for level in LEVELS}):
        unbroken = plant(name, [], work)
        usual[name, "check"] = reports(build, unbroken, "check")[0]
        usual[name, "explore"] = reports(build, unbroken, "explore", *timed)[0]
        frames = only(read_report(work), "search")[0]["frames"]
        print(f"  {name}: {SEARCH_SECONDS} s of search play {frames:,} frames, which is the budget of random play")
        random[name] = ["--frames", frames, "--random-play"]
        usual[name, "random"] = reports(build, unbroken, "explore", *random[name])[0]
    for (name, how), seen in sorted(usual.items()):
        print(f"  unbroken {name}, {how}: {', '.join(sorted(seen)) or 'nothing'}")

    # Name only `tuning` here while you change the search.
    for half in os.environ.get("ORKIGE_BUGS", "tuning,held_out").split(","):
        bugs = tomllib.loads((Path(__file__).parent / f"planted/{half}.toml").read_text())["bug"]
        totals = [0, 0, 0]
        for bug in bugs:
            name = bug["project"]
            project = plant(name, bug["edit"], work)
            seen, seconds = reports(build, project, "check")
            checked = Found(min(seen - usual[name, "check"], default=""), seconds)
            explored = checked if checked.what else search(build, project, bug, usual[name, "explore"], timed)
            at_random = checked if checked.what else search(build, project, bug, usual[name, "random"], random[name])
            # Random play is held to the budget of frames, and not to the time.
            hits = [checked.counts(), explored.counts(), bool(at_random.what)]
            totals = [total + hit for total, hit in zip(totals, hits)]
            times = "  ".join(f"{each.seconds:5.1f} s" if each.what else " missed" for each in [explored, at_random])
            print(f"  {bug['name']:32} {bug['kind']:18} {times}  {explored.what[:90]}", flush=True)
        print(
            f"  {half}: of {len(bugs)} bugs, `check` found {totals[0]}; with `explore` {totals[1]} "
            f"{target('nine in ten', totals[1] >= LEAST_SHARE * len(bugs))}; with random play instead {totals[2]}"
        )
