"""Writes projects, and times whole commands from start to exit."""
import json
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

PROJECTS = Path(__file__).resolve().parents[2] / "projects"
EXAMPLE = PROJECTS / "jumper-lua"
# A client remembers a file's digest only if the file is two seconds old.
MEMO_SECONDS = 2.5


@dataclass
class Command:
    label: str
    words: list[str]
    folder: Path
    # Given what the command printed, says how many tests it passed.
    passed: Callable[[str], int]


def passed_in(report: Path) -> Callable[[str], int]:
    return lambda _: int(json.loads(report.read_text().splitlines()[-1])["passed"])


def medians(commands: list[Command], tests: int, rounds: int) -> list[float]:
    """Seconds for each command. They take turns, so that the machine's moods fall on all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(rounds):
        for command, own in zip(commands, times):
            start = time.perf_counter()
            done = subprocess.run(command.words, cwd=command.folder, stdout=subprocess.PIPE, text=True, check=True)
            own.append(time.perf_counter() - start)
            if command.passed(done.stdout) != tests:
                raise SystemExit(f"{command.label} did not pass all {tests} tests")
    return [statistics.median(own) for own in times]


def write(folder: Path, name: str, text: str) -> None:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_scene(folder: Path, objects: Sequence[object]) -> None:
    """As main.oscene."""
    write(folder, "main.json", json.dumps({"objects": objects}))
    writer = PROJECTS / "tools/oscene.py"
    write(folder, "main.oscene", subprocess.check_output([sys.executable, writer, folder / "main.json"], text=True))


def target(wording: str, met: bool) -> str:
    return f"(target {wording}: {'met' if met else 'MISSED'})"
