"""--engine and the --engine-* flags: what is refused, and how `list`, `replay`, `worker` and reruns use them."""
import json
import shlex

import pytest
from harness import PLAYER, TESTD, playing, write
from service import Server

A = "tests/a.test.lua"
PASSES = {A: 'test("x", function() end)'}
FAILS = {A: 'test("x", function(t) t.fail("no") end) test("y", function() end)'}
ORKIGE = ["--engine", "orkige", "--engine-command", "true"]
ON_ORKIGE = {"orkige-test.toml": 'engine = "orkige"'}


def engine_of(outcome):
    return outcome.summary["engine"].split()[0]


def rerun_words(outcome):
    return shlex.split(outcome.out.partition("rerun: ")[2].splitlines()[0])


def run_words(desk, words):
    report = desk.fresh("again")
    return desk.command(*words, "--report", report, report=report)


@pytest.mark.parametrize(
    "flags, complaint",
    [
        (["--engine", "unity"], "--engine cannot be"),
        (["--engine", "orkige"], "or set ORKIGE_ENGINE_COMMAND"),
        (["--engine", "orkige", "--engine-command", "./nothing"], "--engine-command: there is no program at"),
        (["--engine", "orkige", "--engine-command", "true 'open"], '--engine-command cannot be "true \'open"'),
        ([*ORKIGE, "--engine-push", "true"], "--engine-push needs --engine-pull"),
        ([*ORKIGE, "--engine-pull", "true"], "--engine-pull needs --engine-push"),
        ([*ORKIGE, "--engine-push", "./nothing", "--engine-pull", "true"], "--engine-push: there is no program"),
        ([*ORKIGE, "--engine-push", "true", "--engine-pull", 'true "'], "--engine-pull cannot be"),
        ([*ORKIGE, "--engine-port", 4000, "-j2"], "--engine-port is for one player"),
        ([*ORKIGE, "--player", PLAYER], "--player cannot be used with --engine orkige"),
        (["--engine-command", "true"], "--engine-command has no effect on the headless engine"),
        (["--engine", "headless", "--engine-port", 4000], "--engine-port has no effect on the headless engine"),
    ],
)
def test_each_command_refuses_an_engine_that_it_cannot_start(desk, flags, complaint):
    project = desk.project(PASSES)
    for command in (["run", project], ["list", project], ["worker", "--server", f"unix:{desk.folder}/none"]):
        refused = desk.command(TESTD, *command, *flags)
        assert (refused.code, refused.out) == (2, "") and complaint in refused.err


@pytest.mark.parametrize(
    "flags, complaint",
    [
        (["--stock-player", "true"], "--stock-player cannot be used with --engine orkige"),
        (["--server", "default"], "--require engine=orkige"),
        (["--launcher", "nomad"], "--engine cannot be used with --launcher nomad"),
        (["--memory-limit", "64M"], "--memory-limit cannot be used with --engine orkige: "),
        (["--timeout-grace", 5], "--timeout-grace cannot be used with --engine orkige: "),
        (["--coverage", "lcov.info"], "--coverage cannot be used with --engine orkige: "),
        (["--engine-port", 4000, "--check-determinism"], "--check-determinism takes two"),
    ],
)
def test_a_run_refuses_what_a_real_engine_cannot_do(desk, monkeypatch, flags, complaint):
    monkeypatch.setenv("NOMAD_ADDR", f"unix://{desk.folder}/none")
    refused = desk.command(TESTD, "run", desk.project(PASSES), *ORKIGE, *flags, cwd=desk.folder)
    assert (refused.code, refused.out) == (2, "") and complaint in refused.err


@pytest.mark.parametrize("key", ["engine-command", "engine-push", "engine-pull", "engine-port", "compare-with"])
def test_a_project_cannot_say_how_to_start_an_engine(desk, key):
    refused = desk.run(desk.project({**PASSES, "orkige-test.toml": f'{key} = "true"'}))
    assert refused.code == 2 and f"{key} cannot be set here" in refused.err


def test_a_projects_engine_is_only_for_the_players_of_a_local_run(desk):
    project = desk.project({**FAILS, **ON_ORKIGE})
    assert "--engine-command" in desk.run(project).err
    alone = desk.run(project, mode="standalone")
    assert alone.code == 2 and "this player is headless" in alone.err
    assert engine_of(desk.run(project, mode="server")) == engine_of(desk.run(project, "--player", PLAYER)) == "headless"
    overridden = desk.run(project, "--engine", "headless")
    assert engine_of(overridden) == engine_of(run_words(desk, rerun_words(overridden))) == "headless"


def test_orkiges_player_in_the_place_of_ours_gets_a_hint(desk):
    player = desk.script("echo 'unknown argument --agent' >&2; exit 1")
    refused = desk.run(desk.project(PASSES), "--player", player)
    assert refused.code == 2 and f"--engine orkige --engine-command {player}" in refused.err


def test_the_config_and_the_environment_are_enough(desk, engine, monkeypatch):
    monkeypatch.setenv("ORKIGE_ENGINE_COMMAND", engine.command)
    assert engine_of(desk.run(desk.project(PASSES))) == "headless"
    run = desk.run(desk.project({**PASSES, **ON_ORKIGE}))
    run.assert_passed(1)
    assert engine_of(run) == "orkige" and "2 players on orkige" in run.out


def test_the_rerun_command_runs_that_test_on_that_engine(desk, engine):
    project, live, later = (desk.project(FAILS), desk.folder / "live.html", desk.folder / "later.html")
    run = desk.run(project, *engine.flags, "--isolation", "process", "--html", live)
    again = run_words(desk, rerun_words(run))
    assert (again.statuses, engine_of(again), again.records[0]["isolation"]) == ({"x": "fail"}, "orkige", "process")
    assert "--engine orkige --engine-command" in live.read_text()
    desk.command(TESTD, "report", run.report, "--html", later)
    assert " --engine orkige" in later.read_text()


def test_failed_goes_back_to_the_engine_of_the_failure(desk, engine, monkeypatch):
    project = desk.project(FAILS)
    assert desk.run(project, *engine.flags).code == 1
    write(project, PASSES)
    for flags in [], ["--failed", "--engine", "headless"]:
        passed = desk.run(project, *flags)
        assert passed.code == 0 and "1 earlier failure (under --engine orkige)" in passed.out
    refused = desk.run(project, "--failed")
    assert refused.code == 2 and "failed under --engine orkige" in refused.err and "--engine-command" in refused.err

    monkeypatch.setenv("ORKIGE_ENGINE_COMMAND", engine.command)
    again = desk.run(project, "--failed")
    assert (again.code, engine_of(again)) == (0, "orkige")
    assert desk.run(project, "--failed").code == 4


def test_a_headless_failure_goes_back_there_whatever_the_config_says(desk, monkeypatch):
    monkeypatch.setenv("ORKIGE_ENGINE_COMMAND", "false")
    project = desk.project({**FAILS, **ON_ORKIGE})
    assert desk.run(project, "--engine", "headless").code == 1
    again = desk.run(project, "--failed")
    assert (again.statuses, engine_of(again)) == ({"x": "fail"}, "headless")


def test_a_replay_needs_the_engine_of_its_recording(desk, engine):
    project = desk.project({A: playing('play("x", function(t) t.waitFrames(3) t.fail("no") end)')})
    real, headless = desk.run(project, *engine.flags), desk.run(project)

    def replay(run, *flags):
        return run_words(desk, [TESTD, "replay", run.report, "--project", project, *flags])

    for refused, complaint in [
        (replay(real), "recorded on orkige, so its replay needs Orkige's player"),
        (replay(real, "--engine", "headless"), "cannot be replayed on headless"),
        (replay(headless, *engine.flags), "cannot be replayed on orkige"),
    ]:
        assert refused.code == 2 and complaint in refused.err
    again = replay(real, *engine.flags)
    assert again.code == 0, again.text
    assert (engine_of(again), again.records[0]["isolation"]) == ("orkige", "process")


def test_list_says_which_tests_will_be_skipped(desk, engine):
    source = 'test("x", function() end)\ntest("long", { scene = "scenes/main.oscene", frames = 900 }, function() end)'
    words = [TESTD, "list", desk.project({A: source}), *engine.flags]
    listed = desk.command(*words)
    assert listed.code == 0 and "1 of 2 tests can run" in listed.err
    plain, skipped = listed.out.splitlines()
    assert plain == f"{A}::x" and skipped.startswith(f"{A}::long (will be skipped: ") and "600" in skipped
    first, second = map(json.loads, desk.command(*words, "--json").out.splitlines())
    assert "unportable" not in first and "600" in second["unportable"][0]
    assert desk.command(*words, "--portable").out.startswith(f"{A}::long: ")


def test_a_worker_takes_its_engine_from_its_config_and_keeps_one_player(desk, engine):
    server = Server(desk)
    config = write(desk.folder, {"worker.toml": f'engine = "orkige"\nengine-command = "{engine.command}"'})
    worker = server._join([TESTD, "worker", "--server", server.address], ["--config", config / "worker.toml"], ())
    worker.wait_for_log("keeping 1 player alive")
    run = server.run(desk.project(PASSES), "--require", "engine=orkige")
    run.assert_passed(1)
    assert engine_of(run) == "orkige" and worker.stop() == 0
