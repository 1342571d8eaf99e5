"""`--engine orkige`: a verdict means what it means on the headless engine."""
import base64
import shutil

import pytest
from harness import PLAY, ROOT, TESTD, body, playing, thing, write

A = "tests/a.test.lua"
HERO = "scripts/hero.component.lua"
SCRIPTED = [thing("Hero", {"TransformComponent": {}, "hero": {}})]
CRASH = 'world.getTransform("Marker"):setPosition(1)'


def results(run):
    keys = ["status", "message", "cause", "frames", "output"]
    return {record["name"]: [record.get(key) for key in keys] for record in run.tests}


def test_the_example_passes_alike_however_it_is_run(desk, engine):
    project = ROOT / "projects/jumper-lua"
    runs = [
        desk.run(project, *engine.flags, "--strict", f"--isolation={isolation}", mode=mode)
        for mode, isolation in [("-j1", "reset"), ("-j2", "reset"), ("-j2", "process")]
    ]
    for run in runs:
        run.assert_passed(20)
        assert sorted(run.verdicts) == sorted(runs[0].verdicts)


def test_the_maze_skips_only_the_tests_that_switch_scenes_or_are_too_long(desk, engine):
    run = desk.run(ROOT / "projects/tilt-maze", *engine.flags, "--exclude", "touch.test.lua")
    assert run.code == 0 and run.summary["passed"] >= 13 and len(run.statuses) == 23, run.text
    for skip in run.of("skip"):
        assert "switched scenes" in skip["message"] or "2000 frames" in skip["message"]
    assert len(run.warnings) == len(run.of("skip"))


def test_the_guest_does_not_change_what_the_engine_does(desk, engine):
    conformance = ROOT / "integration/conformance"
    desk.run(conformance / "behaviour", *engine.flags).assert_passed(44)
    if engine.is_real:
        probes = desk.run(conformance / "probes", *engine.flags).statuses
        # The guest adds an explanation to this one's message.
        assert [name for name, status in probes.items() if status != "pass"] == ["wait outside a task"]
        assert len(probes) == 211


def test_a_new_project_passes(desk, engine):
    project = desk.fresh("new")
    project.mkdir()
    assert desk.command(TESTD, "init", project).code == 0
    desk.run(project, *engine.flags, "--strict").assert_passed(2)


def test_the_project_is_left_as_it_was(desk, engine):
    project = desk.project({A: playing('play("a", function(t) save.set("a", 1) save.flush() t.screenshot("a") end)')})
    before = {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
    desk.run(project, *engine.flags, cwd=project).assert_passed(1)
    assert {path: path.read_bytes() for path in project.rglob("*") if path.is_file()} == before


@pytest.mark.parametrize(
    "script",
    [
        "function init()\n error('no') end",
        "function update()\n if shared.go then local _ = nil + 1 end end",
        "function shutdown()\n error('no') end",
        "function init() timer.after(0.03, function()\n error('no') end) end",
        "function init() script.async(function() waitFrames(2)\n error('no') end) end",
        "function init() events.subscribe('go', function()\n error('no') end) end",
        "function init() tween.to(0, 1, 1, 'linear', function()\n if shared.go then error('no') end end) end",
        "local a = 1\n error('no')",
        "function update()\n end end",
        "function update()\n if true then end",
    ],
    ids=["init", "update", "shutdown", "timer", "task", "handler", "tween", "chunk", "extra end", "missing end"],
)
def test_an_error_of_a_script_fails_the_live_test_at_its_line(desk, engine, script):
    source = f"""local function body(t) print("before") shared.go = true events.emit("go") t.waitFrames(5) end
        test("strict", {PLAY}, body)
        test("lenient", {{ scene = "scenes/main.oscene", allowScriptErrors = true }}, body)
        test("elsewhere", function() end)"""
    project = desk.project({A: source, HERO: script}, SCRIPTED)
    run = desk.run(project, *engine.flags)
    assert run.statuses == desk.run(project).statuses == {"strict": "error", "lenient": "pass", "elsewhere": "pass"}
    assert run["strict"]["message"].startswith(f"{HERO}:2: ") and run["strict"]["cause"] == "script"
    assert "before\n" in run["lenient"]["output"]


def test_syntax_that_only_the_engines_lua_has_is_left_to_the_engine(desk, engine):
    if not engine.is_real:
        pytest.skip("the stand-in has Lua 5.4")
    source = """global <const> *
        local function count(...all) return all.n end
        test("a", function(t) t.eq(count(1, 2), 2) end)"""
    desk.suite(source, *engine.flags).assert_passed(1)


def test_any_bytes_can_be_printed_and_none_is_taken_for_a_message(desk, engine):
    source = r"""test("é 100%", function(t) print("\30testd skip {}\n\0 \"%41\" ü", 1, nil) t.eq("a\r", "b") end)"""
    project = desk.project({A: source})
    assert results(desk.run(project, *engine.flags)) == results(desk.run(project))


@pytest.mark.parametrize("start, end", [("\ufeff", "\r\n"), ("#!/usr/bin/lua\n", "\n"), ("", "\r")])
def test_a_file_as_people_save_it_has_the_result_that_it_has_headless(desk, engine, start, end):
    source = start + end.join(['test("a", function(t)', "t.eq(1, 2)", "end) -- no line break follows"])
    project = desk.project({A: source})
    assert results(desk.run(project, *engine.flags)) == results(desk.run(project))


@pytest.mark.parametrize(
    "start, encoding, cause",
    [("\ufeff", "utf-8", "a byte order mark"), ("#!lua\n", "utf-8", "'#'"), ("", "utf-16", "UTF-16")],
)
def test_a_script_that_orkige_cannot_load_gets_an_error_that_names_the_cause(desk, engine, start, encoding, cause):
    project = desk.project({A: playing('play("a", function() end)'), HERO: ""}, SCRIPTED)
    (project / HERO).write_text(start + "function init() end", encoding=encoding)
    result = desk.run(project, *engine.flags)["a"]
    assert result["status"] == "error" and result["message"].startswith(f"{HERO}:1: ") and cause in result["message"]


def test_scripts_see_stubs_and_spies_until_the_test_ends(desk, engine):
    script = """local dice = script.require("scripts/dice.lua")
        function update()
            shared.seen = { dice.roll(), PhysicsWorld.getSingleton():isPaused(), save.getNumber("coins", 0) }
        end"""
    source = playing(
        """local dice = script.require("scripts/dice.lua")
        for _ = 1, 2 do
            play("stubbed", function(t)
                t.stub(dice, "roll", 1) t.stub(PhysicsWorld, "isPaused", true)
                local reads = t.spy("save.getNumber")
                t.waitFrames(2)
                t.eq({ shared.seen, reads.calls }, { { 1, true, 0 }, { { "coins", 0 }, { "coins", 0 } } })
            end)
            play("plain", function(t) t.waitFrames(1) t.eq(shared.seen, { 6, false, 0 }) end)
        end"""
    )
    files = {A: source, HERO: script, "scripts/dice.lua": "return { roll = function() return 6 end }"}
    project = desk.project(files, SCRIPTED)
    desk.run(project, "--strict").assert_passed(4)
    desk.run(project, *engine.flags, "--strict", mode="-j1").assert_passed(4)


def test_a_hang_or_a_crash_costs_that_test_alone(desk, engine):
    source = playing(
        f"""test("before", function() end)
        test("frameless hang", {{ timeout = 1 }}, function() print("last words") while true do end end)
        test("after", function() end)
        test("hang", {{ scene = "scenes/main.oscene", timeout = 1 }}, function(t) t.wait(0.1) while true do end end)
        test("crash", {PLAY}, function() print("last words") {CRASH} end)
        play("plays", function(t) t.waitFrames(2) end)"""
    )
    run = desk.suite(source, *engine.flags, mode="-j1")
    causes = {"frameless hang": "timeout", "hang": "timeout", "crash": "crash"}
    assert {test["name"]: test["cause"] for test in run.tests if test["status"] != "pass"} == causes
    assert (run.code, run.summary["passed"]) == (1, 3)
    assert run["crash"]["message"].startswith(f"{A}:5: the engine ") and "SIGSEGV" in run["crash"]["message"]
    assert run["crash"]["output"] == run["frameless hang"]["output"] == "last words\n"


def test_a_file_that_hangs_as_it_loads_costs_that_file(desk, engine):
    files = {"tests/b.test.lua": 'test("b", function() end)'}
    run = desk.suite("while true do end", *engine.flags, "--timeout", 2, files=files, mode="-j1")
    assert [(test["file"], test["status"], test.get("cause")) for test in run.tests] == [
        (A, "error", "timeout"),
        ("tests/b.test.lua", "pass", None),
    ]


def test_what_the_engine_cannot_do_is_a_skip_with_a_warning(desk, engine):
    source = playing(
        """test("world", function(t) pcall(t.privateWorld) end)
        play("switch", function(t) world.loadScene("scenes/main.oscene") t.waitFrames(5) end)
        test("long", { scene = "scenes/main.oscene", frames = 601 }, function() end)
        play("fits", function(t) t.waitFrames(598) end)"""
    )
    project = desk.project({A: source})
    run = desk.run(project, *engine.flags)
    assert (run.code, run.statuses) == (0, {"world": "skip", "switch": "skip", "long": "skip", "fits": "pass"})
    for line, name, why in [(1, "world", "tick by hand"), (2, "switch", "switched scenes"), (3, "long", "601 frames")]:
        assert run[name]["message"].startswith(f"{A}:{line}: ") and why in run[name]["message"]
    assert sorted(warning["name"] for warning in run.of("warning")) == ["long", "switch", "world"]
    assert desk.run(project, *engine.flags, "--strict").code == 1


def test_neither_a_limit_nor_a_switch_excuses_a_failure(desk, engine):
    source = playing(
        """play("budget", function(t) t.waitFrames(599) end)
        play("fails first", function(t) world.loadScene("scenes/main.oscene") t.eq(1, 2) end)
        play("errs first", function(t) shared.fail = true t.waitFrames(5) end)
        describe("hook", function()
            afterEach(function(t) world.loadScene("scenes/main.oscene") t.waitFrames(5) end)
            play("fails", function(t) t.eq(1, 2) end)
        end)"""
    )
    script = 'function update() if shared.fail then world.loadScene("scenes/main.oscene") error("no") end end'
    run = desk.suite(source, *engine.flags, files={HERO: script}, objects=SCRIPTED)
    assert run.statuses == {"budget": "error", "fails first": "fail", "errs first": "error", "hook > fails": "fail"}
    assert run["budget"]["cause"] == "budget"


@pytest.mark.parametrize("last", ['world.loadScene("scenes/main.oscene")', "t.waitFrames(598)"])
def test_the_last_frame_counts_even_if_the_engine_gives_the_test_no_other(desk, engine, last):
    source = playing(
        f"""play("passes", function(t) {last} end)
        play("handler", function(t) {last} events.subscribe("x", function() t.eq(1, 2) end) events.emit("x") end)
        play("invariant", function(t) t.always(function() return true end) {last} end)
        play("timer", function(t) timer.after(99, function() t.eq(1, 2) end) {last} end)"""
    )
    run = desk.suite(source, *engine.flags, mode="-j1")
    assert run.statuses == {"passes": "pass", "handler": "fail", "invariant": "skip", "timer": "pass"}
    warnings = {each["name"]: each["message"] for each in run.of("warning")}
    assert len(warnings) == 2 and "t.always" in warnings["invariant"] and "never ran" in warnings["timer"]


@pytest.mark.parametrize("script", ["end", "error('no')"])
def test_an_expected_error_is_not_found_in_the_path_of_a_script_that_does_not_load(desk, engine, script):
    source = """for _, text in ipairs({ "hero", "hero.component.lua", "n" }) do
        play(text, function(t) t.expectScriptError(text) t.waitFrames(1) end)
    end"""
    project = desk.project({A: playing(source), HERO: script}, SCRIPTED)
    expected = {"hero": "error", "hero.component.lua": "pass", "n": "pass"}
    assert desk.run(project, *engine.flags).statuses == desk.run(project).statuses == expected


def test_a_dead_handle_is_not_the_new_object_with_its_id(desk, engine):
    source = """play("a", function(t)
        local old = world.get("Marker")
        world.despawn("Marker") t.waitFrames(2)
        GameObjectManager.getSingleton():createGameObject("Marker")
        t.eq(old, world.get("Marker"))
    end)"""
    assert desk.suite(playing(source), *engine.flags).statuses == {"a": "fail"}


def test_a_click_that_no_user_could_make_is_an_error(desk, engine):
    cases = {
        "under the modal": 'gui:showAlert("a", "b", "ok")',
        "input events are off": "gui:disableInputEvents()",
        "hidden by hideAllViews": "gui:hideAllViews()",
        "disabled": 'gui:findButton("play"):setEnabled(false)',
        "not interactive": 'id = "title"',
        "": 'id = gui:showAlert("a", "b", "ok") .. ".yes"',
    }
    source = "".join(
        f"""test("{name}.", {{ scene = "scenes/menu.oscene" }}, function(t)
            local gui, id = GuiManager.getSingleton(), "play"
            t.stub(LevelManager, "loadLevel", true)
            {change} t.waitFrames(3) t.click(id) t.falsy(gui:isModalActive())
        end)
        """
        for name, change in cases.items()
    )
    source += """test("text", { scene = "scenes/menu.oscene" }, function(t)
        local gui = GuiManager.getSingleton()
        gui:findLabel("title"):setText("Over")
        pcall(function() GuiFactory():loadLayout("menu.oui") end)
        t.eq(t.text("title"), "Over")
    end)"""
    project = shutil.copytree(ROOT / "projects/tilt-maze", desk.fresh("maze"), ignore=shutil.ignore_patterns("tests"))
    run = desk.run(write(project, {A: source}), *engine.flags)
    assert run.statuses == {f"{name}.": "error" if name else "pass" for name in cases} | {"text": "pass"}, run.text
    assert all(name in run[f"{name}."]["message"] for name in cases)


def test_escape_ends_only_its_own_test(desk, engine):
    source = playing('play("quits", function(t) t.wait(0.1) t.tap("ESCAPE") end) play("plays", function() end)')
    run = desk.suite(source, *engine.flags, mode="-j1")
    assert run.statuses == {"quits": "error", "plays": "pass"} and "ESCAPE quits" in run["quits"]["message"]


def test_a_scene_that_cannot_be_loaded_costs_its_test(desk, engine):
    source = """for _, name in ipairs({ "broken", "missing", "main" }) do
        test(name, { scene = "scenes/" .. name .. ".oscene" }, function() end)
    end"""
    run = desk.suite(source, *engine.flags, files={"scenes/broken.oscene": "<XMLArchive"}, mode="-j1")
    assert run.statuses == {"broken": "error", "missing": "error", "main": "pass"}
    assert all(f"the scene 'scenes/{name}.oscene' could not" in run[name]["message"] for name in ["broken", "missing"])


def test_a_file_sees_the_main_scene_before_it_has_started(desk, engine):
    source = """local height = world.getTransform("Ball"):getPosition().y
        test("NAME", function(t)
            t.eq({ height, shared.started, world.getTimeScale() }, { 2, nil, 1 })
            world.getTransform("Ball"):setPosition(Vector3(0, 9, 0))
        end)
        for i = 1, 3 do play("NAME" .. i, function(t) t.eq({ height, shared.started }, { 2, true }) end) end"""
    files = {f"tests/{name}.test.lua": playing(source.replace("NAME", name)) for name in "ab"}
    project = desk.project({**files, HERO: "shared.started = true"}, [body("Ball", [0, 2, 0], ["hero"])])
    desk.run(project, *engine.flags, "--strict", mode="-j1").assert_passed(8)

    write(project, {"scenes/main.oscene": "<XMLArchive"})
    refused = desk.run(project, *engine.flags)
    assert refused.code == 2 and refused.err.count("scenes/main.oscene") == 1, refused.text


def test_random_numbers_follow_the_seed_and_the_test_alone(desk, engine):
    source = playing(
        """local function draw() print(math.random(1e9), shared.drawn) end
        test("a", draw) test("b", draw) play("c", draw) play("d", draw)"""
    )
    project = desk.project({A: source, HERO: "function init() shared.drawn = math.random(1e9) end"}, SCRIPTED)

    def numbers(*flags):
        return {test["name"]: test["output"] for test in desk.run(project, *engine.flags, *flags).tests}

    usual = numbers()
    assert len(set(usual.values())) == 4 and numbers("--isolation=process") == usual
    assert numbers("--test-filter", "::d") == {"d": usual["d"]}
    assert not set(numbers("--seed", 1).values()) & set(usual.values())


def test_a_failure_has_a_trace_and_a_picture_and_a_pass_has_only_its_own_pictures(desk, engine):
    source = playing(
        """play("passes", function(t) t.waitFrames(2) t.screenshot("menu") end)
        play("fails", function(t) t.press("SPACE") shared.score = 1 t.waitFrames(20)
            print("landed") shared.score = 2 t.waitFrames(1)
            t.fail() end)"""
    )
    project = desk.project({A: source}, [body("Ball", [0, 1.2, 0]), body("Floor", [0, 0, 0], bodyType=0)])
    page = desk.folder / "page.html"
    run = desk.run(project, "--engine=orkige", "--engine-command", engine.drawing_command, "--html", page, mode="-j1")
    pictures = {test["name"]: test["screenshots"] for test in run.tests}
    assert [(each.get("name"), each["frame"]) for each in pictures["passes"]] == [("menu", 3)]
    assert [(each.get("name"), each["frame"]) for each in pictures["fails"]] == [(None, 22)]
    assert base64.b64decode(pictures["fails"][0]["png"]).startswith(b"\x89PNG")

    [trace] = run.of("trace")
    frames = trace["frames"]
    assert (trace["name"], trace["length"], trace.get("partial", False)) == ("fails", 22, False)
    assert [frame["frame"] for frame in frames] == list(range(1, 23))
    assert (frames[0]["input"], frames[0]["values"], frames[0]["at"]) == (["SPACE"], {"shared.score": "1"}, f"{A}:2")
    assert (frames[20]["printed"], frames[20]["values"], frames[21]["at"]) == (
        "landed\n",
        {"shared.score": "2"},
        f"{A}:4",
    )
    assert frames[5]["objects"]["Ball"]["position"][1] < frames[0]["objects"]["Ball"]["position"][1]
    assert {"Ball", "Floor"} in [{each["a"], each["b"]} for frame in frames for each in frame.get("contacts", [])]


def test_a_check_of_determinism_finds_a_dependency_on_the_order_of_pairs(desk, engine):
    source = playing(
        """play("steady", function(t) shared.first = "a" t.waitFrames(2) end)
        play("unsteady", function(t) for key in pairs({ a = 1, b = 2 }) do shared.last = key end t.waitFrames(2) end)"""
    )
    run = desk.suite(source, *engine.flags, "--check-determinism")
    assert run.statuses == {"steady": "pass", "unsteady": "fail"} and "shared.last" in run["unsteady"]["message"]


def test_a_smoke_run_finds_a_broken_script(desk, engine):
    project = desk.project({HERO: "function update() error('no') end", "scripts/unused.lua": "end"}, SCRIPTED)
    run = desk.run(project, *engine.flags, "--smoke")
    assert sorted((test["file"], test["status"]) for test in run.tests) == [
        ("scenes/main.oscene", "error"),
        (HERO, "pass"),
        ("scripts/unused.lua", "error"),
    ]
