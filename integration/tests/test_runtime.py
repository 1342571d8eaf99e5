"""The order of a frame, the life of a script, and where we differ from Orkige on purpose."""
import os

import pytest
from harness import PLAY, archive, body, playing, scene, thing, write

LEVELS = {
    "levels.olevels": archive("orkige.olevels", 1, [("scenes/main.oscene", "One", 3), ("scenes/two.oscene", "Two", 5)]),
    "scenes/two.oscene": scene(thing("Keeper", tags=["new"]), thing("Dropped", parent="Keeper"), thing("Two")),
}


def with_script(desk, script, source, *flags, objects=None, files=None, **more):
    files = {"scripts/game.component.lua": script, **(files or {})}
    return desk.suite(playing(source), *flags, objects=objects or [thing("Game", {"game": {}})], files=files, **more)


def test_a_frame_runs_in_orkiges_order(desk):
    script = """local function log(what) return function() table.insert(shared.log, what) end end
        shared.chunks = (shared.chunks or 0) + 1
        function init()
            shared.log = { "init" }
            timer.after(0, log("timer")) tween.to(0, 1, 0, "linear", log("tween")) script.async(log("task"))
            events.subscribe("first", function() log("event")() events.emit("second") end)
            events.subscribe("second", log("late event")) events.emit("first")
        end
        update, onContactBegin = log("update"), log("contact")"""
    objects = [body("Game", [0, 0, 0], ["game"]), body("Sensor", [0, 0, 0], bodyType=0, isSensor=True)]
    with_script(
        desk,
        script,
        """play("it", function(t)
        for _ = 1, 2 do table.insert(shared.log, "test") t.waitFrames(1) end
        t.eq(table.concat(shared.log, ", "), "init, update, test, task, event, tween, timer, contact, update, test, late event, update")
        t.eq(shared.chunks, 2, "once for its properties, and once to run")
    end)""",
        objects=objects,
    ).assert_passed(1)


def test_what_a_script_started_ends_with_it(desk):
    with_script(
        desk,
        """local function count() shared.count = shared.count + 1 end
        function init(self)
            shared.count, shared.transform = 0, self:getComponent("TransformComponent")
            timer.every(0, count) events.subscribe("ping", count) script.async(function() while true do waitFrames(1) count() end end)
        end
        function shutdown(self) shared.last = self.transform:getPosition().x end""",
        """play("it", function(t)
        t.waitFrames(3) world.despawn("Game") t.waitFrames(1)
        local count = shared.count
        events.emit("ping") t.waitFrames(3)
        t.eq({ count > 0, shared.count, shared.last }, { true, count, 0 })
        t.errors(function() shared.transform:getPosition() end, "component handle is dead (TransformComponent 'Game')")
    end)""",
        objects=[thing("Game", {"TransformComponent": {}, "game": {}})],
    ).assert_passed(1)


def test_the_smaller_tables(desk):
    desk.suite(
        playing(
            """
    play("payloads", function(t)
        local got
        events.subscribe("e", function(payload) got = payload end)
        events.emit("e", { n = 1, list = { "a", true } })
        t.errors(function() events.emit("e", { a = { b = {} } }) end, "one nested level")
        t.errors(function() events.emit("e", { f = print }) end, "'f' is a function")
        t.waitFrames(1)
        t.eq({ got, math.type(got.n) }, { { n = 1, list = { "a", true } }, "float" })
    end)
    play("save and game state", function(t)
        save.set("n", 3) save.set("b", true)
        t.eq({ save.getNumber("n"), save.get("n"), save.getNumber("b", 7), save.getBool("b"), save.getString("x", "d") }, { 3, "3", 7, true, "d" })
        local changes = {}
        events.subscribe("game.stateChanged", function(change) changes[#changes + 1] = change.old .. ">" .. change.new end)
        game.setState("a") game.setState("a") t.waitFrames(1)
        t.eq(changes, { ">a", "a>a" })
    end)
    play("every ease starts at 0 and ends at 1", function(t)
        local seen = {}
        for family in ("quad cubic quart quint sine expo circ back elastic bounce"):gmatch("%a+") do
            for _, way in ipairs({ "In", "Out", "InOut" }) do
                local values = {}
                seen[family .. way] = values
                tween.to(0, 1, 2, family .. way, function(value) values[#values + 1] = value end)
            end
        end
        t.waitFrames(125)
        for name, values in pairs(seen) do
            t.near(values[1], 0, 0.14, name) t.near(values[119], 1, 0.14, name) t.eq(values[#values], 1, name)
            if name:find("InOut") then t.near(values[60], 0.5, 1e-3, name) end
        end
        t.near(seen.cubicOut[60], 0.875, 1e-5)
    end)
    play("tweens move, wait, loop and cancel", function(t)
        local marker = world.getTransform("Marker")
        local moving = tween.move("Marker", 6, 0, 0, 0.5, "linear", 0.5)
        moving:setLoops(2, true)
        tween.rotate("Marker", 90, 0.5)
        tween.property("Marker", "TransformComponent", "scale", "3 3 3", 1)
        local stopped = tween.to(0, 1, 1, "linear", function() return false end, function() t.fail() end)
        t.waitFrames(45)
        t.near(marker:getPosition().x, 3, 1e-3) t.near(marker:getScale().y, 2.5, 1e-3) t.near(marker:getOrientation().z, math.sqrt(0.5))
        t.waitFrames(50)
        t.eq({ marker:getPosition().x, moving:isActive(), stopped:isActive(), tween.move("None", 0, 0, 0, 1):isActive() }, { 0, false, false, false })
    end)
    play("JSON has limits", function(t)
        t.eq({ data.json(("["):rep(65) .. ("]"):rep(65)) }, { nil, "not valid JSON" })
        t.truthy(data.json(("["):rep(64) .. ("]"):rep(64)))
        t.eq(select(2, data.read("big")), "data resource 'big' is 8388609 bytes, over the 8388608 byte limit")
    end)"""
        ),
        files={"big": b"x" * (8 * 2**20 + 1)},
    ).assert_passed(5)


RAISERS = {
    "the chunk": "\nif game.getState() == '' then error('boom') end",
    "init": "function init()\nerror('boom') end",
    "update": "function update()\nerror('boom') end",
    "shutdown": "function shutdown()\nerror('boom') end",
    "a task": "function init() script.async(function() wait(0.1)\nerror('boom') end) end",
    "a timer": "function init() timer.every(0.1, function()\nerror('boom', 0) end) end",
    "a tween": "function init() tween.to(0, 1, 0.1, 'linear', nil, function()\nerror('boom') end) end",
    "a handler": "function init() events.subscribe('e', function()\nerror('boom') end) events.emit('e') end",
}


@pytest.mark.parametrize("where", RAISERS)
def test_a_game_scripts_error_is_the_live_tests_unless_it_is_allowed(desk, where):
    run = with_script(
        desk,
        RAISERS[where],
        """play("strict", function(t) t.wait(1) end)
        test("lenient", { scene = "scenes/main.oscene", allowScriptErrors = true }, function(t) t.wait(1) end)
        test("frameless", function(t) t.truthy(world.exists("Game")) end)""",
    )
    assert run.statuses == {"strict": "error", "lenient": "pass", "frameless": "pass"}
    assert (
        run["strict"]["message"].startswith("scripts/game.component.lua:2: boom") and run["strict"]["cause"] == "script"
    )
    assert "script error: scripts/game.component.lua:2: boom" in run["lenient"]["output"]


def test_a_raise_stops_the_hooks_and_nothing_else(desk):
    with_script(
        desk,
        """function init() shared.updates, shared.ticks = 0, 0 timer.every(1 / 60, function() shared.ticks = shared.ticks + 1 end) end
        function update() shared.updates = shared.updates + 1 error("boom") end""",
        """test("it", { scene = "scenes/main.oscene", allowScriptErrors = true }, function(t)
        t.waitFrames(5)
        t.eq({ shared.updates, shared.ticks, world.getScript("Game"):hasScriptError() }, { 1, 5, true })
    end)""",
    ).assert_passed(1)


def test_the_cause_comes_before_its_consequence_and_a_tests_own_task_always_counts(desk):
    run = with_script(
        desk,
        "function init() if shared.breaks then error('boom') end end",
        """shared.breaks = true
        play("consequence", function(t) t.truthy(shared.hero) end)
        test("own task", { scene = "scenes/main.oscene", allowScriptErrors = true }, function(t)
            script.async(function() t.eq(1, 2) end) t.wait(1) end)""",
    )
    assert run.statuses == {"consequence": "error", "own task": "fail"}
    assert (
        "boom (in init of 'Game')\nthen: tests/a.test.lua:2: expected a truthy value" in run["consequence"]["message"]
    )


def test_a_test_goes_on_across_a_switch_of_scenes(desk):
    objects = [thing("Game", {"game": {}}), thing("Keeper", persistent=True), thing("Kept", parent="Keeper")]
    run = with_script(
        desk,
        "function shutdown() shared.shutDown = true end",
        """play("switches", function(t)
        local levels, old = LevelManager.getSingleton(), world.get("Game")
        local task, ticking = script.async(function() wait(9) end), timer.after(9, print)
        levels:loadLevel(7) levels:loadLevel(1) world.loadScene("scenes/main.oscene")
        t.eq(levels:currentIndex(), 0)
        t.waitFrames(1)
        t.eq({ levels:currentIndex(), levels:hasNext(), shared.shutDown, task:isActive(), ticking:isActive() }, { 1, false, true, false, false })
        t.truthy(world.exists("Two") and world.exists("Kept"))
        t.falsy(world.exists("Dropped") or world.get("Keeper"):hasTag("new"))
        t.errors(function() return old.id end, "handle is dead (GameObject 'Game')")
    end)
    play("to nowhere", function(t) world.loadScene("scenes/none.oscene") t.wait(1) end)""",
        objects=objects,
        files=LEVELS,
        settings={"levels": "levels.olevels"},
    )
    assert run.statuses == {"switches": "pass", "to nowhere": "error"}
    assert "tests/a.test.lua:12: the scene 'scenes/none.oscene' could not be loaded" in run["to nowhere"]["message"]


def test_escape_ends_that_test_only(desk):
    run = desk.suite(
        playing('play("quits", function(t) t.tap("ESCAPE") t.wait(1) end) play("next", function(t) t.wait(1) end)'),
        mode="-j1",
    )
    assert run.statuses == {"quits": "error", "next": "pass"} and run["next"]["frames"] == 62
    assert "the run ended before the test finished" in run["quits"]["message"]


def test_save_cvars_and_level_are_in_place_before_any_init(desk):
    with_script(
        desk,
        """cvar.registerNumber("speed", 1)
        function init() shared.saw = { save.getNumber("coins"), save.getBool("won"), cvar.getNumber("speed"), LevelManager.getSingleton():currentIndex() } end""",
        """test("preset", { scene = "scenes/main.oscene", save = { coins = 5, won = true }, cvars = { speed = 2.5 }, level = 1 },
                        function(t) t.eq(shared.saw, { 5, true, 2.5, 1 }) end)
        play("plain", function(t) t.eq(shared.saw, { 0, false, 9, 0 }) end)
        test("frameless", { save = { coins = 1 }, cvars = { speed = 3 } }, function(t) t.eq({ save.get("coins"), cvar.get("speed") }, { "1", "3" }) end)
        test("its neighbour", function(t) t.eq({ save.has("coins"), cvar.get("speed") }, { false, "9" }) end)""",
        files=LEVELS,
        settings={"levels": "levels.olevels", "cvar.speed": "9"},
    ).assert_passed(4)


def test_cvars_travel_with_the_run_in_orkiges_order_of_precedence(desk, either):
    project = desk.project(
        {
            "tests/a.test.lua": """test("it", function(t)
        for name in ("a b c d"):gmatch("%a") do cvar.registerString(name, "") end
        t.eq(cvar.get("a") .. cvar.get("b") .. cvar.get("c") .. cvar.get("d"), "EMLF") end)"""
        },
        settings={"cvar.b": "M", "cvar.c": "M", "cvar.d": "M"},
    )
    environment = {**os.environ, "ORKIGE_CVAR_a": "E", "ORKIGE_CVAR_b": "E", "ORKIGE_CVARS": "c=L,d=L"}
    desk.run(project, "--cvar", "d=F", mode=either, env=environment).assert_passed(1)


def test_no_path_leaves_the_project(desk):
    outside = write(
        desk.fresh("outside"),
        {"x.lua": "return 1", "x.oscene": scene(thing("A")), "x.oprefab": scene(thing("A"), root="A")},
    )
    project = desk.project(
        {
            "inside.lua": "return 2",
            "tests/a.test.lua": f"""
        test("scripts and data", function(t)
            t.errors(function() script.require("link/x.lua") end, "leaves the project through a symbolic link")
            t.isnil((data.read("link/x.lua"))) t.isnil((data.read("..\\\\{outside.name}\\\\x.lua")))
            t.errors(function() world.spawn("link/x.oprefab", "A") end, "leaves the project")
            t.falsy(world.spawn("../{outside.name}/x.oprefab", "A"))
            t.eq(script.require("alias.lua"), 2)
        end)
        test("by link", {{ scene = "link/x.oscene" }}, print)
        test("by dots", {{ scene = "../{outside.name}/x.oscene" }}, print)
        test("by switch", {PLAY}, function(t) world.loadScene("{outside}/x.oscene") t.wait(1) end)""",
        }
    )
    (project / "link").symlink_to(outside)
    (project / "alias.lua").symlink_to("inside.lua")
    (project / "tests/b.test.lua").symlink_to(outside / "x.lua")
    assert desk.run(project).statuses == {
        "scripts and data": "pass",
        "by link": "error",
        "by dots": "error",
        "by switch": "error",
        "": "error",
    }


def test_a_world_has_limits(desk):
    run = desk.suite('test("it", function() while true do events.emit("e") end end)')
    assert "a world cannot hold more than 1000000 queued events" in run["it"]["message"]


def test_a_tween_whose_property_is_gone_warns_and_holds_up_nothing(desk):
    run = desk.suite(
        playing(
            """play("swap", function(t)
            local slowing, rang = tween.property("Cart", "cart", "speed", "0", 5), false
            timer.after(0.1, function() rang = true end)
            world.getScript("Cart"):setScriptFile("scripts/idle.lua")
            t.wait(0.5)
            t.eq({ slowing:isActive(), rang }, { true, true })
        end)"""
        ),
        files={
            "scripts/cart.component.lua": 'properties = { speed = { type = "number", default = 3 } }',
            "scripts/idle.lua": "",
        },
        objects=[thing("Cart", {"cart": {}})],
    )
    run.assert_passed(1)
    assert len(run.warnings) == 1 and "no longer has the property 'speed'" in run.warnings[0]
