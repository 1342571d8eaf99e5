"""Ordinary users: what they can run, and whose server they can reach."""
import os
import shutil
import stat
import tempfile
from pathlib import Path

import pytest

from harness import PLAY, PLAYER, TESTD
from service import Background
from stages import assert_each_passed_once

# Debian reserves these ids and gives them to no account.
OWNER, COLLEAGUE, STRANGER = 65101, 65102, 65103


class Site:
    """Both programs and a project where every user can read them, as the build and pytest's folders need not be."""

    def __init__(self, desk, folder):
        self.desk, self.folder = desk, folder
        self.testd = shutil.copy(TESTD, folder)
        shutil.copy(PLAYER, folder)
        source = f'test("frameless", function() end) test("plays", {PLAY}, function(t) t.waitFrames(2) end)'
        self.project = shutil.copytree(desk.project({"tests/a.test.lua": source}), folder / "game")
        for path in [folder, *folder.rglob("*")]:
            path.chmod(0o755)


class User:
    def __init__(self, site, uid, group=None):
        self.site = site
        self.home = site.folder / f"home{uid}"
        self.home.mkdir()
        self.home.chmod(0o755)
        os.chown(self.home, uid, uid)
        groups = f"--groups={group}" if group else "--clear-groups"
        # With no umask, only what the programs do themselves keeps other users out.
        self.prefix = [
            *["setpriv", f"--reuid={uid}", f"--regid={uid}", groups],
            *["env", "-C", self.home, "-u", "XDG_STATE_HOME", "-u", "XDG_CACHE_HOME", "-u", "XDG_RUNTIME_DIR"],
            *["-u", "TMPDIR", f"HOME={self.home}", "sh", "-c", 'umask 0; exec "$@"', "sh"],
        ]

    def command(self, *words, **options):
        return self.site.desk.command(*self.prefix, self.site.testd, *words, **options)

    def run(self, *flags):
        report = self.home / self.site.desk.fresh("report").name
        return self.command("run", self.site.project, "--report", report, *flags, report=report)

    def serve(self):
        """Starts a server with every default, and returns its address."""
        server = Background(self.site.desk, [*self.prefix, self.site.testd, "serve", "-j1"])
        server.wait_for_log("^ready$")
        return server.wait_for_log("^listening on (.*)$")[1]


@pytest.fixture
def site(desk):
    with tempfile.TemporaryDirectory(prefix="orkige-users-", dir="/tmp") as folder:
        yield Site(desk, Path(folder))
        for running in desk.started:
            running.process.terminate()
            running.process.wait()


def test_an_ordinary_user_runs_a_project_that_is_read_only(site):
    user = User(site, OWNER)
    assert_each_passed_once(user.run("-j2"), 2)
    user.serve()
    assert_each_passed_once(user.run("--server", "default"), 2)
    assert {path.lstat().st_uid for path in user.home.rglob("*")} == {OWNER}


def test_the_default_socket_is_for_its_owner_and_their_group(site):
    address = User(site, OWNER).serve()
    socket = Path(address.removeprefix("unix:"))
    found = socket.stat()
    assert (stat.filemode(found.st_mode), found.st_uid, found.st_gid) == ("srw-rw----", OWNER, OWNER)

    stranger = User(site, STRANGER)
    for refused in stranger.command("status", "--server", address), stranger.run("--server", address):
        assert refused.code == 3, refused.text
        assert "Permission denied" in refused.text

    assert_each_passed_once(User(site, COLLEAGUE, group=OWNER).run("--server", address), 2)
