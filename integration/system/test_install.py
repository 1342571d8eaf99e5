"""The packages, the systemd units and `cmake --install`, each used far from the checkout."""
import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, TESTD, Running, write
from machines import Namespace, hiding, need
from roots import NotifySocket, Root, Unit, debian_source, output
from service import Background, busy

# One process takes them all, so that one root is made.
pytestmark = pytest.mark.xdist_group("install")

PROGRAMS = ["orkige-testd", "orkige_player"]
UNITS = ["orkige-testd", "orkige-worker"]
EXAMPLES = ["jumper-lua", "rifle-range", "tilt-maze"]
SOCKET = "unix:/run/orkige-testd/server.sock"
KEYS = "/etc/orkige-testd/keys"
# From before `desk` moves the folder of caches.
DEVELOPERS_ENVIRONMENT = dict(os.environ)


@pytest.fixture(scope="module")
def scratch():
    """Short enough for sockets inside a root, and open to other users. In memory, since a root is many small files."""
    with tempfile.TemporaryDirectory(prefix="orkige-install-", dir="/tmp") as folder:
        output("mount", "-t", "tmpfs", "-o", "mode=755,size=3g", "orkige-test", folder)
        yield Path(folder)
        output("umount", "--lazy", folder)


@pytest.fixture(scope="module")
def minimal(scratch, packages):
    """The least of Debian, with the example games and both packages in /srv. Tests use copies of it."""
    need("debootstrap")
    if not (source := debian_source()):
        pytest.skip("needs Debian, with a mirror in apt's configuration and `apt-get update` run")
    root = Root.bootstrap(scratch / "minimal", *source)
    for game in EXAMPLES:
        shutil.copytree(ROOT / "projects" / game, root / f"/srv/{game}")
    shutil.copy(packages["tarball"], root / "/srv/package.tar.gz")
    shutil.copy(packages["deb"], root / "/srv/package.deb")
    root.call("chmod", "-R", "a+rX", "/srv")
    return root


@pytest.fixture
def fresh(scratch, minimal):
    yield minimal.copy(scratch / "fresh")
    shutil.rmtree(scratch / "fresh")


@pytest.fixture(scope="module")
def equipped(scratch, minimal):
    """A root with the programs that judge a package, and then the .deb."""
    root = minimal.copy(scratch / "equipped")
    root.install("lintian", "systemd", "man-db", "zsh", "fish", "strace")
    root.install("/srv/package.deb")
    return root


def assert_runs_the_examples(desk, user, testd, player, games):
    commands = [[testd, "run", f"{games}/{game}", "-j2"] for game in EXAMPLES]
    for command in *commands, [player, "--project", f"{games}/{EXAMPLES[0]}", "--run-tests"]:
        run = desk.command(*user, *command)
        assert run.code == 0 and re.search(r"\b[1-9]\d* passed", run.text), run.text


def assert_has_its_manuals(prefix, zsh="site-functions", compressed=""):
    for name in PROGRAMS:
        completions = [
            f"bash-completion/completions/{name}",
            f"zsh/{zsh}/_{name}",
            f"fish/vendor_completions.d/{name}.fish",
        ]
        for path in f"man/man1/{name}.1{compressed}", *completions:
            assert (prefix / "share" / path).stat().st_size > 1000


def test_the_tarball_runs_from_anywhere_with_nothing_installed(desk, fresh):
    output(*fresh.tester, "sh", "-c", "tar -xf /srv/package.tar.gz && mv orkige-testd-* 'my tools' && mkdir bin")
    assert_has_its_manuals(fresh / "/home/tester/my tools")
    assert_runs_the_examples(desk, fresh.tester, *(f"my tools/bin/{name}" for name in PROGRAMS), "/srv")
    # In separate folders, so that neither link lies beside the other.
    output(*fresh.tester, "ln", "-s", "../my tools/bin/orkige-testd", "bin/testd")
    output(*fresh.tester, "ln", "-s", "my tools/bin/orkige_player", "player")
    assert_runs_the_examples(desk, fresh.tester, "bin/testd", "./player", "/srv")


def test_the_tarball_needs_what_the_readme_says_and_carries_its_licences(desk, packages):
    output("tar", "-C", desk.folder, "-xf", packages["tarball"])
    [top] = desk.folder.glob("orkige-testd-*")
    private = list(top.glob("lib*/orkige-testd/*"))
    headers = output("objdump", "--private-headers", *top.glob("bin/*"), *private)
    needed = set(re.findall(r"NEEDED +(\S+)", headers)) - {path.name for path in private}
    system = {"libc.so.6", "libm.so.6", "libpthread.so.0", "libgcc_s.so.1", "libstdc++.so.6"}
    assert {name for name in needed if not name.startswith("ld-linux")} <= system
    assert all(path.startswith("$ORIGIN/") and ":" not in path for path in re.findall(r"R(?:UN)?PATH +(\S*)", headers))

    def newest(library):
        return max(re.findall(rf"\b{library}_([\d.]+)", headers), key=lambda text: [*map(int, text.split("."))])

    readme = (ROOT / "README.md").read_text()
    assert f"glibc {newest('GLIBC')}" in readme and f"GLIBCXX_{newest('GLIBCXX')}" in readme

    licences = top / "share/doc/orkige-testd/licences"
    linked = "abseil bullet c-ares cli11 fmtlib glm grpc jolt lua5.4 openssl protobuf re2 spdlog sqlite3 tinyxml2 zlib"
    assert {path.name for path in licences.iterdir()} >= set(linked.split())
    assert (licences / "common-licenses/Apache-2.0").is_file() and (licences.parent / "LICENSE").is_file()


def test_the_deb_installs_runs_upgrades_and_is_purged(desk, fresh):
    fresh.call("dpkg", "--install", "/srv/package.deb")
    assert_has_its_manuals(fresh / "/usr", zsh="vendor-completions", compressed=".gz")
    assert_runs_the_examples(desk, fresh.tester, *PROGRAMS, "/srv")
    output(*fresh.tester, "ln", "-s", "/usr/bin/orkige-testd", "testd")
    output(*fresh.tester, "./testd", "run", "/srv/jumper-lua")

    config = fresh / "/etc/orkige-testd/server.toml"
    config.write_text("jobs = 7\n")
    fresh.call("dpkg", "--install", "/srv/package.deb")
    assert config.read_text() == "jobs = 7\n"

    fresh.call("dpkg", "--purge", "orkige-testd")
    assert fresh.call("find", "/usr", "/etc", "-name", "*orkige*") == ""


def test_lintian_finds_nothing_in_the_deb(equipped):
    output(*equipped.tester, "lintian", "--fail-on", "error,warning", "/srv/package.deb")


def flags_in_help(root, *command):
    usage = root.call(*command, "--help")
    return {flag for line in re.findall(r"^  (-\S+)", usage, re.MULTILINE) for flag in line.split(",")}


def commands_in_help(root):
    listing = root.call("orkige-testd", "--help").partition("Subcommands:\n")[2].partition("\n\n")[0]
    return [line.split()[0] for line in listing.splitlines() if line[2] != " "]


def test_the_man_pages_have_every_flag_under_its_command(equipped):
    def page(name):
        done = subprocess.run([*equipped.prefix, "man", "--warnings=w", name], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        parts = re.split(r"^(\S.*)\n", done.stdout, flags=re.MULTILINE)
        return {title: set(re.findall(r"--?[a-z][\w-]*", text)) for title, text in zip(parts[1::2], parts[2::2])}

    for name in PROGRAMS:
        assert page(name)["OPTIONS"] >= flags_in_help(equipped, name)
    sections = page("orkige-testd")
    for command in commands_in_help(equipped):
        assert sections[f"orkige-testd {command}"] >= flags_in_help(equipped, "orkige-testd", command)
    assert "orkige-testd bridge" not in sections


# Each prints what its shell offers for the line that is its argument.
COMPLETERS = {
    "bash": r"""
        read -ra COMP_WORDS <<<"$1"
        [[ $1 == *' ' ]] && COMP_WORDS+=('')
        COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        source "/usr/share/bash-completion/completions/${COMP_WORDS[0]}"
        read -r _ _ completer _ < <(complete -p "${COMP_WORDS[0]}")
        "$completer" "${COMP_WORDS[0]}" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        printf '%s\n' "${COMPREPLY[@]}"
        """,
    "fish": r"for offer in (complete --do-complete $argv[1]); echo (string split \t -- $offer)[1]; end",
    # zsh completes only at a terminal. Its widget all-matches puts every offer on the line.
    "zsh": r"""
        zmodload zsh/zpty
        words=(${(z)${:-${1}x}})
        zpty shell TERM=dumb zsh -f -i
        zpty -w shell 'autoload compinit; compinit -u; bindkey -e; zle -C all-matches complete-word _generic'
        zpty -w shell 'zstyle ":completion:all-matches:*" completer _all_matches _complete'
        zpty -w shell 'zstyle ":completion:all-matches:*" insert true; bindkey "^T" all-matches'
        zpty -w shell 'show() { print -rl -- ${${(z)BUFFER}[$skip,-1]} >~/offers; exit }; zle -N show'
        zpty -w shell "bindkey '^G' show; skip=$#words; print \$((6 * 7))-ready"
        zpty -r shell seen '*42-ready*'
        zpty -w -n shell "$1"$'\C-t\C-g'
        while zpty -r shell seen; do :; done
        <~/offers
        """,
}


@pytest.mark.parametrize("shell", COMPLETERS)
def test_the_shell_completes_commands_flags_and_paths(equipped, shell):
    write(equipped / "/home/tester", {"completer": COMPLETERS[shell]})

    def offers(line):
        return {word.rstrip("=/") for word in output(*equipped.tester, shell, "completer", line).split()}

    def long(flags):
        return {flag for flag in flags if flag.startswith("--")}

    assert {word for word in offers("orkige-testd ") if word[0] != "-"} == set(commands_in_help(equipped))
    for command in ["orkige-testd", "run"], ["orkige-testd", "serve"], ["orkige_player"]:
        assert long(offers(" ".join(command) + " --")) == long(flags_in_help(equipped, *command))
    assert offers("orkige-testd run /srv/jum") == {"/srv/jumper-lua"}
    assert offers("orkige-testd serve --config /srv/package.d") == {"/srv/package.deb"}
    assert offers("orkige-testd serve --state-dir /srv/") == {f"/srv/{game}" for game in EXAMPLES}


@pytest.mark.parametrize("name", UNITS)
def test_systemd_accepts_the_unit_and_it_is_not_enabled(equipped, name):
    path = f"/usr/lib/systemd/system/{name}.service"
    assert equipped.call("sh", "-c", f"systemd-analyze verify {path} 2>&1") == ""
    # In tenths, on a scale where a service with no restrictions has 9.6.
    equipped.call("systemd-analyze", "security", "--offline=true", "--threshold=15", path)
    assert equipped.call("find", "/etc/systemd", "-name", f"{name}.*") == ""


class Site:
    """The .deb's services on a network of their own, set up as docs/operating.md says."""

    def __init__(self, desk, root, cleanup):
        self.desk, self.root, self.cleanup = desk, root, cleanup
        self.network = Namespace("units", cleanup)
        root.call("sh", "-c", f"rm -rf {KEYS} /var/lib/orkige-* /home/tester/*.jsonl")
        root.call("sh", "-c", "cp /usr/share/doc/orkige-testd/examples/*.toml /etc/orkige-testd")
        root.call("usermod", "--append", "--groups", "orkige-testd", "tester")
        write(root / "/opt/slow", {"tests/a.test.lua": f'test("slow", function() {busy(1)} end)'})
        root.call("chmod", "-R", "a+rX", "/opt")

    def open_to_workers(self):
        self.root.call("orkige-testd", "credentials", KEYS)
        self.root.call("chmod", "755", KEYS)
        for role, user in ("server", "orkige-testd"), ("player", "orkige-worker"):
            self.root.call("chown", "-R", f"{user}:", f"{KEYS}/{role}")
        for name in "server", "worker":
            config = self.root / f"/etc/orkige-testd/{name}.toml"
            config.write_text(re.sub(r"#(?=\S)", "", config.read_text()))

    def start(self, name, under=()):
        return Unit(self.root, name).start(self.desk, self.network, self.cleanup, under)

    def submit(self, project):
        report = f"/home/tester/{self.desk.fresh('report').name}.jsonl"
        words = ["run", project, "--server", SOCKET, "--report", report]
        self.desk.started.append(Running([*self.root.tester, "orkige-testd", *words], self.root / report))
        return self.desk.started[-1]

    def assert_drains(self, unit):
        """The test's player stands still until the unit has begun to stop."""
        run = self.submit("/opt/slow")
        name = run.player_of("slow")
        player = unit.running.children()[name]
        os.kill(player, signal.SIGSTOP)
        try:
            assert unit.begin_to_stop() == float(unit["TimeoutStopSec"])
        finally:
            os.kill(player, signal.SIGCONT)
        outcome = run.finish()
        outcome.assert_passed(1)
        assert outcome["slow"]["player"] == name and not outcome.of("attempt")
        assert unit.running.wait() == 0, unit.running.log


@pytest.fixture
def site(desk, equipped):
    with contextlib.ExitStack() as cleanup:
        yield Site(desk, equipped, cleanup)


def test_the_servers_unit_works_as_shipped_and_drains(site):
    server = site.start("orkige-testd")
    site.submit("/srv/jumper-lua").finish().assert_passed()
    site.assert_drains(server)


def test_a_backup_brings_back_the_history(site):
    server = site.start("orkige-testd")
    site.submit("/srv/jumper-lua").finish().assert_passed()
    assert server.running.stop() == 0
    kept = ["etc/orkige-testd", "var/lib/orkige-testd"]
    site.root.call("tar", "-C", "/", "-czf", "/root/backup.tar.gz", "--exclude=server/content", *kept)
    site.root.call("rm", "-r", *kept)
    site.root.call("tar", "-C", "/", "-xf", "/root/backup.tar.gz")

    site.start("orkige-testd")
    assert ".test.lua" in output(*site.root.tester, "orkige-testd", "history", "--server", SOCKET)
    site.submit("/srv/jumper-lua").finish().assert_passed()


def test_the_workers_unit_joins_over_tls_and_drains(site):
    site.open_to_workers()
    site.start("orkige-testd")
    worker = site.start("orkige-worker")
    site.submit("/srv/jumper-lua").finish().assert_passed()
    site.assert_drains(worker)


def test_the_units_allow_every_system_call_that_their_programs_make(site):
    site.open_to_workers()
    units = [site.start(name, under=["strace", "-D", "-f", "-q", "-o", "trace"]) for name in UNITS]
    site.submit("/srv/jumper-lua").finish().assert_passed()
    for unit in units:
        unit.begin_to_stop()
        assert unit.running.wait() == 0, unit.running.log
        trace = (site.root / unit["WorkingDirectory"] / "trace").read_text()
        calls = set(re.findall(r"^\d+ +(\w+)\(", trace, re.MULTILINE))
        assert "sendto" in calls and calls - unit.allowed_system_calls() == set()
        assert set(re.findall(r" socket\((\w+)", trace)) <= set(unit["RestrictAddressFamilies"].split())
        assert "PROT_WRITE|PROT_EXEC" not in trace


def test_a_longer_drain_is_asked_for_on_an_abstract_socket(desk):
    name = f"orkige-notify-{os.getpid()}"
    with contextlib.ExitStack() as cleanup:
        manager = NotifySocket(f"\0{name}", cleanup)
        words = [TESTD, "serve", "-j0", "--listen", "127.0.0.1:0", "--drain", 600]
        server = Background(desk, words, ["env", f"NOTIFY_SOCKET=@{name}"])
        assert manager.hear(server) == {"READY": "1"}
        assert server.stop() == 0
        assert manager.hear(server) == {"STOPPING": "1", "EXTEND_TIMEOUT_USEC": "615000000"}


def test_a_notify_socket_that_is_gone_is_only_a_warning(desk):
    words = [TESTD, "serve", "-j0", "--listen", "127.0.0.1:0"]
    server = Background(desk, words, ["env", f"NOTIFY_SOCKET={desk.folder}/gone"])
    server.wait_for_log("cannot notify the service manager")
    assert server.stop() == 0


def test_a_clone_builds_installs_and_runs_without_its_sources(desk, scratch):
    need("git", "cmake", "ninja")
    if not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    clone, prefix = scratch / "clone", scratch / "prefix"
    output("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), clone)
    reading = {"CCACHE_READONLY": "1", "CCACHE_NOSTATS": "1", "CCACHE_TEMPDIR": str(desk.folder)}

    def cmake(*words):
        """At the checkout's own path, in a private mount namespace, where ccache has every object already."""
        script = 'mount --bind "$1" "$2"; cd "$2"; shift 2; umask 022; exec cmake "$@"'
        environment = {**DEVELOPERS_ENVIRONMENT, **reading}
        output("unshare", "--mount", "sh", "-ec", script, "sh", clone, ROOT, *words, env=environment)

    cmake("-S", ".", "-B", "build", "-G", "Ninja", "-DORKIGE_WERROR=ON", "-DBUILD_TESTING=OFF")
    cmake("--build", "build", "--parallel", 2, "--target", *PROGRAMS)
    cmake("--install", "build", "--prefix", prefix)
    games = shutil.move(clone / "projects", scratch / "games")
    shutil.rmtree(clone)
    assert_has_its_manuals(prefix)

    # Debian reserves this id and gives it to no account.
    home, uid = scratch / "home", 65101
    home.mkdir()
    output("chown", "-R", uid, home, games)
    (home / "testd").symlink_to(prefix / "bin/orkige-testd")
    user = [*hiding(ROOT), "setpriv", f"--reuid={uid}", f"--regid={uid}", "--clear-groups"]
    user += ["env", "-i", "-C", home, f"HOME={home}"]
    for testd in prefix / "bin/orkige-testd", "./testd":
        assert_runs_the_examples(desk, user, testd, prefix / "bin/orkige_player", games)
