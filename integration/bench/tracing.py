"""What tracing and coverage cost tests that pass, on one player."""
from pathlib import Path

from measure import Command, medians, target, write, write_scene
from suites import in_files, orchestrated, write_played

ROUNDS, MOST = 9, 0.05
LEVEL_TESTS, LEVEL_FRAMES = 50, 300
LARGE_TESTS, LARGE_FRAMES, OBJECTS, ENTRIES = 5, 60, 2_000, 10_000
KEEPER = f"""function init()
    shared.frames, shared.stock = 0, {{}}
    for n = 1, {ENTRIES} do shared.stock[n] = {{ count = n }} end
end
function update()
    shared.frames = shared.frames + 1
    shared.stock[shared.frames].count = 0
end
"""
DRIFTER = """function update(self, dt)
    local position = self.transform:getPosition()
    position.y = position.y + dt
    self.transform:setPosition(position)
end
"""


def write_large(project: Path) -> Path:
    """Every tenth object moves, and one entry of `shared` changes in each frame."""
    things = [
        {"id": f"Thing{n}", "components": {"TransformComponent": {}, "SpriteComponent" if n % 10 else "drifter": {}}}
        for n in range(OBJECTS)
    ]
    write_scene(project, [{"id": "Keeper", "components": {"keeper": {}}}, *things])
    write(project, "scripts/keeper.component.lua", KEEPER)
    write(project, "scripts/drifter.component.lua", DRIFTER)
    body = f"t.waitFrames({LARGE_FRAMES}) t.eq(shared.stock[{LARGE_FRAMES}].count, 0)"
    tests = (f'test("case {n}", {{ scene = "main.oscene" }}, function(t) {body} end)\n' for n in range(LARGE_TESTS))
    write(project, "tests/a.test.lua", "".join(tests))
    return project


def records(command: Command, kind: str) -> int:
    """How many of these the artifact of its last run has."""
    assert command.state
    return (command.state / "report.jsonl").read_text().count(f'{{"record":"{kind}"')


def compare(build: Path, project: Path, tests: int) -> None:
    settings: dict[str, list[str]] = {
        "--trace off": ["--trace", "off"],
        "--trace failed, the default": [],
        "--trace all": ["--trace", "all"],
        "--coverage": ["--coverage", str(project.parent / "lcov.info")],
    }
    commands = [orchestrated(build, project, *flags, players=1) for flags in settings.values()]
    _, default, traced, covered = commands
    traced.every = covered.every = 3
    seconds = medians(commands, tests, ROUNDS)
    if records(traced, "trace") != tests or not records(covered, "coverage"):
        raise SystemExit("a run did not record the traces or the coverage that it was asked for")
    for label, command, each in zip(settings, commands, seconds):
        cost = each / seconds[0] - 1
        verdict = target(f"at most {MOST:.0%}", cost <= MOST) if command is default else ""
        print(f"    {label:28} {each * 1000:7.0f} ms {cost:+8.1%} {verdict}".rstrip(), flush=True)


def run(build: Path, work: Path) -> None:
    print(f"  {LEVEL_TESTS} tests of {LEVEL_FRAMES} frames on the example level")
    compare(build, write_played(work / "level", in_files(LEVEL_TESTS, 10), LEVEL_FRAMES), LEVEL_TESTS)
    print(
        f"  {LARGE_TESTS} tests of {LARGE_FRAMES} frames, with {OBJECTS:,} objects and {ENTRIES:,} tables in `shared`"
    )
    compare(build, write_large(work / "large"), LARGE_TESTS)
