"""A scene of 50,000 objects beside one of 5,000: read, parsed, built, played for a frame and put away."""
from pathlib import Path

from measure import Command, medians, passed_in, write, write_scene

SIZES = [0, 5_000, 50_000]


def make(folder: Path, size: int) -> None:
    """In trees of ten, with a sprite on each object and a script on each root."""
    objects = [
        {
            "id": f"Thing{n}",
            "parent": f"Thing{n - n % 10}" if n % 10 else "",
            "components": {"TransformComponent": {"position": [n, 0, 0]}, "SpriteComponent" if n % 10 else "idle": {}},
        }
        for n in range(size)
    ]
    write_scene(folder, objects)
    write(folder, "scripts/idle.component.lua", "function update() end")
    check = f't.eq(world.exists("Thing{size - 1}"), {size} > 0)'
    write(folder, "tests/a.test.lua", f'test("loads", {{ scene = "main.oscene" }}, function(t) {check} end)')


def run(build: Path, work: Path) -> None:
    report = work / "report.jsonl"
    player = [str(build / "bin/orkige_player"), "--run-tests", "--project", ".", "--report", str(report)]
    for size in SIZES:
        make(work / str(size), size)
    empty, small, large = medians(
        [Command(str(size), player, work / str(size), passed_in(report)) for size in SIZES], 1, rounds=9
    )
    print(f"  5,000 objects {(small - empty) * 1000:.1f} ms, 50,000 objects {(large - empty) * 1000:.1f} ms,", end=" ")
    print(f"each less the {empty * 1000:.1f} ms of an empty scene: {(large - empty) / (small - empty):.1f}x")
