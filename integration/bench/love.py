"""LÖVE: frames of Debian's mrrescue, the cost of isolating a test, and 2,000 specs beside busted."""
import resource
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

from measure import Command, medians, seconds_of, target, write
from rivals import busted
from suites import in_files, orchestrated

MRRESCUE = Path("/usr/share/games/mrrescue/mrrescue.love")
SUITE = Path(__file__).resolve().parents[1] / "love/mrrescue"
FRAMES, DRAWN_FRAMES, ROW, SPECS, ROUNDS = 30_000, 300, 1_000, 2_000, 5
LEAST_FRAMES, MOST_MS = 5_000, 50
PLAYING = """test("a", {{ play = true, frames = 99999 }}, function(t)
    require("tests.rescue").start(t)
    for turn = 1, {frames} / 30 do
        player.temperature, casualties = 0, 0
        t.tap(({{ "left", "s", "right", "d" }})[turn % 4 + 1], 30)
    end
    t.eq(state, STATE_INGAME)
end)
"""


def mrrescue(project: Path, tests: str) -> Path:
    """With these tests, if there are any, in place of the suite's."""
    shutil.copytree(SUITE, project, ignore=shutil.ignore_patterns("*.test.lua"))
    with zipfile.ZipFile(MRRESCUE) as archive:
        archive.extractall(project)
    if tests:
        write(project, "tests/a.test.lua", tests)
    return project


def cpu_seconds(command: Command) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    seconds = seconds_of(command, 1)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    # A process that nobody has waited for is not counted, so the real time is the lower bound.
    return max(seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def frames(build: Path, work: Path) -> None:
    for count in [FRAMES, DRAWN_FRAMES]:
        flags = ["--draw"] if count == DRAWN_FRAMES else []
        projects = [mrrescue(work / f"play{count}-{each}", PLAYING.format(frames=each)) for each in [0, count]]
        idle, busy = (cpu_seconds(orchestrated(build, project, *flags, players=1)) for project in projects)
        rate = count / (busy - idle)
        verdict = "with --draw" if flags else target(f"{LEAST_FRAMES:,}", rate >= LEAST_FRAMES)
        print(f"  {rate:,.0f} frames of mrrescue for each second of CPU {verdict}", flush=True)


def isolation(build: Path, work: Path) -> None:
    for name, count in [("an empty game", ROW), ("an empty game", 10 * ROW), ("mrrescue", ROW)]:
        tests = f'for n = 1, {count} do test("t" .. n, {{ play = true }}, function(t) t.isnil(mark) mark = n end) end'
        project = work / f"{name} {count}"
        if name == "mrrescue":
            mrrescue(project, tests)
        else:
            write(project, "main.lua", "")
            write(project, "tests/a.test.lua", tests)
        ms = seconds_of(orchestrated(build, project, "--engine", "love", players=1), count) * 1000 / count
        verdict = "with its love.load" if name == "mrrescue" else target(f"{MOST_MS} ms", ms <= MOST_MS)
        print(f"  {count:,} play-mode tests of {name} in a row, none lost: {ms:.1f} ms each {verdict}", flush=True)


def specs(build: Path, work: Path) -> None:
    for count, rounds in [(SPECS, ROUNDS), (10 * SPECS, 1)]:
        project = work / f"specs{count}"
        usual = busted(project, in_files(count, 20))[0]
        on_luajit = replace(usual, words=["luajit", *usual.words[1:]])
        ours, *theirs = medians([orchestrated(build, project, "--engine", "love"), usual, on_luajit], count, rounds)
        print(
            f"  {count:,} specs: {ours:.2f} s; busted {theirs[0]:.2f} s {target('no slower', ours <= theirs[0])};",
            f"busted on LuaJIT {theirs[1]:.2f} s {target('no slower', ours <= theirs[1])}",
            flush=True,
        )


def run(build: Path, work: Path) -> None:
    if not MRRESCUE.exists() or not shutil.which("love"):
        print("  SKIPPED, as it needs Debian's love and mrrescue")
        return
    for part in [frames, isolation, specs]:
        part(build, work)
