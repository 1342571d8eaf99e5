"""`orkige-testd export`."""
import pytest
from harness import ROOT, TESTD, manifest, write

BASICS = ["project.orkproj", "scenes/main.oscene"]


def export(desk, project, target=None):
    target = target or desk.fresh("payload")
    done = desk.command(TESTD, "export", "--project", project, "-o", target)
    return done, sorted(str(path.relative_to(target)) for path in target.rglob("*") if path.is_file())


def test_only_the_allow_list_ships(desk):
    ships = ["assets/builds/tower.glb", "data/a.json", "scripts/a.lua", "config/store.json", "text/de.xlf"]
    stays = ["tests/a.test.lua", "assets/a.png.orkmeta", "scripts/a.editor.lua", "text/b.orkmeta", "notes.txt"]
    settings = {"store.catalog": "config/store.json", "localisation": "./text/", "levels": "none.olevels"}
    project = desk.project({name: b"\0\xff" + name.encode() for name in ships + stays}, settings=settings)
    target = desk.fresh("deep") / "payload"
    done, files = export(desk, project, target)
    assert (done.code, files) == (0, sorted(ships + BASICS))
    assert all((target / name).read_bytes() == (project / name).read_bytes() for name in files)
    assert "warning: " in done.err and "none.olevels" in done.err


def test_the_examples_payload_has_no_tests_and_still_plays(desk):
    target = desk.fresh("payload")
    target.mkdir()
    done, _ = export(desk, ROOT / "projects/jumper-lua", target)
    assert done.code == 0 and not (target / "tests").exists()
    desk.run(target, "--smoke").assert_passed()


@pytest.mark.parametrize("named", ["tests", "./tests/a.test.lua", "tests\\a.test.lua", "."])
def test_tests_never_ship(desk, named):
    project = desk.project({"tests/a.test.lua": "", "scripts/a.lua": ""}, settings={"localisation": named})
    (project / "scripts/linked").symlink_to("../tests")
    done, files = export(desk, project)
    assert (done.code, files) == (0, BASICS + ["scripts/a.lua"])
    assert "tests/ never ships" in done.err


def test_a_manifest_of_another_name_and_its_loose_settings(desk):
    text = manifest().replace("<Settings>", '<Setting key="levels" value="a.olevels"/><Settings>')
    project = desk.project({"demo.orkproj": text, "a.olevels": ""})
    target = desk.fresh("payload")
    assert export(desk, project / "demo.orkproj", target)[1] == ["a.olevels"] + BASICS
    assert (target / "project.orkproj").read_text() == text


def test_a_link_inside_the_project_ships_as_a_copy(desk):
    project = desk.project({"assets/real/a.png": "x"})
    (project / "assets/alias").symlink_to("real")
    assert export(desk, project)[1] == ["assets/alias/a.png", "assets/real/a.png"] + BASICS


@pytest.mark.parametrize("to", ["../../outside", "../../outside/a.txt", "missing", "."])
def test_a_bad_link_is_named_and_nothing_is_left(desk, to):
    write(desk.folder / "outside", {"a.txt": ""})
    project = desk.project({"assets/a.png": ""})
    (project / "assets/link").symlink_to(to)
    target = desk.fresh("payload")
    done, _ = export(desk, project, target)
    assert done.code == 2 and "assets/link" in done.err and not target.exists()


def test_a_setting_cannot_leave_the_project(desk):
    done, files = export(desk, desk.project({}, settings={"levels": "../a.olevels"}))
    assert (done.code, files) == (2, []) and "../a.olevels" in done.err


def test_it_never_mixes_or_exports_into_itself(desk):
    project = desk.project({})
    done, files = export(desk, project, write(desk.fresh("used"), {"keep.txt": ""}))
    assert (done.code, files) == (2, ["keep.txt"])
    for inside in ["scenes/out", "data/out"]:
        done, files = export(desk, project, project / inside)
        assert (done.code, files) == (2, []) and "being exported" in done.err
    assert export(desk, project, project / "builds/out")[1] == BASICS
