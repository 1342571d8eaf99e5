"""Runs `check` and `explore` on copies of the examples that have no tests."""
import json
import shutil
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import PROJECTS

Record = dict[str, Any]


@dataclass
class Level:
    project: str
    scene: str
    goal: str


def solved(index: int) -> str:
    return f"LevelManager.getSingleton():bestMoves({index}) >= 0"


JUMPER = Level("jumper-lua", "scenes/main.oscene", 'game.getState() == "won"')
MAZES = [
    Level("tilt-maze", f"scenes/{name}.oscene", solved(index))
    for index, name in enumerate(["switchback", "latch", "sieve"])
]


def without_tests(project: str, folder: Path) -> Path:
    """The examples' own tests play every level to its end, which would show the search the way."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(PROJECTS / project, folder, ignore=shutil.ignore_patterns("tests"))
    return folder


def read_report(work: Path) -> list[Record]:
    """The artifact of the last command on a project in this folder."""
    return [json.loads(line) for line in (work / "report.jsonl").read_text().splitlines()]


def records_of(build: Path, command: str, project: Path, *flags: object) -> tuple[list[Record], float]:
    """The command's artifact, and the seconds that it took."""
    report = project.parent / "report.jsonl"
    words = [build / "bin/orkige-testd", command, project, "--report", report, *flags]
    start = time.perf_counter()
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if done.returncode not in [0, 1]:
        raise SystemExit(f"{command} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    return read_report(project.parent), seconds


def only(records: list[Record], kind: str) -> list[Record]:
    return [record for record in records if record["record"] == kind]
