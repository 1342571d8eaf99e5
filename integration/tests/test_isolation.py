"""A verdict depends on the project, the test and the seed, and on nothing else."""
import pytest
from harness import MODES, PLAY, body, thing, write

every_mode = pytest.mark.parametrize("mode", [*MODES, "server"])


@every_mode
def test_a_files_frameless_tests_share_a_state_and_files_do_not(desk, mode):
    source = """test("NAME sets", function(t) t.isnil(_G.mark) t.isnil(shared.mark) _G.mark, shared.mark = 1, 2 end)
                test("NAME sees", function(t) t.eq({ mark, shared.mark }, { 1, 2 }) end)"""
    desk.run(
        desk.project({f"tests/{name}.test.lua": source.replace("NAME", name) for name in "abc"}), mode=mode
    ).assert_passed(6)


@every_mode
def test_nothing_passes_from_one_play_mode_test_to_the_next(desk, mode):
    run = desk.suite(
        f"""local runs = 0
        for n = 1, 3 do test("t" .. n, {PLAY}, function(t)
            local physics, actions = PhysicsWorld.getSingleton(), InputActions.getSingleton()
            runs = runs + 1
            t.eq({{ runs, shared.mark, _G.mark, world.getTimeScale(), physics:isPaused(), game.getState() }},
                 {{ 1, nil, nil, 1, false, "" }})
            t.near(physics:getGravity().y, -9.81)
            t.falsy(cvar.exists("mark") or save.has("mark") or input.keyDown("SPACE") or actions:released("jump"))
            t.eq(InputManager.getSingleton():getTiltAngle(), 0)
            t.falsy(world.get("Marker"):isPersistent())
            local heard = 0
            events.subscribe("left over", function() heard = heard + 1 end)
            t.press("jump") t.press("LEFT") t.waitFrames(2)
            t.eq(heard, 0)

            shared.mark, _G.mark = 1, 1
            world.setTimeScale(3) physics:setPaused(true) physics:setGravity(Vector3(1, 1, 1)) game.setState("x")
            cvar.registerNumber("mark", 1) save.set("mark", 1) save.flush() world.get("Marker"):setPersistent(true)
            timer.after(0, function() events.emit("left over") end)
            t.fail("with keys held")
        end) end""",
        objects=[thing("Marker"), body("Ground", [0, 0, 0])],
        mode=mode,
    )
    assert [record["message"].partition(": ")[2] for record in run.tests] == ["with keys held"] * 3


def test_random_numbers_follow_the_seed_and_the_test_alone(desk):
    project = desk.project(
        {
            "tests/a.test.lua": f"""local declared = math.random(1e9)
        for _, name in ipairs({{ "a", "b" }}) do
            test(name, function() print(declared, math.random(1e9)) end)
            test(name .. " plays", {PLAY}, function() print(declared, math.random(1e9)) end)
        end"""
        }
    )

    def numbers(*flags, mode="-j2"):
        return {r["name"]: r["output"].split() for r in desk.run(project, *flags, mode=mode).tests}

    usual = numbers()
    assert len({first for first, _ in usual.values()}) == 1 and len({second for _, second in usual.values()}) == 4
    assert numbers(mode="standalone") == usual
    assert numbers("--test-filter", "::b")["b"] == usual["b"]
    assert numbers("--seed", 1)["a"] != usual["a"]


@every_mode
def test_tests_declared_from_pairs_come_in_sorted_order_and_run_once(desk, mode):
    run = desk.suite(
        f"""local cases = {{ [2] = 0, [10] = 0, [true] = 0 }}
        for letter in ("qwertyuiop"):gmatch(".") do cases[letter] = 0 end
        for key in pairs(cases) do test(tostring(key), function() end) end
        for key in next, cases do test("plays " .. tostring(key), {PLAY}, function() end) end""",
        mode=mode,
    )
    run.assert_passed(26)
    assert list(run.statuses)[:13] == ["2", "10", *"eiopqrtuwy", "true"]


def test_a_file_that_declares_other_tests_on_its_second_pass_is_an_error(desk, either):
    project = desk.project(
        {
            "tests/a.test.lua": f"""test("held", function() while not data.read("go") do end end)
        test("plays", {PLAY}, function() end)
        if data.read("go") then test("newcomer", function() end) end"""
        }
    )
    running = desk.start(project, mode=either)
    running.wait_for_start("held")
    write(project, {"go": ""})
    run = running.finish()
    assert run.statuses == {"held": "pass", "plays": "error"}
    assert "declared other tests than on its first pass" in run["plays"]["message"]


def test_each_play_mode_test_of_a_loop_has_its_own_case_and_what_the_whole_file_set(desk, either):
    source = f"""local total, made = 0, 0
    local function name(i) made = made + 1 return "counted " .. i end
    for i = 1, 30 do
        total = total + i
        test("case " .. i, {PLAY}, function(t) t.eq(total, 465) t.eq(made, 3) t.truthy(i % 10 > 0, i) end)
        if i % 10 == 0 then it(name(i), {PLAY}, function(t) t.eq(made, 3) end) end
    end
    for _, side in ipairs({{ "left", "right" }}) do
        describe(side, {PLAY}, function()
            it(("goes %s"):format(side), function(t) t.eq(side, "left") end)
        end)
    end"""
    run = desk.suite(source, mode=either)
    failed = {name: message for _, name, status, message in run.verdicts if status != "pass"}
    assert len(run.statuses) == 35
    assert sorted(failed) == ["case 10", "case 20", "case 30", "right > goes right"]
    assert failed["case 20"].startswith("tests/a.test.lua:5: 20: ")


def test_names_are_made_unique(desk):
    run = desk.suite('for _, name in ipairs({ "a", "a [2]", "a", "a", "a [2]", "" }) do test(name, function() end) end')
    assert list(run.statuses) == ["a", "a [2]", "a [3]", "a [4]", "a [2] [2]", "(unnamed)"]
