"""One frame of the example level with every dynamic body awake, beside Bullet alone; and a fresh world, in frames."""
import statistics
import subprocess
from pathlib import Path

from measure import EXAMPLE, at_most, seconds_of, target
from suites import FRAMES_PER_NUDGE, LEVEL, in_files, standalone, write_played

FRAMES, WORLDS, PER_FILE, ROUNDS = 30_000, 500, 10, 7
MOST_STEPS, REAL_TIME, MOST_FRAMES = 4, 500, 50


def run(build: Path, work: Path) -> None:
    # Less the time of one test that plays no frames, which takes out the start of the process.
    empty = standalone(build, write_played(work / "empty", [range(1)], 0))
    long = standalone(build, write_played(work / "long", [range(1)], FRAMES))
    many = standalone(build, write_played(work / "many", in_files(WORLDS + 1, PER_FILE), 0))
    bullet = [str(each) for each in [build / "tests/bare_step_bench", EXAMPLE, LEVEL, FRAMES, FRAMES_PER_NUDGE]]
    rounds = []
    for _ in range(ROUNDS):
        start = seconds_of(empty, 1)
        frame = (seconds_of(long, 1) - start) * 1e6 / FRAMES
        world = (seconds_of(many, WORLDS + 1) - start) * 1e6 / WORLDS
        rounds.append((float(subprocess.check_output(bullet)), frame, world))
    step, frame, world = (statistics.median(each[column] for each in rounds) for column in range(3))

    speed = 1e6 / 60 / frame
    print(f"  a bare Bullet step       {step:7.1f} us")
    print(f"  a frame, with scripts    {frame:7.1f} us  {at_most(frame / step, MOST_STEPS)}")
    print(f"  {'':36} {speed:,.0f}x real time {target(f'{REAL_TIME}x', speed >= REAL_TIME)}")
    print(f"  a test that only begins  {world:7.1f} us  {world / frame:.1f} frames", end=" ")
    print(target(f"at most {MOST_FRAMES}", world / frame <= MOST_FRAMES))
    print(
        "  That is a fresh world with all around it: its Lua state, its file, its first frame, its end and its record."
    )
