"""Servers, workers and remote players, started as a user would start them."""
import json
import re
import signal
import urllib.request

from harness import PATIENCE, PLAYER, TESTD, Running, wait_for

# A test that ends only when its player or its run does.
ENDLESS = 'test("endless", function() while true do end end)'


def busy(seconds):
    """Lua that takes this much of its player's CPU time."""
    return f"local over = os.clock() + {seconds} while os.clock() < over do end"


def many(files, tests, body=""):
    """Test files in which no two tests have the same name."""
    return {
        f"tests/f{file:03}.test.lua": f'for i = 1, {tests} do test("f{file} t" .. i, function(t) {body} end) end'
        for file in range(files)
    }


class Background(Running):
    """A program that stays up, with its output in a file. `prefix` is a command to run it under."""

    def __init__(self, desk, words, prefix=()):
        self.output = desk.fresh("log")
        with open(self.output, "wb") as output:
            super().__init__([*prefix, *map(str, words)], desk.folder / "none", stdout=output, stderr=output)
        desk.started.append(self)

    @property
    def log(self):
        return self.output.read_text()

    def wait_for_log(self, pattern):
        def said():
            over = self.process.poll() is not None
            match = re.search(pattern, self.log, re.MULTILINE)
            assert match or not over, self.log
            return match

        return wait_for(said, f"the line {pattern}")

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.wait()

    def wait(self):
        return self.process.wait(PATIENCE)


class Server(Background):
    """`orkige-testd serve`, with a state folder of its own and, unless flags say otherwise, no players.

    `address` is where it listens. With `keys`, from `credentials`, each thing that dials it gets its own folder.
    """

    def __init__(self, desk, *flags, listen="127.0.0.1:0", keys=None, state=None, prefix=()):
        self.desk, self.flags, self.keys, self.prefix = desk, flags, keys, prefix
        self.state = state or desk.fresh("server")
        words = [TESTD, "serve", "-j0", "--state-dir", self.state, "--listen", listen, *self.credentials("server")]
        super().__init__(desk, [*words, *flags], prefix)
        self.wait_for_log("^ready$")
        self.address = self.wait_for_log(r"^listening on (.*?)( with TLS)?$")[1]

    def credentials(self, role):
        return ["--credentials", self.keys / role] if self.keys else []

    def again(self):
        """Another server in the place of this one, which has stopped."""
        same = {"keys": self.keys, "state": self.state, "prefix": self.prefix}
        return Server(self.desk, *self.flags, listen=self.address, **same)

    def start(self, project, *flags, address=None, **options):
        mode = f"--server={address or self.address}"
        return self.desk.start(project, *self.credentials("client"), *flags, mode=mode, **options)

    def run(self, project, *flags, **options):
        return self.start(project, *flags, **options).finish()

    def command(self, *words):
        return self.desk.command(*self.prefix, TESTD, *words, "--server", self.address, *self.credentials("client"))

    def ask(self, *words):
        answer = self.command(*words, "--json")
        assert answer.code == 0, answer.text
        return [json.loads(line) for line in answer.out.splitlines()]

    def runs(self):
        return self.ask("status")[0]["runs"]

    def wait_for_players(self, count):
        return wait_for(lambda: len(players := self.ask("players")) == count and (players or True), f"{count} players")

    def _join(self, words, flags, prefix):
        cache = self.desk.fresh("cache")
        joined = Background(self.desk, [*words, "--cache-dir", cache, *self.credentials("player"), *flags], prefix)
        joined.cache = cache
        return joined

    def player(self, *flags, address=None, prefix=()):
        """A bare `orkige_player --agent`, with a cache of its own."""
        return self._join([PLAYER, "--agent", address or self.address], flags, prefix)

    def worker(self, *flags, address=None, prefix=()):
        """`orkige-testd worker`, by default with one player."""
        return self._join([TESTD, "worker", "-j1", "--server", address or self.address], flags, prefix)

    def metrics(self):
        """For a server that was given --metrics."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(self.wait_for_log("^metrics at (.*)$")[1]) as reply:
            lines = [line.rsplit(" ", 1) for line in reply.read().decode().splitlines() if not line.startswith("#")]
        return {name: float(value) for name, value in lines}


def credentials(desk, *flags):
    folder = desk.fresh("keys")
    made = desk.command(TESTD, "credentials", folder, *flags)
    assert made.code == 0, made.text
    return folder
