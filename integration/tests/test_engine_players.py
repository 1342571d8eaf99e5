"""`--engine orkige`: starting players, keeping them warm, and putting their state back between tests."""
import os
import signal
import socket

import pytest
from harness import body, is_running, playing, wait_for
from service import ENDLESS
from test_locale import xliff

A = "tests/a.test.lua"
THREE = playing('test("a", function() end) play("b", function() end) play("c", function() end)')

# For each kind of state: an expression that reads it, and a statement that changes it.
STATE = {
    "shared": ("shared.left", "shared.left = 1"),
    "shared itself": ("getmetatable(shared), rawget(_G, 'shared').new", "_G.shared = { new = 1 }"),
    "globals": ("left, math.left, string.rep('a', 2)", "_G.left, math.left, string.rep = 1, 2, tostring"),
    "libraries": ("script.require('scripts/lib.lua').count", "script.require('scripts/lib.lua').count = 5"),
    "saves": ("save.has('left')", "save.set('left', 1) save.flush()"),
    "progress": ("levels:resumeLevel(), levels:bestMoves(0)", "levels:setResumeLevel(1) levels:recordBestMoves(0, 3)"),
    "new cvars": ("cvar.exists('left')", "cvar.registerNumber('left', 1)"),
    "cvars": ("cvar.get('speed')", "cvar.set('speed', '9')"),
    "gravity": (
        "physics:getGravity().y, physics:isPaused()",
        "physics:setGravity(Vector3(0, 5, 0)) physics:setPaused(true)",
    ),
    "time scale": ("world.getTimeScale()", "world.setTimeScale(3)"),
    "language": ("locale.get(), loc('yes')", "locale.set('de')"),
    "tilt": ("devices:getTiltAngle(), devices:getTiltCalibration()", "t.tilt(0.5) devices:calibrateTilt()"),
    "keys": ("input.keyDown('SPACE'), actions:down('jump'), actions:released('jump')", "t.press('jump')"),
    "keys while input is off": ("input.keyDown('A')", "t.press('A') t.waitFrames(1) devices:disable()"),
    "game state": ("game.getState()", "game.setState('over')"),
    "volume": (
        "sound.getMasterVolume(), sound.getGroupVolume('music')",
        "sound.setMasterVolume(0.5) sound.setGroupVolume('music', 0.5)",
    ),
    "handlers": ("heard()", "events.subscribe('ping', function() _G.pinged = true end)"),
    "persistent objects": (
        "world.get('Ball'):isPersistent(), world.getTransform('Ball'):getPosition().x",
        "world.get('Ball'):setPersistent(true) world.getTransform('Ball'):setPosition(Vector3(4, 0, 0))",
    ),
}
DIRTY = """local physics, devices = PhysicsWorld.getSingleton(), InputManager.getSingleton()
local levels, actions = LevelManager.getSingleton(), InputActions.getSingleton()
cvar.registerNumber("speed", 1)
local function try(name, read, change)
    for round = 1, 2 do play(name .. " " .. round, function(t)
        local function heard() events.emit("ping") t.waitFrames(1) return pinged end
        print(read(heard))
        change(t)
        t.waitFrames(2)
        print(read(heard))
    end) end
end
"""


def counting(desk, engine):
    """Returns flags for the engine, and a function that gives the ids of the processes that they have started."""
    ids = desk.fresh("ids")
    wrapper = desk.script(f'echo $$ >>{ids}; exec {engine.command} "$@"')
    return ["--engine=orkige", "--engine-command", wrapper], lambda: [int(each) for each in ids.read_text().split()]


def test_one_warm_player_starts_each_test_as_a_new_one_would(desk, engine):
    tries = [
        f'try("{name}", function(heard) return {read} end, function(t) {change} end)'
        for name, (read, change) in STATE.items()
    ]
    unit = '<trans-unit id="yes"><source>Yes</source><target>Ja</target></trans-unit>'
    files = {A: playing(DIRTY + "\n".join(tries)), "scripts/lib.lua": "return { count = 0 }"}
    files["loc/de.xlf"] = xliff('source-language="en" target-language="de"', unit)
    project = desk.project(files, [body("Ball", [0, 0, 0])], {"localisation": "loc"})
    flags, started = counting(desk, engine)
    warm = desk.run(project, *flags, "--strict", mode="-j1")
    warm.assert_passed(2 * len(STATE))
    assert len(started()) == 1
    fresh = desk.run(project, *flags, "--isolation=process", "--exclude", " 2")
    for name in STATE:
        before, after = fresh[f"{name} 1"]["output"].splitlines()
        assert before != after, name
        assert warm[f"{name} 1"]["output"] == warm[f"{name} 2"]["output"] == f"{before}\n{after}\n", name
    assert len(started()) > len(STATE)


def test_presets_are_in_place_before_init_and_gone_afterwards(desk, engine):
    script = """function init()
        cvar.registerNumber("speed", 1)
        shared.seen = { save.getNumber("coins", 0), cvar.getNumber("speed") }
    end"""
    source = """for round = 1, 2 do
        test("set", { scene = "scenes/main.oscene", save = { coins = 3 }, cvars = { speed = 4 } },
            function(t) t.eq(shared.seen, { 3, 4 }) end)
        play("unset", function(t) t.eq(shared.seen, { 0, 2 }) end)
    end"""
    files, objects = {"scripts/hero.component.lua": script}, [body("Hero", [0, 0, 0], ["hero"])]
    run = desk.suite(
        playing(source), *engine.flags, "--cvar=speed=2", "--strict", files=files, objects=objects, mode="-j1"
    )
    run.assert_passed(4)


@pytest.mark.parametrize("options", ["{}", '{ scene = "scenes/main.oscene" }'], ids=["frameless", "play"])
def test_a_failure_that_only_a_warm_player_has_is_a_pass_with_a_warning(desk, engine, options):
    # The guest does not look inside the metatables of the engine's types.
    source = f"""test("NAME", {options}, function(t)
        local meta = getmetatable(Vector3(0, 0, 0))
        t.isnil(meta.mark) meta.mark = 1
    end)"""
    project = desk.project({f"tests/{name}.test.lua": source.replace("NAME", name) for name in "ab"})
    run = desk.run(project, *engine.flags, mode="-j1")
    run.assert_passed(2)
    assert run.warnings and all("state may leak" in each and "expected nil" in each for each in run.warnings)
    desk.run(project, *engine.flags, "--isolation=process", "--strict").assert_passed(2)


def test_an_after_all_that_fails_only_in_a_warm_player_gives_that_warning_too(desk, engine):
    source = """afterAll(function(t)
        local meta = getmetatable(Vector3(0, 0, 0))
        t.isnil(meta.mark) meta.mark = 1
    end)
    play("a", print) play("b", print)"""
    run = desk.suite(playing(source), *engine.flags, "--strict", mode="-j1")
    assert run.code == 1 and set(run.statuses.values()) == {"pass"}
    assert run.warnings and all("state may leak" in each and "expected nil" in each for each in run.warnings)


def test_a_method_that_a_test_adds_to_a_type_is_gone_in_the_next(desk, engine):
    source = """for _ = 1, 2 do
        play("adds", function() print(Vector3.twice) function Vector3.twice(v) return v.x * 2 end end)
    end"""
    run = desk.suite(playing(source), *engine.flags, "--strict", mode="-j1")
    assert (run.code, [test["output"] for test in run.tests]) == (0, ["nil\n"] * 2)


def test_one_file_is_shared_out_among_players(desk, engine):
    source = playing('for i = 1, 600 do play("t" .. i, function(t) t.waitFrames(3) end) end')
    flags, started = counting(desk, engine)
    run = desk.suite(source, *flags, "--strict")
    run.assert_passed(600)
    assert len({test["player"] for test in run.tests}) == 2
    # A process can play about 250 tests.
    assert 3 <= len(started()) <= 4 and not any(map(is_running, started()))


def assert_one_error(run, codes, *texts):
    assert run.code in codes and not [test for test in run.tests if test["name"] in ("a", "b", "c")], run.text
    assert all(run.err.count(text) == 1 for text in texts), run.text


@pytest.mark.parametrize(
    "script, complaint",
    [
        ("echo 'no such library' >&2; exit 127", "no such library"),
        ("kill -SEGV $$", "SIGSEGV"),
        ("exit 0", "did not start"),
    ],
)
def test_a_player_that_dies_as_it_starts_is_one_error(desk, script, complaint):
    run = desk.suite(THREE, "--engine=orkige", "--engine-command", desk.script(script))
    assert_one_error(run, [3], complaint, "--engine-command takes")


def test_no_display_is_one_error(desk, engine, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    assert_one_error(desk.suite(THREE, *engine.flags), [3], "found no display", "xvfb-run")


def test_a_port_in_use_is_one_error(desk, engine):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        run = desk.suite(THREE, *engine.flags, "--engine-port", port, mode="-j1")
    assert_one_error(run, [3], f"cannot use port {port}")
    desk.suite(THREE, *engine.flags, "--engine-port", port, "--isolation=process", mode="-j1").assert_passed(3)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_no_process_and_no_file_outlives_a_run(desk, engine, how):
    flags, started = counting(desk, engine)
    scratch = desk.fresh("tmp")
    scratch.mkdir()
    running = desk.start(desk.project({A: ENDLESS}), *flags, mode="-j1", env={**os.environ, "TMPDIR": str(scratch)})
    running.player_of("endless")
    running.process.send_signal(how)
    running.finish()
    wait_for(lambda: not any(map(is_running, started())), "the player's end")
    wait_for(lambda: not list(scratch.iterdir()), "an empty temporary folder")


def test_a_player_that_is_killed_from_outside_costs_no_test(desk, engine):
    flags, started = counting(desk, engine)
    # The time zone is the one thing by which a test can tell processes apart.
    first = desk.fresh("first")
    wrapper = desk.script(f'[ -e {first} ] && export TZ=UTC0 || export TZ=EAST-5; touch {first}; exec {flags[2]} "$@"')
    source = 'test("sticky", function() while os.date("%H", 0) ~= "00" do end end)'
    running = desk.start(desk.project({A: source}), *flags[:2], wrapper, "--strict", mode="-j1")
    running.player_of("sticky")
    os.kill(started()[0], signal.SIGKILL)
    running.finish().assert_passed(1)
