"""Real players are killed and frozen at random all through a run, which gives the verdicts of a calm one."""
import collections
import contextlib
import json
import os
import random
import signal
import subprocess

import pytest
from harness import DEEP, PLAY, wait_for
from service import Server, busy

# Each frameless test builds on the one before it, so a group that starts again has to start from its top.
FILE = f"""local count = 0
local function judge(t, n)
    {busy(0.001)}
    print("drew", math.random(1000))
    if n == 3 then t.fail("drew " .. math.random(1000)) elseif n == 7 then error("boom") end
end
for n = 1, 10 do
    test("step " .. n, function(t) count = count + 1 t.eq(count, n) judge(t, n) end)
    test("play " .. n, {PLAY}, function(t) t.eq(count, 0) t.waitFrames(n) judge(t, n) end)
end"""
FILES = {f"tests/f{n:02}.test.lua": FILE for n in range(50)}
HEARTBEAT = ["--heartbeat-timeout", 3]
SEEDS = range(5 if DEEP else 1)


def verdicts(run):
    keys = ["file", "name", "status", "message", "cause", "frames", "output"]
    return run.code, sorted([str(record.get(key)) for key in keys] for record in run.tests)


class Storm:
    """Strikes one player at a time, and only while no test can suffer its third loss, which is an error by design."""

    def __init__(self, running, players):
        self.running, self.players = running, players
        self.offset = self.results = 0
        self.losses = collections.Counter()
        self.warnings = []
        # Those heard from since the last loss. The run is open on them, so it will tell of their loss.
        self.working = set()

    def read(self):
        with contextlib.suppress(FileNotFoundError), open(self.running.report, "rb") as artifact:
            artifact.seek(self.offset)
            for line in artifact.read().split(b"\n")[:-1]:
                self.offset += len(line) + 1
                self.note(json.loads(line))

    def note(self, record):
        if record["record"] == "test":
            self.results += 1
            self.working.add(record["player"])
        elif record["record"] == "warning":
            self.warnings.append(record["message"])
            self.working.clear()
            if record["file"]:
                self.losses[record["file"], record["name"]] += 1

    def wait(self, condition, what):
        """False if the run ends first."""
        wait_for(lambda: self.read() or condition() or self.running.process.poll() is not None, what)
        return condition()

    def strike(self, how, dice):
        """False if it is too late, or would not be safe."""
        due = self.results + dice.randint(10, 50)
        if not self.wait(lambda: self.results >= due and self.working, "more results"):
            return False
        if max(self.losses.values(), default=0) >= 2:
            return False
        victim, seen = dice.choice(sorted(self.working)), len(self.warnings)
        if not self.players.signal(victim, how):
            return False
        told = self.wait(lambda: any(f"player {victim} " in each for each in self.warnings[seen:]), "the loss")
        self.players.mend(victim, how)
        return told


def signal_child(parent, name, how):
    with contextlib.suppress(KeyError, ProcessLookupError):
        os.kill(parent.children()[name], how)
        return True
    return False


class LocalPlayers:
    def __init__(self, desk):
        self.desk = desk

    def start(self, project):
        self.running = self.desk.start(project, "-q", *HEARTBEAT, mode="-j3", stdout=subprocess.DEVNULL)
        return self.running

    def signal(self, name, how):
        return signal_child(self.running, name, how)

    def mend(self, name, how):
        """The run replaces its own."""


class RemotePlayers:
    """Two under a worker, and two with nothing to watch them."""

    def __init__(self, desk):
        self.server, self.bare = Server(desk, *HEARTBEAT), {}
        self.worker = self.server.worker("-j2", "--name", "box", *HEARTBEAT)
        self.add_bare()
        self.add_bare()
        self.server.wait_for_players(4)

    def add_bare(self):
        name = f"bare-{len(self.bare)}"
        self.bare[name] = self.server.player("--name", name)

    def start(self, project):
        return self.server.start(project, "-q", stdout=subprocess.DEVNULL)

    def signal(self, name, how):
        if name not in self.bare:
            return signal_child(self.worker, name, how)
        self.bare[name].process.send_signal(how)
        return True

    def mend(self, name, how):
        if name in self.bare and how == signal.SIGKILL:
            self.add_bare()
        elif name in self.bare:
            # It wakes with results that are late, and dials again.
            self.bare[name].process.send_signal(signal.SIGCONT)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("where", [LocalPlayers, RemotePlayers])
def test_a_storm_changes_no_verdict(desk, where, seed):
    project = desk.project(FILES)
    calm = desk.run(project, "-q", mode="standalone")
    assert [calm.summary[key] for key in ["passed", "failed", "errors"]] == [800, 100, 100]

    dice, players, landed = random.Random(seed), where(desk), collections.Counter()
    # How many strikes fit into one run depends on the machine, so there are as many runs as it takes.
    for _ in range(50):
        running = players.start(project)
        storm = Storm(running, players)
        strikes = [signal.SIGKILL] * 15
        strikes.insert(dice.randint(4, 12) if landed[signal.SIGKILL] < 8 else 0, signal.SIGSTOP)
        for how in strikes:
            if not storm.strike(how, dice):
                break
            landed[how] += 1
        run = running.finish()
        assert verdicts(run) == verdicts(calm), run.warnings
        assert run.summary["notRun"] == run.summary["flaky"] == 0
        if landed[signal.SIGKILL] >= 8 and landed[signal.SIGSTOP] >= 1:
            return
    pytest.fail(f"too few strikes landed: {landed}")
