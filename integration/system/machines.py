"""Hosts, links and disks that a test makes for itself. `cleanup` is an ExitStack that removes them."""
import errno
import secrets
import shutil
import subprocess

import pytest

from harness import PATIENCE
from service import Server, credentials

TOOLS = ["ip", "ss", "nft", "mount", "umount", "unshare", "nsenter", "setpriv"]
PORT = 7420
# How long each side takes to notice a silent link. A busy machine must not reach it on a healthy one.
SILENCE = 2
IMPATIENT = ["--link-timeout", SILENCE]
MIB = 1 << 20


def call(*words):
    done = subprocess.run([str(word) for word in words], capture_output=True, text=True, timeout=PATIENCE)
    assert done.returncode == 0, f"{words}: {done.stderr}"
    return done.stdout


def need(*tools):
    if missing := [tool for tool in tools if not shutil.which(tool)]:
        pytest.skip(f"needs {', '.join(missing)} on the PATH")


def hiding(*folders):
    """A prefix for a command that is to find these folders empty."""
    script = 'while [ "$1" != -- ]; do mount -t tmpfs -o ro hidden "$1" || exit; shift; done; shift; exec "$@"'
    return ["unshare", "--mount", "--propagation", "private", "sh", "-c", script, "sh", *map(str, folders), "--"]


class Namespace:
    """A network namespace. A command that starts with `prefix` runs in it."""

    def __init__(self, role, cleanup):
        self.name = f"orkige-{secrets.token_hex(6)}-{role}"
        self.prefix = ["ip", "netns", "exec", self.name]
        call("ip", "netns", "add", self.name)
        cleanup.callback(call, "ip", "netns", "delete", self.name)
        self.ip("link", "set", "lo", "up")

    def call(self, *words):
        return call(*self.prefix, *words)

    def ip(self, *words):
        return call("ip", "-n", self.name, *words)


class Host(Namespace):
    """A machine with one link, to the server's. `server` is the address that it dials."""

    def __init__(self, role, hub, number, cleanup):
        super().__init__(role, cleanup)
        self.device = f"link{number}"
        self.address, hub_address = f"10.74.{number}.2", f"10.74.{number}.1"
        self.server = f"{hub_address}:{PORT}"
        self.ends = [(self, self.address), (hub, hub_address)]
        self.ip("link", "add", "name", self.device, "type", "veth", "peer", "name", self.device, "netns", hub.name)
        for namespace, address in self.ends:
            namespace.ip("address", "add", f"{address}/24", "dev", self.device)
            namespace.ip("link", "set", "dev", self.device, "up")

    @property
    def place(self):
        """Keywords for Server.start, .player and .worker that put the program on this host."""
        return {"address": self.server, "prefix": self.prefix}

    def cut(self):
        """Takes the link down, and resets its connections at both ends. Returns what mends it."""
        self.ip("link", "set", "dev", self.device, "down")
        for namespace, address in self.ends:
            namespace.call("ss", "--kill", "--tcp", "state", "established", "src", address)
        return lambda: self.ip("link", "set", "dev", self.device, "up")

    def silence(self):
        """Drops each packet on arrival, where its sender gets no error. Returns what mends the link."""
        chain = f'chain arrivals {{ type filter hook input priority 0; iifname "{self.device}" drop; }}'
        for namespace, _ in self.ends:
            namespace.call("nft", f"table inet {self.device} {{ {chain}; }}")

        def mend():
            for namespace, _ in self.ends:
                namespace.call("nft", "delete", "table", "inet", self.device)

        return mend


class Network:
    """A server's machine, and hosts that can reach nothing else."""

    def __init__(self, desk, cleanup):
        self.desk, self.cleanup = desk, cleanup
        self.hub = Namespace("server", cleanup)
        self.hosts = 0

    def host(self, role):
        self.hosts += 1
        return Host(role, self.hub, self.hosts, self.cleanup)

    def serve(self, *flags, prefix=()):
        """A server with TLS. Its own `address` is for programs on its machine."""
        flags = [*IMPATIENT, "--heartbeat-timeout", SILENCE, *flags]
        keys = credentials(self.desk)
        server = Server(self.desk, *flags, listen=f"0.0.0.0:{PORT}", keys=keys, prefix=[*self.hub.prefix, *prefix])
        server.address = f"127.0.0.1:{PORT}"
        return server


class Disk:
    """A file system of `SIZE` bytes at `folder`."""

    SIZE = 8 * MIB

    def __init__(self, folder, cleanup):
        self.folder = folder
        self.ballast = folder / "ballast"
        folder.mkdir()
        call("mount", "-t", "tmpfs", "-o", f"size={self.SIZE}", "orkige-test", folder)
        cleanup.callback(call, "umount", "--lazy", folder)

    def fill(self, leaving=0):
        with open(self.ballast, "ab", buffering=0) as ballast:
            try:
                while True:
                    ballast.write(bytes(MIB))
            except OSError as error:
                assert error.errno == errno.ENOSPC
            ballast.truncate(self.ballast.stat().st_size - leaving)

    def make_room(self):
        self.ballast.unlink()
