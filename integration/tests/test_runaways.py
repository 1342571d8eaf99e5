"""Loops, recursion and hunger cost one test."""
import array
import fcntl
import termios
import time

import pytest
from harness import PLAY, thing, wait_for

AROUND = """local count = 0
test("before", function() count = count + 1 end)
test("culprit", %s function(t)
    %s
end)
test("after", function(t) t.eq(count, 1) end)
"""
EXPECTED = {"before": "pass", "culprit": "error", "after": "pass"}
# Only the culprit gets a short timeout, so that no load on the machine makes another test meet it.
QUICK = "{ timeout = 0.5 },"
QUICK_PLAY = '{ timeout = 1, scene = "scenes/main.oscene" },'
IN_C = '("a"):rep(100):find(("a*"):rep(30) .. "b")'


@pytest.mark.parametrize("options, mode", [(QUICK, "-j1"), (QUICK_PLAY, "standalone"), (QUICK, "server")])
@pytest.mark.parametrize(
    "body",
    [
        "while true do end",
        "while true do xpcall(function() while true do end end, function() while true do end end) end",
        "while true do pcall(function() while true do end end) end",
        "t.errors(function() while true do end end)",
    ],
)
def test_a_loop_times_out_at_its_line(desk, options, mode, body):
    run = desk.suite(AROUND % (options, body), mode=mode)
    assert run.statuses == EXPECTED
    assert run["culprit"]["cause"] == "timeout" and run["culprit"]["message"].startswith("tests/a.test.lua:4: timeout")


def test_xpcall_still_calls_its_handler_and_may_wait(desk):
    desk.suite(
        f"""test("it", {PLAY}, function(t)
            local function raise(what) t.waitFrames(1) error(what, 0) end
            t.eq({{ xpcall(raise, function(e) return e .. "!" end, "boom") }}, {{ false, "boom!" }})
            t.eq({{ xpcall(math.modf, print, 2.5) }}, {{ true, 2, 0.5 }})
            t.errors(function() xpcall(print) end, "bad argument #2 to 'xpcall'")
        end)"""
    ).assert_passed(1)


def test_a_loop_in_a_declaration_pass_or_a_game_script_times_out(desk, anywhere):
    run = desk.suite(
        f'test("plays", {QUICK_PLAY} function(t) t.wait(1) end) test("fine", function() end)',
        "--timeout",
        3,
        mode=anywhere,
        files={
            "tests/b.test.lua": "\nwhile true do end",
            "scripts/spin.component.lua": "function update()\nwhile true do end end",
        },
        objects=[thing("Top", {"spin": {}})],
    )
    assert run.statuses == {"fine": "pass", "plays": "error", "": "error"}
    assert run[""]["message"].startswith("tests/b.test.lua:2: timeout")
    assert run["plays"]["message"].startswith("scripts/spin.component.lua:2: timeout")


@pytest.mark.parametrize("mode", ["-j1", "server"])
def test_a_call_that_stays_in_c_costs_its_player_and_no_other_test(desk, mode):
    run = desk.suite(AROUND % (QUICK, "return " + IN_C), "--timeout-grace", 0.2, mode=mode)
    assert (run.statuses, run["culprit"]["cause"], run.warnings) == (EXPECTED, "timeout", [])
    assert run["after"]["player"] != run["before"]["player"]


def test_standalone_it_ends_the_run_without_a_verdict(desk):
    run = desk.suite(AROUND % (QUICK, "return " + IN_C), "--timeout-grace", 0.2, mode="standalone")
    assert (run.code, run["culprit"]["cause"], run.summary["notRun"]) == (3, "timeout", 1)


@pytest.mark.parametrize("options", ["", PLAY + ","])
@pytest.mark.parametrize(
    "body",
    [
        'local s = "x" while true do s = s .. s end',
        'pcall(string.rep, "x", 1 << 30)',
        "local all = {} pcall(function() while true do all[#all + 1] = {} end end) all = nil",
    ],
)
def test_passing_the_heap_limit_is_an_error_even_if_caught(desk, anywhere, options, body):
    run = desk.suite(AROUND % (options, body), "--memory-limit", "16M", mode=anywhere)
    assert (run.statuses, run["culprit"]["cause"]) == (EXPECTED, "memory")
    assert "16 MiB (--memory-limit" in run["culprit"]["message"]


def test_garbage_does_not_count_against_the_heap_limit(desk):
    desk.suite(
        """test("churns", function() collectgarbage("stop") for i = 1, 1e6 do local _ = { i } end end)""",
        "--memory-limit",
        "8M",
    ).assert_passed(1)


def test_endless_recursion_is_an_error(desk, anywhere):
    run = desk.suite(AROUND % ("", "local function dive() return 1 + dive() end dive()"), mode=anywhere)
    assert run.statuses == EXPECTED and "tests/a.test.lua:4: stack overflow" in run["culprit"]["message"]


def test_a_console_that_nobody_reads_times_no_test_out(desk):
    source = 'for n = 1, 200 do test(("long"):rep(250) .. n, function() end) end'
    running = desk.start(desk.project({"tests/a.test.lua": source}), "-v", "--timeout", 1, mode="standalone")
    unread = array.array("i", [0])
    wait_for(lambda: fcntl.ioctl(running.process.stdout, termios.FIONREAD, unread) or unread[0] > 30_000, "output")
    full = time.monotonic()
    wait_for(lambda: time.monotonic() > full + 1.5, "more than the timeout to pass")
    running.finish().assert_passed(200)
