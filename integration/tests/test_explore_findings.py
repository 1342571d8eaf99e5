"""`explore`: each kind of bug is found once, and its test fails until the bug is mended."""
import pytest
from exploring import HERO, SCRIPT, body_of, corridor, explore
from harness import body, playing, scene, thing, write

FIRE = 'x > 60 and input.keyDown("F")'
SPAWNS = """if input.keyDown("F") then
  shared.n = (shared.n or 0) + 1 world.spawn("assets/a.oprefab", "A" .. shared.n)
end"""
#: Line 2 of the hero's script with a bug and without it, the kind of finding, and a part of its message.
BUGS = {
    "a nil": (f"if {FIRE} then self.gun:fire() end", "", "script-error", f"{SCRIPT}:2: attempt to index a nil"),
    "a message that varies": (f"if {FIRE} then error(tostring({{}})) end", "", "script-error", f"{SCRIPT}:2: table"),
    "a loop": (f"while {FIRE} do world.findByTag('enemy') end", "", "hang", f"{SCRIPT}:2: "),
    "a shared value": (f"shared.aim = {FIRE} and 0 / 0 or 1", "shared.aim = 'none'", "not-finite", "shared.aim is nan"),
    "a field": (f"self.aim = {{ x = {FIRE} and 0 / 0 or 1 }}", "", "not-finite", "self.aim.x in "),
    "a scale": (
        f"if {FIRE} then self.transform:setScale(Vector3(1, 1 / 0, 1)) end",
        "",
        "not-finite",
        "the scale of Hero is infinite",
    ),
    "a list": (
        f"self.log = self.log or {{}} if {FIRE} then self.log[#self.log + 1] = x end",
        "",
        "growth",
        f"the entries of self.log in {SCRIPT} keep growing",
    ),
    "subscriptions": (
        f'if {FIRE} then events.subscribe("hit", print) end',
        "",
        "growth",
        f"the subscriptions made at {SCRIPT}:2 keep growing",
    ),
}


@pytest.mark.parametrize("bug", BUGS)
def test_a_bug_is_found_once_and_its_test_fails_until_it_is_mended(desk, bug):
    broken, mended, kind, message = BUGS[bug]
    project = corridor(desk, broken)
    run = explore(desk, project, "--out", project / "tests/found", frames=40_000)
    [finding] = run.of("finding")
    assert (run.code, finding["kind"], finding["confirmed"]) == (1, kind, True), run.text
    assert message in run[finding["name"]]["message"] and len(run.tests) == 1
    pressed = sorted(line.split('"')[1] for line in body_of(finding) if line.startswith(("t.press", "t.tap")))
    assert pressed == ["D", "F"], finding["source"]

    assert desk.run(project).code == 1
    desk.run(write(project, {SCRIPT: HERO % (mended, "")}), "--strict").assert_passed(1)


def test_no_input_of_a_test_can_be_dropped(desk):
    combination = """for _, key in ipairs({ "A", "B", "C" }) do
      if input.keyDown(key) and key == ("ABC"):sub(self.next, self.next) then self.next = self.next + 1 end
    end assert(self.next < 4 or x < 30)"""
    project = corridor(desk, combination, "self.next = 1")
    [finding] = explore(desk, project).of("finding")
    lines = finding["source"].splitlines()
    inputs = [i for i, line in enumerate(lines) if line.strip().startswith(("t.press", "t.tap", "t.release"))]
    assert len(inputs) == 4, finding["source"]
    write(project, {f"tests/without{i}.test.lua": "\n".join(lines[:i] + lines[i + 1 :]) for i in inputs})
    desk.run(project).assert_passed(4)


FALLS = """function update(self)
  self.rigidbody:setLinearVelocity(Vector3(input.keyDown("D") and 4 or 0, self.rigidbody:getLinearVelocity().y, 0))
  if self.transform:getPosition().y < %s then self.transform:teleport(Vector3(0, 1, 0), Quaternion(1, 0, 0, 0)) end
end"""


def ledge(desk, respawn_at):
    floor = body("Floor", [0, -0.5, 0], bodyType=0, halfExtents=[2, 0.5, 2])
    return desk.project({SCRIPT: FALLS % respawn_at}, [floor, body("Hero", [0, 1, 0], ["hero"], friction=0)])


def test_a_body_that_falls_for_ever_is_lost_and_one_that_comes_back_is_not(desk):
    project = ledge(desk, "-math.huge")
    run = explore(desk, project, "--out", project / "tests")
    assert run.code == 1 and '"Hero" falls out of the level' in run["Hero is lost"]["message"], run.text
    assert desk.run(project).code == 1
    desk.run(write(project, {SCRIPT: FALLS % -30}), "--strict").assert_passed(1)
    explore(desk, ledge(desk, -30), "--strict").assert_passed(1)


def test_things_that_grow_together_are_one_leak(desk):
    spark = 'function init(self) self.trail = { 1, 2 } events.subscribe("wind", print) end'
    files = {"scripts/spark.component.lua": spark, "assets/a.oprefab": scene(thing("A", {"spark": {}}), root="A")}
    run = explore(desk, corridor(desk, SPAWNS, files=files))
    assert list(run.statuses) == ["the objects named A# grow without bound"], run.text


def test_an_error_that_only_much_repetition_reaches(desk):
    fills = 'self.n = (self.n or 0) + 1 self[self.n] = true assert(self.n < 5000, "full")'
    run = explore(desk, corridor(desk, fills), frames=3000)
    assert run.code == 1 and f"script error at {SCRIPT}:2" in run.statuses, run.text


def test_an_error_in_shutdown_needs_no_input(desk):
    project = desk.project({SCRIPT: "function shutdown() error('late') end"}, [thing("Hero", {"hero": {}})])
    [finding] = explore(desk, project).of("finding")
    assert finding["confirmed"] and body_of(finding) == ["t.waitFrames(3)"]


def test_a_fall_that_the_game_has_noticed_is_only_a_warning(desk):
    project = ledge(desk, "-5 then shared.isDead = true elseif false")
    run = explore(desk, project)
    assert run.code == 0 and ["the game may have noticed" in each for each in run.warnings] == [True], run.text


def test_an_invariant_that_raises_in_a_helper(desk):
    invariant = 'explore("near", { scene = "scenes/main.oscene", always = script.require("tests/near.lua") })'
    files = {"tests/a.explore.lua": invariant, "tests/near.lua": "return function() assert(shared.x < 9) end"}
    run = explore(desk, corridor(desk, files=files))
    assert [(each["kind"], each["confirmed"]) for each in run.of("finding")] == [("invariant", True)], run.text


def test_a_broken_invariant(desk):
    invariant = 'explore("near", { scene = "scenes/main.oscene", always = function() return shared.x < %d end })'
    project = corridor(desk, files={"tests/a.explore.lua": invariant % 100})
    run = explore(desk, project, "--out", project / "tests")
    [finding] = run.of("finding")
    assert (run.code, finding["kind"], finding["confirmed"]) == (1, "invariant", True), run.text
    assert desk.run(project).code == 1
    desk.run(write(project, {"tests/a.explore.lua": invariant % 121}), "--strict").assert_passed(1)


#: Each looks like a bug at first.
SOUND = {
    "a list with a bound": "self.log = self.log or {} table.insert(self.log, x) "
    "if #self.log > 3000 then table.remove(self.log) end",
    "timers that end": 'if input.keyDown("F") then timer.after(5, print) end',
    "an infinity that is meant": "local NEVER = math.huge\n shared.best = x > 60 and x or NEVER",
    "a heavy frame": "if x == 60 and not self.isDone then self.isDone = true for _ = 1, 300000 do\n x = x + 1\n end end",
}


@pytest.mark.parametrize("code", SOUND)
def test_what_only_looks_like_a_bug_is_no_finding(desk, code):
    run = explore(desk, corridor(desk, SOUND[code]), "--strict", frames=40_000)
    run.assert_passed(1)
    [script] = run.of("coverage")
    assert [line for line, hits in script["lines"] if hits == 0] == []


def test_the_engines_warning_deep_in_a_level_is_a_warning_with_a_test(desk):
    project = corridor(desk, f'if {FIRE} then music.play("a", "assets/" .. "gone.ogg") end')
    run = explore(desk, project)
    assert run.code == 0 and len(run.warnings) == 1 and "gone.ogg" in run.warnings[0], run.text
    assert [each["confirmed"] for each in run.of("finding")] == [True]
    assert explore(desk, project, "--strict").code == 1


def test_a_call_that_only_the_headless_engine_refuses_is_no_error(desk):
    run = explore(desk, corridor(desk, f'if {FIRE} then http.get("http://localhost/") end'))
    assert run.code == 0 and ["not available" in each for each in run.warnings] == [True], run.text


def test_a_bug_that_a_new_process_does_not_show_is_only_a_warning(desk):
    # Only the search visits keys in their sorted order.
    keys = "".join(f"k{i:02} = 1, " for i in range(40))
    sorted_keys = f"""local last, isSorted = "", true
      for key in pairs({{ {keys} }}) do last, isSorted = key, isSorted and key > last end
      assert(not isSorted or x < 9)"""
    run = explore(desk, corridor(desk, sorted_keys), frames=5000)
    assert run.code == 0 and ["in a new process its test passed" in each for each in run.warnings] == [True], run.text


def test_a_bug_that_needs_the_games_random_numbers_keeps_its_seed(desk):
    project = corridor(desk, "assert(x ~= self.mine)", "self.mine = math.random(1, 120)")
    run = explore(desk, project, "--seed", 7, "--out", project / "tests")
    assert run.code == 1 and "seed = 7" in run.of("finding")[0]["source"]
    frames = {desk.run(project, "--seed", seed).tests[0]["frames"] for seed in [0, 1, 2]}
    assert frames == {run.tests[0]["frames"]}


def test_a_kind_of_finding_can_be_turned_off(desk):
    project = corridor(desk, BUGS["a shared value"][0], files={"orkige-test.toml": 'ignore = ["not-finite"]'})
    run = explore(desk, project)
    assert (run.code, run.of("finding")) == (0, []), run.text
    run = explore(desk, corridor(desk, "shared.aim = 0 / 0 assert(x < 9)"), "--ignore", "not-finite")
    assert [each["kind"] for each in run.of("finding")] == ["script-error"], run.text


def test_no_growth_in_a_test_of_ones_own(desk):
    source = """play("leaks", function(t) t.noGrowth(function() t.tap("F") t.waitFrames(1) end) end)
    play("steady", function(t) t.noGrowth(function() t.waitFrames(2) end) end)
    play("idle", function(t) t.noGrowth(function() end) end)"""
    files = {"tests/a.test.lua": playing(source), "assets/a.oprefab": scene(thing("A"), root="A")}
    run = desk.run(corridor(desk, SPAWNS, files=files))
    assert run.statuses == {"leaks": "fail", "steady": "pass", "idle": "error"}, run.text
    assert "the objects named A# keep growing: 32 after 32 rounds, and 128 after 128" in run.text
