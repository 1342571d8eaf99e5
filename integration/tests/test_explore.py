"""`explore`: goals, what it learns, where it runs, and what it shows."""
import os
import pty
import re
import shutil
import signal

import pytest
from browser import Page, start_chromium
from exploring import body_of, corridor, explore, start_exploring
from harness import ROOT, TESTD, body, playing, scene, thing, wait_for, write
from service import Server

END = "shared.x == 120"
BUG = 'assert(x < 100 or not input.keyDown("F"))'
WON = 'game.getState() == "won"'


def example(desk, name):
    return shutil.copytree(ROOT / "projects" / name, desk.fresh("game"), ignore=shutil.ignore_patterns("tests"))


def outcome_of(run):
    """All of a search that must not depend on its players."""
    return [run.of(kind) for kind in ["finding", "map", "search", "coverage"]]


def test_the_jumper_is_won_by_a_test_that_passes_on_both_engines(desk, engine):
    project = example(desk, "jumper-lua")
    run = explore(desk, project, "--goal", WON, "--out", project / "tests", "--ignore", "lost-body", frames=3_000_000)
    run.assert_passed(1)
    assert run.of("search")[0]["frames"] < 3_000_000 and len(body_of(run.of("finding")[0])) < 20, run.text
    desk.run(project, "--strict").assert_passed(1)
    desk.run(project, "--strict", *engine.flags).assert_passed(1)


def test_a_goals_inputs_are_moved_to_the_middle_of_the_frames_that_work(desk):
    window = (
        'local down = input.keyDown("F") if down and not self.was and x >= 50 and x <= 58 then shared.won = true end'
    )
    run = explore(
        desk,
        corridor(desk, window + " self.was = down if x > 0 and not input.keyDown('D') then shared.x = 0 end"),
        "--goal",
        "shared.won",
    )
    run.assert_passed(1)
    survived, tried = re.search(r"in (\d+) of (\d+) cases", run.of("finding")[0]["source"]).groups()
    assert survived == tried != "0", run.text


def test_a_goal_that_is_not_reached_fails_and_says_where_the_search_never_got(desk):
    far = body("Exit", [30, 0, 0], bodyType=0)
    run = explore(desk, corridor(desk, objects=[far, body("Door", [5, 1, 0], bodyType=0)]), "--goal", "shared.x > 120")
    assert run.code == 1 and run.tests[0]["message"].endswith("it never came near Exit"), run.text


def test_a_goal_that_raises_is_not_yet_true(desk):
    project = corridor(desk, "if x == 120 then shared.prize = { won = true } end")
    explore(desk, project, "--goal", "shared.prize.won -- a comment", "--out", project / "tests").assert_passed(1)
    desk.run(project, "--strict").assert_passed(1)
    run = explore(desk, project, "--goal", "shard.x == 1", "--state", "no.such", frames=2000)
    assert run.code == 1 and "it raised an error each time: attempt to index a nil value" in run.text
    assert ["--state no.such raised an error each time" in each for each in run.warnings] == [True]


def test_a_state_that_the_search_cannot_see_can_be_named(desk):
    # The combination is in an upvalue, each wrong key starts it again, and all of it is on one line.
    lock = """local depth, was = 0, false
    function shared.depth() return depth end
    function update() local a, b = input.keyDown("A"), input.keyDown("B") """ + (
        'if (a or b) and not was then depth = (a ~= b and a == (("ABBABAABBBAABABBAABA"):sub(depth + 1, depth + 1) == "A"))'
        " and depth + 1 or 0 end was = a or b shared.open = depth == 20 end"
    )
    project = desk.project({"scripts/lock.component.lua": lock}, [thing("Lock", {"lock": {}})])
    explore(desk, project, "--goal", "shared.open", "--state", "shared.depth()", frames=2_000_000).assert_passed(1)
    assert explore(desk, project, "--goal", "shared.open", frames=200_000).code == 1


#: What a script reads, and the verb that the test then has.
INPUTS = {
    "an action": ('InputActions.getSingleton():pressed("jump")', 't.press("jump")'),
    "a stick": ('math.abs(math.abs(InputActions.getSingleton():value2("move").y) - 0.5) < 0.01', 't.axis("move+y"'),
    "a key's code": ("InputManager.getSingleton():isKeyDown(KeyEventData.KeyCode.KC_Z)", 't.press("Z")'),
    "a gamepad's button": ('input.gamepadButton("north")', 't.padDown("north")'),
    "the tilt": ("InputManager.getSingleton():getTiltAngle() < -1", "t.tilt(-1.2)"),
    "a finger": ("select(2, input.touch(1)) > 1100", "{1200, "),
    "the mouse": ('input.pointerDown("right")', ', "right")'),
}


@pytest.mark.parametrize("kind", INPUTS)
def test_it_learns_the_input_that_scripts_read(desk, kind):
    reading, verb = INPUTS[kind]
    run = explore(desk, corridor(desk, f"shared.got = shared.got or {reading}"), "--goal", "shared.got")
    run.assert_passed(1)
    assert verb in "".join(body_of(run.of("finding")[0])), run.text


def test_it_clicks_its_way_through_a_menu(desk):
    goal = 'game.getState() == "playing"'
    run = explore(desk, example(desk, "tilt-maze"), "--goal", goal)
    run.assert_passed(1)
    assert 't.click("play")' in body_of(run.of("finding")[0])


def test_it_starts_from_the_input_of_tests_and_from_nothing_else_that_they_do(desk):
    # The door opens after a code that no search would guess.
    door = """self.typed = self.typed or ""
    for key in ("ABCEFGHIJK"):gmatch(".") do
      if input.keyDown(key) and self.typed:sub(-1) ~= key then self.typed = (self.typed .. key):sub(-9) end
    end
    self.isOpen = self.isOpen or self.typed == "KAJBICHEG"
    assert(not self.isOpen or x < 100) assert(shared.x >= 0)"""
    tests = """play("types", function(t) for key in ("KAJBICHEG"):gmatch(".") do t.tap(key) t.waitFrames(1) end end)
    play("cheats", function(t) shared.x = -5 end)"""
    project = corridor(desk, door)
    assert explore(desk, project, frames=30_000).code == 0
    run = explore(desk, write(project, {"tests/a.test.lua": playing(tests)}), frames=100_000)
    assert [each["confirmed"] for each in run.of("finding")] == [True] and 't.press("D")' in run.text, run.text


def test_a_tests_save_does_not_count_towards_a_goal(desk):
    preset = 'test("rich", { scene = "scenes/main.oscene", save = { coins = 9 } }, function(t) t.waitFrames(2) end)'
    project = corridor(desk, 'assert(save.getNumber("coins") < 9 or x < 50)', files={"tests/a.test.lua": preset})
    run = explore(desk, project, "--goal", 'save.getNumber("coins") > 0', frames=5000)
    assert (run.code, run.of("finding")) == (1, []), run.text
    assert "save = {coins = 9}" in explore(desk, project).of("finding")[0]["source"]


def test_a_projects_own_goals_are_searched_for_and_run_ignores_them(desk):
    goals = f"""explore("the end", {{ scene = "scenes/main.oscene", goal = function() return {END} end }})
    explore("beyond", {{ scene = "scenes/main.oscene", goal = function() return shared.x > 120 end }})"""
    project = corridor(desk, files={"tests/level/a.explore.lua": goals})
    assert desk.run(project).code == 4
    run = explore(desk, project, "--out", project / "tests")
    assert (run.code, run.statuses) == (1, {"the end": "pass", "beyond": "fail"}), run.text
    desk.run(project, "--strict").assert_passed(1)


def test_a_seed_and_a_frame_budget_give_the_same_result_on_any_players(desk):
    project = corridor(desk, BUG)
    first = explore(desk, project, "-j1", "--seed", 3)
    assert first.code == 1
    assert outcome_of(explore(desk, project, "-j5", "--seed", 3)) == outcome_of(first)
    server = Server(desk, "-j2")
    assert outcome_of(explore(desk, project, "--server", server.address, "--seed", 3)) == outcome_of(first)
    assert outcome_of(explore(desk, project, "--seed", 4)) != outcome_of(first)


def test_a_timed_search_says_how_to_repeat_it(desk):
    project = corridor(desk, BUG)
    timed = explore(desk, project, "--for", 0.3, frames=None)
    frames = re.search(r"--frames (\d+) repeats this search", timed.out)[1]
    assert outcome_of(explore(desk, project, frames=frames)) == outcome_of(timed)


def test_a_player_that_is_killed_changes_nothing(desk):
    project = corridor(desk, BUG)
    running = start_exploring(
        desk, project, "-j2", "--frames", 400_000, "--log-level", "info", stderr=open(desk.folder / "log", "wb")
    )
    wait_for(lambda: "found: " in (desk.folder / "log").read_text(), "a finding")
    os.kill(running.children()["p1"], signal.SIGKILL)
    assert outcome_of(running.finish())[:3] == outcome_of(explore(desk, project, frames=400_000))[:3]


def test_an_interrupted_search_keeps_what_it_found_and_a_terminal_shows_its_progress(desk):
    project = corridor(desk, BUG)
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm"}
    running = start_exploring(desk, project, "--for", 600, "--out", project / "tests", stdout=theirs, env=environment)
    os.close(theirs)
    shown = b""
    while not re.search(rb"exploring: \d+ frames, \d+ states, 1 finding, \d+ of \d+ lines", shown):
        shown += os.read(ours, 4096)
    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    os.close(ours)
    assert run.code == 130 and [each["confirmed"] for each in run.of("finding")] == [True], run.text
    assert desk.run(project).summary["errors"] == 1


def test_nothing_is_written_without_out_and_no_edited_test_is_overwritten(desk):
    project = corridor(desk, BUG)
    before = sorted(project.rglob("*"))
    explore(desk, project)
    assert sorted(project.rglob("*")) == before
    out = desk.fresh("out")
    for _ in range(2):
        explore(desk, project, "--out", out)
    [written] = out.iterdir()
    written.write_text("-- mine")
    explore(desk, project, "--out", out)
    assert written.read_text() == "-- mine" and len(list(out.iterdir())) == 2


def test_a_finding_is_also_run_on_the_chosen_engine(desk, engine):
    run = explore(desk, corridor(desk, BUG), *engine.flags)
    assert (run.code, run.warnings) == (1, []), run.text
    run = explore(desk, corridor(desk, "self.n = (self.n or 0) + 1 assert(self.n < 700)"), *engine.flags)
    assert run.code == 1 and ["on --engine orkige its test was skipped" in each for each in run.warnings] == [True]


def explore_file(source):
    return {"tests/a.explore.lua": source}


#: The flags, the project's further files, and a part of the error.
MISTAKES = {
    "a goal that is no expression": (["--goal", "shared.x = 1"], {}, "--goal 'shared.x = 1' is not a Lua expression"),
    "a state that is no expression": (["--state", "x +"], {}, "--state 'x +' is not a Lua expression"),
    "a goal that is a function": (["--goal", "function() return 1 end"], {}, "an expression, and not a function"),
    "a goal that never returns": (["--goal", "(function() while true do end end)()"], {}, "never returns"),
    "a scene that is not there": ([], explore_file('explore("a", { scene = "gone.oscene" })'), "cannot start"),
    "an empty goal": (["--goal", ""], {}, "it is empty"),
    "a misspelt scene": (["--scene", "scenes/mian.oscene"], {}, 'did you mean "scenes/main.oscene"'),
    "two budgets": (["--for", "1"], {}, "--for cannot be used with --frames"),
    "a file in the way": (["--out", "/dev/null/tests"], {}, "--out /dev/null/tests cannot be made"),
    "a misspelt field": ([], explore_file('\nexplore("a", { scene = "s", gaol = print })'), "a.explore.lua:2: "),
    "no scene": ([], explore_file('explore("a", {})'), 'explore("a") needs a scene'),
    "a goal that is no function": ([], explore_file('explore("a", { scene = "s", goal = true })'), "a function"),
    "a file that declares nothing": ([], explore_file(""), "tests/a.explore.lua: it declares nothing"),
    "a file that does not compile": ([], explore_file("explore("), "tests/a.explore.lua:1: "),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_exits_2_and_says_what_it_is(desk, mistake):
    flags, files, message = MISTAKES[mistake]
    run = explore(desk, corridor(desk, files=files), *flags)
    assert run.code == 2 and message in run.err, run.text


def test_a_game_that_fails_at_once_ends_the_search(desk):
    run = explore(desk, corridor(desk, "error('at once')"), "--for", 600, frames=None)
    assert run.code == 1 and len(run.tests) == 1, run.text
    run = explore(desk, corridor(desk, "error('at once')"), "--ignore", "script-error")
    assert run.code == 1 and "could not get past this" in run["can be played"]["message"], run.text


def test_a_goal_is_not_dropped_or_met_in_silence(desk):
    never = 'explore("a", { scene = "./scenes/main.oscene", goal = function() return false end })'
    project = corridor(desk, files={**explore_file(never), "b.explore.lua": never})
    run = explore(desk, project, "--scene", "scenes/main.oscene", frames=500)
    assert run.statuses == {"a": "fail"} and run.warnings[0].startswith("b.explore.lua is not read"), run.text
    assert explore(desk, corridor(desk), "--goal", "shared.x").warnings == [
        "The goal is true before the game is played."
    ]
    replayed = desk.command(TESTD, "replay", run.report, "--project", project)
    assert replayed.code == 2 and "cannot be replayed" in replayed.err


def test_it_types_and_submits_text(desk):
    form = """function init(self)
      self.factory = GuiFactory()
      self.gui = GuiManager(self.factory, "gui_default", "General")
      self.factory:loadLayout("form.oui")
    end
    function update(self)
      local entry = self.gui:findTextEntry("age")
      shared.sent = shared.sent or entry:wasSubmitted() and entry:getText() ~= ""
    end"""
    files = {"scripts/form.component.lua": form, "assets/form.oui": "[TextEntry age]\nposition = 10 10\nsize = 200 40"}
    explore(desk, desk.project(files, [thing("Form", {"form": {}})]), "--goal", "shared.sent").assert_passed(1)


def test_a_scene_that_the_budget_does_not_reach_gets_a_warning(desk):
    scenes = {f"scenes/s{i}.oscene": scene(thing("Nobody")) for i in range(10)}
    run = explore(desk, corridor(desk, files=scenes), *(f"--scene={name}" for name in scenes), frames=1)
    assert len(run.tests) + len(run.warnings) == 10 and "the budget ran out first" in run.warnings[0], run.text


def test_only_the_scenes_that_are_named_are_started(desk):
    project = corridor(desk, files={"scenes/other.oscene": scene(thing("Nobody"))})
    assert [each["file"] for each in explore(desk, project, frames=500).tests] == ["scenes/main.oscene"]
    run = explore(desk, project / "scenes/other.oscene", frames=500)
    assert [each[:2] for each in run.verdicts] == [("scenes/other.oscene", "shows no bug, but reads no input")]


def test_the_page_shows_where_the_search_has_been_and_where_it_never_got(desk):
    project = corridor(desk, "if x > 120 then\n print('never')\n end", objects=[body("Exit", [30, 0, 0], bodyType=0)])
    html = desk.folder / "page.html"
    run = explore(desk, project, "--junit", desk.folder / "junit.xml")
    assert desk.command(TESTD, "report", run.report, "--project", project, "--html", html).code == 0
    driver = start_chromium()
    try:
        page = Page(driver).open(html)
        assert page.text(".map .caption").endswith("It never came near Exit.")
        left, _, width, _ = page.painted(".map canvas", "dynamic")
        assert left + width < page.painted(".map canvas", "fail")[0]
        assert "print('never')" in page.text("section.unreached") and page.complaints() == []
    finally:
        driver.quit()
