"""Real players are crashed, killed and frozen in the middle of a test."""
import os
import signal

import pytest
from harness import PLAY, PLAYER, is_running, read_records, wait_for, write

SUITE = f"""local count = 0
local function hold() while not data.read("go") do end end
test("before", function() count = count + 1 end)
test("held", hold)
test("after", function(t) t.eq(count, 1) end)
test("plays", {PLAY}, function(t) t.waitFrames(2) end)
"""
OTHERS = {"before": "pass", "after": "pass", "plays": "pass"}
NO_TIMEOUT = ["--timeout", 9999]


def pids_in(path):
    return wait_for(lambda: path.exists() and [int(pid) for pid in path.read_text().split()], "the wrapper's note")


def start_held(desk, *flags, **options):
    project = desk.project({"tests/a.test.lua": SUITE})
    running = desk.start(project, *NO_TIMEOUT, *flags, **options)
    return project, running, running.wait_for_start("held")


@pytest.mark.parametrize("jobs", ["-j1", "-j3", "server"])
def test_a_crash_costs_only_the_live_test(desk, jobs):
    _, running, player = start_held(desk, mode=jobs)
    os.kill(player, signal.SIGSEGV)
    run = running.finish()
    assert (run.code, run.statuses) == (1, {**OTHERS, "held": "error"})
    assert run["held"]["cause"] == "crash" and "SIGSEGV" in run["held"]["message"]


@pytest.mark.parametrize("jobs", ["-j1", "server"])
def test_a_crash_in_a_play_mode_test_costs_only_that_test(desk, jobs):
    source = "".join(f'test("t{n}", {PLAY}, function() while {n} == 3 do end end)\n' for n in range(8))
    running = desk.start(desk.project({"tests/a.test.lua": source}), *NO_TIMEOUT, mode=jobs)
    os.kill(running.wait_for_start("t3"), signal.SIGABRT)
    assert running.finish().statuses == {f"t{n}": "error" if n == 3 else "pass" for n in range(8)}


def test_a_player_that_exits_0_mid_test_is_a_crash_with_its_stderr(desk):
    wrapper = desk.script(f'"{PLAYER}" "$@" & echo $! > {desk.folder}/pid; wait; echo "my last words" >&2; exit 0')
    _, running, _ = start_held(desk, "--player", wrapper, mode="-j1")
    os.kill(pids_in(desk.folder / "pid")[0], signal.SIGKILL)
    run = running.finish()
    assert run.statuses == {**OTHERS, "held": "error"}
    assert "exited with code 0" in run["held"]["message"] and "my last words" in run["held"]["message"]


@pytest.mark.parametrize("how, says", [(signal.SIGKILL, "SIGKILL"), (signal.SIGSTOP, "no heartbeat")])
def test_a_player_lost_from_outside_is_not_the_tests_fault(desk, how, says):
    project, running, player = start_held(desk, "--heartbeat-timeout", 9999 if how == signal.SIGKILL else 4, mode="-j1")
    os.kill(player, how)
    assert running.wait_for_start("held", times=2) != player
    write(project, {"go": ""})
    run = running.finish()
    run.assert_passed(4)
    [attempt] = run.of("attempt")
    assert (attempt["name"], attempt["cause"], run["held"]["attempts"]) == ("held", "lost", 2)
    assert says in run.warnings[0] and not is_running(player)


@pytest.mark.parametrize("jobs", ["-j1", "server"])
def test_the_third_loss_on_one_test_is_an_error(desk, jobs):
    _, running, _ = start_held(desk, mode=jobs)
    for times in [1, 2, 3]:
        os.kill(running.wait_for_start("held", times), signal.SIGKILL)
    run = running.finish()
    assert run.statuses == {**OTHERS, "held": "error"}
    assert (run["held"]["cause"], len(run.of("attempt"))) == ("lost", 2)


@pytest.mark.parametrize(
    "body, flags, expected",
    [
        ('echo "no GPU here" >&2; exit 9', [], ["exited with code 9", "no GPU here"]),
        ("exec sleep 600", ["--connect-timeout", 0.2], ["did not connect"]),
    ],
)
def test_players_that_never_get_to_work_exit_3(desk, body, flags, expected):
    run = desk.suite(SUITE, "--player", desk.script(body), *flags)
    assert (run.code, run.summary["exitCode"], run[""]["cause"]) == (3, 3, "incomplete")
    assert all(text in run.err for text in expected)


def test_a_missing_player_exits_3(desk):
    run = desk.suite(SUITE, "--player", desk.folder / "none")
    assert run.code == 3 and "there is no player at" in run.err


def test_a_players_own_child_neither_holds_up_the_run_nor_outlives_it(desk):
    wrapper = desk.script(f'sleep 600 & echo $! > {desk.folder}/pid; exec "{PLAYER}" "$@"')
    desk.suite('test("passes", function() end)', "--player", wrapper, mode="-j1").assert_passed(1)
    wait_for(lambda: not is_running(pids_in(desk.folder / "pid")[0]), "the child to go")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupt_leaves_a_summary_and_no_player(desk, either, how):
    _, running, _ = start_held(desk, mode=either)
    players = running.children().values()
    running.process.send_signal(how)
    run = running.finish()
    assert run.code == run.summary["exitCode"] == 128 + how
    assert (run.statuses, run[""]["cause"], run.summary["notRun"]) == ({"before": "pass", "": "error"}, "incomplete", 3)
    assert not any(map(is_running, players))


@pytest.mark.parametrize("wrapped", [False, True])
def test_no_player_outlives_a_killed_orchestrator(desk, wrapped):
    wrapper = desk.script(f'"{PLAYER}" "$@" & echo $! >> {desk.folder}/pids; wait')
    _, running, _ = start_held(
        desk, *(["--player", wrapper] if wrapped else []), env={**os.environ, "TMPDIR": str(desk.folder)}
    )
    players = list(running.children().values())
    if wrapped:
        players += pids_in(desk.folder / "pids")
    running.process.kill()
    assert running.finish().of("summary") == []
    wait_for(lambda: not any(map(is_running, players)), "the players to go")


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSEGV])
def test_after_a_standalone_crash_the_last_line_names_the_live_test(desk, how):
    _, running, player = start_held(desk, mode="standalone")
    os.kill(player, how)
    running.finish()
    assert [(r["record"], r["name"]) for r in read_records(running.report)[-2:]] == [
        ("test", "before"),
        ("start", "held"),
    ]
