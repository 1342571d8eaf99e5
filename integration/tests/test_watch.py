import os
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from harness import PLAY, TESTD, Outcome, is_running, manifest, read_records, wait_for, write
from service import ENDLESS, Background

A, B, C = "tests/a.test.lua", "tests/b.test.lua", "tests/c.test.lua"


def passing(name, options="{}"):
    return f'test("{name}", {options}, function() end)\n'


def failing(name, options="{}"):
    return f'test("{name}", {options}, function(t) t.fail() end)\n'


class Watching(Background):
    """A save may make more than one round on a busy machine, so tests wait for the round that they expect."""

    def __init__(self, desk, project, *flags, prefix=()):
        super().__init__(desk, [TESTD, "run", project, "--watch", "-j1", *flags], prefix)
        self.seen = 0

    def until(self, wanted):
        """Waits until it is idle after a new round that `wanted` holds for, or that printed this text."""

        def found():
            assert self.process.poll() is None, self.log
            rounds = self.log.split("Ctrl-C ends\n")
            if len(rounds) - 1 <= self.seen or rounds[-1]:
                return None
            reports = re.findall("^report: (.*)$", rounds[-2], re.MULTILINE)
            outcome = Outcome(None, rounds[-2], "", reports[-1] if reports else "")
            if not (wanted in outcome.text if isinstance(wanted, str) else outcome.statuses == wanted):
                return None
            self.seen = len(rounds) - 1
            return outcome

        return wait_for(found, f"a round with {wanted}")

    @property
    def changes(self):
        return re.findall("^changed: (.*)$", self.log, re.MULTILINE)


def replace(project, name, text):
    """As editors save: under another name, and then renamed."""
    write(project, {name + ".tmp": text})
    os.rename(project / (name + ".tmp"), project / name)


def test_each_save_runs_again_on_the_same_players_and_ctrl_c_leaves_none(desk):
    source = 'test("a", function(t) t.eq(script.require("scripts/n.lua"), 1) end)'
    project = desk.project({A: source, "scripts/n.lua": "return 1"})
    watching = Watching(desk, project, "-j2")
    reports = [watching.until({"a": "pass"}).report]
    players = watching.children()
    write(project, {"scripts/n.lua": "return 2"})
    reports.append(watching.until({"a": "fail"}).report)
    replace(project, "scripts/n.lua", "return 1")
    reports.append(watching.until({"a": "pass"}).report)
    assert len(set(reports)) == 3 and set(watching.changes) == {"scripts/n.lua"}
    assert len(players) == 2 and watching.children() == players
    assert watching.stop(signal.SIGINT) == 130
    assert not any(map(is_running, players.values()))


def test_a_file_that_never_settles_is_named(desk):
    project = desk.project({A: passing("a")})
    watching = Watching(desk, project)
    watching.until({"a": "pass"})
    # On a busy machine the writes may pause for long enough to let a round start, which names it too.
    wait_for(lambda: write(project, {"tick.log": "x"}) and "tick.log" in watching.log, "a word about the file")


def test_folders_that_come_move_and_go(desk):
    project = desk.project({A: passing("a")})
    watching = Watching(desk, project)
    watching.until({"a": "pass"})
    write(project, {"tests/new/deep/b.test.lua": passing("b")})
    watching.until({"a": "pass", "b": "pass"})
    os.rename(project / "tests/new", project / "tests/moved")
    watching.until("tests/moved/deep/b.test.lua::b")
    write(project, {"tests/moved/deep/b.test.lua": failing("b")})
    watching.until({"a": "pass", "b": "fail"})
    assert watching.changes[-1] == "tests/moved/deep/b.test.lua"
    os.rename(project / "tests/moved", desk.fresh("away"))
    watching.until({"a": "pass"})
    (project / A).unlink()
    watching.until("no test ran")


def test_failures_and_changed_files_go_first(desk):
    files = {A: passing("a") + passing("a plays", PLAY), B: passing("b") + passing("b plays", PLAY)}
    project = desk.project({**files, C: passing("c plays", PLAY) + failing("c fails", PLAY)})
    watching = Watching(desk, project)
    assert list(watching.until("1 failed").statuses) == ["a", "b", "a plays", "b plays", "c plays", "c fails"]
    replace(project, B, passing("b2") + passing("b plays", PLAY))
    order = list(watching.until("::b2").statuses)
    assert order.index("b2") < order.index("a") and order[-2:] == ["a plays", "c plays"]
    replace(project, B, passing("b is new", PLAY))
    order = list(watching.until("::b is new").statuses)
    assert order[-2:] == ["a plays", "c plays"]


@pytest.mark.parametrize("hang", [ENDLESS, 'test("endless", function() ("a"):rep(9999):find(".-.-.-.-.-b") end)'])
def test_a_save_cuts_short_a_round_that_hangs(desk, hang):
    project = desk.project({A: hang, B: passing("b")})
    report = desk.fresh("report")
    watching = Watching(desk, project, "--report", report, "--timeout", 9999, "--timeout-grace", 0.2)
    wait_for(lambda: any(record["record"] == "start" for record in read_records(report)), "the hang")
    replace(project, A, passing("a"))
    text = watching.until({"a": "pass", "b": "pass"}).text
    assert f"cut short by a change to {A}" in text and "left out: 1 test not finished, 1 file never loaded" in text


def test_ctrl_c_during_a_round_ends_it_with_a_summary(desk):
    report = desk.fresh("report")
    watching = Watching(desk, desk.project({A: ENDLESS}), "--report", report)
    watching.report = report
    player = watching.wait_for_start("endless")
    assert watching.stop(signal.SIGINT) == 130
    assert read_records(report)[-1]["exitCode"] == 130 and not is_running(player)


@pytest.mark.parametrize("state", ["state", "."])
def test_scratch_files_and_its_own_output_start_no_round(desk, state):
    project = desk.project({A: passing("a"), ".git/HEAD": ""})
    own = ["--state-dir", project / state, "--junit", project / "out/junit.xml", "--coverage", project / "lcov.info"]
    watching = Watching(desk, project, *own)
    watching.until({"a": "pass"})
    scratch = ["tests/.a.test.lua.swp", A + "~", "tests/4913", "tests/#a.test.lua#", ".git/index", "builds/game"]
    write(project, dict.fromkeys(scratch, "x"))
    (project / "tests/.#a.test.lua").symlink_to("someone@somewhere.1234")
    replace(project, A, failing("a"))
    watching.until({"a": "fail"})
    assert "<failure" in (project / "out/junit.xml").read_text()
    replace(project, A, passing("a"))
    watching.until({"a": "pass"})
    assert watching.changes == [A, A] and "<failure" not in (project / "out/junit.xml").read_text()


def test_a_broken_manifest_or_config_is_shown_and_the_mended_one_applies(desk):
    project = desk.project({A: passing("a") + passing("b") + passing("c")})
    watching = Watching(desk, project, "--skip-tag", "none")
    watching.until("3 passed")
    replace(project, "project.orkproj", "<OrkigeProject")
    watching.until("error: project.orkproj")
    replace(project, "project.orkproj", manifest())
    watching.until("3 passed")
    replace(project, "orkige-test.toml", "exclud = 1")
    watching.until('unknown key "exclud"')
    replace(project, "orkige-test.toml", 'exclude = ["::b"]\njobs = 3\ncheck-determinism = true')
    assert "2 players" in watching.until({"a": "pass", "c": "pass"}).text and len(watching.children()) == 2
    (project / "orkige-test.toml").unlink()
    assert watching.until("3 passed").of("meta")[0]["skipTags"] == ["none"]


def test_with_failed_a_round_takes_the_failures_and_then_the_whole_suite(desk):
    project = desk.project({A: failing("a"), B: passing("b")})
    watching = Watching(desk, project, "--failed")
    watching.until({"a": "fail", "b": "pass"})
    replace(project, B, failing("b"))
    assert "1 file never loaded" in watching.until({"a": "fail"}).text
    replace(project, A, passing("a"))
    assert "the whole suite follows" in watching.until({"a": "pass", "b": "fail"}).text


def test_players_that_would_not_start_are_tried_again(desk):
    project = desk.project({A: passing("a")})
    player = desk.script(f'test -e {project}/ready && exec {Path(TESTD).with_name("orkige_player")} "$@"')
    watching = Watching(desk, project, "--player", player)
    watching.until("no player could run the tests")
    write(project, {"ready": ""})
    watching.until({"a": "pass"})


def test_nothing_is_missed_when_the_kernels_queue_overflows(desk):
    project = desk.project({A: passing("a")})
    watching = Watching(desk, project)
    watching.until({"a": "pass"})
    watching.process.send_signal(signal.SIGSTOP)
    wait_for(lambda: ") T " in Path(f"/proc/{watching.process.pid}/stat").read_text(), "the stop")
    for number in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text()) + 1):
        (project / f"{number % 2}.tmp").write_text("")
    write(project, {"tests/new/b.test.lua": passing("b")})
    watching.process.send_signal(signal.SIGCONT)
    watching.until({"a": "pass", "b": "pass"})
    replace(project, "tests/new/b.test.lua", failing("b"))
    watching.until({"a": "pass", "b": "fail"})


def test_the_limit_of_watches_is_named(desk):
    limited = ["unshare", "-Ur", "sh", "-c", 'echo 5 > /proc/sys/user/max_inotify_watches && exec "$@"', "sh"]
    if subprocess.run([*limited, "true"], capture_output=True).returncode != 0:
        pytest.skip("needs a user namespace with limits of its own")
    project = desk.project({A: passing("a")})
    watching = Watching(desk, project, prefix=limited)
    watching.until({"a": "pass"})
    players = watching.children()
    (project / "a/b/c/d/e/f").mkdir(parents=True)
    assert watching.wait() == 3 and "fs.inotify.max_user_watches" in watching.log
    assert not any(map(is_running, players.values()))


def test_it_ends_when_the_project_goes(desk):
    project = desk.project({A: passing("a")})
    watching = Watching(desk, project)
    watching.until({"a": "pass"})
    shutil.move(project, desk.fresh("elsewhere"))
    assert watching.wait() == 2 and "was moved or deleted" in watching.log


@pytest.mark.parametrize("flags", [["--shard", "1/2"], ["--server", "default"], ["--launcher", "nomad"]])
def test_what_makes_no_sense_is_refused(desk, flags):
    run = desk.command(TESTD, "run", desk.project({A: passing("a")}), "--watch", *flags)
    assert run.code == 2 and f"--watch cannot be used with {flags[0]}" in run.err


def test_a_folder_that_is_no_project_is_not_watched(desk):
    run = desk.command(TESTD, "run", desk.folder, "--watch")
    assert run.code == 2 and "is not a project" in run.err
