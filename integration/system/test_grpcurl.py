"""The standard health and reflection services, as a tool that knows nothing of this project sees them."""
import json
import os
import shutil
import signal
from pathlib import Path

import pytest

from harness import wait_for
from service import Server, credentials, many
from stages import servers_artifact

GRPCURL = os.environ.get("ORKIGE_GRPCURL") or shutil.which("grpcurl")
pytestmark = pytest.mark.skipif(
    not GRPCURL, reason="needs grpcurl: put it on the PATH, or have micromamba for `./dev test --system` to fetch it"
)


class Probe:
    """A server, and grpcurl pointed at it."""

    def __init__(self, desk, transport):
        self.desk = desk
        self.token = []
        if transport == "unix":
            self.server = Server(desk, "--drain", 3600, listen="default")
            self.target = ["-plaintext", "unix://" + self.server.address.removeprefix("unix:")]
        else:
            keys = credentials(desk, "--host", "127.0.0.1")
            self.server = Server(desk, "--drain", 3600, keys=keys)
            self.target = ["-cacert", keys / "client/ca.pem", self.server.address]
            self.token = ["-H", "authorization: Bearer " + (keys / "client/token").read_text().strip()]

    def attempt(self, *words, flags=()):
        return self.desk.command(GRPCURL, *flags, *self.target, *words)

    def ask(self, *words, flags=()):
        answer = self.attempt(*words, flags=flags)
        assert answer.code == 0, answer.text
        return answer.out

    def health(self, flags=("-import-path", Path(__file__).parent, "-proto", "health.proto")):
        return json.loads(self.ask("grpc.health.v1.Health/Check", flags=flags))["status"]


@pytest.fixture(params=["unix", "tls"])
def probe(desk, request):
    return Probe(desk, request.param)


def test_reflection_lists_and_describes_the_services(probe):
    services = set(probe.ask("list").split())
    assert {"orkige.test.v1.Runs", "orkige.test.v1.Players", "grpc.health.v1.Health"} <= services
    assert "rpc Submit" in probe.ask("describe", "orkige.test.v1.Runs")


def test_status_can_be_called_by_reflection(probe):
    probe.server.player()
    probe.server.wait_for_players(1)
    status = json.loads(probe.ask("orkige.test.v1.Runs/Status", flags=probe.token))
    assert status["players"] == 1 and status["version"]


def test_health_can_be_called_by_reflection(probe):
    assert probe.health(flags=()) == "SERVING"


def test_reflection_is_no_way_around_the_token(desk):
    refused = Probe(desk, "tls").attempt("orkige.test.v1.Runs/Status")
    assert refused.code != 0
    assert "Unauthenticated" in refused.text and "no token" in refused.text


def test_health_is_serving_until_the_server_drains(desk, probe):
    server = probe.server
    assert probe.health() == "SERVING"
    # With no player, this run keeps the server draining.
    running = server.start(desk.project(many(1, 1)))
    servers_artifact(server, running.report)

    server.process.send_signal(signal.SIGTERM)
    server.wait_for_log("draining")
    assert probe.health() == "NOT_SERVING"
    wait_for(lambda: server.ask("status")[0]["draining"], "the status to say so")

    running.process.send_signal(signal.SIGINT)
    assert running.finish().code == 130
    assert server.wait() == 0
