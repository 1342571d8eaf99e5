"""A daemon, its players and its clients, over TLS on loopback."""
import contextlib
import json
import os
import re
import signal
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any, Callable, Sequence, TypeVar

from measure import Command, passed_in

PATIENCE = 300
T = TypeVar("T")
Process = subprocess.Popen[bytes]


def wait_for(probe: Callable[[], T | None], what: str) -> T:
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise SystemExit(f"waited {PATIENCE} s for {what}")
        time.sleep(0.01)
    return found


class Cluster:
    """Keeps all its state in `folder`. Leaving the `with` ends every process that it started."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.testd, self.player = build / "bin/orkige-testd", build / "bin/orkige_player"
        self.folder = folder
        self.report = folder / "report.jsonl"
        self.players: dict[str, Process] = {}
        self._started: list[Process] = []

    def __enter__(self) -> "Cluster":
        self.folder.mkdir(parents=True)
        subprocess.run([self.testd, "credentials", self.folder / "keys"], stdout=subprocess.DEVNULL, check=True)
        try:
            ports = ["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0"]
            state = ["--state-dir", str(self.folder / "server"), *self._keys("server")]
            self.daemon = self.start("daemon", [self.testd, "serve", "-j0", *ports, *state])
            wait_for(lambda: self._daemon_said("^ready$"), "the daemon")
            self.address = wait_for(lambda: self._daemon_said(r"^listening on (\S+) with TLS$"), "its address")[1]
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._started:
            if process.poll() is None:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        for process in self._started:
            process.wait()

    def start(self, name: str, words: Sequence[str | Path]) -> Process:
        """In a process group of its own, so that a wrapper's child ends with it."""
        with open(self.folder / f"{name}.log", "wb") as log:
            process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)
        self._started.append(process)
        return process

    def log(self, name: str) -> str:
        return (self.folder / f"{name}.log").read_text()

    def join(self, count: int, address: str | None = None) -> None:
        """Starts players, each with an empty cache of its own, and waits until the daemon has timed their links."""
        for _ in range(count):
            name = f"player{len(self.players)}"
            own = ["--name", name, "--cache-dir", str(self.folder / name), *self._keys("player")]
            self.players[name] = self.start(name, [self.player, "--agent", address or self.address, *own])

        def all_joined() -> bool:
            self._require_alive()
            return sum(1 for player in self.ask("players") if player.get("roundTripMs")) == len(self.players)

        wait_for(all_joined, f"{len(self.players)} players")

    def client(self, project: Path, address: str | None = None) -> Command:
        words = [str(self.testd), "run", str(project), "--server", address or self.address, *self._keys("client")]
        words += ["--state-dir", str(self.folder / "client"), "--report", str(self.report)]
        return Command("orkige-testd run --server", words, project, passed_in(self.report))

    def submit(self, project: Path, address: str | None = None, under: Sequence[str] = ()) -> Process:
        self.report.unlink(missing_ok=True)
        return self.start("client", [*under, *self.client(project, address).words])

    def finish(self, client: Process, passed: int | None, failed: int = 0, code: int = 0) -> None:
        """Waits for a client, and insists on its verdict. `passed` is None for a run that was cut short."""
        if client.wait() != code:
            raise SystemExit(f"a run exited with {client.returncode}, not {code}:\n{self.log('client')[-2000:]}")
        summary = self.records("summary")[0]
        if passed is not None and (summary["passed"], summary["failed"], summary["errors"]) != (passed, failed, 0):
            raise SystemExit(f"a run should have passed {passed} tests and failed {failed}: {summary}")

    def run(self, project: Path, tests: int, address: str | None = None, under: Sequence[str] = ()) -> float:
        """Seconds from the start of a client to its exit, for a run that has to pass all of its tests."""
        start = time.perf_counter()
        client = self.submit(project, address, under)
        client.wait()
        seconds = time.perf_counter() - start
        self.finish(client, tests)
        return seconds

    def records(self, kind: str) -> list[dict[str, Any]]:
        """From the artifact of the latest run."""
        return [each for each in map(json.loads, self.report.read_text().splitlines()) if each["record"] == kind]

    def ask(self, *words: str) -> list[dict[str, Any]]:
        command = [str(self.testd), *words, "--json", "--server", self.address, *self._keys("client")]
        return [json.loads(line) for line in subprocess.check_output(command, timeout=PATIENCE).splitlines()]

    def metrics(self) -> dict[str, float]:
        url = wait_for(lambda: self._daemon_said(r"^metrics at (\S+)$"), "the address of the metrics")[1]
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=PATIENCE) as reply:
            lines = [line.rsplit(" ", 1) for line in reply.read().decode().splitlines() if not line.startswith("#")]
        return {name: float(value) for name, value in lines}

    def require_no_losses(self) -> None:
        """The figures of a player that was lost and came back would not be those of a warm one."""
        self._require_alive()
        if lost := self.metrics()["orkige_players_lost_total"]:
            raise SystemExit(f"the daemon lost a player {lost:.0f} times:\n{self.log('daemon')[-2000:]}")

    def _require_alive(self) -> None:
        for name, process in {"daemon": self.daemon, **self.players}.items():
            if process.poll() is not None:
                raise SystemExit(f"{name} exited with {process.returncode}:\n{self.log(name)[-2000:]}")

    def _daemon_said(self, pattern: str) -> re.Match[str] | None:
        self._require_alive()
        return re.search(pattern, self.log("daemon"), re.MULTILINE)

    def _keys(self, role: str) -> list[str]:
        return ["--credentials", str(self.folder / "keys" / role)]
