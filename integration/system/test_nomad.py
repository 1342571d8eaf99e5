"""Workers that a real Nomad starts, on another host than the orchestrator's."""
import json
import os
import signal

import pytest

from harness import ROOT, TESTD, wait_for
from nomad import NAMESPACE, NOMAD, Nomad, command_lines
from service import ENDLESS, many

pytestmark = pytest.mark.skipif(
    not NOMAD, reason="needs nomad: put it on the PATH, or have micromamba for `./dev test --system` to fetch it"
)

EXAMPLE = ROOT / "projects/jumper-lua"


@pytest.fixture
def nomad(network):
    return Nomad(network)


def test_the_example_passes_through_run(desk, nomad):
    run = nomad.run(EXAMPLE, "--workers", 2, "--strict")
    run.assert_passed()
    assert "2 players on Nomad" in run.out and "warning" not in run.err
    assert all(test["player"].startswith("nomad-") for test in run.tests)
    nomad.assert_cleared()
    assert '"project":"Jumper"' in desk.command(TESTD, "history", "--json").out
    assert run.statuses == desk.run(EXAMPLE).statuses


def test_the_example_passes_through_serve(desk, nomad, monkeypatch):
    server = nomad.serve(monkeypatch, "--workers", 2, "--worker-players", 2, "--label", "farm=yes")
    players = server.wait_for_players(4)
    assert len({player["name"] for player in players}) == 4
    server.run(EXAMPLE, "--strict", "--require", "farm=yes").assert_passed()
    assert server.stop() == 0
    assert nomad.environment["NOMAD_TOKEN"] not in server.log
    nomad.assert_cleared()


def test_a_worker_killed_mid_run_leaves_a_whole_verdict(desk, nomad):
    # The time zone is the one thing by which a test can tell players apart. This one ends only in UTC.
    sticky = 'test("sticky", function() while os.date("%H", 0) ~= "00" do end end)'
    zone = nomad.folder / "zone"
    zone.write_text("EAST-5")
    player = nomad.folder / "wrapper"
    player.write_text(f'#!/bin/sh\nTZ=$(cat {zone}) exec {nomad.player} "$@"\n')
    player.chmod(0o755)
    running = nomad.start(desk.project({**many(4, 10), "tests/f002a.test.lua": sticky}), "--player", player)
    worker = nomad.worker_of(running.player_of("sticky"))
    zone.write_text("UTC0")
    os.kill(worker, signal.SIGKILL)
    run = running.finish()
    run.assert_passed(41)
    assert len(run.statuses) == 41 and run.summary["notRun"] == 0 and run.warnings
    nomad.assert_cleared()


def test_secrets_stay_out_of_sight_and_ctrl_c_removes_them_with_the_job(desk, nomad):
    running = nomad.start(desk.project({"tests/a.test.lua": ENDLESS}), "--workers", 2, "--log-level", "debug")
    running.player_of("endless")
    [job] = nomad.get("/v1/jobs")
    assert job["Namespace"] == NAMESPACE
    items = nomad.get(f"/v1/var/nomad/jobs/{job['ID']}")["Items"]
    rendered = list(nomad.folder.glob("**/worker/secrets/token"))
    assert rendered and all(path.stat().st_mode & 0o077 == 0 for path in rendered)
    seen = json.dumps([nomad.get(f"/v1/job/{job['ID']}"), command_lines()])

    running.process.send_signal(signal.SIGINT)
    run = running.finish()
    assert run.code == run.summary["exitCode"] == 130
    nomad.assert_cleared()
    for secret in [items["token"], nomad.environment["NOMAD_TOKEN"]]:
        assert secret not in seen + run.text + run.report.read_text()


def test_a_killed_orchestrator_leaves_no_worker(desk, nomad):
    flags = ["--workers", 2, "--worker-reconnect-for", 1]
    running = nomad.start(desk.project({"tests/a.test.lua": ENDLESS}), *flags, TMPDIR=str(nomad.folder))
    running.player_of("endless")
    running.process.kill()
    wait_for(lambda: [job["Status"] for job in nomad.get("/v1/jobs")] == ["dead"], "the job to die")
    assert not nomad.processes()


def assert_each_fails(nomad, cases):
    """`cases` are flags, changes to the environment, and what the run has to say."""
    started = [(nomad.start(EXAMPLE, *flags, **changes), reason) for flags, changes, reason in cases]
    for running, reason in started:
        run = running.finish()
        assert run.code == run.summary["exitCode"] == 3 and reason in run.text, run.text
    nomad.assert_cleared()


def test_a_refusal_is_reported_in_nomads_words(nomad):
    closed = nomad.environment["NOMAD_ADDR"].replace("4646", "4640")
    cases = [
        (["--nomad-node-pool", "absent"], {}, 'nonexistent node pool "absent"'),
        (["--worker-memory", 1], {}, "minimum MemoryMB value is 10"),
        ([], {"NOMAD_TOKEN": ""}, "Permission denied"),
        ([], {"NOMAD_CACERT": ""}, "certificate signed by unknown authority"),
        ([], {"NOMAD_ADDR": closed}, "connection refused"),
    ]
    assert_each_fails(nomad, cases)


def test_a_job_that_fits_no_node_is_reported_with_the_reason(nomad, monkeypatch):
    brief = ["--nomad-wait", 3]
    cases = [
        (["--worker-cpu", 100000, *brief], {}, 'dimension "cpu" exhausted on 1 node'),
        (["--worker-image", "orkige-testd:test", *brief], {}, 'constraint "missing drivers" filtered 1 node'),
        (["--nomad-datacenter", "moon", *brief], {}, "no node is eligible"),
    ]
    server = nomad.serve(monkeypatch, "--worker-memory", 100000000, *brief)
    assert server.wait() == 3 and 'dimension "memory" exhausted' in server.log
    assert_each_fails(nomad, cases)


def test_workers_that_cannot_start_are_reported_with_the_reason(nomad):
    cases = [
        (["--worker-program", "/absent/orkige-testd"], {}, '"/absent/orkige-testd" could not be found'),
        (["--player", "/absent/player"], {}, "there is no player at '/absent/player'"),
        (["--worker-dial", f"{nomad.host.address}:1", "--worker-reconnect-for", 0.2], {}, "no link to the server at"),
    ]
    assert_each_fails(nomad, cases)


def test_a_run_goes_on_with_the_workers_that_fit(nomad):
    nomad.run(EXAMPLE, "--workers", 3, "--worker-cpu", 3000, "--worker-listen", "0.0.0.0:7421").assert_passed()
    nomad.assert_cleared()
