"""describe, hooks, options and the verbs that bear on a whole test."""
import json

import pytest
from harness import PLAY, TESTD, thing

TIERS = pytest.mark.parametrize("tier", ["{}", PLAY], ids=["frameless", "play"])


@TIERS
def test_hooks_run_outside_in_and_back(desk, tier):
    run = desk.suite(
        """local function say(what) return function() print(what) end end
        beforeEach(say("file"))
        describe("outer", %s, function()
            beforeAll(say("all")) beforeEach(say("before")) afterEach(say("after"))
            describe("inner", function()
                it("one", say("body"))
                afterEach(say("inner after")) beforeEach(say("inner before"))
            end)
            it("two", say("body"))
        end)"""
        % tier
    )
    run.assert_passed(2)
    assert run["outer > inner > one"]["output"].split("\n")[:-1] == [
        "all",
        "file",
        "before",
        "inner before",
        "body",
        "inner after",
        "after",
    ]
    assert run["outer > two"]["output"].split() == ["all"] * (tier == PLAY) + ["file", "before", "body", "after"]


@TIERS
def test_after_each_runs_after_a_failure_and_a_second_is_shown_beside_the_first(desk, tier):
    run = desk.suite(
        """describe("d", %s, function()
        afterEach(function(t) t.fail("second") end)
        it("body", function(t) t.fail("first") end)
        it("fine", function() end)
        describe("e", function() beforeEach(function(t) t.fail("early") end) it("unreached", function() print("ran") end) end)
    end)"""
        % tier
    )
    assert set(run.statuses.values()) == {"fail"}
    assert run["d > body"]["message"] == "tests/a.test.lua:3: first\nthen: tests/a.test.lua:2: second (in afterEach)"
    assert (
        "early (in beforeEach)\nthen: " in run["d > e > unreached"]["message"]
        and "output" not in run["d > e > unreached"]
    )


def test_after_each_runs_and_may_wait_after_a_spent_budget(desk):
    run = desk.suite(
        """describe("d", { scene = "scenes/main.oscene", frames = 10 }, function()
        afterEach(function(t) t.waitFrames(5) print("cleaned") end)
        it("slow", function(t) t.waitUntil(function() end, nil, "the door opening") end)
        it("long", { frames = 2000 }, function(t) t.waitFrames(1500) end) end)"""
    )
    assert run.statuses == {"d > slow": "error", "d > long": "pass"}
    assert (
        run["d > slow"]["message"]
        == "tests/a.test.lua:3: the door opening: timed out after 10 frames without finishing"
    )
    assert (run["d > slow"]["output"], run["d > slow"]["frames"]) == ("cleaned\n", 15)


@TIERS
def test_a_failed_before_all_or_after_all_is_an_error(desk, tier, mode):
    run = desk.suite(
        """describe("a", %s, function()
            beforeAll(function(t) t.fail("no setup") end) it("one", print) it("two", print) end)
        describe("b", %s, function() afterAll(function(t) t.fail("no cleanup") end) it("one", print) it("two", print) end)
        it("outside", print)"""
        % (tier, tier),
        mode=mode,
    )
    expected = {
        "a > one": "error",
        "a > two": "error",
        "b > one": "pass",
        "b > two": "pass",
        "b > afterAll": "error",
        "outside": "pass",
    }
    assert run.statuses == {**expected, **({"b > afterAll [2]": "error"} if tier == PLAY else {})}
    assert "no setup (in beforeAll)" in run["a > two"]["message"] and run.code == 1


def test_a_hanging_after_all_costs_no_test(desk):
    run = desk.suite(
        """describe("a", { timeout = 1 }, function() afterAll(function() while true do end end) it("one", print) end)
                        it("two", print)"""
    )
    assert run.statuses == {"a > one": "pass", "a > afterAll": "error", "two": "pass"}
    assert "ran for 1 s" in run["a > afterAll"]["message"]


def test_tags_are_inherited_and_select(desk, either):
    project = desk.project(
        {
            "tests/a.test.lua": """it("bare", print) describe("d", { tags = { "slow" } }, function()
        it("one", print) it("two", { tags = { "net" } }, print) end)"""
        }
    )
    for flags, names in [
        (["--tag", "slow"], ["d > one", "d > two"]),
        (["--skip-tag", "slow"], ["bare"]),
        (["--tag", "slow", "--skip-tag", "net"], ["d > one"]),
    ]:
        run = desk.run(project, *flags, mode=either)
        assert (list(run.statuses), run.summary["filtered"]) == (names, 3 - len(names))
    run = desk.run(project, "--tag", "slwo", mode=either)
    assert run.code == 4 and 'did you mean "slow"?' in run.err


def test_a_higher_priority_plays_first(desk):
    source = "".join(f'it("p{n}", {{ scene = "scenes/main.oscene", priority = {n} }}, print)' for n in [0, -1, 5])
    for mode in ["standalone", "-j1"]:
        assert list(desk.suite(source, mode=mode).statuses) == ["p5", "p0", "p-1"]


@TIERS
def test_skip_and_xfail(desk, tier):
    run = desk.suite(
        """describe("d", %s, function()
        afterEach(function() print("cleaned") end)
        it("option", { skip = "later" }, function(t) t.fail() end)
        it("verb", function(t) t.skip("no GPU") t.fail() end)
        it("caught", function(t) pcall(t.skip, "no") t.fail("went on") end)
        it("known", { xfail = "bug 7" }, function(t) t.eq(1, 2) end)
        it("fixed", { xfail = "bug 8" }, function() end)
        describe("hook", { xfail = "bug 9" }, function() beforeEach(function() error("broken") end) it("masks nothing", print) end)
    end)"""
        % tier
    )
    assert run.statuses == {
        "d > option": "skip",
        "d > verb": "skip",
        "d > caught": "fail",
        "d > known": "pass",
        "d > fixed": "fail",
        "d > hook > masks nothing": "error",
    }
    assert [run[name]["message"] for name in ["d > option", "d > verb"]] == ["later", "no GPU"]
    assert run["d > fixed"]["message"].startswith("tests/a.test.lua:7: expected to fail (bug 8), but it passed")
    assert (run.summary["skipped"], run.summary["total"]) == (2, 4)


def test_a_run_of_skipped_tests_alone_exits_4(desk):
    run = desk.suite('it("a", { skip = true }, print)')
    assert run.code == 4 and "every selected test was skipped" in run.err


def test_order_and_nearness_of_vectors(desk):
    run = desk.suite(
        """it("holds", function(t) t.gt(2, 1) t.lt(1, 2) t.near(Vector3(1, 2, 3), { 1, 2, 3.05 }, 0.1) t.near(Vector2(1, 2), { x = 1, y = 2 }) end)
        it("gt", function(t) t.gt(1, 1) end) it("lt", function(t) t.lt(0 / 0, 1) end)
        it("near", function(t) t.near(Vector3(0, 3, 4), Vector3(0, 0, 0), 1) end) it("sizes", function(t) t.near(Vector2(0, 0), Vector3(0, 0, 0)) end)"""
    )
    assert run.statuses == {"holds": "pass", "gt": "fail", "lt": "fail", "near": "fail", "sizes": "fail"}
    assert run["gt"]["message"].endswith("expected a value greater than 1, got 1")
    assert run["near"]["message"].endswith("expected Vector3(0, 0, 0) +/- 1, got Vector3(0, 3, 4) (off by 5.0)")


def test_always_is_checked_in_every_frame(desk):
    run = desk.suite(
        f"""it("plays", {PLAY}, function(t)
            t.always(function() return not shared.blip end, "calm")
            timer.after(0.1, function() shared.blip = true timer.after(0, function() shared.blip = false end) end)
            t.wait(1) end)
        it("by hand", function(t) local w = t.privateWorld() t.always(function() t.lt(w:frame(), 3) end) for _ = 1, 9 do w:tick() end end)
        it("ends with its test", function(t) local w = t.privateWorld() for _ = 1, 9 do w:tick() end end)"""
    )
    assert run.statuses == {"plays": "fail", "by hand": "fail", "ends with its test": "pass"}
    assert run["plays"]["message"] == "tests/a.test.lua:2: calm: t.always stopped holding at its frame 7: got false"
    assert run["by hand"]["message"].endswith("less than 3, got 3")


def test_an_expected_script_error_must_come_and_excuses_no_other(desk):
    run = desk.suite(
        f"""describe("d", {PLAY}, function()
        it("expected", function(t) t.expectScriptError("boom") t.waitFrames(2) end)
        it("other", function(t) t.expectScriptError("bang") t.waitFrames(2) end) end)
        it("absent", function(t) t.expectScriptError("boom") end)""",
        files={"scripts/bad.component.lua": "function init() error('boom') end"},
        objects=[thing("A", {"bad": {}})],
    )
    assert run.statuses == {"d > expected": "pass", "d > other": "error", "absent": "fail"}
    assert 'expected a script error containing "boom"' in run["absent"]["message"]


def test_game_scripts_see_stubs_and_spies_until_the_test_ends(desk):
    game = """local dice = script.require("scripts/dice.lua")
        function roll() return dice.roll(6) end
        function fetch() return http.get("scores") end
        function paused() return PhysicsWorld.getSingleton():isPaused() end
        function twice(self) return roll(self) + roll(self) end"""
    desk.suite(
        """local dice = script.require("scripts/dice.lua")
        local function attach(t) return t.privateWorld():spawn("A"):attach("game") end
        it("an engine's function and method", function(t)
            local get, game = t.stub("http.get", "ok"), attach(t)
            t.stub(PhysicsWorld, "isPaused", true)
            t.eq({ game:fetch(), game:paused(), get.calls }, { "ok", true, { { "scores" } } })
        end)
        it("each copy of a library, old and new", function(t)
            local early = attach(t)
            local rolls = t.stub(dice, "roll", function() return 1 end)
            t.eq({ early:roll(), attach(t):roll(), rolls.count }, { 1, 1, 2 })
        end)
        it("a script's own function", function(t)
            local game = attach(t)
            local rolls = t.spy(game, "roll")
            t.eq({ game:twice(), rolls.count }, { 12, 2 })
            t.errors(function() t.stub(world, "exsits", print) end, "there is no field 'exsits'")
        end)
        it("none is left", function(t)
            local game = attach(t)
            t.eq({ game:roll(), dice.roll(2), game:paused() }, { 6, 2, false })
            t.errors(function() game:fetch() end, "t.stub")
        end)""",
        files={"scripts/game.component.lua": game, "scripts/dice.lua": "return { roll = function(n) return n end }"},
    ).assert_passed(4)


def test_list_portable_names_what_orkiges_player_cannot_run_and_why(desk):
    project = desk.project(
        {
            "tests/b.test.lua": 'beforeEach(print)\ntest("hooked", print)',
            "tests/a.test.lua": f"""
        local function helper(t) return t.privateWorld() end
        test("plain", {PLAY}, function(t) t.wait(1) t.eq(1, 1) end) -- not t.skip
        test("option", {{ frames = 9 }}, print)
        test("verb", function(check) check.gt(2, 1) end)
        test("helped", function(t) helper(t) end)""",
        }
    )
    listed = desk.command(TESTD, "list", project, "--portable", "--json")
    assert {row["name"]: row["unportable"] for row in map(json.loads, listed.out.splitlines())} == {
        "option": ["the option frames is ignored there"],
        "verb": ["t.gt does not exist there"],
        "helped": ["t.privateWorld does not exist there"],
        "hooked": ["its file does not load there, since it calls beforeEach"],
    }
    listed = desk.command(TESTD, "list", project, "--portable")
    assert "tests/a.test.lua::verb: t.gt does not exist there\n" in listed.out and "1 of 5 tests" in listed.err


@TIERS
def test_a_check_that_never_ran_or_cannot_fail_is_no_pass(desk, tier):
    run = desk.suite(
        """describe("d", %s, function()
        it("always", function(t) t.always(function() return false end) end)
        it("colon", function(t) t:truthy(false) end) end)"""
        % tier
    )
    assert run.statuses == {"d > always": "fail", "d > colon": "error"}


@pytest.mark.parametrize("hook", ["", "afterAll(function(t) t.waitFrames(3) end)"])
def test_a_play_mode_test_answers_for_its_scene_until_that_has_shut_down(desk, hook):
    game = """function init() timer.every(0, function() http.get("poll") end) end
              function shutdown() http.get("bye") if shared.breaks then error("bad shutdown") end end"""
    run = desk.suite(
        """describe("d", %s, function() %s
        beforeEach(function(t) t.stub(http, "get", 1) end)
        it("stubbed", function(t) t.waitFrames(2) end)
        it("expects", function(t) shared.breaks = true t.expectScriptError("bad shutdown") end)
        it("culprit", function() shared.breaks = true end) end)"""
        % (PLAY, hook),
        files={"scripts/game.component.lua": game},
        objects=[thing("Game", {"game": {}})],
    )
    assert run.statuses == {"d > stubbed": "pass", "d > expects": "pass", "d > culprit": "error"}


def test_a_stub_reaches_update_and_a_table_inside_a_library(desk):
    game = """local lib = script.require("scripts/lib.lua")
              function update(self) self.got = lib.inner.f() end"""
    desk.suite(
        """local lib = script.require("scripts/lib.lua")
        it("it", function(t)
            local w = t.privateWorld()
            local early = w:spawn("A"):attach("game")
            local updates = t.spy(early, "update")
            t.stub(lib.inner, "f", 9)
            local late = w:spawn("B"):attach("game")
            w:tick()
            t.eq({ updates.count, early.got, late.got }, { 1, 9, 9 })
        end)""",
        files={
            "scripts/game.component.lua": game,
            "scripts/lib.lua": "return { inner = { f = function() return 1 end } }",
        },
    ).assert_passed(1)


@TIERS
def test_always_in_a_later_hook_is_checked(desk, tier):
    run = desk.suite(
        """local function never(t) t.always(function() return false end) end
        describe("each", %s, function() afterEach(never) it("one", print) end)
        describe("all", %s, function() afterAll(never) it("one", print) end)"""
        % (tier, tier)
    )
    assert run.statuses == {"each > one": "fail", "all > one": "pass", "all > afterAll": "error"}


@pytest.mark.parametrize("hooks", ["", "beforeAll(print) beforeEach(function(t) t.waitFrames(2) end)"])
def test_an_error_in_init_can_be_expected_by_the_body_and_no_xfail_excuses_it(desk, hooks):
    run = desk.suite(
        f"""describe("d", {PLAY}, function() {hooks}
        it("expected", function(t) t.expectScriptError("boom") end)
        it("unexpected", print)
        it("known", {{ xfail = "bug 7" }}, function(t) t.waitFrames(1) t.fail() end) end)""",
        files={"scripts/bad.component.lua": "function init() error('boom') end"},
        objects=[thing("A", {"bad": {}})],
    )
    assert run.statuses == {"d > expected": "pass", "d > unexpected": "error", "d > known": "error"}


def test_allowing_script_errors_hides_no_refusal_that_the_game_raises_again(desk):
    game = "function update() local ok, why = pcall(http.get, 'x') if not ok then error('fetch: ' .. why) end end"
    run = desk.suite(
        """it("it", { allowScriptErrors = true }, function(t)
            t.stub(http, "get", function(url) t.eq(url, "y") end)
            local w = t.privateWorld() w:spawn("A"):attach("game") w:tick() end)""",
        files={"scripts/game.component.lua": game},
    )
    assert run.statuses == {"it": "fail"}


def test_a_frameless_before_all_takes_nothing_from_the_tests_around_it(desk):
    project = desk.project(
        {
            "scripts/bad.component.lua": "function update() error('boom') end",
            "tests/a.test.lua": """
            local function broken(t) local w = t.privateWorld() w:spawn("A"):attach("bad") w:tick() end
            it("neighbour", function() math.random() end)
            describe("dice", function() beforeAll(function() print(math.random(1 << 40)) end) it("one", print) end)
            describe("strict", function() beforeAll(broken) it("one", { allowScriptErrors = true }, print) end)
            describe("lax", { allowScriptErrors = true }, function()
                beforeAll(broken) afterAll(broken) it("one", { allowScriptErrors = false }, print) end)
            describe("unset", { level = 99 }, function()
                beforeAll(print) it("one", print) it("two", { level = 0 }, print) end)""",
        }
    )
    run, alone = desk.run(project), desk.run(project, "--test-filter", "dice")
    assert run["dice > one"]["output"].split()[0] == alone["dice > one"]["output"].split()[0]
    assert [name for name, status in run.statuses.items() if status != "pass"] == [
        "strict > one",
        "unset > one",
        "unset > two",
    ]
    assert run["unset > two"]["message"] == run["unset > one"]["message"]


def test_a_test_declared_by_a_library_has_the_line_of_its_own_file(desk):
    project = desk.project(
        {
            "tests/cases.lua": "\n" * 40 + "return function(test, name) test(name, print) end",
            "tests/a.test.lua": 'local declare = script.require("tests/cases.lua")\ndeclare(test, "one")\n',
        }
    )
    assert json.loads(desk.command(TESTD, "list", project, "--json").out)["line"] == 2
