"""`--engine orkige` on a device that shares nothing with its worker, through deploy/devices/ssh.sh."""
import base64
import os
import shlex
from pathlib import Path

import pytest

from harness import ROOT, playing, thing, wait_for, write
from machines import Host, call, need
from service import Background
from stages import assert_each_passed_once, wait_for_results

RECIPE = ROOT / "deploy/devices/ssh.sh"
A = "tests/a.test.lua"
# The device has its own /etc/passwd and home folder, and finds the test's folder empty.
BOOT = """set -e
mount --bind "$1/passwd" /etc/passwd
mount -t tmpfs -o mode=700 home /mnt
mkdir /mnt/.ssh
cp "$1/key.pub" /mnt/.ssh/authorized_keys
cp "$1/host-key" /mnt
mount -t tmpfs -o ro hidden "$2"
cd /
exec dropbear -F -E -s -r /mnt/host-key -P /mnt/pid -p "$3:22"
"""


class Device:
    """A host with an ssh server, and a worker on the server's machine that drives it."""

    def __init__(self, desk, network, engine):
        need("dropbear", "dropbearkey", "ssh", "ssh-keygen", "ps")
        self.host = network.host("device")
        keys = write(desk.fresh("ssh"), {"passwd": "root:x:0:0::/mnt:/bin/sh\n"})
        call("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", keys / "key")
        call("dropbearkey", "-t", "ed25519", "-f", keys / "host-key")
        # In a process namespace of its own, nothing outlives the device's first process.
        alone = ["unshare", "--mount", "--propagation=private", "--pid", "--fork", "--kill-child", "--mount-proc"]
        boot = ["sh", "-c", BOOT, "sh", keys, desk.folder, self.host.address]
        self.sshd = Background(desk, [*alone, *boot], self.host.prefix)
        wait_for(lambda: ":22" in self.host.call("ss", "--listening", "--tcp", "--numeric"), "the ssh server")

        options = f"-F none -i {keys}/key -o UserKnownHostsFile={keys}/known -o StrictHostKeyChecking=accept-new"
        self.prefix = [*network.hub.prefix, "env", f"SSH_COMMAND=ssh {options}"]
        self.pushed = desk.fresh("pushed")
        push = desk.script(
            f"""(cd "$2" && find . -type f) >>{self.pushed}
            exec {shlex.quote(str(RECIPE))} push {self.host.address} "$@" """
        )
        start, pull = (shlex.join([str(RECIPE), action, self.host.address]) for action in ["start", "pull"])
        player = f"env DISPLAY={os.environ['DISPLAY']} {engine.command}"
        self.flags = ["--engine=orkige", f"--engine-command={start} {player}"]
        self.flags += [f"--engine-push={push}", f"--engine-pull={pull}"]

    def join(self, server):
        return server.worker(*self.flags, prefix=self.prefix)

    def inside(self, *words):
        pid = self.sshd.process.pid
        [first] = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return call("nsenter", "--target", first, "--mount", "--pid", *words)

    def take_pushed(self):
        """The project's own files that were copied since the last call."""
        paths = {line.removeprefix("./project/") for line in self.pushed.read_text().splitlines()}
        self.pushed.unlink()
        return {path for path in paths if "orkige-testd" not in path}


@pytest.fixture
def device(desk, network, engine):
    return Device(desk, network, engine)


def test_a_worker_runs_a_suite_on_a_device_and_copies_only_what_changed(desk, network, device):
    source = playing(
        """test("reads", function(t) print(data.read("data/it's here.txt"), (data.read("data/gone.txt"))) end)
        play("plays", function(t) t.waitFrames(3) t.eq(shared.frames, 4) end)
        play("fails", function(t) t.waitFrames(2) t.eq(shared.frames, 0) end)"""
    )
    files = {A: source, "data/it's here.txt": "first", "data/gone.txt": "soon"}
    files["scripts/clock.component.lua"] = "function update() shared.frames = (shared.frames or 0) + 1 end"
    project = desk.project(files, [thing("Clock", {"TransformComponent": {}, "clock": {}})])
    server = network.serve()
    worker = device.join(server)
    run = server.run(project, prefix=network.hub.prefix)
    assert run.statuses == {"reads": "pass", "plays": "pass", "fails": "fail"}, run.text
    assert (run["reads"]["output"], run["fails"]["message"]) == ("first\tsoon\n", f"{A}:3: expected 0, got 3")
    assert base64.b64decode(run["fails"]["screenshots"][0]["png"]).startswith(b"\x89PNG")
    assert "Clock" in run.of("trace")[0]["frames"][0]["objects"]
    assert device.take_pushed() == {*files, "project.orkproj", "scenes/main.oscene"}
    assert device.inside("ls", "-A", desk.folder) == ""

    write(project, {"data/it's here.txt": "second"})
    (project / "data/gone.txt").unlink()
    again = server.run(project, "--test-filter", "reads", prefix=network.hub.prefix)
    assert again["reads"]["output"] == "second\tnil\n"
    assert device.take_pushed() == {"data/it's here.txt"}

    assert worker.stop() == 0
    assert device.inside("ls", "-A", "/mnt/.cache") == ""
    wait_for(lambda: "--run-tests" not in device.inside("ps", "-ww", "-e", "-o", "args="), "the player's end")


@pytest.mark.parametrize("fault", [Host.cut, Host.silence], ids=["cut", "silent"])
def test_a_link_that_breaks_in_the_middle_of_a_run_costs_no_test(desk, network, device, fault):
    project = desk.project({A: playing('for i = 1, 60 do play("t" .. i, function(t) t.waitFrames(30) end) end')})
    server = network.serve()
    worker = device.join(server)
    running = server.start(project, prefix=network.hub.prefix)
    wait_for_results(running.report, 3)
    mend = fault(device.host)
    worker.wait_for_log("the device cannot be reached")
    mend()
    run = running.finish()
    assert_each_passed_once(run, 60)
    assert not run.warnings


def test_a_hang_or_a_crash_on_a_device_costs_that_test(desk, network, device):
    source = playing(
        """test("hangs", { scene = "scenes/main.oscene", timeout = 1 }, function() while true do end end)
        play("crashes", function() world.getTransform("Marker"):setPosition(1) end)
        play("passes", function() end)"""
    )
    run = desk.run(desk.project({A: source}), *device.flags, mode="-j1", prefix=device.prefix)
    assert {test["name"]: test.get("cause") for test in run.tests} == {
        "hangs": "timeout",
        "crashes": "crash",
        "passes": None,
    }
    wait_for(lambda: "--run-tests" not in device.inside("ps", "-ww", "-e", "-o", "args="), "the players' end")


def test_a_device_that_cannot_be_reached_is_one_error(desk, device):
    device.host.cut()
    project = desk.project({A: 'test("a", function() end) test("b", function() end)'})
    run = desk.run(project, *device.flags, mode="-j1", prefix=device.prefix)
    assert run.code == 3 and run.text.count("check that the device can be reached") == 1, run.text
    assert not [test for test in run.tests if test["name"] in ("a", "b")]
