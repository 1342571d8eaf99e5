"""A server, its players and its clients on different hosts, with links that break."""
import os

import pytest

from harness import PLAY, read_records, wait_for
from machines import IMPATIENT, Host, call, hiding
from service import ENDLESS, busy, many
from stages import PER_STAGE, assert_each_passed_once, label, servers_artifact, stage, wait_for_results

# The time zone is the one thing by which a test can tell players apart. This one ends only in UTC.
STICKY = 'test("sticky", function() while os.date("%H", 0) ~= "00" do end end)'
STICKING, PASSING = ["env", "TZ=EAST-5"], ["env", "TZ=UTC0"]


@pytest.fixture(params=[Host.cut, Host.silence], ids=["cut", "silent"])
def fault(request):
    return request.param


@pytest.fixture(params=["player", "worker"])
def kind(request):
    return request.param


def join(server, kind, host, name, *flags, prefix=()):
    return getattr(server, kind)(
        "--name", name, *IMPATIENT, *flags, address=host.server, prefix=[*host.prefix, *prefix]
    )


def names(server):
    return [player["name"] for player in server.ask("players")]


def agent_of(joined):
    """The process id of a bare player, or of a worker's only one."""
    [pid] = joined.children().values() or [joined.process.pid]
    return pid


def start_client(desk, server, host, project, *flags):
    """A run from this host, with its console in the file `console`."""
    console = desk.fresh("console")
    with open(console, "wb") as output:
        running = server.start(project, *IMPATIENT, *flags, stdout=output, stderr=output, **host.place)
    running.console = console
    return running


def test_a_run_over_tls_on_a_player_that_cannot_see_the_project(desk, network, kind):
    source = f"""
        test("reads data", function(t) t.eq(data.read("data/word.txt"), "from the client") end)
        test("plays", {PLAY}, function(t) t.waitFrames(3) end)
        test("fails", function(t) t.eq(1, 2) end)"""
    project = desk.project({"tests/a.test.lua": source, "data/word.txt": "from the client"})
    server = network.serve(prefix=hiding(project))
    assert "with TLS" in server.log
    device, laptop = network.host("player"), network.host("client")
    joined = join(server, kind, device, "device", prefix=hiding(project, server.state))
    [player] = server.wait_for_players(1)
    assert player["peer"].startswith(device.address + ":")

    def seen_by(pid, folder):
        return call("nsenter", "--target", pid, "--mount", "ls", "-A", folder).split()

    agent = agent_of(joined)
    assert "project.orkproj" in seen_by(os.getpid(), project)
    assert seen_by(agent, project) == seen_by(agent, server.state) == seen_by(server.process.pid, project) == []
    assert len({os.readlink(f"/proc/{pid}/ns/net") for pid in (os.getpid(), agent, server.process.pid)}) == 3

    remote = server.run(project, **laptop.place)
    assert remote.code == 1, remote.text
    assert remote.statuses == {"reads data": "pass", "plays": "pass", "fails": "fail"}
    assert {test["player"] for test in remote.tests} == {player["name"]}
    assert sorted(remote.verdicts) == sorted(desk.run(project).verdicts)
    assert remote.report.read_bytes() == servers_artifact(server, remote.report).read_bytes()


def test_work_moves_from_a_player_that_loses_its_link_and_it_comes_back(desk, network, kind, fault):
    server = network.serve()
    far, near, laptop = network.host("player"), network.host("spare"), network.host("client")
    joined = join(server, kind, far, "far", "--label", "place=far", prefix=STICKING)
    group = f'test("before", function() end) {STICKY} test("after", function() end)'
    running = server.start(desk.project({**many(8, 5), "tests/f003b.test.lua": group}), **laptop.place)
    victim = running.player_of("sticky")
    agent = agent_of(joined)

    mend = fault(far)
    join(server, "player", near, "near", prefix=PASSING)
    outcome = running.finish()
    assert_each_passed_once(outcome, 8 * 5 + 3)
    assert [outcome[name]["player"] for name in ("before", "sticky", "after")] == [victim, "near", "near"]
    assert [(a["name"], a["player"], a["cause"]) for a in outcome.of("attempt")] == [("sticky", victim, "lost")]
    assert any(victim in warning for warning in outcome.warnings)
    assert victim not in names(server)

    mend()
    again = server.run(desk.project(many(3, 2)), "--require", "place=far", **laptop.place)
    assert_each_passed_once(again, 6)
    assert {test["player"] for test in again.tests} == {victim}
    assert agent_of(joined) == agent and joined.process.poll() is None


def test_the_only_player_comes_back_and_repeats_no_result(desk, network, kind, fault):
    server = network.serve()
    far, laptop = network.host("player"), network.host("client")
    join(server, kind, far, "far", *label(1))
    running = server.start(desk.project({**stage(1, busy(0.01)), **stage(2)}), **laptop.place)
    wait_for_results(running.report, 3)

    # It goes on with its leases, and those results never arrive.
    mend = fault(far)
    wait_for(lambda: not names(server), "the player's loss")
    mend()
    wait_for(lambda: names(server), "the player's return")
    wait_for_results(running.report, PER_STAGE)
    join(server, "player", laptop, "last", *label(2))
    assert_each_passed_once(running.finish(), 2 * PER_STAGE)


@pytest.mark.parametrize("missed", ["the middle", "the end"])
def test_a_client_that_loses_its_link_resumes_with_no_gap_or_duplicate(desk, network, fault, missed):
    server = network.serve()
    rack, laptop = network.host("player"), network.host("client")
    stages = 3 if missed == "the middle" else 2
    files = {name: text for number in range(1, stages + 1) for name, text in stage(number).items()}
    running = start_client(desk, server, laptop, desk.project(files))
    join(server, "player", rack, "first", *label(1))
    wait_for_results(running.report, PER_STAGE)
    artifact = servers_artifact(server, running.report)

    mend = fault(laptop)
    join(server, "player", rack, "second", *label(2))
    wait_for_results(artifact, 2 * PER_STAGE)
    wait_for(lambda: "trying again" in running.console.read_text(), "the client to notice")
    wait_for(lambda: server.runs()[0]["clients"] == 0 or missed == "the end", "the server to notice")
    assert len(read_records(running.report)) < len(read_records(artifact))

    mend()
    if missed == "the middle":
        wait_for_results(running.report, 2 * PER_STAGE)
        join(server, "player", rack, "third", *label(3))
    assert_each_passed_once(running.finish(), stages * PER_STAGE)
    assert "the server is back" in running.console.read_text()
    assert running.report.read_bytes() == artifact.read_bytes()
    assert len(server.runs()) == 1


def test_the_run_of_a_client_that_vanishes_silently_is_cancelled(desk, network):
    server = network.serve("--client-timeout", 2)
    rack, laptop = network.host("player"), network.host("client")
    join(server, "player", rack, "only")
    # Its own limit is far off, so nothing but the cancel can end it.
    running = server.start(desk.project({"tests/a.test.lua": ENDLESS}), "--timeout", 3600, **laptop.place)
    running.player_of("endless")
    artifact = servers_artifact(server, running.report)

    laptop.silence()
    running.process.kill()
    wait_for(lambda: read_records(artifact)[-1]["record"] == "summary", "the cancel")
    *_, reason, summary = read_records(artifact)
    assert summary["exitCode"] == 3
    assert reason["cause"] == "incomplete" and "--client-timeout" in reason["message"]
    assert_each_passed_once(server.run(desk.project(many(2, 2)), **rack.place), 4)


def test_a_client_whose_link_stays_silent_gives_up(desk, network):
    server = network.serve()
    laptop = network.host("client")
    running = server.start(desk.project(many(1, 1)), *IMPATIENT, "--server-timeout", 0.5, **laptop.place)
    servers_artifact(server, running.report)

    laptop.silence()
    outcome = running.finish()
    assert outcome.code == outcome.summary["exitCode"] == 3
    assert "--server-timeout" in outcome.text
