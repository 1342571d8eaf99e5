"""`run --stock-player`, against a stand-in for Orkige's own player."""
import json
import os
import shlex
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from harness import PLAYER, TESTD, is_running, read_records, wait_for

STAND_IN = Path(__file__).with_name("stock_player.py")
STOCK = shlex.join([sys.executable, str(STAND_IN)])
A, B = "tests/a.test.lua", "tests/b.test.lua"


class Stock:
    def __init__(self, desk, temp):
        self.desk, self.log, self.temp = desk, desk.fresh("log"), temp
        self.log.mkdir()

    def start(self, files, *flags, player=STOCK, mode="-j2", **variables):
        environment = {**os.environ, "STOCK_LOG": str(self.log), "TMPDIR": str(self.temp), **variables}
        return self.desk.start(self.desk.project(files), "--stock-player", player, *flags, mode=mode, env=environment)

    def run(self, files, *flags, **options):
        return self.start(files, *flags, **options).finish()

    def notes(self, kind):
        return [json.loads(path.read_text()) for path in self.log.glob(f"{kind}-*")]

    def leftovers(self):
        return [pid for pids in self.notes("hung") for pid in pids if is_running(pid)] + list(self.temp.iterdir())


@pytest.fixture
def stock(desk):
    # A long TMPDIR would be passed over, since a socket has to fit in it.
    with tempfile.TemporaryDirectory(dir="/tmp") as temp:
        yield Stock(desk, Path(temp))


def keys(run):
    return sorted((file, name, status) for file, name, status, _ in run.verdicts)


def test_each_file_gets_a_process_and_folders_of_its_own(stock):
    run = stock.run({A: "one|pass\ntwo|slow|0.05", B: "three|pass", "tests/c.test.lua": ""}, "--cvar", "g=2")
    run.assert_passed(3)
    assert run.summary["engine"].startswith("stock ") and not run.warnings
    given = stock.notes("run")
    assert sorted(each["filter"] for each in given) == [A + "::", B + "::", "tests/c.test.lua::"]
    assert len({each[name] for each in given for name in ["ORKIGE_TEST_REPORT_DIR", "ORKIGE_PROGRESS_DIR"]}) == 6
    assert {each["ORKIGE_CVARS"] for each in given} == {"g=2"}
    assert not stock.leftovers()


def test_a_wrapper_may_have_spaces_in_its_path(stock, desk):
    wrapper = desk.script(f'{STOCK} "$@"').rename(desk.folder / "my player.sh")
    stock.run({A: "one|pass"}, player=wrapper).assert_passed(1)
    stock.run({A: "one|pass"}, player=f'env "X=a b" {shlex.quote(str(wrapper))}').assert_passed(1)


def test_every_result_is_reported_once(stock):
    files = {
        A: b"same|pass\nsame|fail|no\n|pass\nbad \xff|pass",
        B: f"about {A}::same|fail|no",
        f"{A}.d/c.test.lua": "nested|pass",
        "tests/broken.test.lua": "!tests/broken.test.lua:1: cannot declare",
    }
    run = stock.run(files)
    assert run.code == 1
    assert keys(run) == [
        (A, "(unnamed)", "pass"),
        (A, "bad \\xff", "pass"),
        (A, "same", "pass"),
        (A, "same [2]", "fail"),
        (f"{A}.d/c.test.lua", "nested", "pass"),
        (B, f"about {A}::same", "fail"),
        ("tests/broken.test.lua", "", "error"),
    ]
    assert run[""]["cause"] == "load"


def test_an_error_has_the_cause_that_its_message_tells(stock):
    causes = {
        "timed out after 600 frames without finishing": "budget",
        "the condition never became true within 10 frames": "budget",
        "the scene 'x' could not be loaded": "load",
        "the run ended before the test finished": "incomplete",
        "tests/a.test.lua:1: boom": "script",
    }
    run = stock.run({A: "\n".join(f"t|error|{message}" for message in causes)})
    assert {test["message"]: test["cause"] for test in run.tests} == causes


def test_what_the_filter_drops_is_counted_and_fails_nothing(stock):
    files = {A: "jump|pass\nfall|fail|no", B: "high jump|pass\nswim|pass"}
    run = stock.run(files, "--test-filter", "jump")
    run.assert_passed(2)
    assert run.summary["filtered"] == 2
    assert stock.run(files, "--test-filter", "nothing").code == 4
    assert stock.run({}).code == 4


def test_the_rerun_command_runs_that_test_on_the_stock_player(stock, desk):
    run = stock.run({A: "same|pass\nsame|fail|no\nother|exit|5"})
    command = next(line for line in run.out.splitlines() if "rerun: " in line).partition("rerun: ")[2]
    assert "--stock-player" in command
    report = desk.fresh("again")
    again = desk.command(*shlex.split(command), "--report", report, report=report)
    # Its whole file runs, as it did the first time, so the exit of a neighbour is seen again.
    assert keys(again) == [(A, "", "error"), (A, "same [2]", "fail")]


def test_a_silent_player_is_killed_and_its_results_stand(stock):
    run = stock.run({A: "first|pass\nstuck|hang\nlater|pass", B: "other|pass"}, "--timeout", 5)
    assert keys(run) == [(A, "", "error"), (A, "first", "pass"), (B, "other", "pass")]
    assert (run.code, run[""]["cause"]) == (1, "timeout") and '"first"' in run[""]["message"]
    assert stock.notes("hung") and not stock.leftovers()


@pytest.mark.parametrize(
    "line, cause, expected",
    [
        ("x|crash|out of video memory", "crash", ["SIGSEGV", "no summary", "out of video memory"]),
        ("x|exit|0", "incomplete", ["code 0", "no summary"]),
        ("x|exit-later|1", "crash", ["code 1", "explains"]),
        ("x|exit-later|134", "crash", ["code 134"]),
        ("x|unrecorded", "incomplete", ["summary counts 2 results"]),
        ("x|garbage", "incomplete", ["line 3"]),
    ],
)
def test_a_report_that_does_not_add_up_is_an_error_on_the_file(stock, line, cause, expected):
    run = stock.run({A: "first|pass\n" + line, B: "other|pass"})
    assert (run.code, run[""]["file"], run[""]["cause"]) == (1, A, cause)
    assert run["first"]["status"] == run["other"]["status"] == "pass"
    assert all(text in run[""]["message"] for text in expected), run[""]["message"]


@pytest.mark.parametrize("code", ["0", "1"])
def test_a_missing_report_is_an_error(stock, code):
    run = stock.run({A: "one|pass"}, STOCK_BOOT_EXIT=code)
    assert (run.code, keys(run)) == (1, [(A, "", "error")])
    assert all(text in run[""]["message"] for text in [f"code {code}", "no report", "did not start"])


def test_no_display_ends_the_run(stock):
    run = stock.run({A: "one|pass", B: "two|pass"}, STOCK_BOOT_EXIT="77")
    assert run.code == 3 and "xvfb-run" in run.err and "ORKIGE_RENDERSYSTEM" in run.err
    assert not stock.leftovers()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
def test_nothing_outlives_the_orchestrator(stock, desk, how):
    running = stock.start({A: "stuck|hang", B: "stuck|hang"}, player=desk.script(f'{STOCK} "$@"; exit $?'))
    wait_for(lambda: len(stock.notes("hung")) == 2, "both players to hang")
    bridges = running.children().values()
    running.process.send_signal(how)
    run = running.finish()
    if how == signal.SIGKILL:
        wait_for(lambda: not any(map(is_running, bridges)), "the bridges to go")
    else:
        assert run.code == 128 + how
    assert not stock.leftovers()


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_lost_bridge_takes_its_player_along_and_the_file_runs_again(stock, how):
    running = stock.start({A: "first|pass\nstuck|hang"}, mode="-j1")
    wait_for(lambda: stock.notes("hung"), "the player to hang")
    wait_for(lambda: any(record.get("name") == "first" for record in read_records(running.report)), "a result")
    words = running.process.args
    (Path(words[words.index("--project") + 1]) / A).write_text("first|pass\nstuck|pass")
    os.kill(running.children()["p1"], how)
    run = running.finish()
    run.assert_passed(2)
    assert len(run.of("attempt")) == 1 and not stock.leftovers()


@pytest.mark.parametrize(
    "flags",
    [
        ["--seed", 0],
        ["--memory-limit", "1G"],
        ["--timeout-grace", 5],
        ["--smoke"],
        ["--player", PLAYER],
        ["--tag", "a"],
        ["--skip-tag", "a"],
    ],
)
def test_flags_that_cannot_work_are_refused(stock, flags):
    run = stock.run({A: "one|pass"}, *flags)
    assert run.code == 2 and f"{flags[0]} cannot be used with --stock-player: " in run.err
    assert not stock.notes("run")


@pytest.mark.parametrize("player, code", [("/no/such/player", 3), ("", 2), ("sh 'open", 2)])
def test_a_command_that_cannot_start_says_so(stock, player, code):
    run = stock.run({A: "one|pass"}, player=player)
    assert run.code == code and "--stock-player" in run.err


@pytest.mark.parametrize("body", [None, 'exec "{}" "$@"', '[ "$1" = --version ] && exec sleep 600; exec "{}" "$@"'])
def test_our_player_is_not_a_stock_player(stock, desk, body):
    run = stock.run({A: 'test("x", function() end)'}, player=desk.script(body.format(PLAYER)) if body else PLAYER)
    assert run.code == 2 and "give that one to --player" in run.err


def test_a_stock_player_hosts_no_agent(desk):
    run = desk.suite("one|pass", "--player", desk.script(f'exec {STOCK} "$@"'))
    assert run.code == 2 and "--stock-player" in run.err
    run = desk.suite("one|pass", "--player", desk.script("exit 1"))
    assert run.code == 3 and "--stock-player" in run.err


def test_the_bridge_is_not_in_the_help(desk):
    assert "bridge" not in desk.command(TESTD, "--help").out.split()
