"""Jolt and Bullet: which one a run has, and what happens where Jolt is missing."""
import json
import platform
import shutil

import pytest
from harness import PLAY, PLAYER, ROOT, TESTD, body, is_sanitized, playing, thing

FALL = playing('play("falls", function(t) t.wait(1) t.lt(world.getTransform("Ball"):getPosition().y, 1) end)')
BALL = [body("Ball", [0, 5, 0], bodyType=2)]


def test_a_run_records_its_physics(desk, jolt):
    for physics in ["jolt", "bullet"]:
        run = desk.suite(FALL, "--physics", physics, objects=BALL)
        run.assert_passed(1)
        assert run.records[0]["physics"] == physics


@pytest.mark.parametrize("example", ["jumper-lua", "rifle-range", "tilt-maze"])
def test_the_examples_pass_on_bullet_too(desk, example):
    desk.run(ROOT / "projects" / example, "--physics", "bullet").assert_passed()


def test_an_artifact_that_names_no_physics_is_replayed_on_bullet(desk, jolt):
    floor = body("Floor", [0, 0, 0], bodyType=0)
    source = playing('play("lands", function(t) t.wait(2) end)')
    project = desk.project({"tests/a.test.lua": source}, objects=[floor, body("Ball", [0.7, 3, 0], bodyType=2)])
    for physics, code in [("bullet", 0), ("jolt", 1)]:
        run = desk.run(project, "--physics", physics, "--trace", "all")
        del run.records[0]["physics"]
        run.report.write_text("".join(json.dumps(record) + "\n" for record in run.records))
        assert desk.command(TESTD, "replay", run.report, "--project", project).code == code


@pytest.fixture
def old_processor(desk):
    """A player on a processor without AVX2."""
    if platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("this needs qemu-x86_64, from the package qemu-user")
    if is_sanitized():
        pytest.skip("qemu-user cannot map a sanitizer's shadow memory")
    return desk.script(f'exec qemu-x86_64 -cpu Nehalem {PLAYER} "$@"')


def test_a_processor_without_avx2_uses_bullet(desk, jolt, old_processor):
    project = desk.project({"tests/a.test.lua": FALL}, objects=BALL)
    report = desk.fresh("report")
    run = desk.command(old_processor, "--run-tests", "--project", project, "--report", report, report=report)
    run.assert_passed(1)
    assert run.records[0]["physics"] == "bullet"
    refused = desk.command(old_processor, "--run-tests", "--project", project, "--physics", "jolt")
    assert refused.code == 3 and "--physics bullet" in refused.text, refused.text
    assert "AVX2" in desk.command(old_processor, "--version").out


def test_a_player_without_jolt_gets_no_work_from_a_run_that_has_it(desk, jolt, old_processor):
    project = desk.project({"tests/a.test.lua": FALL}, objects=BALL)
    run = desk.run(project, "--player", old_processor, mode="-j1")
    assert run.code == 3 and run.of("start") == [] and "--physics bullet" in run.text, run.text
    desk.run(project, "--player", old_processor, "--physics", "bullet", mode="-j1").assert_passed(1)


def test_five_hundred_bodies_at_one_spot_stay_within_the_memory_limit(desk, jolt):
    pile = [body(f"B{index}", [0, 0, 0], bodyType=2) for index in range(500)]
    run = desk.suite(playing('play("pile", function(t) t.waitFrames(5) end)'), "--memory-limit", "64M", objects=pile)
    run.assert_passed(1)


def test_a_body_takes_a_shapes_outline(desk, jolt):
    cup = (ROOT / "integration/conformance/sequences/project/assets/cup.oshape").read_text()
    objects = [
        body("Cup", [0, 0, 0], bodyType=0, shapeType=3, shapeAsset="cup.oshape"),
        body("Ball", [0, 5, 0], bodyType=2, shapeType=1, radius=0.4),
    ]
    source = f"""test("rests inside", {PLAY}, function(t)
      t.wait(3) t.near(world.getTransform("Ball"):getPosition().y, 0.4, 0.03)
    end)"""
    project = desk.project({"tests/a.test.lua": source, "assets/cup.oshape": cup}, objects=objects)
    desk.run(project).assert_passed(1)
    run = desk.run(project, "--physics", "bullet")
    assert run.code == 1 and "needs --physics jolt" in run.text, run.text


def test_orkige_has_no_bullet(desk, engine):
    run = desk.suite(FALL, *engine.flags, "--physics", "bullet", objects=[thing("Ball")])
    assert run.code == 2 and "always simulates with Jolt" in run.err, run.text


def test_a_player_that_was_copied_without_its_libraries_gets_no_work_that_needs_jolt(desk, jolt):
    lone = shutil.copy(PLAYER, desk.folder)
    assert "Jolt is missing" in desk.command(lone, "--version").out
    project = desk.project({"tests/a.test.lua": 'test("a", function() end)'})
    assert "no player that fits has Jolt" in desk.run(project, "--player", lone).text
    desk.run(project, "--player", lone, "--physics", "bullet").assert_passed(1)
    report = desk.folder / "both.jsonl"
    both = desk.command(shutil.copy(TESTD, desk.folder), "run", project, "--report", report, report=report)
    both.assert_passed(1)
    assert both.of("meta")[0].get("physics", "bullet") == "bullet"
