"""Debian systems in folders, to install packages in, and systemd units run by hand inside them."""
import os
import platform
import shlex
import shutil
import socket
import struct
import subprocess

from harness import PATIENCE
from service import Background

# Downloads and builds take longer than anything else that the tests wait for.
SLOW = 10 * PATIENCE
PATH = "/usr/local/bin:/usr/sbin:/usr/bin"


def output(*words, **options):
    words = [str(word) for word in words]
    done = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=SLOW, **options)
    assert done.returncode == 0, f"{shlex.join(words)}:\n{done.stdout}{done.stderr}"
    return done.stdout


def debian_source():
    """This machine's release and the mirror that apt takes it from, or None."""
    release = platform.freedesktop_os_release().get("VERSION_CODENAME")
    if not release or not shutil.which("apt-get"):
        return None
    wanted = ["Origin: Debian", f"Codename: {release}", "Component: main"]
    mirrors = output("apt-get", "indextargets", "--format", "$(REPO_URI)", *wanted).split()
    return (release, mirrors[0]) if mirrors else None


def apt_proxy():
    """The proxies in apt's configuration, as environment variables."""
    keys = ["http_proxy", "Acquire::http::Proxy", "https_proxy", "Acquire::https::Proxy"]
    configured = dict(word.split("=", 1) for word in shlex.split(output("apt-config", "shell", *keys)))
    return {**{name: value for name, value in os.environ.items() if name.endswith("_proxy")}, **configured}


def as_user(user):
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--init-groups", "--no-new-privs"]


class Root:
    """Each command has a mount namespace of its own, so nothing is ever left mounted in the folder."""

    def __init__(self, folder):
        self.folder = folder
        self.prefix = ["unshare", "--mount-proc", f"--root={folder}", "env", "-i", f"PATH={PATH}", "LANG=C.UTF-8"]
        self.prefix += ["sh", "-c", 'mount -t devpts -o newinstance terminals /dev/pts && exec env "$@"', "sh"]

    @classmethod
    def bootstrap(cls, folder, release, mirror):
        command = ["debootstrap", "--variant=minbase", release, folder, mirror]
        output("unshare", "--mount", *command, env={**os.environ, **apt_proxy()})
        root = cls(folder)
        shutil.copy("/etc/hosts", root / "/etc/hosts")
        (root / "/etc/dpkg/dpkg.cfg.d/no-sync").write_text("force-unsafe-io\n")
        root.call("apt-get", "clean")
        root.call("useradd", "--create-home", "tester")
        return root

    def __truediv__(self, path):
        return self.folder / path.lstrip("/")

    def copy(self, folder):
        output("cp", "--archive", self.folder, folder)
        return Root(folder)

    def call(self, *words):
        return output(*self.prefix, *words)

    def install(self, *packages):
        settings = ["DEBIAN_FRONTEND=noninteractive", *(f"{name}={value}" for name, value in apt_proxy().items())]
        self.call(*settings, "apt-get", "install", "--yes", "--no-install-recommends", *packages)

    @property
    def tester(self):
        """A prefix for a command that an ordinary user runs in their home."""
        return [*self.prefix, "HOME=/home/tester", *as_user("tester"), "env", "-C", "/home/tester"]


class NotifySocket:
    """The service manager's end of NOTIFY_SOCKET."""

    def __init__(self, address, cleanup):
        self.socket = cleanup.enter_context(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self.socket.settimeout(PATIENCE)
        self.socket.bind(str(address))

    def hear(self, sender):
        """The next message. systemd takes them from a service's main process only."""
        text, [(_, _, credentials)], _, _ = self.socket.recvmsg(4096, socket.CMSG_SPACE(12))
        assert struct.unpack("3i", credentials)[0] == sender.process.pid
        return dict(line.split("=", 1) for line in text.decode().splitlines())


class Unit:
    """An installed service. `start` stands in for systemd: its user, its folders, and all else read-only."""

    def __init__(self, root, name):
        self.root, self.name = root, name
        self.settings = {}
        for line in (root / f"/usr/lib/systemd/system/{name}.service").read_text().splitlines():
            if "=" in line and not line.startswith("#"):
                key, value = line.split("=", 1)
                self.settings.setdefault(key, []).append(value)

    def __getitem__(self, key):
        [value] = self.settings[key]
        return value

    def make_folders(self):
        made = []
        for key, parent in ("StateDirectory", "/var/lib"), ("RuntimeDirectory", "/run"):
            for name in self.settings.get(key, []):
                [mode] = self.settings.get(f"{key}Mode", ["0755"])
                self.root.call("install", "-d", "-m", mode, "-o", self["User"], "-g", self["User"], f"{parent}/{name}")
                made.append(f"{parent}/{name}")
        return made

    def start(self, desk, network, cleanup, under=()):
        """Returns once the service has said that it is ready. `under` is a command to run it under."""
        address = f"/run/{self.name}.notify"
        (self.root / address).unlink(missing_ok=True)
        self.manager = NotifySocket(self.root / address, cleanup)
        (self.root / address).chmod(0o777)

        top = shlex.quote(str(self.root.folder))
        steps = [f"mount --bind {top} {top}", f"mount -t tmpfs private {top}/tmp"]
        steps += [f"mount --bind {top}{folder} {top}{folder}" for folder in self.make_folders()]
        steps += [f"mount -o remount,bind,ro {top}", f"umask {self['UMask']}", 'exec "$@"']
        prefix = [*network.prefix, "unshare", "--mount", "sh", "-c", " && ".join(steps), "sh", *self.root.prefix]
        prefix += [f"NOTIFY_SOCKET={address}", *as_user(self["User"]), "env", "-C", self["WorkingDirectory"], *under]
        self.running = Background(desk, shlex.split(self["ExecStart"]), prefix)
        assert self.manager.hear(self.running) == {"READY": "1"}
        return self

    def begin_to_stop(self):
        """Signals the main process alone, as KillMode=mixed does. Returns the seconds that it asks for."""
        assert (self["Type"], self["KillMode"]) == ("notify", "mixed")
        self.running.process.terminate()
        said = self.manager.hear(self.running)
        assert said["STOPPING"] == "1"
        return int(said["EXTEND_TIMEOUT_USEC"]) / 1e6

    def allowed_system_calls(self):
        def expand(words):
            calls = {word for word in words if not word.startswith("@")}
            for group in set(words) - calls:
                listing = self.root.call("systemd-analyze", "syscall-filter", group).splitlines()[1:]
                calls |= expand([line.strip() for line in listing if line.strip() and "#" not in line])
            return calls

        allowed, denied = self.settings["SystemCallFilter"]
        return expand(allowed.split()) - expand(denied.removeprefix("~").split())
