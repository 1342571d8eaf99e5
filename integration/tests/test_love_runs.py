"""Whole games on LÖVE, and the commands and flags that work with any engine."""
import shutil
import zipfile
from pathlib import Path

import pytest
from harness import DEEP, ROOT, TESTD, write
from loving import game, needs_love, play, run
from service import Background, Server

pytestmark = needs_love

ORCHARD = ROOT / "projects/orchard"
MRRESCUE = Path("/usr/share/games/mrrescue/mrrescue.love")


@pytest.fixture
def mrrescue(desk):
    if not MRRESCUE.exists():
        pytest.skip("Debian's mrrescue is not installed")
    project = shutil.copytree(ROOT / "integration/love/mrrescue", desk.fresh("mrrescue"))
    with zipfile.ZipFile(MRRESCUE) as archive:
        archive.extractall(project)
    return project


def outcome_of(result):
    result.assert_passed()
    return {each["name"]: [each.get(key) for key in ["state", "frames", "screenshots"]] for each in result.tests}


def test_the_example_is_the_same_at_any_j_drawn_or_stubbed(desk):
    usual = outcome_of(desk.run(ORCHARD, mode="-j1"))
    assert len(usual) == 16
    assert outcome_of(desk.run(ORCHARD, mode="-j4")) == usual == outcome_of(desk.run(ORCHARD, "--draw"))


def test_mrrescue_is_the_same_at_any_j_drawn_or_stubbed(desk, mrrescue):
    usual = outcome_of(desk.run(mrrescue, mode="-j1"))
    assert len(usual) == 12 and outcome_of(desk.run(mrrescue, mode="-j4")) == usual
    # Drawing takes ten seconds for each test that gets past the countdown.
    drawn = outcome_of(
        desk.run(mrrescue, "--draw", *([] if DEEP else ["--test-filter", "spray", "--test-filter", "menus"]))
    )
    assert drawn.items() <= usual.items() and len(drawn) >= 6


def test_no_test_of_a_long_row_is_lost(desk):
    count = 1000 if DEEP else 200
    main = "sound = love.audio.newSource(love.sound.newSoundData(99)) function love.update() sound:play() end"
    tests = f'for i = 1, {count} do play("t" .. i, function(t) t.isnil(mark) mark = i t.tap("a") end) end'
    result = play(desk, main, tests)
    result.assert_passed(count)
    assert not result.of("attempt")


WALKER = """x = 0
function love.update()
    if love.keyboard.isDown("right") then x = x + 1 end
end
function love.draw() love.graphics.points(x, 0) end
function unused()
    return 1
end"""
WALKS = 'play("walks", function(t) t.tap("right", 3) t.eq(x, 3) end)'


def test_coverage_counts_the_lines_of_the_game(desk):
    lcov = desk.fresh("lcov")
    files = {
        "never.lua": "-- words\nreturn 1",
        "spec/a_spec.lua": 'it("a", function() require("lib") end)',
        "lib.lua": "x = 1",
    }
    play(desk, WALKER, WALKS + ' play("fails", function(t) t.fail() end)', "--coverage", lcov, files=files)
    scripts = {part.split()[0].rpartition("/")[2]: part.split() for part in lcov.read_text().split("SF:")[1:]}
    assert scripts.keys() == {"main.lua", "never.lua", "lib.lua"}
    assert {"DA:1,2", "DA:7,0", "LF:8", "LH:7"} <= set(scripts["main.lua"])
    assert "DA:2,0" in scripts["never.lua"] and "DA:1,1" in scripts["lib.lua"]


def test_replay_notices_a_game_that_has_changed(desk):
    project = game(desk, WALKER, WALKS)
    recorded = run(desk, project).report
    again = desk.command(TESTD, "replay", recorded, "--project", project)
    assert again.code == 0 and "1 matched" in again.out and "not sandboxed" in again.err
    write(project, {"main.lua": WALKER.replace("points(x, 0)", "points(x, 1)")})
    assert desk.command(TESTD, "replay", recorded, "--project", project).code == 1


def test_the_determinism_check_finds_a_game_that_depends_on_the_order_of_pairs(desk):
    play(desk, WALKER, WALKS, "--check-determinism").assert_passed()
    result = play(
        desk, WALKER + " for _, y in pairs({ a = 1, b = 2 }) do x = y end", 'play("a", print)', "--check-determinism"
    )
    assert result["a"]["message"].startswith("not deterministic: at frame 1, screen.digest")


def test_retries_shards_failed_and_smoke(desk):
    mark = desk.fresh("mark")
    flaky = f'play("flaky", function(t) local f = io.open("{mark}") io.open("{mark}", "w") t.truthy(f) end)'
    project = game(desk, WALKER, WALKS + flaky, {"spec/a_spec.lua": 'it("a", function() end)'})
    result = run(desk, project, "--retries", 1)
    assert result.code == 0 and result["flaky"]["flaky"] and result.of("trace")[0]["matched"] is False

    shards = [run(desk, project, "--shard", f"{index}/2") for index in [1, 2]]
    merged = desk.command(TESTD, "merge", *(each.report for each in shards), "-o", desk.fresh("merged"))
    assert merged.code == 0 and sorted(len(each.tests) for each in shards) == [1, 2], merged.text

    mark.unlink()
    assert "--engine love --test" in run(desk, project).out
    assert desk.run(project, "--failed").statuses == {"flaky": "pass"}
    write(project, {"main.lua": "function love.update() n = (n or 0) + 1 assert(n < 50) end"})
    assert run(desk, project, "--smoke", "--test", "main.lua").statuses == {"compiles": "pass", "plays": "error"}


def test_watch_plays_the_game_as_it_was_saved(desk):
    project = game(desk, WALKER, WALKS)
    watching = Background(desk, [TESTD, "run", project, "--engine", "love", "-j1", "--watch"])
    watching.wait_for_log("(?s)1 passed, 0 failed.*watching")
    write(project, {"main.lua": WALKER.replace("x + 1", "x + 2")})
    watching.wait_for_log("expected 3, got 6")
    watching.stop()


def test_a_server_gives_love_only_the_runs_that_ask_for_it(desk):
    server = Server(desk)
    worker = server.worker("--engine", "love")
    server.wait_for_players(1)
    assert "clients can run any code with this worker's rights" in worker.log
    project = shutil.copytree(ORCHARD, desk.fresh("orchard"), ignore=shutil.ignore_patterns("snapshots"))
    server.run(project, "--update-snapshots").assert_passed(16)
    assert (project / "tests/snapshots/title.png").read_bytes().startswith(b"\x89PNG")
    other = desk.project({"tests/a.test.lua": 'test("a", print)'})
    assert "has the engine love, and this run has not asked for that" in server.run(other).text
    server.player()
    server.wait_for_players(2)
    assert server.run(other).summary["engine"].startswith("headless")


def explore(desk, project, *flags):
    report = desk.fresh("report")
    return desk.command(TESTD, "explore", project, "--report", report, *flags, report=report)


def test_explore_reaches_a_goal_and_finds_a_bug_and_their_tests_run(desk):
    main = WALKER + '\nfunction love.keypressed(key) if key == "e" and x > 20 then door.open() end end'
    project = game(desk, main, files={"orkige-test.toml": 'engine = "love"'})
    flags = ["--goal", "x > 400", "--state", "math.floor(x / 20)", "--frames", 200_000, "--out", project / "tests"]
    result = explore(desk, project, *flags)
    assert result.code == 1, result.text
    assert {(each["kind"], each["confirmed"]) for each in result.of("finding")} == {
        ("goal", True),
        ("script-error", True),
    }
    assert "play = true" in result.of("finding")[0]["source"]
    assert desk.run(project).statuses == {"main.lua reaches x > 400": "pass", "main.lua:9 raises no error": "error"}


def test_explore_catches_apples_in_the_example(desk):
    result = explore(desk, ORCHARD, "--frames", 30_000)
    assert result.code == 0 and result.statuses == {"three apples can be caught": "pass"}, result.text
