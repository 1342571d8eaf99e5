"""`serve` and its clients: a remote run is a local run, whatever happens to the daemon or the client."""
import re
import signal
import socket
import stat
import threading

import pytest
from harness import PLAY, ROOT, TESTD, is_running, read_records, wait_for
from service import ENDLESS, Background, Server, busy, credentials, many

MIXED = {
    "tests/a.test.lua": f"""test("passes", function(t) end)
test("fails", function(t) print("a clue") t.eq(1, 2) end)
test("skipped", {{ skip = "later" }}, function() end)
test("plays", {PLAY}, function(t) t.waitFrames(3) end)
test("caf\\xe9", function() error("\\xff") end)""",
    "tests/broken.test.lua": "this is not Lua",
    "tests/misnamed_test.lua": "",
}
LATE = 'test("late", { requires = { late = "yes" } }, function() end)'


def comparable(outcome):
    varying = {"utc", "run", "ms", "at", "player"}
    records = [{k: v for k, v in record.items() if k not in varying} for record in outcome.records]
    return [record for record in records if record["record"] != "start"]


def look(outcome):
    lines = outcome.out.splitlines()[1:-1] + outcome.err.splitlines()
    return [re.sub(r"[\d.]+ m?s\b| --server \S+", "", line) for line in lines]


def kept(server, outcome):
    return server.state / "server/runs" / outcome.records[0]["run"] / "tests.jsonl"


@pytest.mark.parametrize(
    "flags, code",
    [([], 1), (["--test-filter", "passes"], 1), (["--smoke"], 0), (["--seed", "7", "--strict", "-q"], 1)],
)
def test_a_remote_run_looks_exits_and_records_as_a_local_one(desk, flags, code):
    project, server = desk.project(MIXED), Server(desk)
    server.player()
    server.wait_for_players(1)
    local, remote = desk.run(project, *flags, mode="-j1"), server.run(project, *flags)
    assert remote.code == local.code == code, remote.text
    assert comparable(remote) == comparable(local) and look(remote) == look(local)
    assert remote.report.read_bytes() == kept(server, remote).read_bytes()


@pytest.mark.parametrize(
    "files, flags, code",
    [
        ({"tests/movement.test.lua": 'test("x", function() end)'}, ["--test-filter", "movment"], 4),
        ({}, [], 4),
        ({}, ["--allow-empty"], 0),
        ({"scenes/main.oscene": "<a"}, [], 2),
    ],
)
def test_a_remote_run_explains_an_empty_or_unreadable_project_as_a_local_one(desk, files, flags, code):
    project = desk.project(files)
    local, remote = desk.run(project, *flags, mode="-j1"), Server(desk, "-j1").run(project, *flags)
    assert remote.code == local.code == code and look(remote) == look(local)


def test_the_five_commands_of_the_manual(desk):
    server = Server(desk, keys=credentials(desk))
    server.worker("-j2")
    run = server.run(ROOT / "projects/jumper-lua")
    run.assert_passed()
    secrets = [(server.keys / role / "token").read_text().strip() for role in ["client", "player"]]
    assert not any(secret in text for secret in secrets for text in [server.log, run.text, run.report.read_text()])


def test_the_default_socket_is_for_its_owner_and_group_however_long_its_path(desk, monkeypatch):
    state = desk.folder / ("a long, odd % name " * 6)
    monkeypatch.setenv("XDG_STATE_HOME", str(state))
    server = Background(desk, [TESTD, "serve", "-j1"])
    server.wait_for_log("^ready$")
    assert stat.S_IMODE((state / "orkige-testd/server.sock").stat().st_mode) == 0o660
    desk.run(desk.project(many(1, 2)), mode="--server=default").assert_passed(2)
    assert "exit 0" in desk.command(TESTD, "status").out and "p1" in desk.command(TESTD, "players").out
    assert server.stop() == 0 and not (state / "orkige-testd/server.sock").exists()


def test_ctrl_c_cancels_the_run_and_frees_its_player(desk):
    server = Server(desk, "-j1")
    running = server.start(
        desk.project({"tests/a.test.lua": ENDLESS + ' test("never", function() end)'}), "--timeout", 9999
    )
    running.player_of("endless")
    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    assert (run.code, run.summary["exitCode"], run.summary["notRun"]) == (130, 130, 2)
    assert run.report.read_bytes() == kept(server, run).read_bytes()
    after = server.run(desk.project(many(1, 1)))
    after.assert_passed(1)
    assert after.tests[0]["player"] == "p1"


def test_a_cancelled_test_that_cannot_be_stopped_costs_its_player_and_no_other_run(desk):
    server = Server(desk, "-j1")
    stuck = 'test("stuck", function() string.rep("a", 4000):find(".-.-.-.-.-b") end)'
    running = server.start(desk.project({"tests/a.test.lua": stuck}), "--timeout", 9999, "--timeout-grace", 0.2)
    running.player_of("stuck")
    waiting = server.start(desk.project(many(1, 1)), "--strict")
    wait_for(lambda: len(server.runs()) == 2, "the second run")
    running.process.send_signal(signal.SIGTERM)
    assert running.finish().code == 143
    waiting.finish().assert_passed(1)


def test_status_players_and_cancel(desk):
    server = Server(desk)
    server.player("--name", "deck", "--label", "gpu=yes")
    running = server.start(
        desk.project({"tests/a.test.lua": 'test("ok", function() end)' + ENDLESS}), "--timeout", 9999
    )
    running.player_of("endless")
    [status], [player] = server.runs(), server.ask("players")
    assert (status["state"], status["passed"], status["expected"], status["clients"]) == ("running", 1, 2, 1)
    assert (player["name"], player["labels"]["gpu"], player["run"]) == ("deck", "yes", status["run"])
    assert "tests/a.test.lua" in server.command("players").out and "1/2" in server.command("status").out

    assert server.ask("cancel", status["run"][:20])[0]["run"] == status["run"]
    run = running.finish()
    assert run.code == 3 and "cancelled" in run.err and run[""]["cause"] == "incomplete"
    assert server.runs()[0]["exitCode"] == 3
    again = server.command("cancel", status["run"])
    assert again.code == 2 and "no run called" in again.err


def test_a_run_whose_client_stays_away_is_cancelled(desk):
    server = Server(desk, "-j1", "--client-timeout", 3)
    running = server.start(desk.project({"tests/a.test.lua": ENDLESS}), "--timeout", 9999)
    running.player_of("endless")
    running.process.kill()
    assert wait_for(lambda: server.runs()[0].get("exitCode"), "the cancel") == 3
    assert "stayed away" in kept(server, running.finish()).read_text()


class Relay:
    """Passes TCP on, but breaks each connection after a number of bytes from the server."""

    def __init__(self, address, budget):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.connections = 0
        threading.Thread(target=self.serve, args=(int(address.split(":")[1]), budget), daemon=True).start()

    def serve(self, port, budget):
        while True:
            near, far = self.listener.accept()[0], socket.create_connection(("127.0.0.1", port))
            self.connections += 1
            for ends in [(near, far, 1 << 40), (far, near, budget)]:
                threading.Thread(target=self.pump, args=ends, daemon=True).start()

    @staticmethod
    def pump(source, sink, budget):
        try:
            while budget > 0 and (data := source.recv(min(budget, 65536))):
                sink.sendall(data)
                budget -= len(data)
            for end in [source, sink]:
                end.shutdown(socket.SHUT_RDWR)
        except OSError:
            return


def test_a_client_that_keeps_losing_its_link_ends_with_the_servers_artifact(desk):
    server = Server(desk, "-j2")
    relay = Relay(server.address, 700_001)
    run = server.run(desk.project(many(20, 100, 'print(("x"):rep(1000))')), address=relay.address)
    run.assert_passed(2000)
    assert relay.connections > 2 and run.report.read_bytes() == kept(server, run).read_bytes()
    assert run.out.count("\npass ") == 2000


def test_a_small_run_is_not_stuck_behind_a_large_one(desk):
    server = Server(desk, "-j1")
    plays = f'for i = 1, 9000 do test("t" .. i, {PLAY}, function() {busy(0.02)} end) end'
    large = server.start(desk.project({"tests/a.test.lua": plays}))
    large.player_of("t2")
    server.run(desk.project(many(30, 2))).assert_passed(60)
    assert large.process.poll() is None
    assert len([record for record in read_records(large.report) if record["record"] == "test"]) < 4000


def test_concurrent_runs_see_only_their_own_files_and_state(desk):
    server = Server(desk)
    source = """for i = 1, 30 do test("t" .. i, %s, function(t)
      t.eq(data.read("data/who.txt"), "%s") t.isnil(data.read("data/%s.txt")) t.isnil(shared.mark) shared.mark = 1
    end) end"""
    runs = [
        server.start(
            desk.project({"tests/a.test.lua": source % (PLAY, me, other), "data/who.txt": me, f"data/{me}.txt": ""})
        )
        for me, other in ["ab", "ba"]
    ]
    wait_for(lambda: len(server.runs()) == 2, "both runs")
    server.player()
    for running in runs:
        running.finish().assert_passed(30)


def test_a_daemon_killed_mid_run_loses_nothing_and_finishes_it(desk):
    server = Server(desk, "-j1")
    server.player()
    plays = f'for i = 1, 60 do test("p" .. i, {PLAY}, function() {busy(0.01)} end) end test("no", function() end)'
    files = {**many(20, 5, busy(0.002)), "tests/plays.test.lua": plays, "tests/z.test.lua": LATE}
    files["tests/a.test.lua"] = 'test("fails", function(t) t.eq(1, 2) end) test("no", function() end)'
    selection = [word for text in ["::f", "::p", "::late"] for word in ["--test-filter", text]]
    finished = server.run(desk.project(many(1, 1)))
    running = server.start(desk.project(files), *selection)
    for results in [30, 120]:
        wait_for(lambda: running.report.is_file() and running.report.read_text().count('"test"') >= results, "results")
        players = server.children().values()
        server.stop(signal.SIGKILL)
        wait_for(lambda: not any(map(is_running, players)), "the end of its own players")
        [artifact] = [path.with_name("tests.jsonl") for path in server.state.glob("server/runs/*/submission")]
        with open(artifact, "ab") as torn:
            torn.write(b'{"record":"test","file":"tes')
        server = server.again()
    server.player("--label", "late=yes")

    run = running.finish()
    assert run.code == 1 and len(run.statuses) == 162, run.text
    assert (run.summary["passed"], run.summary["failed"], run.summary["filtered"]) == (161, 1, 2)
    assert run.report.read_bytes() == kept(server, run).read_bytes()
    assert finished.report.read_bytes() == kept(server, finished).read_bytes()
    assert {row["runs"] for row in server.ask("history")} == {1}
    server.wait_for_players(3)


def test_a_restart_does_not_run_again_what_is_settled(desk):
    server = Server(desk)
    early = server.player("--label", "early=yes")
    source = 'test("early", { requires = { early = "yes" } }, function() end)'
    running = server.start(desk.project({"tests/a.test.lua": source + LATE}))
    journals = server.state / "server/runs"
    wait_for(lambda: any("early" in path.read_text() for path in journals.glob("*/settled.jsonl")), "the early test")
    server.stop(signal.SIGKILL)
    early.stop()
    server.again().player("--label", "late=yes")
    running.finish().assert_passed(2)


def test_a_server_that_lost_lines_which_the_client_has_is_exit_3_and_runs_them_again(desk):
    server = Server(desk, "-j1")
    running = server.start(desk.project({"tests/a.test.lua": 'test("x", function(t) t.eq(1, 2) end)' + LATE}))
    wait_for(lambda: running.report.is_file() and '"fail"' in running.report.read_text(), "the failure")
    [journal] = server.state.glob("server/runs/*/settled.jsonl")
    wait_for(lambda: '"unit"' in journal.read_text(), "the file to be settled")
    running.process.send_signal(signal.SIGSTOP)
    server.stop(signal.SIGKILL)
    artifact = journal.with_name("tests.jsonl")
    artifact.write_text(artifact.read_text().splitlines(keepends=True)[0])
    server = server.again()
    server.player("--name", "other", "--label", "late=yes")
    assert wait_for(lambda: server.runs()[0].get("exitCode") is not None and server.runs()[0], "the end")["failed"] == 1
    artifact.write_text(artifact.read_text().replace("expected", "Expected"))
    running.process.send_signal(signal.SIGCONT)
    run = running.finish()
    assert run.code == 3 and "may have lost power" in run.err


def test_a_server_that_freezes_during_an_upload_does_not_hang_the_client(desk):
    server = Server(desk, listen=f"unix:{desk.folder / 's.sock'}")
    project = desk.project({})
    with open(project / "large.bin", "wb") as sparse:
        sparse.truncate(300 << 20)
    running = server.start(project, "--link-timeout", 1, "--server-timeout", 0.1)
    wait_for(lambda: any(server.state.glob("server/content/incoming/*")) or running.process.poll(), "the upload")
    server.process.send_signal(signal.SIGSTOP)
    assert running.finish().code == 3


def test_a_server_that_stays_away_is_exit_3_with_a_summary(desk):
    server = Server(desk, "-j1")
    running = server.start(desk.project({"tests/a.test.lua": ENDLESS}), "--server-timeout", 0.3, "--timeout", 9999)
    running.player_of("endless")
    server.stop(signal.SIGKILL)
    run = running.finish()
    assert (run.code, run.summary["exitCode"], run.summary["notRun"]) == (3, 3, 1) and "--server-timeout" in run.err
    nobody = server.run(desk.project({}))
    assert (nobody.code, nobody.summary["exitCode"]) == (3, 3) and "Connection refused" in nobody.err
    assert server.command("status").code == 3


def test_sigterm_lets_open_runs_finish_and_takes_no_new_one(desk):
    server = Server(desk, "--drain", 9999)
    running = server.start(desk.project({"tests/z.test.lua": LATE}))
    wait_for(server.runs, "the run")
    server.process.send_signal(signal.SIGTERM)
    server.wait_for_log("draining")
    refused = server.run(desk.project({}), "--server-timeout", 0.1)
    assert refused.code == 3 and "takes no new run" in refused.err
    server.player("--label", "late=yes")
    running.finish().assert_passed(1)
    assert server.wait() == 0


def test_a_run_that_outlasts_the_drain_is_finished_by_the_next_server(desk):
    server = Server(desk, "-j1", "--drain", 0.1)
    running = server.start(desk.project({"tests/z.test.lua": LATE}))
    wait_for(server.runs, "the run")
    assert server.stop() == 0
    server.again().player("--label", "late=yes")
    running.finish().assert_passed(1)


def test_a_second_daemon_is_refused_the_state_folder_the_socket_and_the_port(desk):
    path = desk.folder / "s.sock"
    server = Server(desk, "-j1", "--listen", f"unix:{path}")
    for flags, expected in [
        (["--state-dir", server.state], "another server is using the state folder"),
        (["--listen", f"unix:{path}"], "another server is listening"),
        (["--listen", server.address], f"cannot listen at {server.address}"),
    ]:
        second = desk.command(TESTD, "serve", "-j0", *flags)
        assert second.code == 3 and expected in second.err
    server.run(desk.project(many(1, 1)), address=f"unix:{path}").assert_passed(1)


def test_a_state_folder_of_a_newer_format_is_refused_by_name(desk):
    server = Server(desk)
    server.stop()
    (server.state / "server/format").write_text("orkige-server 2\n")
    newer = desk.command(TESTD, "serve", "--state-dir", server.state)
    assert newer.code == 3 and '"orkige-server 2"' in newer.err


def test_an_artifact_that_the_server_cannot_write_fails_the_run_and_not_the_daemon(desk):
    server = Server(desk, "-j1", prefix=["prlimit", "--fsize=300000"])
    run = server.run(desk.project(many(10, 10, 'print(("x"):rep(9000))')))
    assert (run.code, run.summary["exitCode"]) == (3, 3) and "the server cannot write the report" in run.err
    server.run(desk.project(many(1, 1))).assert_passed(1)


def test_an_artifact_that_the_client_cannot_write_is_exit_3_and_cancels_the_run(desk):
    server = Server(desk, "-j1")
    run = server.run(desk.project({"tests/a.test.lua": ENDLESS}), "--report", "/dev/full", "--timeout", 9999)
    assert run.code == 3 and "/dev/full" in run.err
    wait_for(lambda: all("exitCode" in each for each in server.runs()), "the cancel")


def test_wrong_credentials_are_refused_with_their_cause(desk):
    keys, other = credentials(desk), credentials(desk)
    server, project = Server(desk, "-j1", keys=keys), desk.project(many(1, 1))
    wrong = {}
    for role in ["client", "player"]:
        wrong[role] = desk.fresh("wrong")
        wrong[role].mkdir()
        for name, source in [("ca.pem", keys), ("server-name", keys), ("token", other)]:
            (wrong[role] / name).write_bytes((source / role / name).read_bytes())
    for folder, expected in [
        (wrong["client"], "the token is not one of this server's"),
        (keys / "player", "this is a player's token"),
        (other / "client", "a certificate that ca.pem does not vouch for"),
    ]:
        run = server.run(project, "--credentials", folder)
        assert (run.code, run.summary["exitCode"]) == (3, 3) and expected in run.err
    for folder, expected in [
        (wrong["player"], "the token is not one of this server's"),
        (keys / "client", "this is a client's token"),
        (other / "player", "a certificate that ca.pem does not vouch for"),
    ]:
        for joined in [server.player("--credentials", folder), server.worker("--credentials", folder)]:
            assert joined.wait() == 3 and expected in joined.log
    plain = desk.run(project, mode=f"--server={server.address}")
    assert plain.code == 3 and "--credentials" in plain.err
    (wrong["client"] / "token").unlink()
    tokenless = server.run(project, "--credentials", wrong["client"])
    assert tokenless.code == 2 and "token cannot be read" in tokenless.err
    assert server.runs() == []
    assert "does not speak TLS" in Server(desk).run(project, "--credentials", keys / "client").err


@pytest.mark.parametrize(
    "words, expected",
    [
        (["serve", "--listen", "0.0.0.0:0"], "needs TLS and tokens"),
        (["serve", "--metrics", "0.0.0.0:0"], "loopback only"),
        (["serve", "--listen", "7420"], "is not an address"),
        (["status", "--server", "example.invalid:7420"], "needs TLS and a token"),
        (["worker", "--server", "127.0.0.1.example.invalid:7420"], "needs TLS and a token"),
        (["worker"], "needs --server"),
        (["run", "--server", "unix:x", "-j2"], "--jobs has no effect with --server"),
        (["run", "--server", "unix:x", "--player", "/bin/true"], "--player has no effect with --server"),
        (["run", "--credentials", "x"], "--credentials needs --server"),
        (["cancel"], "needs the name of a run"),
    ],
)
def test_wrong_usage_exits_2(desk, words, expected):
    run = desk.command(TESTD, *words)
    assert run.code == 2 and expected in run.err


def test_a_config_file_sets_what_flags_do_not(desk):
    config = desk.folder / "server.toml"
    config.write_text('jobs = 3\nmetrics = "127.0.0.1:0"\nlog-level = "debug"\n[label]\ngpu = "yes"\n')
    server = Server(desk, "--config", config, "-j1")
    assert server.wait_for_players(1)[0]["labels"]["gpu"] == "yes"
    run = server.run(desk.project(many(2, 3)))
    assert f"run {run.records[0]['run']}: started" in server.log and "player p1: joined" in server.log
    wait_for(lambda: server.metrics().get('orkige_tests_total{status="pass"}') == 6, "the metrics")
    assert server.metrics()['orkige_runs_total{exit_code="0"}'] == 1

    for text, expected in [
        ("\njbos = 1", 'server.toml:2: unknown key "jbos"\n  hint: did you mean "jobs"?'),
        ('drain = "soon"', 'server.toml:1: drain cannot be "soon"'),
        ("jobs = ", "server.toml:1:"),
    ]:
        config.write_text(text)
        refused = desk.command(TESTD, "serve", "--config", config)
        assert refused.code == 2 and expected in refused.err
