"""The image of deploy/docker, built with no registry, and pods that run on it with no kubelet."""
import json
import os
import re
import shlex
import shutil
import signal
from pathlib import Path

from harness import PLAYER, TESTD, wait_for, write
from machines import call
from service import Background
from shipping import DEPLOY, SETTINGS, tool


def make_base(folder):
    """A root file system of this machine's files: what the Dockerfile calls, and the libraries that the programs use."""
    programs = ["/bin/sh", "/usr/bin/mv", "/usr/bin/install"]
    libraries = re.findall(r"\s(/\S+) \(0x", call("ldd", *programs, TESTD, PLAYER))
    # Jolt, which is loaded later, asks for this part of glibc by its old name.
    libraries += [path.replace("libc.so.6", "libpthread.so.0") for path in libraries]
    for path in {*programs, *libraries}:
        (folder / path[1:]).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder / path[1:])
    return folder


class Image:
    """`config` is its OCI configuration. ORKIGE_BASE_ROOT may name a root file system to build on."""

    def __init__(self, folder, tarball):
        self.buildah = [
            tool("buildah"),
            "--storage-driver=vfs",
            "--root",
            folder / "store",
            "--runroot",
            folder / "run",
        ]
        base = self.ask("from", "scratch")
        self.ask("add", base, SETTINGS.get("ORKIGE_BASE_ROOT") or make_base(folder / "base"), "/")
        self.ask("commit", "--rm", base, "localhost/base")
        (folder / "context").mkdir()
        shutil.copy(tarball, folder / "context")
        self.ask(
            *["build", "--isolation=chroot", "--pull-never", "--build-arg=BASE=localhost/base"],
            *["-f", DEPLOY / "docker/Dockerfile", "-t", "localhost/orkige-testd", folder / "context"],
        )
        self.config = json.loads(self.ask("inspect", "--type=image", "localhost/orkige-testd"))["OCIv1"]["config"]

    def ask(self, *words):
        return call(*self.buildah, *words).strip()

    def root(self):
        """A fresh copy of its files."""
        return Path(self.ask("mount", self.ask("from", "--pull-never", "localhost/orkige-testd")))


class Container(Background):
    """The image's entry point as process 1 of its own namespaces, on a read-only root.

    `mounts` has a folder and whether it is read-only for each path. `hosts` is the text of /etc/hosts.
    """

    def __init__(self, desk, cleanup, image, machine, args, mounts, user=None, hosts=""):
        self.root = root = write(image.root(), {"etc/hosts": hosts})
        self.uid, self.gid = user or image.config["User"].split(":")
        self.env = ["env", "-i", *image.config["Env"], "HOME=/"]
        for path in ["/proc", "/dev", *mounts]:
            (root / path[1:]).mkdir(parents=True, exist_ok=True)
        devices = [f"/dev/{name}" for name in ["null", "urandom"]]
        write(root, {device[1:]: "" for device in devices})
        mounts = {"": (root, True), **{device: (device, False) for device in devices}, **mounts}
        commands = [
            ["mount", "--bind", "-o", "ro" if read_only else "rw", folder, f"{root}{path}"]
            for path, (folder, read_only) in mounts.items()
        ]
        enter = [shutil.which("unshare"), "--root", root, "--wd=/", "--setuid", self.uid, "--setgid", self.gid]
        commands += [
            ["mount", "-t", "proc", "proc", root / "proc"],
            ["exec", "setpriv", "--no-new-privs", *self.env, *enter, *image.config["Entrypoint"], *args],
        ]
        script = "\n".join(shlex.join(map(str, command)) for command in commands)
        # The script waits for a line on this pipe, so that it is still there to be found.
        gate = desk.fresh("gate")
        os.mkfifo(gate)
        script = f"read -r _ <{shlex.quote(str(gate))}\n{script}"
        super().__init__(desk, ["unshare", "--mount", "--pid", "--fork", "sh", "-ec", script], machine.prefix)
        children = Path(f"/proc/{self.process.pid}/task/{self.process.pid}/children")
        self.pid = int(wait_for(children.read_text, "the container's first process"))
        cleanup.callback(self.stop, signal.SIGKILL)
        gate.write_text("\n")
        self.desk = desk

    def send(self, how):
        if self.process.poll() is None:
            os.kill(self.pid, how)

    def stop(self, how=signal.SIGTERM):
        self.send(how)
        return self.wait()

    def execute(self, *words):
        """As `kubectl exec` and an exec probe do."""
        enter = [shutil.which("nsenter"), "-t", self.pid, "--mount", "--pid", "--net", "--root", "--wd"]
        return self.desk.command(*self.env, *enter, "--setuid", self.uid, "--setgid", self.gid, *words)


class Pod(Container):
    """The container of a pod's `spec`. `secrets` and `claims` have a folder for each name."""

    def __init__(self, desk, cleanup, image, machine, spec, secrets, claims=None, hosts=""):
        [self.container] = spec["containers"]
        security = spec["securityContext"]
        group = security["fsGroup"]
        assert group == security["runAsGroup"]
        volumes = dict(claims or {})
        for volume in spec["volumes"]:
            volumes[volume["name"]] = desk.fresh("volume")
            if secret := volume.get("secret"):
                project_secret(secrets[secret["secretName"]], volumes[volume["name"]], secret["defaultMode"], group)
        for folder in volumes.values():
            folder.mkdir(exist_ok=True)
            os.chown(folder, 0, group)
            folder.chmod(0o2775)
        mounts = {
            mount["mountPath"]: (volumes[mount["name"]], mount.get("readOnly"))
            for mount in self.container["volumeMounts"]
        }
        user = security["runAsUser"], security["runAsGroup"]
        super().__init__(desk, cleanup, image, machine, self.container["args"], mounts, user, hosts)

    def probe(self, kind):
        return self.execute(*self.container[f"{kind}Probe"]["exec"]["command"]).code == 0


def project_secret(source, volume, mode, group):
    """Lays a secret out as the kubelet does: each key is a link, through `..data`, to a file of root's."""
    shutil.copytree(source, volume / "..1").chmod(0o755)
    (volume / "..data").symlink_to("..1")
    for file in (volume / "..1").iterdir():
        os.chown(file, 0, group)
        file.chmod(mode)
        (volume / file.name).symlink_to(f"..data/{file.name}")
