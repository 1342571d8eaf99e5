"""A one-node Nomad with TLS and ACLs, in a network that leads only to the orchestrator's host."""
import json
import os
import pwd
import shutil
import subprocess
import tempfile
import uuid
from pathlib import Path

from harness import BUILD, PATIENCE, PLAYER, TESTD, Running, is_running, wait_for
from service import Background, Server

NOMAD = os.environ.get("ORKIGE_NOMAD") or shutil.which("nomad")
NAMESPACE = "games"

# The first three keep it from probing for updates, Consul, cloud metadata and Docker.
CONFIG = """
disable_update_check = true
consul {
  server_auto_join = false
  client_auto_join = false
  auto_advertise   = false
}
client {
  cpu_total_compute = 4000
  options = {
    "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
    "driver.allowlist"     = "raw_exec"
  }
}
log_level = "info"
acl { enabled = true }
tls {
  http      = true
  ca_file   = "nomad-agent-ca.pem"
  cert_file = "global-server-nomad.pem"
  key_file  = "global-server-nomad-key.pem"
}
"""

# As in docs/clusters.md.
POLICY = """
namespace "games" {
  capabilities = ["submit-job", "read-job", "read-logs"]
  variables {
    path "nomad/jobs/orkige-testd-*" { capabilities = ["write", "destroy"] }
  }
}
"""


def command_lines():
    """Of every process on the machine, by its id."""
    found = {}
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            found[int(path.parent.name)] = path.read_text(errors="replace").split("\0")
        except OSError:
            continue
    return found


class Nomad:
    """The agent runs as `nobody`, from a folder that also has the programs for its workers.

    `environment` is what a user would export, with a token that has only POLICY.
    """

    def __init__(self, network):
        self.desk, self.host = network.desk, network.host("ci")
        self.folder = Path(network.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="orkige-nomad-")))
        (self.folder / "bin").mkdir()
        for library in BUILD.glob("lib/orkige-testd"):
            shutil.copytree(library, self.folder / "lib/orkige-testd")
        self.program, self.testd, self.player = map(self._install, [NOMAD, TESTD, PLAYER])
        address = self.host.server.partition(":")[0]
        self.environment = {
            "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
            "NOMAD_ADDR": f"https://{address}:4646",
            "NOMAD_CACERT": str(self.folder / "nomad-agent-ca.pem"),
            "NOMAD_TLS_SERVER_NAME": "server.global.nomad",
            "NOMAD_NAMESPACE": NAMESPACE,
        }
        self.management = str(uuid.uuid4())
        self._start(network, address)
        self.call("namespace", "apply", NAMESPACE)
        self.call("acl", "policy", "apply", "tests", "-", stdin=POLICY)
        token = json.loads(self.call("acl", "token", "create", "-policy", "tests", "-json"))
        self.environment["NOMAD_TOKEN"] = token["SecretID"]
        wait_for(lambda: [node for node in self.get("/v1/nodes") if node["Status"] == "ready"], "Nomad's node")

    def _install(self, program):
        copy = self.folder / "bin" / Path(program).name
        try:
            os.link(Path(program).resolve(), copy)
        except OSError:
            shutil.copy(program, copy)
        return str(copy)

    def _start(self, network, address):
        user = pwd.getpwnam("nobody")
        os.chown(self.folder, user.pw_uid, user.pw_gid)
        (self.folder / "agent.hcl").write_text(CONFIG)
        become = ["setpriv", "--reuid", user.pw_uid, "--regid", user.pw_gid, "--clear-groups"]
        place = ["env", "-i", "-C", self.folder, f"TMPDIR={self.folder}", "PATH=/usr/sbin:/usr/bin:/sbin:/bin"]
        nomad = [*network.hub.prefix, *become, *place, self.program]
        for words in [["ca", "create"], ["cert", "create", "-server"]]:
            made = self.desk.command(*nomad, "tls", *words)
            assert made.code == 0, made.text
        agent = Background(self.desk, [*nomad, "agent", "-dev", "-bind", address, "-config", "agent.hcl"])
        network.cleanup.callback(agent.stop)
        agent.wait_for_log("cluster leadership acquired")
        self.call("acl", "bootstrap", "-", stdin=self.management)

    def exported(self, **changes):
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("NOMAD_")}
        return {**inherited, **self.environment, "NO_PROXY": "*", **changes}

    def call(self, *words, stdin=""):
        """Nomad's command line, with every right."""
        done = subprocess.run(
            [*self.host.prefix, self.program, *words],
            input=stdin,
            env=self.exported(NOMAD_TOKEN=self.management),
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )
        assert done.returncode == 0, f"{words}: {done.stdout}{done.stderr}"
        return done.stdout

    def get(self, path):
        return json.loads(self.call("operator", "api", "-X", "GET", path))

    def start(self, project, *flags, **changes):
        """`orkige-testd run --launcher nomad`, on the other host. `changes` are to its environment."""
        report = self.desk.fresh("report").with_suffix(".jsonl")
        words = [*self.host.prefix, self.testd, "run", project, "--report", report, "--launcher", "nomad", *flags]
        self.desk.started.append(Running([str(word) for word in words], report, env=self.exported(**changes)))
        return self.desk.started[-1]

    def run(self, project, *flags, **changes):
        return self.start(project, *flags, **changes).finish()

    def serve(self, monkeypatch, *flags):
        for name in set(os.environ) - set(self.exported()):
            monkeypatch.delenv(name)
        for name, value in self.exported().items():
            monkeypatch.setenv(name, value)
        flags = ["--launcher", "nomad", "--worker-program", self.testd, *flags]
        return Server(self.desk, *flags, listen=f"unix:{self.desk.fresh('socket')}", prefix=self.host.prefix)

    def processes(self):
        """The command lines of its workers and their players, by process id."""
        ours = [[self.testd, "worker"], [self.player, "--agent"]]
        return {pid: words for pid, words in command_lines().items() if words[:2] in ours and is_running(pid)}

    def worker_of(self, player):
        [pid] = [pid for pid, words in self.processes().items() if player.rpartition("-")[0] in words]
        return pid

    def assert_cleared(self):
        assert self.get("/v1/jobs?namespace=*") == self.get("/v1/vars?namespace=*") == []
        wait_for(lambda: not self.processes(), "the workers to end")
