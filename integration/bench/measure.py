"""Writes projects, and times whole commands from start to exit."""
import contextlib
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterator, Sequence

from usage import peak_of_child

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
    environment: dict[str, str] = field(default_factory=dict)
    # A folder that is emptied before each run.
    state: Path | None = None
    # Runs at the same time, on the rest of the tests.
    partner: "Command | None" = None
    # A slow one may take its turn in only one of this many rounds.
    every: int = 1

    def parts(self) -> list["Command"]:
        return [self, *(self.partner.parts() if self.partner else [])]


@dataclass
class Peaks:
    """Resident memory in MB."""

    # Of any one process, children included.
    largest: float
    # Of the command's first process alone.
    own: float


def passed_in(report: Path) -> Callable[[str], int]:
    def passed(_: str) -> int:
        with open(report, "rb") as artifact:
            artifact.seek(max(0, report.stat().st_size - 4096))
            return int(json.loads(artifact.read().splitlines()[-1])["passed"])

    return passed


@contextlib.contextmanager
def running(
    command: Command, tests: int, under: Sequence[str] = ()
) -> Iterator[tuple[float, list[subprocess.Popen[bytes]]]]:
    """Gives the time at which its processes were started, and them. Afterwards, insists that every test passed."""
    parts = command.parts()
    for part in parts:
        if part.state:
            shutil.rmtree(part.state, ignore_errors=True)
            part.state.mkdir(parents=True)
    with contextlib.ExitStack() as stack:
        logs = [stack.enter_context(tempfile.TemporaryFile("w+", errors="replace")) for _ in parts]
        processes = []
        start = time.perf_counter()
        for part, log in zip(parts, logs):
            words, environment = [*under, *part.words], os.environ | part.environment
            process = subprocess.Popen(
                words, cwd=part.folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
            processes.append(stack.enter_context(process))
            stack.callback(process.terminate)
        yield start, processes

        passed = 0
        for part, log, process in zip(parts, logs, processes):
            code = process.wait()
            log.seek(0)
            if code != 0:
                raise SystemExit(f"{command.label} exited with {code}:\n{log.read()[-2000:]}")
            passed += part.passed(log.read())
    if passed != tests:
        raise SystemExit(f"{command.label} passed {passed:,} tests, not {tests:,}")


def seconds_of(command: Command, tests: int) -> float:
    with running(command, tests) as (start, processes):
        for process in processes:
            process.wait()
        return time.perf_counter() - start


def medians(commands: list[Command], tests: int | Sequence[int], rounds: int) -> list[float]:
    """Seconds for each command. They take turns, so that the machine's moods fall on all alike."""
    counts = [tests] * len(commands) if isinstance(tests, int) else tests
    times: list[list[float]] = [[] for _ in commands]
    for turn in range(rounds):
        for command, count, own in zip(commands, counts, times, strict=True):
            if turn % command.every == 0:
                own.append(seconds_of(command, count))
    return [statistics.median(own) for own in times]


def peaks(command: Command, tests: int) -> Peaks:
    """From one run that is not timed. `own` is sampled, so it can miss the last two milliseconds."""
    own = 0.0
    with tempfile.NamedTemporaryFile("r") as figures:
        # Through GNU time: a child of this process would start out with our own peak.
        with running(command, tests, ["/usr/bin/time", "-f", "%M", "-a", "-o", figures.name]) as (_, processes):
            wrapper = processes[0]
            while wrapper.poll() is None:
                own = max(own, peak_of_child(wrapper.pid))
                time.sleep(0.002)
        return Peaks(max(map(int, figures.read().split())) / 1024, own)


def own_cpu_seconds(command: Command, tests: int) -> float:
    """Of the command's first process, with all its threads and none of its children."""
    with running(command, tests) as (_, processes):
        os.waitid(os.P_PID, processes[0].pid, os.WEXITED | os.WNOWAIT)
        user, system = Path(f"/proc/{processes[0].pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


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


def at_most(ratio: float, most: float) -> str:
    return f"{ratio:.2f}x {target(f'at most {most}x', ratio <= most)}"
