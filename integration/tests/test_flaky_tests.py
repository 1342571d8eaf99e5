"""The options `retries` and `quarantine`, --seeds, and what `history` takes for a flip."""
import json
import shlex
from xml.etree import ElementTree

import pytest
from harness import PLAY, TESTD, write
from loving import needs_love, play

QUARANTINED = f"""describe("shaky", {{ quarantine = "bug 12" }}, function()
    test("fails", function(t) t.truthy("a note", true) t.fail() end)
    test("raises", {PLAY}, function() error("boom") end)
    test("passes", function() end)
end)
test("sound", function() end)
"""


def test_a_test_has_retries_of_its_own(desk, anywhere):
    tests = """test("own", { retries = 3 }, function(t) t.fail() end)
test("none", { retries = 0 }, function(t) t.fail() end)
test("usual", function(t) t.fail() end)
test("played", { retries = 2, play = true }, function(t) t.fail() end)
test("wrong", { retries = 101 }, print)"""
    run = desk.suite(tests, "--retries", "1", mode=anywhere)
    assert [run[name].get("attempts", 1) for name in ["own", "none", "usual", "played"]] == [4, 1, 2, 3]
    assert "'retries' takes a whole number from 0 to 100" in run["wrong"]["message"]


def test_a_quarantined_test_is_reported_and_does_not_affect_the_exit_code(desk, anywhere):
    junit = desk.fresh("junit")
    run = desk.suite(QUARANTINED, "--strict", "--fail-fast", "--junit", junit, mode=anywhere)
    assert run.code == 0 and "2 passed, 0 failed, 2 failed in quarantine" in run.out, run.text
    assert "in quarantine: bug 12" in run.out and "boom" in run.out
    assert (run["shaky > raises"]["status"], run["shaky > raises"]["quarantine"]) == ("error", "bug 12")
    totals = ElementTree.parse(junit).getroot()
    assert [totals.get(key) for key in ["tests", "failures", "errors"]] == ["4", "0", "0"]
    assert len(totals.findall(".//skipped[@type='quarantine']")) == 2
    assert "2 failed in quarantine; exit code 0" in desk.command(TESTD, "report", run.report).out
    assert desk.suite(QUARANTINED, "--test-filter", "raises", mode=anywhere).code == 0
    for bad in ['test("bad", error)', 'test("never runs", { quarantine = true, scen = 1 }, print)']:
        assert desk.suite(QUARANTINED + bad, mode=anywhere).code == 1


def test_quarantine_holds_through_a_timeout_and_a_merge(desk):
    tests = QUARANTINED + 'test("hangs", { quarantine = true, timeout = 0.2 }, function() while true do end end)'
    project = desk.project({"tests/a.test.lua": tests})
    shards = [desk.run(project, "--strict", "--shard", f"{index}/2") for index in [1, 2]]
    report = desk.fresh("merged")
    merged = desk.command(TESTD, "merge", "--strict", "-o", report, *(each.report for each in shards), report=report)
    assert merged.code == 0 and merged.summary["quarantined"] == 3, merged.text


DICE = f"""test("plain", function(t) t.fail(math.random(1000000)) end)
test("played", {PLAY}, function(t) shared.roll = math.random(1000000) t.fail(shared.roll) end)
"""


def test_each_seed_gives_what_that_seed_alone_gives(desk, anywhere):
    project = desk.project({"tests/a.test.lua": DICE})
    run = desk.run(project, "--seed", "6", "--seeds", "3", mode=anywhere)
    assert set(run.statuses) == {f"{name} [seed={seed}]" for name in ["plain", "played"] for seed in [6, 7, 8]}
    assert len({each["message"] for each in run.tests}) == 6
    alone = desk.run(project, "--seed", "7")
    assert all(run[f"{name} [seed=7]"]["message"] == alone[name]["message"] for name in ["plain", "played"])


def test_the_rerun_line_and_replay_keep_a_tests_seed(desk):
    project = desk.project({"tests/a.test.lua": DICE, "orkige-test.toml": "seeds = 3\nseed = 6\nrepeat = 2\n"})
    run = desk.run(project)
    line = next(line for line in run.out.splitlines() if "--seed 8" in line and "played" in line)
    report = desk.fresh("again")
    again = desk.command(*shlex.split(line.partition("rerun: ")[2]), "--report", report, report=report)
    assert [each["message"] for each in again.tests] == [run["played [repeat=2] [seed=8]"]["message"]], again.text
    assert "6 matched, 0 differed" in desk.command(TESTD, "replay", run.report, "--project", project).out


@needs_love
def test_love_takes_seeds_and_quarantine(desk):
    tests = 'test("a", { quarantine = true, play = true, retries = 1 }, function(t) t.fail(love.math.random()) end)'
    run = play(desk, "", tests, "--seeds", "2")
    assert run.code == 0 and len({each["message"] for each in run.tests}) == 2 and len(run.of("attempt")) == 2


@pytest.mark.parametrize("options", ["{}", PLAY])
def test_a_verdict_that_an_edit_or_a_setting_changed_is_no_flip(desk, options):
    def flips():
        rows = map(json.loads, desk.command(TESTD, "history", "--json").out.splitlines())
        return [row["flips"] for row in rows if row["list"] == "flakiest"]

    test = f'test("a", {options}, function(t) t.eq(data.read("data/x.txt"), "1") t.lt(math.random(), 0.5) end)'
    project = desk.project({"tests/a.test.lua": test, "data/x.txt": "1"})
    codes = {seed: desk.run(project, "--seed", seed).code for seed in range(8)}
    lucky = next(seed for seed, code in codes.items() if code == 0)
    assert 1 in codes.values() and desk.run(write(project, {"data/x.txt": "2"}), "--seed", lucky).code == 1
    assert flips() == []
    # A file at the top of the project is not among the game's, so this stands for a cause outside it.
    write(project, {"tests/a.test.lua": test.replace("data/x.txt", "x.txt")})
    assert [desk.run(write(project, {"x.txt": text}), "--seed", lucky).code for text in "121"] == [0, 1, 0]
    assert flips() == [2]
