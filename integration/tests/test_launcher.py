"""The flags that choose a launcher. integration/system/test_nomad.py has the runs on a real Nomad."""
import re

import pytest
from harness import TESTD, write

FILES = {"tests/a.test.lua": 'test("a", function() end)'}


@pytest.fixture(autouse=True)
def no_nomad(monkeypatch, tmp_path):
    """Without its command, no test here can reach a cluster."""
    monkeypatch.setenv("PATH", str(tmp_path))


def test_local_can_be_named(desk):
    desk.run(desk.project(FILES), "--launcher", "local").assert_passed(1)


@pytest.mark.parametrize(
    "flags, expected",
    [
        (["--workers", 2], "--workers needs --launcher nomad"),
        (["--launcher", "nomad", "-j2"], "--workers and --worker-players"),
        (["--launcher", "nomad", "--server", "default"], "give --launcher to `orkige-testd serve`"),
        (["--launcher", "nomad", "--shard", "1/2"], "--shard cannot be used with --launcher nomad"),
        (["--launcher", "nomad", "--worker-listen", "unix:here"], "workers dial over TCP"),
        (["--launcher", "slurm"], "nomad"),
    ],
)
def test_flags_that_do_not_fit_exit_2(desk, flags, expected):
    run = desk.run(desk.project(FILES), *flags, mode="--strict")
    assert run.code == 2 and expected in run.err


def test_without_nomads_command_there_is_no_verdict(desk):
    run = desk.run(desk.project(FILES), mode="--launcher=nomad")
    assert run.code == run.summary["exitCode"] == 3 and "not on the PATH" in run.text
    served = desk.command(TESTD, "serve", "--launcher=nomad")
    assert served.code == 3 and "not on the PATH" in served.err and "ready" not in served.out


def test_a_project_has_no_say_in_what_a_cluster_runs(desk):
    project = desk.project(FILES)
    section = desk.command(TESTD, "run", "--help").out.partition("With --launcher nomad:")[2].partition("\n\n")[0]
    flags = re.findall(r"^  --([\w-]+)", section, re.MULTILINE)
    assert len(flags) > 10
    for flag in ["launcher", *flags]:
        run = desk.run(write(project, {"orkige-test.toml": f'{flag} = "1"'}))
        assert run.code == 2 and f"{flag} cannot be set here" in run.err
