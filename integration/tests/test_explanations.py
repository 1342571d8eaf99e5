"""What the console and `trace` say of a failure's cause."""
import json

import pytest
from harness import PLAY, ROOT, TESTD, archive, body, playing, thing, write
from loving import needs_love
from loving import play as play_love

COUNTER = """function init() shared.hero = { coins = 0, name = "Ann" } end
local frame = 0
function update()
    frame = frame + 1
    if frame == 7 then shared.hero.coins = 2 end
end
"""


def scripted(desk, script, tests, *flags, **options):
    objects = [thing("Hero", {"TransformComponent": {"position": [1, 2, 3]}, "hero": {}})]
    return desk.suite(playing(tests), *flags, files={"scripts/hero.component.lua": script}, objects=objects, **options)


def details(run, name):
    return run[name].get("details", "").splitlines()


def trace(desk, run, *flags):
    shown = desk.command(TESTD, "trace", run.report, *flags)
    assert shown.code == 0, shown.text
    return shown.out


def test_an_error_shows_the_locals_of_the_calls_that_led_to_it(desk, anywhere):
    script = """local function damage(target, amount)
    local armour = target.armour
    return amount - armour.rating
end
function update(self, dt)
    local wolf, note = { hp = 3, tags = { "wild" } }, "a\\nb"
    damage(wolf, 2.5)
end
""".replace(
        "\\\\", "\\"
    )
    run = scripted(desk, script, 'play("a", function(t) t.waitFrames(2) end)', mode=anywhere)
    shown = details(run, "a")
    assert shown[:6] == [
        "values on that line:",
        "  amount = 2.5",
        "  armour = nil",
        "locals at scripts/hero.component.lua:3:",
        '  target = {hp = 3, tags = {"wild"}}',
        "locals at scripts/hero.component.lua:7:",
    ]
    assert '  note = "a\\nb"' in shown and "      armour = nil\n" in run.out


def test_a_check_shows_its_operands(desk):
    run = scripted(
        desk,
        COUNTER,
        """local LIMIT, calls = 5, 0
local function impure() calls = calls + 1 return calls end
test("locals", function(t) local a, b = 1, 2 t.truthy(a > b) end)
test("lines", function(t)
    local list, at = { { x = 4 } }, 1
    t.falsy(list[at].x < LIMIT -- not a comment's name
        and impure() > 0, "nor a string's")
end)
test("no call of the project's is repeated", function(t) t.eq(calls, 1) end)
test("large", function(t) local big = {} for i = 1, 999 do big[i] = i end t.fail() end)
play("getters", function(t) assert(world.getTransform("Hero"):getPosition().y > LIMIT) end)
play("always", function(t) t.always(function() return shared.hero.coins < 1 end) t.wait(1) end)
""",
    )
    assert details(run, "locals") == ["values on that line:", "  a = 1", "  b = 2"]
    assert details(run, "lines")[:5] == [
        "values on that line:",
        "  list[at].x = 4",
        "  at = 1",
        "  LIMIT = 5",
        "locals at tests/a.test.lua:6:",
    ]
    assert run["no call of the project's is repeated"]["status"] == "pass"
    assert details(run, "large")[1] == "  big = {... over 200 entries}"
    assert details(run, "getters")[1] == '  world.getTransform("Hero"):getPosition().y = 2.0'
    assert details(run, "always") == ["the check read:", "  shared.hero.coins = 2"]


WAITS = """local function coins() return shared.hero.coins end
play("limit", function(t)
    local name = "Bob"
    t.waitUntil(function()
        local enough = coins() >= 3
        return enough or shared.hero.name == name
    end, 20)
end)
test("budget", { scene = "scenes/main.oscene", frames = 30 }, function(t)
    t.waitUntil(function() return shared.boss.hp == 0 end)
end)
"""


def test_a_wait_that_gives_up_shows_what_its_condition_read(desk, anywhere):
    run = scripted(desk, COUNTER, WAITS.replace("shared.boss.hp", "shared.boss"), mode=anywhere)
    assert details(run, "limit") == [
        "the condition read:",
        '  shared.hero.name = "Ann", unchanged since frame 1',
        '  name = "Bob", unchanged since frame 1',
        "  shared.hero.coins = 2 since frame 7, and 0 before",
    ]
    assert details(run, "budget")[1] == "  shared.boss = nil, unchanged since frame 1"


@pytest.mark.parametrize("tracing", ["off", "all"])
def test_without_a_rerun_it_shows_the_last_values(desk, tracing):
    assert "  shared.hero.coins = 2" in details(scripted(desk, COUNTER, WAITS, "--trace", tracing), "limit")


def test_an_error_that_the_game_hid_is_listed_if_the_test_fails(desk):
    script = """local frame = 0
local function pay(shop) shared.paid = shop.price end
function update() frame = frame + 1 if frame >= 3 then pcall(pay) end end
"""
    tests = 'play("a", function(t) t.waitFrames(5) t.eq(shared.paid, 1) end) play("b", function(t) t.wait(1) end)'
    run = scripted(desk, script, tests)
    hidden = "scripts/hero.component.lua:2: attempt to index a nil value (local 'shop')"
    assert details(run, "a") == ["errors that the game caught with pcall:", f"  frame 3: {hidden} (4 times)"]
    assert hidden in run.out and not details(run, "b")
    assert f"3  the game catches {hidden}" in trace(desk, run)


def test_one_cause_is_shown_once_with_the_names_of_its_tests(desk):
    tests = 'for i = 1, 37 do play("case " .. i, function(t) t.wait(1) end) end test("other", function(t) t.fail() end)'
    run = scripted(desk, 'function update() error("broken") end', tests, "-q")
    assert run.summary["errors"] == 37 and run.out.count('| function update() error("broken") end') == 1
    group = run.out.partition("37 tests have one cause (-v explains each):\n    scripts/hero.component.lua:1: broken")[
        2
    ]
    assert all(f"::case {i} (" in group for i in range(1, 38)) and "::other" not in group
    assert scripted(desk, 'function update() error("broken") end', tests, "-v").out.count("rerun: ") == 38


def test_a_wrong_layer_is_named(desk):
    layers = archive("orkige.olayers", 1, ["Default", "ghost"], *map(bool, [1, 0, 0, 1]))
    run = desk.suite(
        playing('play("lands", function(t) t.wait(1) t.gt(world.getTransform("Hero"):getPosition().y, 0) end)'),
        objects=[body("Floor", [0, 0, 0], bodyType=0), body("Hero", [0, 2, 0], layer="ghost")],
        files={"physics.olayers": layers},
        settings={"physics.layers": "physics.olayers"},
    )
    overlap = "'Hero' (layer ghost) enters 'Floor' (layer Default)"
    assert "since their layers do not collide" in run.out and overlap in run.out and overlap in trace(desk, run)
    frame = trace(desk, run, "--frame", 30)
    assert '    RigidBodyComponent.layer = "ghost"' in frame and 'RigidBodyComponent.collidesWith = {"ghost"}' in frame


MENU = """local factory, gui
function init()
    factory = GuiFactory()
    gui = GuiManager(factory, "gui_default", "OrkigeProject")
    for row, id in ipairs({ "play", "quit" }) do
        factory:createButton(id, "", 9, id:upper(), Vector2(10, 50 * row), 4, Vector2(100, 40), "", 1)
    end
    factory:createLabel("title", 9, "Hello", Vector2(0, 0), "", 1, false)
    timer.after(0.05, function() gui:findWidget("play"):setEnabled(false) end)
end
"""


def test_a_click_says_who_disabled_the_button_or_what_can_be_clicked(desk):
    tests = 'for _, id in ipairs({ "play", "start" }) do play(id, function(t) t.wait(0.1) t.click(id) end) end'
    run = scripted(desk, MENU, tests)
    assert run["play"]["message"].endswith("it is disabled (by scripts/hero.component.lua:9)")
    assert run["start"]["message"].endswith("there is no such widget; these can be clicked: quit")
    account = trace(desk, run, "--test", "::play")
    assert "'play' is now GuiButton \"PLAY\", disabled; it takes no click: it is disabled (by scripts/" in account
    first = json.loads(trace(desk, run, "--test", "::play", "--frame", 1, "--json"))
    assert first["widgets"]["play"] == {"kind": "GuiButton", "rect": [10, 50, 100, 40], "z": 1, "text": "PLAY"}
    assert first["window"] == [1280, 720] and first["scene"] == "scenes/main.oscene"


def test_a_trace_has_the_fields_of_scripts(desk):
    script = """local speed = 1
function init(self) self.bag, self.stats, mood = { "key" }, shared, "calm" end
function update(self) speed = speed * 2 self.bag[2] = speed > 4 and "lamp" or nil end
"""
    run = scripted(desk, script, 'play("a", function(t) t.waitFrames(3) t.fail() end)')
    assert json.loads(trace(desk, run, "--frame", 4, "--json"))["fields"] == {
        "Hero:hero": "enabled",
        "Hero:hero local speed": "16",
        "Hero:hero.bag[1]": '"key"',
        "Hero:hero.bag[2]": '"lamp"',
        "Hero:hero.mood": '"calm"',
        "Hero:hero.stats": "shared",
    }
    course = json.loads(trace(desk, run, "--json"))["fields"]["Hero:hero local speed"]
    assert course == {"first": "2", "previous": "8", "last": "16", "lastChange": 4, "changes": 3}


def test_only_changes_are_recorded_and_they_add_up_to_the_state(desk):
    script = """local pool = { {}, {}, {}, {} }
function init() shared.root = {} end
local function spell(value, path, seen, out)
    if type(value) ~= "table" then out[#out + 1] = path .. "=" .. value return end
    if seen[value] or not next(value) then
        out[#out + 1], seen[value] = path .. "=" .. (seen[value] or "{}"), seen[value] or path
        return
    end
    seen[value] = path
    for _, key in ipairs({ "a", "b", "c", "root" }) do
        if value[key] then spell(value[key], path .. "." .. key, seen, out) end
    end
end
function update()
    local holder = math.random(3) == 1 and shared.root or pool[math.random(4)]
    holder[("abc"):sub(math.random(3)):sub(1, 1)] = ({ math.random(3), pool[math.random(4)], {} })[math.random(4)]
    local out = {}
    spell(shared, "shared", {}, out)
    print(table.concat(out, " "))
end
"""
    run = scripted(desk, script, 'play("a", function(t) t.waitFrames(500) end)', "--trace", "all")
    state = {}
    for frame in run.of("trace")[0]["frames"]:
        changes = frame.get("values", {})
        assert all(state.get(path) != text for path, text in changes.items())
        state = {path: text for path, text in {**state, **changes}.items() if text is not None}
        assert frame["frame"] == 0 or state == dict(each.split("=") for each in frame["printed"].split())


TICKED = """local function fall(t)
    local w = t.privateWorld()
    w:spawn("Ball", { position = { 0, 9, 0 } }):attach("rigidbody")
    for _ = 1, 30 do w:tick(1 / 60) end
    return w:get("Ball")
end
local earlier
test("passes", function(t) earlier = fall(t) end)
test("fails", function(t) fall(t) t.fail() end)
test("fails only after another", function(t) fall(t) t.isnil(earlier) end)
test("ticks nothing", function(t) t.fail() end)
"""


def test_a_world_that_is_ticked_by_hand_has_a_trace(desk, anywhere):
    run = desk.suite(TICKED, mode=anywhere)
    assert [each["name"] for each in run.of("trace")] == ["fails"]
    account = json.loads(trace(desk, run, "--json"))
    assert account["length"] == 30 and account["positions"]["Ball"]["first"] == "(0, 9, 0)"
    assert account["positions"]["Ball"]["changes"] > 25
    every = desk.suite(TICKED, "--trace", "all", mode=anywhere)
    assert every.verdicts == run.verdicts and [each["length"] for each in every.of("trace")] == [30] * 3


def test_trace_says_what_to_give_it(desk):
    tests = (
        'play("one", function(t) t.wait(0.1) t.fail() end) play("one more", function(t) t.fail() end) play("ok", print)'
    )
    run = scripted(desk, COUNTER, tests)
    for flags, words in [
        ([], "has 2 traces that could be meant"),
        (["--test", "two"], "give --test one of: tests/a.test.lua::one"),
        (["--test", "tests/a.test.lua::ok"], "`run --trace all` traces the others"),
        (["--test", "more", "--frame", "9"], "its last is 1"),
    ]:
        refused = desk.command(TESTD, "trace", run.report, *flags)
        assert refused.code == 2 and words in refused.err, refused.text
    assert "shared.hero.coins = 2 since frame 7, and 0 before" in trace(desk, run, "--test", "tests/a.test.lua::one")
    assert f"orkige-testd trace {run.report} --test " in run.out


def test_trace_reads_release_one_and_prints_no_control_character(desk):
    old = [
        path
        for path in (ROOT / "integration/compat/0.1.0").rglob("*.jsonl")
        if b'"record":"trace"' in path.read_bytes()
    ]
    record = next(json.loads(line) for line in old[0].read_text().splitlines() if '"record":"trace"' in line)
    shown = desk.command(TESTD, "trace", old[0], "--test", f"{record['file']}::{record['name']}")
    assert shown.code == 0 and "What happened, by frame" in shown.out, shown.text
    tests = f'test("\\27[2J", {PLAY}, function(t) shared["\\27"] = "\\7" print("\\27") t.fail("\\27") end)'
    run = desk.run(write(desk.project({}), {"tests/a.test.lua": tests}))
    for flags in [[], ["--json"], ["--frame", 1], ["--frame", 1, "--json"]]:
        assert not set(trace(desk, run, *flags)) & set("\x1b\x07")


@needs_love
def test_love_explains_in_the_same_words(desk):
    main = """score, local_frame = 0, 0
local function bonus(item) return item.worth end
function love.update(dt)
    local_frame = local_frame + 1
    if local_frame == 4 then score = 1 pcall(bonus) end
    if broken then bonus(broken.item) end
end
"""
    tests = """play("wait", function(t) local goal = 2 t.waitUntil(function() return score >= goal end, 9) end)
play("error", function(t) broken = { 1 } t.waitFrames(1) end)
test("check", function(t) local a, b = 1, 2 t.truthy(a > b) end)
"""
    run = play_love(desk, main, tests)
    assert details(run, "wait")[:5] == [
        "the condition read:",
        "  score = 1 since frame 4, and 0 before",
        "  goal = 2, unchanged since frame 1",
        "errors that the game caught with pcall:",
        "  frame 4: main.lua:2: attempt to index local 'item' (a nil value)",
    ]
    assert details(run, "error")[:3] == ["values on that line:", "  item = nil", "locals at main.lua:6:"]
    assert details(run, "check") == ["values on that line:", "  a = 1", "  b = 2"]
    assert "the game catches main.lua:2" in trace(desk, run, "--test", "wait")


def test_explaining_runs_none_of_the_projects_code(desk):
    run = scripted(
        desk,
        COUNTER,
        """local reads = 0
local lazy = setmetatable({}, { __index = function() reads = reads + 1 end, __eq = function() reads = 99 end })
local child = setmetatable({}, { __index = { ["a,b"] = false } })
test("check", function(t) t.truthy(lazy.ready or child["a,b"]) end)
test("once", function(t) t.eq(reads, 1) end)
play("wait", function(t) t.waitUntil(function() return lazy.ready or reads > 12 end, 9) end)
""",
    )
    assert details(run, "check")[1:3] == ["  lazy = {}", '  child["a,b"] = false']
    assert run["once"]["status"] == "pass" and run.of("trace")[0]["matched"]


def test_the_right_function_of_a_line_and_both_values_of_one_name_are_shown(desk):
    tests = """local function above(x) return function() return x > 1 end end
local first, second = above(2), above(0)
play("line", function(t) t.waitUntil(function() return shared.boss end, 2) t.always(function() return shared.hero end) end)
play("name", function(t) t.waitUntil(function() return first() and second() end, 2) end)"""
    run = scripted(desk, COUNTER, tests, "--trace", "off")
    assert details(run, "line")[1:] == ["  shared.boss = nil"]
    assert details(run, "name")[1:] == ["  x = 2", "  x at tests/a.test.lua:1 = 0"]


def test_two_waits_that_give_up_in_one_helper_are_two_causes(desk):
    tests = """local function await(t, name) t.waitUntil(function() return shared[name] end, 2) end
for _, name in ipairs({ "door", "key" }) do play(name, function(t) await(t, name) end) end"""
    run = scripted(desk, COUNTER, tests)
    assert "one cause" not in run.out and run.out.count("the condition read:") == 2
    assert "shared = nil" not in trace(desk, run, "--test", "door")
