"""t.snapshot, and --update-snapshots for its text files."""
import pytest
from loving import game, needs_love, run

TESTS = """test("table", function(t)
    local bag = { 1.0, 0.1, name = "é\\n", items = { {}, print } }
    bag.self = bag
    t.snapshot("bags/first", bag)
end)
test("text", function(t) t.snapshot("note", "one\\ntwo") end)
"""
BAG = """{
    1,
    0.1,
    items = {
        {},
        <function>,
    },
    name = "é\\n",
    self = <cycle>,
}
"""


@pytest.mark.parametrize("anywhere", ["-j2", "server"])
def test_only_the_flag_writes_a_snapshot(desk, anywhere):
    project = desk.project({"tests/a.test.lua": TESTS})
    missing = desk.run(project, mode=anywhere)
    assert "there is no such file; if that is right, run with --update-snapshots" in missing["text"]["message"]
    assert missing.summary["failed"] == 2 and not (project / "tests/snapshots").exists()
    desk.run(project, "--update-snapshots", mode=anywhere).assert_passed(2)
    assert (project / "tests/snapshots/bags/first.txt").read_text() == BAG
    assert (project / "tests/snapshots/note.txt").read_text() == "one\ntwo\n"
    desk.run(project, mode=anywhere).assert_passed(2)


@pytest.mark.parametrize(
    "stored, problem",
    [
        (b"\xef\xbb\xbfone\r\ntwo\r\n", ""),
        (b"one\ntwo", ""),
        (b"one\ntoo\n", 'at line 2, expected "too", got "two"'),
        (b"one\ntwo\n\n", 'at line 3, expected "", got the end of the text'),
        ("one\ntwo\n".encode("utf-16"), "is saved as UTF-16"),
    ],
)
def test_a_file_as_people_save_it(desk, stored, problem):
    message = desk.suite(TESTS, files={"tests/snapshots/note.txt": stored})["text"]["message"]
    assert problem in message and bool(message) == bool(problem)


def test_a_name_cannot_leave_the_folder(desk):
    result = desk.suite('test("a", function(t) t.snapshot("../a", 1) end)', "--update-snapshots")
    assert "cannot be the name of a file under tests/snapshots/" in result["a"]["message"]


@needs_love
def test_love_writes_the_same_file(desk):
    project = game(desk, "", TESTS)
    run(desk, project, "--update-snapshots").assert_passed(2)
    assert (project / "tests/snapshots/bags/first.txt").read_text() == BAG


KNOWN = """test("xfail", { xfail = true }, function(t) t.snapshot("gold", "wrong") end)
test("quarantine", { quarantine = true }, function(t) t.snapshot("gold", "wrong") end)
test("fails later", function(t) t.snapshot("gold", "wrong") t.fail() end)"""


@pytest.mark.parametrize("engine", ["headless", pytest.param("love", marks=needs_love)])
def test_only_a_sound_test_that_passes_updates_a_file(desk, engine):
    files = {"main.lua": "", "tests/a.test.lua": KNOWN, "tests/snapshots/gold.txt": "right"}
    project = desk.project(files)
    result = desk.run(project, "--update-snapshots", "--engine", engine)
    assert result.statuses == {"xfail": "pass", "quarantine": "fail", "fails later": "fail"}
    assert (project / "tests/snapshots/gold.txt").read_text() == "right"
