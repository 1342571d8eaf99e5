"""Players on other machines: with a worker that watches them, and without."""
import os
import signal
import sys

import pytest
from harness import PLAYER, ROOT, cpu_seconds, is_running, wait_for
from service import ENDLESS, Server, busy, many

AROUND = {"tests/a.test.lua": f'test("before", function() end) {ENDLESS} test("after", function() end)'}
STOCK = f"{sys.executable} {ROOT / 'integration/tests/stock_player.py'}"


def test_a_worker_replaces_a_player_that_crashes_and_reports_its_live_test(desk):
    server = Server(desk)
    worker = server.worker("--name", "box")
    running = server.start(desk.project(AROUND), "--timeout", 9999)
    os.kill(wait_for(lambda: running.player_of("endless") and worker.children(), "its player")["box-1"], signal.SIGSEGV)
    run = running.finish()
    assert run.statuses == {"before": "pass", "endless": "error", "after": "pass"}
    assert run["endless"]["cause"] == "crash" and "SIGSEGV" in run["endless"]["message"]
    assert run["after"]["player"] == "box-2"
    assert 'player box-1: crashed with SIGSEGV in "endless"' in worker.log and "box-1: its worker says" in server.log


def test_a_worker_replaces_a_player_that_freezes(desk):
    server = Server(desk, "--heartbeat-timeout", 9999)
    worker = server.worker("--name", "box", "--heartbeat-timeout", 3)
    running = server.start(desk.project(AROUND), "--timeout", 9999)
    running.player_of("endless")
    frozen = worker.children()["box-1"]
    wait_for(lambda: cpu_seconds(frozen) > 0.3, "a few pulses")
    os.kill(frozen, signal.SIGSTOP)
    assert running.player_of("endless", 2) != "box-1"
    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    assert not is_running(frozen) and "froze for 3 s" in run.of("attempt")[0]["message"]


def test_a_test_that_cannot_be_stopped_costs_a_workers_player_and_nothing_more(desk):
    server = Server(desk)
    server.worker()
    stuck = """test("stuck", { timeout = 0.5 }, function() string.rep("a", 4000):find(".-.-.-.-.-b") end)
        test("after", function() end)"""
    run = server.run(desk.project({"tests/a.test.lua": stuck}), "--timeout-grace", 0.2)
    assert (run["stuck"]["cause"], run["after"]["status"], run.warnings) == ("timeout", "pass", [])


def test_without_a_supervisor_the_third_loss_on_a_test_is_an_error(desk):
    server = Server(desk)
    running = server.start(desk.project(AROUND), "--timeout", 9999)
    for times in [1, 2, 3]:
        player = server.player()
        running.player_of("endless", times)
        player.stop(signal.SIGSEGV)
    server.player()
    run = running.finish()
    assert run.statuses == {"before": "pass", "endless": "error", "after": "pass"}
    assert run["endless"]["cause"] == "lost" and [each["name"] for each in run.of("attempt")] == ["endless"] * 2


def test_a_silent_player_is_lost_and_joins_again_when_it_wakes(desk):
    server = Server(desk, "--heartbeat-timeout", 4)
    sleeper = server.player("--name", "sleeper")
    running = server.start(desk.project(AROUND), "--timeout", 9999)
    running.player_of("endless")
    sleeper.process.send_signal(signal.SIGSTOP)
    server.wait_for_players(0)
    sleeper.process.send_signal(signal.SIGCONT)
    assert running.player_of("endless", 2) == "sleeper"
    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    assert "sent no heartbeat" in run.of("attempt")[0]["message"] and "endless" not in run.statuses


def test_players_wait_for_a_server_and_outlive_it(desk):
    server = Server(desk)
    server.stop()
    joined = [server.player(), server.worker("-j2")]
    for each in joined:
        each.wait_for_log("dialling again")
    for how in [signal.SIGTERM, signal.SIGKILL, None]:
        server = server.again()
        server.wait_for_players(3)
        server.run(desk.project(many(6, 1))).assert_passed(6)
        if how:
            server.stop(how)
    players = joined[1].children().values()
    assert joined[1].stop() == 0 and len(players) == 2 and not any(map(is_running, players))


def test_a_worker_that_is_stopped_finishes_the_work_in_hand_and_harms_no_run(desk):
    server = Server(desk)
    worker = server.worker("--name", "first", "--drain", 9999)
    running = server.start(desk.project(many(8, 1, busy(0.3))), "--strict")
    running.player_of("f0 t1")
    assert worker.stop() == 0
    server.worker("--name", "second", "-j2")
    run = running.finish()
    run.assert_passed(8)
    assert run["f0 t1"]["player"] == "first-1" and run["f7 t1"]["player"].startswith("second")


def test_work_that_outlasts_a_workers_drain_moves_elsewhere(desk):
    server = Server(desk)
    worker = server.worker("--drain", 0.1)
    running = server.start(desk.project(AROUND), "--timeout", 9999)
    running.player_of("endless")
    assert worker.stop() == 0
    server.player("--name", "other")
    assert running.player_of("endless", 2) == "other"


def test_a_player_behind_a_wrapper_does_not_outlive_a_worker_that_is_killed(desk):
    server = Server(desk)
    worker = server.worker("--player", desk.script(f'{PLAYER} "$@"; exit $?'))
    server.wait_for_players(1)
    worker.stop(signal.SIGKILL)
    server.wait_for_players(0)


def test_reconnect_for_bounds_the_wait(desk):
    server = Server(desk)
    joined = [server.player("--reconnect-for", 5), server.worker("--reconnect-for", 5)]
    server.wait_for_players(2)
    server.stop(signal.SIGKILL)
    for each in joined:
        assert each.wait() == 3 and "no link to the server" in each.log


def test_a_worker_whose_players_die_at_every_start_exits_3_with_their_stderr(desk):
    worker = Server(desk).worker("--player", desk.script("echo no GPU >&2; exit 1"))
    assert worker.wait() == 3 and "players keep dying" in worker.log and worker.log.rstrip().endswith("no GPU")


def test_a_server_whose_own_players_die_at_every_start_says_so_and_still_serves(desk):
    server = Server(desk, "-j1", "--player", desk.script("echo no GPU >&2; exit 1"), "--player-wait", 0.3)
    run = server.run(desk.project(many(1, 1)))
    assert run.code == 3 and "no GPU" in run.err
    server.player()
    server.wait_for_players(1)
    server.run(desk.project(many(1, 1))).assert_passed(1)


@pytest.mark.parametrize("ending", ["exit $?", "exit 0", "exec sleep 600"])
def test_a_stock_player_behind_a_wrapper_is_judged_by_its_summary(desk, ending):
    server = Server(desk)
    wrapper = desk.script(f'[ "$1" = --version ] && exit 1\n{STOCK} "$@"\n{ending}')
    server.worker("--stock-player", wrapper, "--label", "device=phone")
    project = desk.project({"tests/a.test.lua": "one|pass\ntwo|fail|no"})
    run = server.run(project, "--require", "device=phone", "--timeout", 4 if "sleep" in ending else 60)
    assert (run.code, run.statuses) == (1, {"one": "pass", "two": "fail"}) and "stock" in run.summary["engine"]


def test_a_stock_worker_gets_no_green_without_a_summary_and_refuses_what_it_cannot_do(desk):
    server = Server(desk)
    server.worker("--stock-player", desk.script(f'{STOCK} "$@"; exit 0'))
    project = desk.project({"tests/a.test.lua": "one|pass\ntwo|crash|gone"})
    run = server.run(project)
    assert run.code == 1 and "no summary" in run[""]["message"]
    seeded = server.run(project, "--seed", 1)
    assert seeded.code == 2 and "--seed cannot be used on the stock player" in seeded.err
