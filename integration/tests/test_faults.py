"""Faults that other test runners shipped, each in one process, on local players and through a server."""
import os
import re
import signal
from pathlib import Path

import pytest
from harness import (
    PATIENCE,
    PLAY,
    PLAYER,
    is_running,
    is_sanitized,
    let_spin,
    manifest,
    playing,
    read_records,
    scene,
    thing,
    wait_for,
)
from service import ENDLESS, Server, busy

PASSING = 'test("passes", function() end)'
NO_TIMEOUT = ["--timeout", 9999]
orchestrated = pytest.mark.parametrize("mode", ["-j2", "server"])


def test_whatever_raises_in_the_game_is_the_live_tests_error(desk, anywhere):
    script = """function update() if shared.how == "script" then error("boom") end end
        function init() script.async(function() wait(0.1) assert(shared.how ~= "task") end)
            timer.after(0.1, function() assert(shared.how ~= "timer") end)
            events.subscribe("e", function() assert(shared.how ~= "handler") end) end"""
    run = desk.suite(
        playing(
            """for _, how in ipairs({ "script", "task", "timer", "handler", "nothing" }) do
                play(how, function(t) shared.how = how events.emit("e") t.wait(0.5) t.eq(1, 1) end) end"""
        ),
        files={"scripts/game.component.lua": script},
        objects=[thing("Game", {"game": {}})],
        mode=anywhere,
    )
    assert (run.code, run["nothing"]["status"]) == (1, "pass")
    for line, how in enumerate(["script", "task", "timer", "handler"], 1):
        assert run[how]["status"] == "error" and run[how]["message"].startswith(f"scripts/game.component.lua:{line}: ")


def test_an_assertion_in_a_hook_or_a_task_fails_the_test_and_after_each_still_runs(desk, anywhere):
    run = desk.suite(
        f"""for _, where in ipairs({{ "beforeEach", "afterEach", "task" }}) do describe(where, {PLAY}, function()
            beforeEach(function(t) t.truthy(where ~= "beforeEach") end)
            afterEach(function(t) print("tidied") t.truthy(where ~= "afterEach") end)
            it("it", function(t) script.async(function() t.truthy(where ~= "task") end) t.waitFrames(3) end)
        end) end""",
        mode=anywhere,
    )
    assert (run.code, [(each["status"], each["output"]) for each in run.tests]) == (1, [("fail", "tidied\n")] * 3)


def test_only_skipped_tests_exit_4(desk, anywhere):
    run = desk.suite('test("later", { skip = "not yet" }, print)', mode=anywhere)
    assert (run.code, run.summary["skipped"]) == (4, 1) and "every selected test was skipped" in run.err


def test_the_folder_of_a_report_is_created(desk, anywhere):
    report = desk.folder / "not/yet/there.jsonl"
    assert desk.suite(PASSING, "--report", report, mode=anywhere).code == 0
    assert read_records(report)[-1]["passed"] == 1


def test_slow_frames_are_no_timeout_however_many(desk, anywhere):
    options = '{ scene = "scenes/main.oscene", timeout = 1.5 }'
    source = f'test("crawls", {options}, function(t) for _ = 1, 350 do {busy(0.005)} t.waitFrames(1) end end)'
    desk.suite(source, mode=anywhere).assert_passed(1)


@orchestrated
def test_an_orchestrator_that_was_stopped_counts_no_player_as_lost(desk, mode):
    heartbeat = ["--heartbeat-timeout", 3]
    desk.server = Server(desk, "-j2", *heartbeat) if mode == "server" else None
    project = desk.project({"tests/a.test.lua": ENDLESS + PASSING})
    running = desk.start(project, *NO_TIMEOUT, *([] if desk.server else heartbeat), mode=mode)
    player = running.wait_for_start("endless")
    running.supervisor.send_signal(signal.SIGSTOP)
    let_spin(player, 3.5)
    running.supervisor.send_signal(signal.SIGCONT)
    let_spin(player, 0.3)
    # The only way out of that test, and proof that this player still held it.
    os.kill(player, signal.SIGSEGV)
    run = running.finish()
    assert (run["endless"]["cause"], run["passes"]["status"]) == ("crash", "pass")
    assert run.warnings == run.of("attempt") == []


def test_no_player_outlives_a_killed_server(desk):
    running = desk.start(desk.project({"tests/a.test.lua": ENDLESS}), *NO_TIMEOUT, mode="server")
    running.player_of("endless")
    players = running.children().values()
    desk.server.stop(signal.SIGKILL)
    wait_for(lambda: not any(map(is_running, players)), "the players to go")
    [artifact] = desk.server.state.rglob("tests.jsonl")
    assert [record["record"] for record in read_records(artifact)] == ["meta", "start"]


@pytest.mark.parametrize("keeper", ["run", "serve", "worker"])
def test_a_player_that_exits_0_and_leaves_a_child_on_its_stdout_costs_one_test(desk, keeper):
    note = desk.folder / "pid"
    wrapper = ["--player", desk.script(f'sleep 600 & "{PLAYER}" "$@" & echo $! > {note}; wait $!; exit 0')]
    project = desk.project({"tests/a.test.lua": ENDLESS + PASSING})
    if keeper == "run":
        running = desk.start(project, *NO_TIMEOUT, *wrapper, mode="-j1")
    else:
        server = Server(desk, *(["-j1", *wrapper] if keeper == "serve" else []))
        if keeper == "worker":
            server.worker(*wrapper)
        running = server.start(project, *NO_TIMEOUT)
    running.player_of("endless")
    os.kill(int(wait_for(lambda: note.exists() and note.read_text(), "the wrapper's note")), signal.SIGKILL)
    run = running.finish()
    assert (run.statuses, run["endless"]["cause"]) == ({"endless": "error", "passes": "pass"}, "crash")
    assert "exited with code 0" in run["endless"]["message"]
    # Killed outright, a worker could not end the player behind its wrapper.
    for each in reversed(desk.started):
        each.process.terminate()
        each.process.wait(PATIENCE)


def test_after_a_standalone_crash_in_play_mode_the_last_line_names_the_live_test(desk):
    source = playing('play("before", function() end) play("live", function(t) t.waitFrames(2) while true do end end)')
    running = desk.start(desk.project({"tests/a.test.lua": source}), *NO_TIMEOUT, mode="standalone")
    os.kill(running.wait_for_start("live"), signal.SIGSEGV)
    run = running.finish()
    assert (run.code, run.records[-1]["record"], run.records[-1]["name"]) == (-signal.SIGSEGV, "start", "live")


@orchestrated
def test_one_files_play_tests_keep_every_player_busy(desk, mode):
    heavy = playing('for n = 1, 9 do play("heavy " .. n, function() while true do end end) end')
    running = desk.start(desk.project({"tests/a.test.lua": heavy, "tests/b.test.lua": PASSING}), *NO_TIMEOUT, mode=mode)

    def busy_players():
        return {r["player"] for r in read_records(running.report) if r["record"] == "start" and "heavy" in r["name"]}

    wait_for(lambda: len(busy_players()) == 2, "both players")


def test_names_that_change_with_the_clock_are_an_error(desk, anywhere):
    run = desk.suite(f'test("at " .. os.clock() .. tostring({{}}), {PLAY}, function() end)', mode=anywhere)
    assert run.code == 1 and "declared other tests than on its first pass" in run.tests[0]["message"]


def test_two_tests_with_one_name_both_run_and_are_told_apart(desk, anywhere):
    run = desk.suite(playing('play("same", function() end) play("same", function(t) t.fail() end)'), mode=anywhere)
    assert run.statuses == {"same": "pass", "same [2]": "fail"}
    assert re.search(r"FAIL +tests/a.test.lua::same \[2\]", run.out)


def test_a_file_saved_as_utf_16_is_named(desk, anywhere):
    files = {"tests/b.test.lua": PASSING.encode("utf-16-le"), "tests/c.test.lua": PASSING.encode("utf-16")}
    run = desk.suite(PASSING, files=files, mode=anywhere)
    assert (run.code, run.summary["passed"]) == (1, 1)
    assert sum("is saved as UTF-16" in record["message"] for record in run.tests) == 2


def test_a_bom_and_crlf_in_every_file_change_no_result(desk, anywhere):
    files = {
        "project.orkproj": manifest(),
        "scenes/main.oscene": scene(thing("Game", {"game": {}})),
        "scenes/bad.oscene": scene(thing("A"), thing("A")),
        "scripts/game.component.lua": 'function update()\nif shared.raise then\nerror("boom") end end\n',
        "good.json": '{\n"a": 1\n}\n',
        "bad.json": '{\n"a": 1,\n}\n',
        "tests/a.test.lua": f"""test("good", function(t) t.eq(data.readJson("good.json").a, 1) end)
            test("bad json", function() print(data.readJson("bad.json")) end)
            test("bad scene", {{ scene = "scenes/bad.oscene" }}, function() end)
            test("script", {PLAY}, function(t) shared.raise = true t.waitFrames(2) end)""",
    }
    windows = {name: "\ufeff" + text.replace("\n", "\r\n") for name, text in files.items()}
    plain, saved = (desk.run(desk.project(each), mode=anywhere) for each in [files, windows])
    assert sorted(saved.verdicts) == sorted(plain.verdicts) and saved["good"]["status"] == "pass"
    assert "line 3" in saved["bad json"]["output"] and "scenes/bad.oscene:" in saved["bad scene"]["message"]
    assert saved["script"]["message"].startswith("scripts/game.component.lua:3: boom")


def test_a_read_only_project_runs_and_is_left_as_it_was(desk, anywhere):
    project = desk.project({"tests/a.test.lua": playing('play("saves", function() save.set("a", 1) save.flush() end)')})
    paths = [project, *project.rglob("*")]
    for path in paths:
        path.chmod(0o555)
    # Permissions do not stop root, but a write would show in these.
    before = [path.stat().st_mtime_ns for path in paths]
    desk.run(project, mode=anywhere).assert_passed(1)
    assert [path.stat().st_mtime_ns for path in paths] == before


def test_a_temporary_folder_longer_than_a_sockets_path_works(desk):
    folder = desk.folder / ("très long 100% " * 10)
    folder.mkdir()
    environment = {**os.environ, "TMPDIR": str(folder), "XDG_RUNTIME_DIR": str(folder)}
    desk.run(desk.project({"tests/a.test.lua": PASSING}), env=environment).assert_passed(1)


@pytest.mark.skipif(is_sanitized(), reason="a sanitizer's own memory would count")
def test_hunger_and_noise_leave_a_players_memory_bounded(desk, anywhere):
    source = """test("doubles", function() local s = "x" while true do s = s .. s end end)
        test("prints", function() local line = ("y"):rep(600) for _ = 1, 500000 do print(line) end end)"""
    project = desk.project({"tests/a.test.lua": source + ENDLESS})
    running = desk.start(project, *NO_TIMEOUT, "--memory-limit", "32M", "-q", mode=anywhere)
    for pid in [running.wait_for_start("endless"), running.supervisor.pid]:
        peak_kib = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
        assert peak_kib < 128 * 1024
