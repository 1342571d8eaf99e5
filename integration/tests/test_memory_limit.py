"""--memory-limit counts what the engine holds for a test, and nothing that is not that test's."""
import pytest
from harness import PLAY, body, playing, scene, thing

LIMIT = ["--memory-limit", "8M"]
PRELUDE = """local big, V = ("x"):rep(1 << 18), Vector2
local function gui() local factory = GuiFactory() GUI = GuiManager(factory, "gui_default", "") return factory end
local function copies() local all = {} for i = 1, 400 do all[i] = big end return all end
"""
# None of these holds much in Lua, and each would hold several times the limit in the engine.
HOARDS = {
    "saved values": "for i = 1, 400 do save.set('k' .. i, big) end",
    "saved keys": "for i = 1, 400 do save.set(big .. i, 1) end",
    "cvars": "for i = 1, 400 do cvar.registerString('k' .. i, big) end",
    "object ids": "local w = t.privateWorld() for i = 1, 400 do w:spawn(big .. i) end",
    "objects": "local w = t.privateWorld() for i = 1, 1e5 do w:spawn('o' .. i) end",
    "tags": "t.privateWorld():spawn('o', { tags = copies() })",
    "worlds": "for i = 1, 1e5 do t.privateWorld() end",
    "event names": "for i = 1, 400 do events.subscribe(big .. i, print) end",
    "queued events": "for i = 1, 400 do events.emit('e', { text = big }) end",
    "one payload": "events.emit('e', copies())",
    "timers": "for i = 1, 2e5 do timer.after(9, print) end",
    "tweens": "for i = 1, 2e5 do tween.to(0, 1, 9) end",
    "labels": "local f = gui() for i = 1, 400 do f:createLabel('l' .. i, 9, big, V(0, 0), '', 1, false) end",
    "list items": "gui():createDropDown('d', '', 9, '', V(0, 0), 4, V(9, 9), '', 1):setItemsString(('a|'):rep(1e6))",
    "a translation": "loc(('%%0%%'):rep(400), big)",
    "JSON": "data.json('[' .. ('{},'):rep(1e6) .. '{}]')",
    "expectations": "for i = 1, 400 do t.expectScriptError(big .. i) end",
    "a loop in C": "local list = {} for i = 1, 400 do list[i] = i .. ' ' end table.concat(list):gsub('%d+', "
    "setmetatable({}, { __index = function(_, key) save.set(key, big) end }))",
}


@pytest.mark.parametrize("options", ["{}", PLAY])
def test_whatever_a_test_fills_counts_even_if_it_catches_the_error(desk, either, options):
    tests = [
        f'test("{name}", {options}, function(t) pcall(function() {code} end) end)' for name, code in HOARDS.items()
    ]
    run = desk.suite(PRELUDE + "\n".join(tests) + f'\ntest("after", {options}, function() end)', *LIMIT, mode=either)
    assert {name: run[name].get("cause") for name in HOARDS} == dict.fromkeys(HOARDS, "memory")
    assert run["after"]["status"] == "pass"
    assert "Lua and the engine hold for the test passed the limit of 8 MiB" in run["saved values"]["message"]


def test_lua_and_the_engine_share_one_limit(desk):
    source = """local function inLua() KEPT = {} for i = 1, 20 do KEPT[i] = big .. i end end
    local function inEngine() for i = 1, 20 do save.set("k" .. i, big) end end
    play("lua", inLua) play("engine", inEngine) play("both", function() inEngine() inLua() end)"""
    run = desk.suite(playing(PRELUDE + source), *LIMIT)
    assert (run.statuses, run["both"]["cause"]) == ({"lua": "pass", "engine": "pass", "both": "error"}, "memory")


def test_declared_names_count(desk):
    run = desk.suite('for i = 1, 1e4 do test(("n"):rep(4000) .. i, print) end', *LIMIT)
    assert (run.statuses, run[""]["cause"]) == ({"": "error"}, "memory")


def test_a_scenes_objects_and_their_contacts_count(desk):
    files = {
        "scenes/crowd.oscene": scene(*[thing(f"o{n}") for n in range(10_000)]),
        "scenes/heap.oscene": scene(*[body(f"b{n}", [0, 0, 0], bodyType=2) for n in range(100)]),
    }
    source = """test("crowd", { scene = "scenes/crowd.oscene" }, function() end)
    test("heap", { scene = "scenes/heap.oscene" }, function(t) t.waitFrames(3) end)
    play("switch", function(t) world.loadScene("scenes/crowd.oscene") t.waitFrames(3) end)"""
    run = desk.suite(playing(source), "--memory-limit", "2M", "--physics", "bullet", files=files)
    assert [record.get("cause") for record in run.tests] == ["memory"] * 3


def test_what_is_let_go_does_not_count(desk):
    source = """test("overwrites", function() for i = 1, 400 do save.set("k", big .. i) end end)
    test("leaves objects to the collector", function(t)
        collectgarbage("stop")
        local w = t.privateWorld()
        for i = 1, 400 do w:spawn(big .. i):destroy() w:tick() end
    end)
    test("leaves tables with finalizers", function()
        for i = 1, 400 do setmetatable({ big .. i }, { __gc = function() end }) end
    end)
    for i = 1, 40 do test("has a world " .. i, function(t) t.privateWorld() save.set("k", big:rep(4)) end) end"""
    desk.suite(PRELUDE + source, *LIMIT).assert_passed(43)


def test_the_results_of_earlier_tests_do_not_count(desk, mode):
    source = 'for i = 1, 60 do test("prints " .. i, function() print(big) end) end'
    desk.suite(PRELUDE + source, *LIMIT, mode=mode).assert_passed(60)


def test_the_first_test_to_read_a_file_does_not_pay_for_the_cache(desk):
    # Reading this scene takes several times the limit, and its world takes very little.
    source = """local function spell(n) return "scenes/" .. ("./"):rep(n) .. "padded.oscene" end
    for n = 0, 2 do play("switches " .. n, function(t)
        world.loadScene(spell(n))
        t.waitFrames(2)
        t.eq(world.exists("Only"), true)
    end) end"""
    padded = scene(thing("Only")) + "<!-- padding -->\n" * 300_000
    run = desk.suite(playing(source), "--memory-limit", "2M", files={"scenes/padded.oscene": padded}, mode="-j1")
    run.assert_passed(3)


def test_tracing_changes_no_verdict(desk):
    source = 'play("it", function(t) for _ = 1, 3 do for i = 1, 20 do events.emit(big) end t.waitFrames(1) end end)'
    for tracing in ["off", "all"]:
        desk.suite(playing(PRELUDE + source), *LIMIT, "--trace", tracing).assert_passed(1)
