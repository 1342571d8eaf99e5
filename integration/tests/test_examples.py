import json
import runpy
import shlex
import shutil
import struct
import zlib

import pytest
from harness import ROOT, oscene

PROJECTS = sorted(path.parent for path in ROOT.glob("projects/*/project.orkproj"))
SOURCES = sorted(path for path in ROOT.glob("projects/**/*.json") if path.parent.name in ("scenes", "assets"))


@pytest.mark.parametrize("project", PROJECTS, ids=lambda path: path.name)
def test_an_example_passes_alike_at_any_j(desk, project):
    runs = [desk.run(project, "--strict", mode=mode) for mode in ["standalone", "-j1", "-j4"]]
    for run in runs:
        run.assert_passed()
    assert runs[0].verdicts == runs[1].verdicts
    assert len({str(sorted((r["name"], r.get("frames"), r.get("output")) for r in run.tests)) for run in runs}) == 1


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_each_scene_matches_its_source(source):
    description = json.loads(source.read_text())
    built = source.with_suffix(".oprefab" if "root" in description else ".oscene")
    assert built.read_text() == oscene.archive(description), f"run: projects/tools/oscene.py {source} > {built}"


def test_each_picture_and_atlas_matches_its_source():
    def meaning(content):
        """Another zlib may compress the same pixels differently."""
        if not content.startswith(b"\x89PNG"):
            return content
        return struct.unpack_from(">II", content, 16), zlib.decompressobj().decompress(content[41:])

    for path, content in runpy.run_path(ROOT / "projects/tools/art.py")["files"]().items():
        assert meaning((ROOT / "projects" / path).read_bytes()) == meaning(content), "run: projects/tools/art.py"


def test_breaking_the_jump_fails_the_playthrough_readably(desk):
    game = shutil.copytree(ROOT / "projects/jumper-lua", desk.fresh("my game"))
    hero = game / "scripts/hero.component.lua"
    hero.write_text(hero.read_text().replace("velocity.y = tuning.jumpSpeed", "velocity.y = 0"))
    run = desk.run(game, "--test-filter", "playthrough")
    assert run.code == 1
    assert "lives after the first gap: expected 3, got 2" in run.out
    assert "| " + '        t.eq(run.lives, lives, "lives after " .. jump.over)' in run.out
    assert "| jumping the first gap from x = 5." in run.out

    [command] = [line.partition("rerun: ")[2] for line in run.out.splitlines() if "rerun: " in line]
    report = desk.fresh("again")
    assert desk.command(*shlex.split(command), "--report", report, report=report).verdicts == run.verdicts
