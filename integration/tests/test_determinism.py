"""`run --check-determinism`."""
import pytest

from harness import ROOT, playing, thing, write
from service import Server

WAITS = playing('play("x", function(t) t.waitFrames(10) end)')


def game(desk, script, source=WAITS):
    files = {"tests/a.test.lua": source, "scripts/brain.component.lua": script}
    return desk.project(files, [thing("Bat", {"TransformComponent": {}, "brain": {}})])


@pytest.mark.parametrize("example", ["jumper-lua", "rifle-range", "tilt-maze"])
def test_the_examples_pass(desk, example):
    outcome = desk.run(ROOT / "projects" / example, "--check-determinism")
    outcome.assert_passed()
    assert not outcome.of("trace") and not outcome.warnings


@pytest.mark.parametrize("mode", ["-j1", "-j4", "server"])
def test_a_game_that_moves_by_the_clock_fails_at_the_frame_and_the_object(desk, mode):
    script = """local frames = 0
      function update(self) frames = frames + 1
        if frames >= 4 then self.transform:setPosition(Vector3(os.clock(), os.clock() * 1e6 % 1000, 0)) end end"""
    project = game(desk, script)
    desk.run(project, mode=mode).assert_passed(1)
    outcome = desk.run(project, "--check-determinism", mode=mode)
    assert (outcome.code, outcome["x"]["status"]) == (1, "fail")
    assert "not deterministic: at frame 4, the position of the object 'Bat' is (" in outcome["x"]["message"]
    [trace] = outcome.of("trace")
    assert (trace["matched"], trace["differsAt"]) == (False, 4)
    assert "--check-determinism" in outcome.out.split("rerun: ")[1]


def test_a_game_that_depends_on_the_order_of_two_keys_fails_every_time(desk):
    script = "function init() for kind in pairs({ bat = 1, wolf = 2 }) do shared.first = shared.first or kind end end"
    outcome = desk.run(game(desk, script), "--check-determinism", "--repeat", 8)
    assert outcome.summary["failed"] == 8
    for record in outcome.tests:
        assert f'at frame 1, shared.first is "bat" on {record["player"]} and "wolf" on ' in record["message"]


def test_a_difference_in_the_middle_of_a_long_string_is_found(desk):
    script = """function init()
      for kind in pairs({ a = 1, b = 2 }) do shared.map = ("."):rep(9999) .. kind .. ("."):rep(9999) end end"""
    message = desk.run(game(desk, script), "--check-determinism")["x"]["message"]
    assert "at frame 1, shared.map is " in message and "(19999 bytes, hash " in message and len(message) < 1000


def test_a_loop_whose_order_does_not_matter_passes_and_lists_keep_theirs(desk):
    script = """function init()
      shared.sum, shared.text = 0, ""
      for _, worth in pairs({ a = 1, b = 2, 3, [true] = 4 }) do shared.sum = shared.sum + worth end
      for _, letter in pairs({ "a", "b", "c" }) do shared.text = shared.text .. letter end
      print(os.clock(), {}) end"""
    source = playing('play("x", function(t) t.eq({ shared.sum, shared.text }, { 10, "abc" }) end)')
    desk.run(game(desk, script, source), "--check-determinism").assert_passed(1)


@pytest.mark.parametrize("first", ["a", "b"])
def test_a_verdict_that_differs_with_the_same_frames_fails(desk, first):
    source = playing(
        f'play("x", function(t) for key in pairs({{ a = 1, b = 2 }}) do return t.eq(key, "{first}") end end)'
    )
    outcome = desk.run(game(desk, "", source), "--check-determinism")
    assert outcome["x"]["status"] == "fail" and "every frame matched, but its status is" in outcome["x"]["message"]


def test_other_verdicts_stay_what_they_are(desk):
    source = playing(
        """play("fails", function(t) t.fail("no") end)
        play("skips", function(t) t.skip("later") end)
        test("lost scene", { scene = "scenes/none.oscene" }, function() end)
        test("never", { scene = "scenes/main.oscene", skip = "why" }, function() end)
        describe("d", function() afterAll(function() error("hook") end) play("passes", function() end) end)
        test("plain", function() end)"""
    )
    project = game(desk, "", source)
    usual, checked = desk.run(project), desk.run(project, "--check-determinism")
    assert sorted(checked.verdicts) == sorted(usual.verdicts) and checked.statuses == usual.statuses


def test_one_process_does_not_pass_a_check_that_the_config_asks_for(desk):
    project = write(game(desk, ""), {"orkige-test.toml": "check-determinism = true"})
    refused = desk.run(project, mode="standalone")
    assert refused.code == 2 and "one process cannot check determinism" in refused.err
    desk.run(project, "--check-determinism=false", mode="standalone").assert_passed(1)
    assert desk.run(project).records[0]["checkDeterminism"]


def test_a_server_with_one_player_waits_for_a_second_and_says_so(desk):
    server = Server(desk, "--player-wait", 1)
    server.player("--name", "alone")
    server.wait_for_players(1)
    project = game(desk, "")
    outcome = server.run(project, "--check-determinism")
    assert outcome.code == 3 and "needs a second player like alone" in outcome.err
    assert (outcome.summary["passed"], outcome.summary["notRun"]) == (0, 1)
    server.player()
    server.wait_for_players(2)
    server.run(project, "--check-determinism").assert_passed(1)
