"""Drives the built programs as a user would, and reads what they leave."""
import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ORKIGE_BUILD", ROOT / "build"))
TESTD = str(BUILD / "bin/orkige-testd")
PLAYER = str(BUILD / "bin/orkige_player")
SHARED = ROOT.parent / "shared"
DEEP = bool(os.environ.get("ORKIGE_TEST_DEEP"))
# Only a hang should ever reach this.
PATIENCE = 180

sys.path.insert(0, str(ROOT / "projects/tools"))
import oscene  # noqa: E402

MODES = ["standalone", "-j1", "-j4"]
PLAY = '{ scene = "scenes/main.oscene" }'


def is_sanitized():
    return re.search(rb"__[at]san_init", Path(PLAYER).read_bytes()) is not None


def scene(*objects, root=None):
    return oscene.archive({"objects": list(objects), **({"root": root} if root else {})})


def thing(name, components=None, **more):
    return {"id": name, "components": components or {"TransformComponent": {}}, **more}


def manifest(settings=None, main="scenes/main.oscene"):
    lines = "".join(f'    <Setting key="{key}" value="{value}"/>\n' for key, value in (settings or {}).items())
    return (
        f'<OrkigeProject version="1">\n  <Name>Game</Name>\n  <MainScene>{main}</MainScene>\n'
        f"  <Settings>\n{lines}  </Settings>\n</OrkigeProject>\n"
    )


def write(folder, files):
    for name, content in files.items():
        path = Path(folder) / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path(folder)


def read_records(path):
    """Every whole line. Decoding is strict, so this also checks that the file is UTF-8."""
    if not Path(path).is_file():
        return []
    return [json.loads(line.decode()) for line in Path(path).read_bytes().split(b"\n")[:-1]]


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.005)
    return value


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def let_spin(pid, seconds):
    """Waits until a busy process has used this much more CPU time, which takes at least as much real time."""
    enough = cpu_seconds(pid) + seconds
    wait_for(lambda: cpu_seconds(pid) > enough, "a busy player")


class Outcome:
    def __init__(self, code, out, err, report):
        self.code, self.out, self.err, self.report = code, out, err, report
        self.text = out + err
        self.records = read_records(report)

    def of(self, kind):
        return [record for record in self.records if record["record"] == kind]

    @property
    def tests(self):
        return self.of("test")

    @property
    def summary(self):
        assert self.records[-1]["record"] == "summary"
        return self.records[-1]

    @property
    def statuses(self):
        statuses = {record["name"]: record.get("status", "skip") for record in self.tests + self.of("skip")}
        assert len(statuses) == len(self.tests + self.of("skip")), "a name has two results"
        return statuses

    @property
    def verdicts(self):
        return [(record["file"], record["name"], record["status"], record["message"]) for record in self.tests]

    @property
    def warnings(self):
        return [record["message"] for record in self.of("warning")]

    def __getitem__(self, name):
        [record] = [record for record in self.tests + self.of("skip") if record["name"] == name]
        return record

    def assert_passed(self, count=None):
        assert self.code == 0, self.text
        assert self.summary["passed"] == (count if count is not None else len(self.tests)) > 0


class Running:
    """A run that has been started, for tests that interfere with it."""

    def __init__(self, command, report, **popen):
        self.report = report
        popen = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **popen}
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, **popen)
        # The process that starts its players.
        self.supervisor = self.process

    def children(self):
        """Each player's process id, by its name."""
        found = {}
        for listing in Path(f"/proc/{self.supervisor.pid}/task").glob("*/children"):
            try:
                for pid in listing.read_text().split():
                    words = Path(f"/proc/{pid}/cmdline").read_text().split("\0")
                    if "--name" in words:
                        found[words[words.index("--name") + 1]] = int(pid)
            except OSError:
                continue
        return found

    def player_of(self, name, times=1):
        """Waits until this test has started for the given time, and returns the name of its player."""

        def starts():
            found = [r for r in read_records(self.report) if r["record"] == "start" and r["name"] == name]
            return len(found) >= times and found[times - 1]

        return wait_for(starts, f"the start of {name}")["player"]

    def wait_for_start(self, name, times=1):
        """The same, for a run with players of its own. Returns the player's process id."""
        player = self.player_of(name, times)
        return self.process.pid if player == "standalone" else self.children()[player]

    def finish(self):
        out, err = self.process.communicate(timeout=PATIENCE)
        return Outcome(self.process.returncode, (out or b"").decode(), (err or b"").decode(), self.report)


class Desk:
    """A scratch folder to make projects and run them in."""

    def __init__(self, folder):
        self.folder = folder
        self.count = 0
        self.started = []
        self.server = None

    def fresh(self, stem):
        self.count += 1
        return self.folder / f"{stem}{self.count}"

    def project(self, files, objects=None, settings=None):
        """A project with a manifest and a main scene, unless `files` has its own."""
        basics = {"project.orkproj": manifest(settings), "scenes/main.oscene": scene(*(objects or [thing("Marker")]))}
        return write(self.fresh("game"), {**basics, **files})

    def start(self, project, *flags, mode="-j2", prefix=(), **popen):
        """`mode` is "standalone", a flag of `run`, or "server" for one that has two players of its own."""
        if mode == "server":
            from service import Server  # It imports this module.

            self.server = self.server or Server(self, "-j2")
            running = self.server.start(project, *flags, prefix=prefix, **popen)
            running.supervisor = self.server.process
            return running
        report = self.fresh("report").with_suffix(".jsonl")
        program = [PLAYER, "--run-tests"] if mode == "standalone" else [TESTD, "run", mode]
        command = [*prefix, *program, "--project", str(project), "--report", str(report), *map(str, flags)]
        self.started.append(Running(command, report, **popen))
        return self.started[-1]

    def run(self, project, *flags, **options):
        return self.start(project, *flags, **options).finish()

    def suite(self, source, *flags, mode="-j2", files=None, **project):
        """Runs one test file, tests/a.test.lua."""
        return self.run(self.project({"tests/a.test.lua": source, **(files or {})}, **project), *flags, mode=mode)

    def command(self, *words, report=None, **popen):
        self.started.append(Running([str(word) for word in words], report or self.folder / "none", **popen))
        return self.started[-1].finish()

    def script(self, body):
        """An executable shell script."""
        path = self.fresh("script")
        path.write_text("#!/bin/sh\n" + body + "\n")
        path.chmod(0o755)
        return path


def archive(*values):
    """An XMLArchive of bare values: a bool, an int, a float, a string, or a list (its length, then its items)."""

    def elements(value):
        if isinstance(value, list):
            return [f'<unsigned_int value="{len(value)}"/>'] + [line for item in value for line in elements(item)]
        if isinstance(value, tuple):
            return [line for item in value for line in elements(item)]
        name = {bool: "bool", int: "int", float: "float", str: "String"}[type(value)]
        return [f'<{name} value="{int(value) if isinstance(value, bool) else value}"/>']

    return '<?1.0, UTF-8, yes?>\n<XMLArchive Version="0">\n' + "\n".join(elements(values)) + "\n</XMLArchive>\n"


def body(name, position, scripts=(), parent="", **properties):
    parts = {"TransformComponent": {"position": position}, "RigidBodyComponent": properties}
    return thing(name, {**parts, **{script: {} for script in scripts}}, parent=parent)


def playing(source):
    """A test file in which `play(name, fn)` declares a play-mode test of the main scene. Lines keep their numbers."""
    return f"local function play(name, fn) test(name, {PLAY}, fn) end " + source
