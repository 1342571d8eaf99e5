"""Naming tests, and the project's orkige-test.toml."""
import re

import pytest
from harness import PLAY, PLAYER, TESTD, write
from service import Server

FILES = {
    "tests/a.test.lua": f"""local ready
    test("prepares", function(t) ready = true t.eq(1, 2) end)
    test("jump", function(t) t.truthy(ready) end)
    test("jump twice", {PLAY}, function() end)""",
    "tests/b.test.lua": 'test("walk", function() end) test("jump", function() end)',
}


def keys(run):
    return sorted(f"{file[6]} {name}" for file, name, _, _ in run.verdicts)


def test_filters_add_up_and_exclude_takes_away(desk, either):
    flags = ["--test-filter", "walk", "--test-filter", "twice", "--test-filter", "b.test", "--exclude", "b.test.lua::j"]
    run = desk.run(desk.project(FILES), *flags, mode=either)
    assert (keys(run), run.summary["filtered"]) == (["a jump twice", "b walk"], 3)


def test_an_exact_name_takes_one_test_and_gives_it_the_verdict_of_a_whole_run(desk, mode):
    project = desk.project({**FILES, "tests/c.test.lua": "broken"})
    run = desk.run(project, "--test", "tests/a.test.lua::jump", mode=mode)
    run.assert_passed(1)
    assert keys(desk.run(project, "--test", "tests/b.test.lua", mode=mode)) == ["b jump", "b walk"]


def test_an_exact_name_that_names_nothing_never_passes(desk, either):
    project = desk.project(FILES)
    stale = desk.run(project, "--test", "tests/b.test.lua::walk", "--test", "tests/b.test.lua::jmup", mode=either)
    assert stale.code == 1 and 'did you mean "jump"?' in stale["jmup"]["message"]
    lost = desk.run(project, "--test", "tests/bb.test.lua::walk", mode=either)
    assert lost.code == 2 and 'did you mean "tests/b.test.lua"?' in lost.err


CONFIG = 'seed = 7\njobs = 1\nquiet = true\nexclude = ["a.test"]\ncvar = { gravity = 2 }\n'


def test_the_projects_config_sets_what_flags_do_not(desk, either):
    project = desk.project({**FILES, "orkige-test.toml": "\ufeff" + CONFIG.replace("\n", "\r\n")})
    run = desk.run(project, mode=either)
    run.assert_passed(2)
    assert (run.records[0]["seed"], run.records[0]["environment"]) == (7, {"ORKIGE_CVARS": "gravity=2"})
    assert "pass " not in run.out
    run = desk.run(project / "project.orkproj", "--seed", 1, "--exclude", "b.test", "-v", mode=either)
    assert (run.records[0]["seed"], len(run.tests)) == (1, 3) and "pass " in run.out


def test_an_exact_name_replaces_the_configs_filter(desk):
    project = desk.project({**FILES, "orkige-test.toml": 'test-filter = "jump"'})
    assert keys(desk.run(project, "--test", "tests/b.test.lua::walk")) == ["b walk"]


def test_the_projects_config_holds_for_list_and_on_a_server(desk):
    project = desk.project({**FILES, "orkige-test.toml": CONFIG})
    assert len(desk.command(TESTD, "list", cwd=project).out.splitlines()) == 2
    assert Server(desk, "-j1").run(project).records[0]["seed"] == 7


@pytest.mark.parametrize(
    "text, expected",
    [
        ("\nretires = 2", 'orkige-test.toml:2: unknown key "retires"\n  hint: did you mean "retries"?'),
        ("retries = -1", 'orkige-test.toml:1: retries cannot be "-1"'),
        ("strict = 1", "true or false"),
        ("seed = = 1", "orkige-test.toml:1:"),
        ('player = "/bin/true"', "cannot choose a program to run"),
        ('stock-player = "/bin/true"', "cannot choose a program to run"),
        ('server = "127.0.0.1:1"', "cannot choose whom to dial"),
        ('report = "elsewhere"', "cannot choose where"),
        ("seed = 1".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_bad_config_exits_2(desk, either, text, expected):
    run = desk.run(desk.project({**FILES, "orkige-test.toml": text}), mode=either)
    assert run.code == 2 and expected in run.err


def test_no_key_that_run_knows_is_unknown_to_list_or_the_player(desk):
    project = desk.project({})
    flags = set(re.findall(r"^  (?:-\w,)?--([\w-]+)", desk.command(TESTD, "run", "--help").out, re.MULTILINE)) - {
        "help"
    }
    assert len(flags) > 30
    for flag in flags:
        write(project, {"orkige-test.toml": f"{flag} = []\nseed2 = 1"})
        for words in [[TESTD, "list"], [PLAYER, "--run-tests"]]:
            assert f'unknown key "{flag}"' not in desk.command(*words, "--project", project).err
