import os
import re
import shutil
from pathlib import Path

import pytest
from harness import PLAYER, ROOT, TESTD, write

EXAMPLE, VOCABULARY, ENGINE = (
    "tests/example.test.lua",
    "tests/definitions/vocabulary.lua",
    "tests/definitions/engine.lua",
)
NEW_PROJECT = {"project.orkproj", "scenes/main.oscene"}
FILES = {EXAMPLE, VOCABULARY, ENGINE, "orkige-test.toml", ".luarc.json"}
# Where `./dev lint` puts it. Read before a test moves XDG_CACHE_HOME.
FETCHED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "orkige-testd/lua-language-server/bin"
LUALS = shutil.which("lua-language-server") or shutil.which("lua-language-server", path=FETCHED)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def init(desk, *words, **popen):
    done = desk.command(TESTD, "init", *words, **popen)
    assert done.code == 0, done.text
    return {path: word for word, path in re.findall(r"^(wrote|kept) +(\S+)", done.out, re.MULTILINE)}


@pytest.fixture
def empty(desk):
    folder = desk.fresh("empty")
    folder.mkdir()
    return folder


@pytest.fixture
def definitions(desk, empty):
    init(desk, empty)
    return (empty / VOCABULARY).read_text() + (empty / ENGINE).read_text()


def test_an_empty_folder_gets_a_suite_that_passes_anywhere(desk, empty, either):
    assert init(desk, cwd=empty) == dict.fromkeys(FILES | NEW_PROJECT, "wrote")
    assert set(contents(empty)) == FILES | NEW_PROJECT
    desk.run(empty, "--strict", mode=either).assert_passed(2)
    listed = desk.command(TESTD, "list", empty, "--portable", "--json")
    assert listed.code == 0 and not listed.out


@pytest.mark.parametrize("own", ["project.orkproj", "Other.ORKPROJ", "tests/deep/mine.test.lua"])
def test_a_project_gets_no_manifest_and_no_scene(desk, empty, own):
    write(empty, {own: "mine"})
    assert set(init(desk, empty)) == FILES and set(contents(empty)) == FILES | {own}


def test_a_folder_with_only_the_example_gets_a_manifest_and_keeps_its_scene(desk, empty):
    write(empty, {EXAMPLE: "mine", "scenes/main.oscene": "mine"})
    said = init(desk, empty)
    assert (said["project.orkproj"], said["scenes/main.oscene"]) == ("wrote", "kept")


def test_a_real_game_gains_two_tests_and_no_script(desk):
    game = shutil.copytree(ROOT / "projects/jumper-lua", desk.fresh("game"))
    before, tests, smoke = contents(game), desk.run(game), desk.run(game, "--smoke")
    init(desk, game / "project.orkproj")
    assert before.items() < contents(game).items()
    lcov = desk.fresh("lcov")
    desk.run(game, "--strict", "--coverage", lcov).assert_passed(len(tests.tests) + 2)
    assert "definitions" not in lcov.read_text()
    assert sorted(desk.run(game, "--smoke").verdicts) == sorted(smoke.verdicts)


def test_it_overwrites_nothing(desk, empty):
    init(desk, empty)
    write(empty, dict.fromkeys(FILES - {ENGINE}, "mine"))
    (empty / ENGINE).unlink()
    assert init(desk, empty) == {**dict.fromkeys(FILES, "kept"), ENGINE: "wrote"}
    assert {name for name, text in contents(empty).items() if text == b"mine"} == FILES - {ENGINE}
    said = desk.command(TESTD, "init", empty).out
    assert f"{VOCABULARY} (it differs" in said and f"{ENGINE}\n" in said


def test_it_adds_nothing_that_would_silence_a_file(desk, empty):
    write(empty, {"tests/mine/example.test.lua": 'test("mine", function() end)', ".luarc.jsonc": "{}"})
    said = init(desk, empty)
    assert said["tests/mine/example.test.lua"] == said[".luarc.jsonc"] == "kept"
    assert not (empty / ".luarc.json").exists() and desk.run(empty, "--strict").statuses == {"mine": "pass"}


@pytest.mark.parametrize("link", ["tests", "tests/definitions", "scenes"])
@pytest.mark.parametrize("target", ["", "missing"])
def test_it_follows_no_link_out_of_the_project(desk, empty, link, target):
    outside = desk.fresh("outside")
    outside.mkdir()
    (empty / link).parent.mkdir(exist_ok=True)
    (empty / link).symlink_to(outside / target)
    done = desk.command(TESTD, "init", empty)
    assert done.code == 2 and "symbolic link" in done.err
    assert not list(outside.iterdir()) and not contents(empty)


def test_a_dangling_link_in_a_files_place_is_kept(desk, empty):
    (empty / "orkige-test.toml").symlink_to(desk.folder / "outside")
    assert init(desk, empty)["orkige-test.toml"] == "kept" and not (desk.folder / "outside").exists()


def test_a_place_that_is_no_folder_is_refused(desk, empty):
    write(empty, {"tests": ""})
    for place, problem in [(empty / "missing", "neither a folder"), (empty, "tests is not a folder")]:
        done = desk.command(TESTD, "init", place)
        assert done.code == 2 and problem in done.err
    assert set(contents(empty)) == {"tests"}


def keys_of(desk, *tables):
    loops = " ".join(f"for key in pairs({table}) do print(key) end" for table in tables)
    return set(desk.suite(f'test("a", function(t) {loops} end)')["a"]["output"].split())


def fields_of(definitions, name):
    return set(re.findall(r"@field (\w+)", re.search(rf"@class orkige\.{name}\n(---@field.*\n)*", definitions)[0]))


def test_the_definitions_have_exactly_the_verbs_of_t(desk, definitions):
    assert set(re.findall(r"^function t\.(\w+)", definitions, re.MULTILINE)) == keys_of(desk, "t")


@pytest.mark.parametrize(
    "name, source",
    [
        ("Options", 'test("a", { zzzzzz = 1 }, function() end)'),
        ("WorldOptions", 'test("a", function(t) t.privateWorld({ zzzzzz = 1 }) end)'),
        ("SpawnOptions", 'test("a", function(t) t.privateWorld():spawn("x", { zzzzzz = 1 }) end)'),
    ],
)
def test_the_definitions_have_exactly_the_options(desk, definitions, name, source):
    known = re.search(r"(?:the options are|it takes) ([\w, ]+)", desk.suite(source)["a"]["message"])[1]
    assert fields_of(definitions, name) == set(known.split(", "))


def test_the_definitions_have_exactly_what_a_world_has(definitions):
    defined = set(re.findall(r"^function World:(\w+)", definitions, re.MULTILINE)) | fields_of(definitions, "World")
    assert defined == set(re.findall(r"`TestWorld[:.](\w+)", (ROOT / "docs/api.md").read_text()))


def test_the_definitions_have_exactly_the_globals(desk, definitions):
    standard = """_G _VERSION assert collectgarbage error getmetatable ipairs math next os pairs pcall print rawequal
        rawget rawlen rawset select setmetatable string table tonumber tostring type warn xpcall"""
    defined = set(re.findall(r"^function (\w+)\(", definitions, re.MULTILINE))
    defined |= set(re.findall(r"^(\w+) = ", definitions, re.MULTILINE))
    # Only an .explore.lua file has `explore`.
    assert defined - {"explore"} == keys_of(desk, "_G", "_ENV") - set(standard.split())


USES = """describe("d", { tags = { "x" } }, function()
    beforeEach(function(t) t.stub("http.get", 1) end)
    it("a", function(t) t.privateWorld():spawn("Gun"):attach("rifle"):fire() end)
    test("b", { scene = "s" }, function(t) t.near(world.get("x"), Vector3(1, 2, 3)) shared.seen = loc("k") end)
end)
"""
SLIPS = """test("a", function(t) t.eqq(1, 1) end)
it("b", { scene = "s" }, function(t) t.tapp("jump") end)
afterEach(function(t) t.sharedWorld():tik() end)
descibe("d", function() end)
test("c", function() world.getTransform("a"):getPositon() world.exsts("a") print(Vector3(1, 2, 3).w) end)
test("e", function() world.get("a"):setActive("yes") end)
"""


@pytest.mark.skipif(not LUALS, reason="needs lua-language-server, which ./dev test fetches")
def test_the_language_server_accepts_the_vocabulary_and_catches_slips(desk, empty):
    def check():
        logs = desk.fresh("luals")
        return desk.command(LUALS, "--check", empty, "--checklevel", "Hint", "--logpath", logs, "--metapath", logs)

    init(desk, empty)
    write(empty, {"tests/uses.test.lua": USES, "scripts/a.component.lua": "function init() events.emit('x') end\n"})
    clean = check()
    assert clean.code == 0 and "no problems found" in clean.out, clean.text
    write(empty, {"tests/slips.test.lua": SLIPS})
    slips = check().out
    assert set(re.findall(r"Undefined \w+ `(\w+)`", slips)) == {
        "eqq",
        "tapp",
        "tik",
        "descibe",
        "getPositon",
        "exsts",
        "w",
    }
    assert "Cannot assign `string` to parameter `boolean`" in slips


@pytest.mark.skipif(not LUALS, reason="needs lua-language-server, which ./dev test fetches")
@pytest.mark.parametrize("name", ["jumper-lua", "rifle-range", "tilt-maze"])
def test_the_definitions_of_the_engine_accept_the_examples(desk, name):
    project, logs = shutil.copytree(ROOT / "projects" / name, desk.fresh("game")), desk.fresh("luals")
    init(desk, project)
    checked = desk.command(LUALS, "--check", project, "--checklevel", "Warning", "--logpath", logs, "--metapath", logs)
    assert checked.code == 0 and "no problems found" in checked.out, checked.text


def test_the_definitions_of_the_engine_are_those_of_this_player(desk, empty):
    init(desk, empty)
    printed = desk.command(PLAYER, "--api-definitions").out
    assert (empty / "tests/definitions/engine.lua").read_text() == printed, "run ./dev docs"
