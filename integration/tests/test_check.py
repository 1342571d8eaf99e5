"""`check`: what a game refers to and does not have."""
import re

import pytest
from harness import ROOT, TESTD, archive, body, scene, thing, write
from test_locale import xliff

SCRIPT = "scripts/game.component.lua"
SCENE = "scenes/unused.oscene"
LAYOUT = "assets/menu.oui"
GERMAN = 'source-language="en" target-language="de"'
PLAY = '<trans-unit id="menu.play"><source>Play</source><target>Los</target></trans-unit>'
FILES = {
    SCRIPT: "",
    "assets/hero.png": b"",
    "assets/coin.oprefab": scene(thing("Coin"), root="Coin"),
    "loc/de.xlf": xliff(GERMAN, PLAY),
}


def check(desk, files, *flags, **settings):
    project = desk.project({**FILES, **files}, [thing("Hero", {"game": {}})], {"localisation": "loc", **settings})
    report = desk.fresh("report").with_suffix(".jsonl")
    return desk.command(TESTD, "check", project, "--report", report, *flags, report=report)


def findings(run):
    errors = [each["message"] for each in run.tests if each["status"] != "pass"]
    return errors, run.warnings


def never_called(code):
    return {SCRIPT: f"function unused(self)\n  {code}\nend"}


def at_start(code):
    return {SCRIPT: f"function init(self)\n  {code}\nend"}


def sprite(texture):
    return {SCENE: scene(thing("A", {"SpriteComponent": {"texture": texture}}))}


def button(*lines):
    return {LAYOUT: "\n".join(["[Button go]", "size = 100 40", *lines])}


#: The files of a game with one bug, the file that is blamed, what its line holds, and parts of the finding.
ERRORS = {
    "a texture": (sprite("her.png"), SCENE, "her.png", '"hero.png"? [asset]'),
    "letter case": (sprite("Hero.png"), SCENE, "Hero.png", '"hero.png" [case]'),
    "a parent": ({SCENE: scene(thing("Ship"), thing("A", parent="Shipp"))}, SCENE, "Shipp", '"Ship"? [parent]'),
    "a layer": ({SCENE: scene(body("A", [0, 0, 0], layer="water"))}, SCENE, "water", "[layer]"),
    "a pose": ({SCENE: scene(body("A", [float("nan"), 0, 0]))}, SCENE, "nan", "[pose]"),
    "a scene": (never_called('world.loadScene("scenes/mian.oscene")'), SCRIPT, "mian", 'main.oscene"? [file]'),
    "a prefab": (never_called('world.spawn("assets/coins.oprefab", "C")'), SCRIPT, "coins", 'coin.oprefab"? [file]'),
    "a sound": (never_called('music.play("a", "assets/theme.ogg")'), SCRIPT, "theme", "[asset]"),
    "an action": (never_called('self.actions:pressed("jmup")'), SCRIPT, "jmup", '"jump"? [action]'),
    "a key": (never_called('input.keyDown("SPCAE")'), SCRIPT, "SPCAE", '"SPACE"? [key]'),
    "a translation": (never_called('loc("menu.paly")'), SCRIPT, "paly", '"menu.play"? [translation]'),
    "a property": (
        never_called('tween.property("Hero", "SpriteComponent", "tnt", "1 1 1 1", 1)'),
        SCRIPT,
        "tnt",
        "[property]",
    ),
    "a loop's variable": (never_called("for i = 1, 2 do i = 3 end"), SCRIPT, "i = 3", "[lua]"),
    "a name that is put together": (at_start('loc("menu." .. "paly")'), SCRIPT, "paly", "[translation]"),
    "a hidden error": (
        at_start("pcall(function() Vector3(1, 2, 3):dotProduct(nil) end)"),
        SCRIPT,
        "pcall",
        "[hidden-error]",
    ),
    "a layout's sprite": (button("sprite = buton"), LAYOUT, "[Button go]", '"button"? [sprite]'),
    "a layout's text": (button("text = @menu.paly"), LAYOUT, "paly", "[translation]"),
    "a button off the screen": (button("position = 5000 0"), LAYOUT, "[Button go]", "[off-screen]"),
}
WARNINGS = {
    "a language's gap": ({"loc/fr.xlf": xliff('source-language="en" target-language="fr"')}, "[untranslated]"),
    "an object": (never_called('world.get("Hreo")'), '"Hero"? [name]'),
    "a property that its script no longer has": (
        {SCRIPT: 'properties = { speed = { type = "number" } }', SCENE: scene(thing("A", {"game": {"pace": 2}}))},
        "declares no property 'pace', so this value is ignored; it declares speed [property]",
    ),
    "a call that the headless engine refuses": (at_start('http.get("http://localhost/")'), "[call]"),
    "a scene that needs an earlier one": (
        {
            "scripts/late.component.lua": "function init() return shared.run.lives end",
            SCENE: scene(thing("A", {"late": {}})),
        },
        "may need what an earlier one puts in `shared` [call]",
    ),
    "a hidden nil": (at_start("pcall(function() return self.no.such end)"), "[hidden-error]"),
}


@pytest.mark.parametrize("bug", ERRORS)
def test_an_error_is_reported_once_at_its_line(desk, bug):
    files, blamed, culprit, ending = ERRORS[bug]
    run = check(desk, files)
    errors, warnings = findings(run)
    assert (run.code, len(errors), warnings) == (1, 1, []), run.text
    place = re.match(r"([^:]+):(\d+): ", errors[0])
    assert place[1] == blamed and errors[0].endswith(ending), run.text
    assert culprit in files[blamed].splitlines()[int(place[2]) - 1], run.text


@pytest.mark.parametrize("bug", WARNINGS)
def test_a_warning_fails_only_a_strict_check(desk, bug):
    files, ending = WARNINGS[bug]
    run = check(desk, files)
    assert run.code == 0 and [each.endswith(ending) for each in run.warnings] == [True], run.text
    assert check(desk, files, "--strict").code == 1


def test_a_level_whose_scene_is_missing(desk):
    run = check(
        desk, {"all.olevels": archive("orkige.olevels", 1, [("scenes/two.oscene", "Two", 0)])}, levels="all.olevels"
    )
    assert run.code == 1 and "'scenes/two.oscene' does not exist" in run.text


@pytest.mark.parametrize("game", ["jumper-lua", "rifle-range", "tilt-maze"])
def test_the_examples_have_no_finding(desk, game):
    report = desk.folder / "report.jsonl"
    desk.command(
        TESTD, "check", ROOT / "projects" / game, "--strict", "--report", report, report=report
    ).assert_passed()


def test_what_only_looks_wrong_is_no_finding(desk):
    source = """local deck = {}
function deck:value(card) return card end
function deck.shuffle(seed, music) music.play("a", "loud") end
function init()
  -- world.loadScene("scenes/old.oscene")
  deck:value("ace")
  pcall(error, "the game's own")
  if InputActions.getSingleton():hasAction("dash") then InputActions.getSingleton():down("dash") end
end"""
    check(desk, {SCRIPT: source, **sprite("hero.png"), **button("text = @menu.play")}, "--strict").assert_passed()


def test_each_size_of_the_matrix_is_checked(desk):
    run = check(desk, button("position = 600 0"), "--matrix", "window=1280x720,390x844")
    errors, _ = findings(run)
    assert len(errors) == 1 and "outside a window of 390x844" in errors[0], run.text
    assert run.warnings == []


def test_a_rule_can_be_turned_off_for_a_path(desk):
    bug = sprite("her.png")
    assert check(desk, bug, "--ignore", "asset:scenes").code == 0
    assert check(desk, {**bug, "orkige-test.toml": 'ignore = ["asset"]'}).code == 0
    assert check(desk, bug, "--ignore", "asset:scenes/un", "--ignore", "case").code == 1
    refused = check(desk, bug, "--ignore", "aset")
    assert refused.code == 2 and 'did you mean "asset"' in refused.text


def test_the_rerun_command_shows_the_finding_again(desk):
    command = re.search(r"rerun: (.*)", check(desk, sprite("her.png")).text)[1]
    again = desk.command("sh", "-c", f"{command} --report {desk.folder}/again.jsonl")
    assert again.code == 1 and "0 passed, 0 failed, 1 error" in again.text


def test_export_warns_of_the_findings_and_goes_on_without_them(desk):
    project = desk.project({**FILES, **sprite("her.png")})
    run = desk.command(TESTD, "export", project, "-o", desk.fresh("payload"))
    assert run.code == 0 and "'her.png' does not exist" in run.text
    write(project, {"orkige-test.toml": "not toml"})
    run = desk.command(TESTD, "export", project, "-o", desk.fresh("payload"))
    assert run.code == 0 and "the game was not checked" in run.text
