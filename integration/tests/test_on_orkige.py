"""What we ship opens on Orkige's own player by itself, if ORKIGE_REAL_PLAYER names one, and on ours."""
import os
import shutil

import pytest
from engines import REAL_PLAYER, display  # noqa: F401
from harness import PLAYER, ROOT, TESTD, oscene, playing, thing, write


@pytest.fixture(params=["ours", "real"])
def play(request, desk):
    """Runs a project's tests with --run-tests, in a scratch folder, and returns what the player said."""
    is_real = request.param == "real"
    if is_real and not REAL_PLAYER:
        pytest.skip("ORKIGE_REAL_PLAYER does not name a player")
    scratch = write(desk.fresh("scratch"), {"empty": ""})
    env = {**os.environ, "GALLIUM_NOOP": "1", "ORKIGE_TEST_REPORT_DIR": str(scratch)}
    if is_real:
        env["DISPLAY"] = request.getfixturevalue("display")

    def run(project, count):
        player = REAL_PLAYER if is_real else PLAYER
        done = desk.command(player, "--project", project, "--run-tests", cwd=scratch, env=env)
        assert done.code == 0 and f"{count} passed" in done.text, done.text
        return done.text

    return run


def test_a_new_project_opens(desk, play):
    project = desk.fresh("new")
    project.mkdir()
    assert desk.command(TESTD, "init", project).code == 0
    play(project, 2)


@pytest.mark.parametrize("example", ["jumper-lua", "rifle-range", "tilt-maze"])
def test_every_scene_of_an_example_plays_with_nothing_missing(desk, play, example):
    game = shutil.copytree(ROOT / "projects" / example, desk.fresh("game"), ignore=shutil.ignore_patterns("tests"))
    scenes = [path.name for path in game.glob("scenes/*.oscene")]
    tests = [f'test("{name}", {{ scene = "scenes/{name}" }}, function(t) t.waitFrames(30) end)' for name in scenes]
    said = play(write(game, {"tests/a.test.lua": "\n".join(tests)}), len(scenes)).lower()
    assert not [word for word in ["not found", "cannot", "error:", "script error", "warning"] if word in said], said


def test_oscene_writes_the_components_that_have_a_form_of_their_own(desk, play):
    particles = {"texture": "dot.png", "emitOnStart": False, "burstCount": 7, "maxParticles": 10, "lifetimeMax": 0.7}
    parts = {"ParticleComponent": particles, "LineComponent": {"points": [[0, 0, 0], [1, 2, 3]]}}
    parts |= {"SpriteAnimationComponent": {}, "SoundComponent": {}}
    source = """play("a", function(t)
        local particles = world.getParticles("Sparks")
        t.eq({ particles:burst(0), particles:burst(0) }, { 7, 3 })
        t.wait(0.8)
        t.eq(particles:getLiveCount(), 0)
        t.eq(world.getComponent("Sparks", "line"):getPointCount(), 2)
        t.truthy(world.exists("Next"))
    end)"""
    dot = (ROOT / "projects/tilt-maze/assets/maze_disc.png").read_bytes()
    files = {"tests/a.test.lua": playing(source), "assets/dot.png": dot}
    play(desk.project(files, [thing("Sparks", parts), thing("Next")]), 1)


def test_oscene_refuses_a_setting_that_particles_lack():
    with pytest.raises(ValueError, match="particles have no 'speed'; they have texture, "):
        oscene.archive({"objects": [thing("Sparks", {"ParticleComponent": {"speed": 1}})]})
