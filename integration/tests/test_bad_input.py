"""Each mistake gets its exit code, and a message with where, what and what to try."""
import os
import subprocess

import pytest
from harness import BUILD, PLAYER, ROOT, TESTD, manifest, scene, thing

PASSING = {"tests/movement.test.lua": 'test("walks", function() end)'}
SCENE = scene(thing("A"), thing("B"))

BROKEN_PROJECTS = {
    "manifest that is not XML": (
        {"project.orkproj": "<OrkigeProject version='1'>\n<Name>x</Nome>"},
        "project.orkproj:2:",
    ),
    "empty manifest": ({"project.orkproj": ""}, "project.orkproj:1: not valid XML: the file is empty"),
    "newer manifest": (
        {"project.orkproj": manifest().replace('"1"', '"2"')},
        'project.orkproj:1: manifest version "2"',
    ),
    "other root": ({"project.orkproj": "<Project/>"}, "the root element is <Project>"),
    "no name": ({"project.orkproj": manifest().replace("Game", "")}, "project.orkproj:1: the project has no name"),
    "setting without a key": ({"project.orkproj": manifest({"": "x"})}, "project.orkproj:5: a <Setting> has no key"),
    "UTF-16 manifest": ({"project.orkproj": manifest().encode("utf-16")}, "is saved as UTF-16"),
    "misspelt main scene": (
        {"project.orkproj": manifest(main="scenes/mian.oscene")},
        'did you mean "scenes/main.oscene"?',
    ),
    "absolute main scene": ({"project.orkproj": manifest(main="/etc/passwd")}, "project.orkproj:3: the main scene"),
    "cut scene": ({"scenes/main.oscene": SCENE[:400]}, "scenes/main.oscene:"),
    "old scene": ({"scenes/main.oscene": SCENE.replace('"7"', '"6"')}, "scenes/main.oscene:4: orkige.oscene version 6"),
    "count too high": ({"scenes/main.oscene": SCENE.replace('"2"', '"3"', 1)}, "where an object's id should follow"),
    "word for a number": (
        {"scenes/main.oscene": SCENE.replace('"2"', '"two"', 1)},
        "scenes/main.oscene:5: expected the number",
    ),
    "id twice": ({"scenes/main.oscene": SCENE.replace('"B"', '"A"')}, "the id 'A' is taken by the object at line 6"),
    "kind with no script": (
        {"scenes/main.oscene": scene(thing("A", {"spinner": {}}))},
        "scenes/main.oscene:12: the component type 'spinner' is not built in",
    ),
}


@pytest.mark.parametrize("case", BROKEN_PROJECTS)
def test_a_project_that_cannot_be_read_exits_2(desk, either, case):
    files, expected = BROKEN_PROJECTS[case]
    run = desk.run(desk.project({**PASSING, **files}), mode=either)
    assert run.code == 2 and expected in run.err
    assert "hint: " in run.err or "save it as" in run.err
    assert not [record for record in run.tests if record["status"] == "pass"]


def test_a_broken_main_scene_exits_2_even_with_no_tests(desk, either):
    assert desk.run(desk.project({"scenes/main.oscene": "<a"}), mode=either).code == 2


def test_a_missing_project_exits_2(desk, either):
    for path, expected in [
        (desk.folder / "nowhere", "No such file"),
        (desk.folder, "neither project.orkproj nor tests/"),
    ]:
        run = desk.run(path, mode=either)
        assert run.code == 2 and expected in run.err and "hint: " in run.err


@pytest.mark.parametrize(
    "words, expected",
    [
        ([TESTD, "run", "--test-fliter", "x"], 'did you mean "--test-filter"?'),
        ([TESTD, "rnu"], 'did you mean "run"?'),
        ([TESTD], "Subcommands"),
        ([TESTD, "run", "-j0"], '--jobs cannot be "0"'),
        ([TESTD, "run", "--timeout", "soon"], '--timeout cannot be "soon"'),
        ([TESTD, "run", "--seed"], "--seed"),
        ([PLAYER, "--run-tests"], "--run-tests needs --project"),
        ([PLAYER, "--project", "."], "--run-tests"),
        ([PLAYER, "--run-test"], 'did you mean "--run-tests"?'),
        ([PLAYER, "--agent", "unix:x", "--seed", "1"], "--seed has no effect with --agent"),
        ([PLAYER, "--agent", "nonsense"], "unix:PATH"),
    ],
)
def test_wrong_usage_exits_2(desk, words, expected):
    run = desk.command(*words)
    assert run.code == 2 and expected in run.err


def test_a_filter_that_matches_nothing_exits_4_with_the_nearest_match(desk, anywhere):
    project = desk.project(PASSING)
    run = desk.run(project, "--test-filter", "movment", mode=anywhere)
    assert (run.code, run.summary["exitCode"]) == (4, 4)
    assert "tests/movement.test.lua" in run.err and 'did you mean "movement"?' in run.err
    assert desk.run(project, "--test-filter", "movment", "--allow-empty", mode=anywhere).code == 0


def test_no_tests_exits_4(desk, anywhere):
    for files in [{}, {"tests/a.test.lua": "-- later"}]:
        run = desk.run(desk.project(files), mode=anywhere)
        assert run.code == 4 and "no test ran" in run.err and "--smoke" in run.err


@pytest.mark.parametrize(
    "source, expected",
    [
        ("\ntest('a', function()", "tests/a.test.lua:2: 'end' expected"),
        (
            "test('dropped', print)\ntest(7, print)",
            "tests/a.test.lua:2: test(name, [options,] fn): the name must be a string",
        ),
        ("test('a', {})", "tests/a.test.lua:1: test('a'): expected a function body"),
        ("test(('n'):rep(5000), print)", "over the 4096 byte limit"),
        ("error({})", "tests/a.test.lua:1: a table was raised"),
        ("test('a', print)".encode("utf-16"), "is saved as UTF-16"),
        ("test('a', print)".encode("utf-32"), "is saved as UTF-32"),
        (b"\x1bLua\x54\0", "only source text is loaded"),
    ],
)
def test_one_broken_file_never_stops_the_others(desk, source, expected):
    run = desk.suite(source, files=PASSING)
    assert (run.code, run.statuses) == (1, {"": "error", "walks": "pass"})
    assert expected in run[""]["message"] and run[""]["cause"] == "load"


def test_a_report_that_cannot_be_written_exits_3(desk, anywhere):
    project = desk.project(PASSING)
    for path, reason in [("/dev/full", "No space left"), (project / "project.orkproj/x", "Not a directory")]:
        run = desk.run(project, "--report", path, mode=anywhere)
        assert run.code == 3 and str(path) in run.err and reason in run.err


def test_a_build_without_scripting_links_no_lua_and_exits_3(desk):
    folder = BUILD / "without-scripting"
    quiet = {"stdout": subprocess.DEVNULL, "check": True}
    subprocess.run(
        ["cmake", "-S", ROOT, "-B", folder, "-DORKIGE_SCRIPTING=OFF", "-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=None"],
        **quiet
    )
    subprocess.run(["cmake", "--build", folder, "--target", "orkige_player", "-j", str(os.cpu_count())], **quiet)
    player = folder / "bin/orkige_player"
    assert b"lua_pcall" in open(PLAYER, "rb").read() and b"lua_pcall" not in player.read_bytes()

    project = desk.project(PASSING)
    for run in [desk.command(player, "--project", project, "--run-tests"), desk.run(project, "--player", player)]:
        assert run.code == 3 and "ORKIGE_SCRIPTING=OFF" in run.err


def test_a_file_that_declares_nothing_is_warned_of(desk, either):
    run = desk.suite("", files=PASSING, mode=either)
    assert (run.code, run.warnings) == (0, ["tests/a.test.lua declares no test"])


def test_a_manifest_under_another_name_is_never_passed_over(desk):
    project = desk.project(PASSING)
    (project / "project.orkproj").rename(project / "project.ORKPROJ")
    run = desk.run(project)
    assert run.code == 2 and "name the manifest itself" in run.err
    desk.run(project / "project.ORKPROJ").assert_passed(1)


def test_bad_json_keeps_orkiges_message_and_prints_the_line(desk):
    run = desk.suite('test("it", function() assert(data.readJson("a.json")) end)', files={"a.json": '{\n"a": 1,\n}'})
    assert "data resource 'a.json' is not valid JSON: see line 3" in run.out
