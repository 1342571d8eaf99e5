"""A full disk costs the run that met it, and nothing else."""
import random

import pytest

from harness import PLAYER
from machines import MIB
from service import Background, Server, many
from stages import PER_STAGE, assert_each_passed_once, label, stage, wait_for_results


def heavy_project(desk):
    return desk.project({**many(2, 2), "assets/heavy.bin": random.Random(0).randbytes(3 * MIB)})


def assert_no_room(outcome):
    assert outcome.code == 3, outcome.text
    assert "No space left on device" in outcome.text
    assert outcome.summary["exitCode"] == 3
    assert outcome.tests[-1]["cause"] == "incomplete"


@pytest.mark.parametrize("room", [0, MIB], ids=["already full", "fills"])
def test_the_servers_disk_during_an_upload(desk, disk, room):
    server = Server(desk, state=disk.folder / "state")
    server.player()
    project = heavy_project(desk)

    disk.fill(leaving=room)
    assert_no_room(server.run(project))
    assert server.runs() == []
    left = sum(path.stat().st_size for path in (server.state / "server").rglob("*") if path.is_file())
    assert left < MIB / 4, "half a file was left behind"

    disk.make_room()
    assert_each_passed_once(server.run(project), 4)


def test_the_servers_disk_when_it_has_all_the_content_already(desk, disk):
    server = Server(desk, state=disk.folder / "state")
    server.player()
    project = desk.project(many(2, 2))
    assert_each_passed_once(server.run(project), 4)
    # This answer waits until the server has put the run away, which frees a little room.
    server.ask("history")

    disk.fill()
    assert_no_room(server.run(project))

    disk.make_room()
    assert_each_passed_once(server.run(project), 4)


def test_the_servers_disk_during_a_run(desk, disk):
    server = Server(desk, state=disk.folder / "state")
    server.player(*label(1))
    project = desk.project({**stage(1), **stage(2, 'print(string.rep("x", 20000))')})
    running = server.start(project)
    wait_for_results(running.report, PER_STAGE)

    disk.fill()
    server.player(*label(2))
    outcome = running.finish()
    assert_no_room(outcome)
    assert PER_STAGE <= outcome.summary["passed"] < 2 * PER_STAGE
    assert [run["exitCode"] for run in server.runs()] == [3]

    disk.make_room()
    assert_each_passed_once(server.run(project), 2 * PER_STAGE)
    assert server.stop() == 0


@pytest.mark.parametrize("room", [0, MIB], ids=["already full", "fills"])
def test_a_players_cache(desk, disk, room):
    server = Server(desk)
    disk.fill(leaving=room)
    player = Background(
        desk, [PLAYER, "--agent", server.address, "--name", "cramped", "--cache-dir", disk.folder / "c"]
    )
    project = heavy_project(desk)

    outcome = server.run(project)
    assert_no_room(outcome)
    assert "cramped" in outcome.text

    disk.make_room()
    assert_each_passed_once(server.run(project), 4)
    assert player.process.poll() is None
