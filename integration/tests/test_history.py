"""What earlier runs took decides the order, and `history` shows it."""
import json

from harness import PLAY, TESTD, write
from service import busy

SKEWED = {
    "tests/a.test.lua": f"""for i = 1, 8 do test("quick " .. i, {PLAY}, function() end) end
    test("slow", {PLAY}, function() {busy(0.5)} end)"""
}


def history(desk, *flags):
    shown = desk.command(TESTD, "history", "--json", *flags)
    assert shown.code == 0, shown.text
    return [json.loads(line) for line in shown.out.splitlines()]


def first_of_its_player(run, name):
    return [test["name"] for test in run.tests if test["player"] == run[name]["player"]][0] == name


def test_the_longest_test_starts_first_once_history_knows_it_but_not_with_one_player(desk):
    project = desk.project(SKEWED)
    assert not first_of_its_player(desk.run(project, mode="-j1"), "slow")
    assert first_of_its_player(desk.run(project), "slow")
    assert desk.run(project, mode="-j1").tests[-1]["name"] == "slow"


def test_history_lists_the_slowest_and_the_flakiest(desk):
    assert history(desk) == []
    project = desk.project(SKEWED)
    # A file at the top of the project is not among the game's, so it stands for a cause outside the project.
    for mood in ["good", "bad", "good"]:
        test = 'test("moody", function(t) t.eq(data.read("mood"), "good") end)'
        write(project, {"tests/b.test.lua": test, "mood": mood})
        desk.run(project)
    slowest, flakiest = history(desk, project, "-n", 1)
    assert (slowest["list"], slowest["name"], slowest["runs"]) == ("slowest", "slow", 3)
    assert (flakiest["list"], flakiest["name"], flakiest["flips"]) == ("flakiest", "moody", 2)
    assert "tests/b.test.lua::moody" in desk.command(TESTD, "history").out
    assert history(desk, "Another Game") == []


def test_a_damaged_history_changes_no_verdict(desk):
    write(desk.folder, {"state/orkige-testd/history.db": "not a database, " * 100})
    desk.suite('test("x", function() end)', "--strict").assert_passed(1)
    shown = desk.command(TESTD, "history")
    assert shown.code != 0 and "history.db" in shown.err
