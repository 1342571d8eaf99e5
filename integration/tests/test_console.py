import os
import pty
import shlex
import subprocess

import pytest
from harness import PLAYER, TESTD, write

SUITE = """local function check(t, value)
    t.eq(value, 2)
end
test("passes", function() print("unseen") end)
test("fails", function(t)
    print("on my way", 42)
    check(t, 1)
end)
"""


def on_a_terminal(desk, project, until="", **environment):
    """All that a run writes to a terminal. Once that holds `until`, the file "go" appears in the project."""
    ours, theirs = pty.openpty()
    running = desk.start(project, stdout=theirs, env={**os.environ, "TERM": "xterm", **environment})
    os.close(theirs)
    shown = b""
    try:
        while chunk := os.read(ours, 65536):
            shown += chunk
            if until.encode() in shown:
                write(project, {"go": ""})
    except OSError:
        pass
    os.close(ours)
    running.finish()
    return shown.decode()


def test_a_pipe_gets_plain_lines_and_a_failure_explains_itself(desk, either):
    run = desk.suite(SUITE, "--seed", 5, mode=either)
    assert "\x1b" not in run.out and "\r" not in run.out and "unseen" not in run.out
    for expected in [
        "pass  tests/a.test.lua::passes",
        "FAIL  tests/a.test.lua::fails",
        "tests/a.test.lua:2: expected 2, got 1",
        ">     2 |     t.eq(value, 2)",
        "called from tests/a.test.lua:7",
        "| on my way\t42",
        "--seed 5 --test tests/a.test.lua::fails",
        "1 passed, 1 failed",
        f"report: {run.report}",
    ]:
        assert expected in run.out


@pytest.mark.parametrize(
    "source",
    [
        'local n = 0 test("a", function() n = 1 end) test("b", function(t) t.eq(n, 0) end)',
        'describe("d", function() afterAll(function() error("no") end) test("a", function() end) end)',
        'test("line\\nbreak", function(t) t.fail() end)',
        'test("caf\\xE9", function(t) t.fail() end) test("caf\\xE9 noir", function() end)',
        "not lua",
    ],
)
def test_the_rerun_line_gives_the_same_failure(desk, either, source):
    run = desk.suite(source, mode=either, files={"tests/b.test.lua": 'test("other", function() end)'})
    [command] = [line.partition("rerun: ")[2] for line in run.out.splitlines() if "rerun: " in line]
    report = desk.fresh("again")
    again = desk.command(*shlex.split(command), "--report", report, report=report)
    failures = [[each for each in outcome.verdicts if each[2] != "pass"] for outcome in (run, again)]
    assert again.code == 1 and failures[0] == failures[1]
    assert "1 file never loaded" in again.out and "left out" not in run.out


def test_quiet_shows_only_failures_and_verbose_shows_all_output(desk):
    assert "::passes" not in desk.suite(SUITE, "-q").out
    assert "| unseen" in desk.suite(SUITE, "-v").out


def test_a_terminal_gets_colour_and_the_live_test(desk):
    project = desk.project(
        {"tests/a.test.lua": SUITE + 'test("slow", function() while not data.read("go") do end end)'}
    )
    shown = on_a_terminal(desk, project, until="::slow")
    assert "2/3, 1 failed" in shown and "\r\x1b[K" in shown and "\x1b[31mFAIL" in shown


def test_no_color_turns_colour_off(desk):
    shown = on_a_terminal(desk, desk.project({"tests/a.test.lua": SUITE}), NO_COLOR="1")
    assert "FAIL" in shown and "m" not in {part[1:].lstrip("0123456789")[:1] for part in shown.split("\x1b")[1:]}


def test_the_reader_of_stdout_may_go_away(desk, anywhere):
    project = desk.project({"tests/a.test.lua": 'for i = 1, 5000 do test("t" .. i, function() end) end'})
    reading, writing = os.pipe()
    os.close(reading)
    running = desk.start(project, mode=anywhere, stdout=writing, stderr=subprocess.STDOUT)
    os.close(writing)
    running.finish().assert_passed(5000)


def test_help_and_version(desk):
    assert "headless" in desk.command(PLAYER, "--version").out
    assert desk.command(TESTD, "--version").out.startswith("orkige-testd 0.")
    for words in [[TESTD, "run"], [TESTD, "list"], [PLAYER]]:
        shown = desk.command(*words, "--help")
        assert shown.code == 0 and "--test-filter" in shown.out and "Exit codes" in shown.out
