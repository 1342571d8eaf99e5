"""--retries, --repeat, --fail-fast and the limit of a run."""
import pytest
from harness import PLAY, cpu_seconds, wait_for, write
from service import ENDLESS, Server, busy, many


def until_retried(desk, options, *flags, mode="-j1"):
    """A run in which "moody" fails at first, and is mended during that try."""
    source = f"""test("moody", {options}, function(t)
      local mood = data.read("data/mood.txt")
      if mood == "bad" then print("trying") repeat until data.read("data/gate.txt") end
      t.eq(mood, "good")
    end)"""
    project = desk.project({"tests/a.test.lua": source, "data/mood.txt": "bad"})
    running = desk.start(project, "--retries", 2, *flags, mode=mode)
    player = running.wait_for_start("moody")
    wait_for(lambda: cpu_seconds(player) > 0.3, "the first try to read its mood")
    write(project, {"data/mood.txt": "good"})
    write(project, {"data/gate.txt": ""})
    return running.finish()


@pytest.mark.parametrize("options", ["{}", PLAY])
def test_a_test_that_passes_on_a_retry_counts_once_as_flaky_and_keeps_its_failed_try(desk, either, options):
    run = until_retried(desk, options, mode=either)
    run.assert_passed(1)
    [attempt] = run.of("attempt")
    assert (attempt["status"], attempt["output"]) == ("fail", "trying\n")
    assert (run["moody"]["attempts"], run["moody"]["flaky"], run.summary["flaky"], run.summary["total"]) == (
        2,
        True,
        1,
        1,
    )
    assert "RETRY tests/a.test.lua::moody" in run.out and "FLAKY" in run.out and "1 passed (1 flaky)" in run.out


def test_fail_on_flaky(desk):
    run = until_retried(desk, "{}", "--fail-on-flaky")
    assert (run.code, run.summary["exitCode"], run["moody"]["status"]) == (
        1,
        1,
        "pass",
    ) and "--fail-on-flaky" in run.err


def test_a_test_that_fails_only_after_its_neighbour_still_fails(desk, mode):
    source = """local dirty
    test("spoils", function() dirty = true end)
    test("suffers", function(t) t.isnil(dirty) end)"""
    run = desk.suite(source, "--retries", 2, mode=mode)
    assert (run.code, run.statuses, run.summary["flaky"]) == (1, {"spoils": "pass", "suffers": "fail"}, 0)
    assert (len(run.of("attempt")), run["suffers"]["attempts"]) == (2, 3)


def test_a_timeout_is_retried_and_a_file_that_does_not_load_is_not(desk, either):
    files = {"tests/b.test.lua": "broken"}
    run = desk.suite(
        'test("endless", { timeout = 0.5 }, function() while true do end end) test("after", function() end)',
        "--retries",
        1,
        files=files,
        mode=either,
    )
    assert run.statuses == {"endless": "error", "after": "pass", "": "error"}
    assert [each["name"] for each in run.of("attempt")] == ["endless"]


def test_repeat_runs_every_test_again_in_a_fresh_state(desk, mode):
    source = f'local n = 0 test("counts", function(t) n = n + 1 t.eq(n, 1) end) test("plays", {PLAY}, function() end)'
    run = desk.suite(source, "--repeat", 3, mode=mode)
    run.assert_passed(6)
    assert set(run.statuses) == {f"{name} [repeat={n}]" for name in ["counts", "plays"] for n in [1, 2, 3]}


@pytest.mark.parametrize("flag, failures", [("--fail-fast", 1), ("--fail-fast=3", 3)])
def test_fail_fast_stops_at_the_nth_failure(desk, either, flag, failures):
    run = desk.suite('for i = 1, 9 do test("t" .. i, function(t) t.eq(1, 2) end) end', flag, mode=either)
    assert (run.code, run.summary["failed"], run.summary["notRun"]) == (1, failures, 9 - failures)
    assert "--fail-fast" in run.err
    desk.run(desk.project(many(2, 2)), flag, mode=either).assert_passed(4)


@pytest.mark.parametrize("mode", ["standalone", "-j2", "server"])
def test_a_run_past_its_limit_exits_3(desk, mode):
    project, flags = desk.project({"tests/a.test.lua": ENDLESS}), ["--run-timeout", 0.3, "--timeout", 9999]
    run = Server(desk, "-j1").run(project, *flags) if mode == "server" else desk.run(project, *flags, mode=mode)
    assert (run.code, run.summary["exitCode"]) == (3, 3) and "--run-timeout" in run.err


@pytest.mark.parametrize("mode", ["standalone", "-j2", "server"])
def test_a_test_that_takes_long_gets_a_notice_and_no_warning(desk, mode):
    project = desk.project({"tests/a.test.lua": f'test("slow", function() {busy(1.5)} end)'})
    flags = ["--slow-after", 0.1, "--strict"]
    run = Server(desk, "-j1").run(project, *flags) if mode == "server" else desk.run(project, *flags, mode=mode)
    run.assert_passed(1)
    assert "note: tests/a.test.lua::slow is still running on " in run.err


def test_retries_work_through_a_server(desk):
    run = Server(desk, "-j2").run(desk.project(many(2, 1, "t.eq(1, 2)")), "--retries", 1, "--repeat", 2)
    assert (run.code, run.summary["failed"], len(run.of("attempt"))) == (1, 4, 4)
