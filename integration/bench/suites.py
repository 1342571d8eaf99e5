"""The suites that several workloads share, and our two ways to run one."""
import shutil
import tempfile
from pathlib import Path
from typing import Iterable, Sequence

from measure import EXAMPLE, Command, passed_in, write

LEVEL = "scenes/main.oscene"
# A body falls asleep after 30 frames at rest. In Jolt, a nudge wakes it but does not put that off.
FRAMES_PER_NUDGE = 1
PLAY = f"""local function play(t, frames)
    local bodies, nothing = {{ world.getRigidBody("Hero") }}, Vector3(0, 0, 0)
    for _, crate in ipairs(world.findByTag("crate")) do bodies[#bodies + 1] = world.getRigidBody(crate.id) end
    t.eq(#bodies, 4)
    if frames > 0 then t.press("RETURN") end
    for _ = 1, frames // {FRAMES_PER_NUDGE} do
        for _, body in ipairs(bodies) do body:applyImpulse(nothing) end
        t.waitFrames({FRAMES_PER_NUDGE})
    end
    t.near(shared.run.seconds * 60, frames, 3)
end
"""


def in_files(tests: int, each: int) -> list[range]:
    """The numbers of the tests in each file."""
    return [range(first, min(first + each, tests)) for first in range(0, tests, each)]


def write_trivial(project: Path, files: Iterable[range]) -> None:
    for file, cases in enumerate(files):
        text = "".join(f'test("case {n}", function(t) t.eq({n} + 1, {n + 1}) end)\n' for n in cases)
        write(project, f"tests/f{file}.test.lua", text)


def write_played(project: Path, files: Iterable[range], frames: int) -> Path:
    """The example game, with tests that play its level with every dynamic body awake. Each name ends in odd or even."""
    shutil.copytree(EXAMPLE, project, ignore=shutil.ignore_patterns("tests"))
    head = f'{PLAY}local level = {{ scene = "{LEVEL}", frames = {frames + 10} }}\n'
    for file, cases in enumerate(files):
        names = (f"case {n} {'odd' if n % 2 else 'even'}" for n in cases)
        text = "".join(f'test("{name}", level, function(t) play(t, {frames}) end)\n' for name in names)
        write(project, f"tests/f{file}.test.lua", head + text)
    return project


def cold(program: Path, words: Sequence[str], project: Path, leaves: Sequence[str] = ()) -> Command:
    """Each run starts with an empty state folder beside the project, and must leave these files and an artifact there."""
    state = Path(tempfile.mkdtemp(dir=project.parent))
    report = state / "report.jsonl"

    def passed(output: str) -> int:
        for name in leaves:
            if not (state / name).exists():
                raise SystemExit(f"{program.name} wrote no {name}")
        return passed_in(report)(output)

    places = ["--project", ".", "--state-dir", str(state), "--report", str(report)]
    return Command(" ".join([program.name, *words]), [str(program), *words, *places], project, passed, state=state)


def orchestrated(build: Path, project: Path, *flags: str, players: int = 2) -> Command:
    return cold(build / "bin/orkige-testd", ["run", f"-j{players}", *flags], project, ["history.db"])


def standalone(build: Path, project: Path, *flags: str) -> Command:
    return cold(build / "bin/orkige_player", ["--run-tests", *flags], project)
