"""Project files as other editors and tools save them: each is read rightly, or a message names the cause."""
import pytest
from harness import playing, scene, thing

GUI = 'local factory = GuiFactory() local gui = GuiManager(factory, "ui", "OrkigeProject") '
LAYOUT = "# The menu\n[Label title]\nposition = 24 30\n[Button play]\nsize = 200 56\n"
ATLAS = "# The font\n[Font.9]\nlineheight 20\n"
CHECK = """factory:loadLayout("menu.oui")
    t.eq({ gui:findLabel("title"):getPosition().y, gui:findButton("play"):getSize().x }, { 30, 200 })
    t.eq(factory:createLabel("l", 9, "a", Vector2(0, 0), "", 1, false):getSize().y, 20)"""


def load_gui(desk, layout=LAYOUT, atlas=ATLAS, check=CHECK):
    source = playing(f'play("it", function(t) {GUI} {check} end)')
    return desk.suite(source, files={"assets/menu.oui": layout, "assets/ui.ogui": atlas})


@pytest.mark.parametrize("end", ["\r\n", "\r\r\n", " \n"])
def test_a_layout_and_an_atlas_may_have_other_line_ends(desk, end):
    run = load_gui(desk, LAYOUT.replace("\n", end), ATLAS.replace("\n", end))
    run.assert_passed(1)
    assert not run.warnings


@pytest.mark.parametrize(
    "files, place",
    [
        ({"layout": LAYOUT.replace("\n", "\r")}, "assets/menu.oui:1"),
        ({"layout": LAYOUT.replace("30\n", "30\r")}, "assets/menu.oui:3"),
        ({"atlas": ATLAS.replace("\n", "\r")}, "assets/ui.ogui:1"),
    ],
)
def test_a_line_that_ends_in_cr_alone_is_named(desk, files, place):
    run = load_gui(desk, **files)
    assert run.code == 1 and f"{place}: the line ends in CR alone" in " ".join([run["it"]["message"], *run.warnings])


def test_a_comment_may_follow_the_numbers_of_a_layout(desk):
    run = load_gui(desk, LAYOUT.replace("30", "30 # top left").replace("56", "56 ; wide"))
    run.assert_passed(1)
    assert not run.warnings


def test_a_value_of_a_layout_that_cannot_be_read_is_a_warning(desk):
    layout = '[Label a]\nposition = "24 30"\n\n[Button b]\nz = top\nenabled = flase\nsize =\n'
    run = load_gui(desk, layout, check='factory:loadLayout("menu.oui") t.truthy(gui:findLabel("a"))')
    run.assert_passed(1)
    assert run.warnings == [
        'assets/menu.oui:1: in this section, position = "24 30" is not two numbers with a space between them',
        "assets/menu.oui:4: in this section, z = top is not a number",
        "assets/menu.oui:4: in this section, enabled = flase is not true or false",
    ]


def test_a_property_that_cannot_be_read_is_zero_with_a_warning(desk):
    files = {
        "scripts/tuned.component.lua": 'properties = { speed = { type = "number", default = 1 } }',
        "assets/crate.oprefab": scene(thing("Lid", {"TransformComponent": {"scale": "big"}}), root="Lid"),
    }
    objects = [
        thing("Hero", {"TransformComponent": {"position": "1;2;3"}, "tuned": {"speed": "2,5"}}),
        *[{"id": name, "prefab": "assets/crate.oprefab"} for name in ["Crate", "Another"]],
    ]
    source = playing('play("it", function(t) t.eq(world.getTransform("Hero"):getPosition().x, 0) end)')
    run = desk.suite(source, files=files, objects=objects)
    run.assert_passed(1)
    in_scene, in_prefab, in_script = run.warnings
    assert in_scene.startswith("scenes/main.oscene:") and "position of 'Hero' is \"1;2;3\"" in in_scene
    assert in_prefab.startswith("assets/crate.oprefab:") and "scale of 'Lid' is \"big\"" in in_prefab
    assert in_script.startswith("scripts/tuned.component.lua:") and 'speed the value "2,5"' in in_script


def test_a_prefab_that_a_script_spawns_has_its_warning_too(desk):
    files = {"assets/crate.oprefab": scene(thing("Lid", {"TransformComponent": {"scale": "big"}}), root="Lid")}
    source = playing('play("it", function(t) t.truthy(world.spawn("assets/crate.oprefab", "Crate")) end)')
    [warning] = desk.suite(source, files=files).warnings
    assert "scale of 'Lid' is \"big\"" in warning


def test_a_translation_may_have_a_namespace_prefix(desk):
    xliff = """<x:xliff xmlns:x="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
    <x:file source-language="en" target-language="de"><x:body><x:trans-unit id="wins">
    <x:source>Wins</x:source><x:target><x:x id="0"/> Siege</x:target></x:trans-unit></x:body></x:file></x:xliff>"""
    source = 'test("it", function(t) t.eq(loc("wins", "3"), "3 Siege") end)'
    run = desk.suite(source, "--language", "de", files={"loc/de.xlf": xliff}, settings={"localisation": "loc"})
    run.assert_passed(1)
    assert not run.warnings


@pytest.mark.parametrize(
    "content, cause",
    [
        (b"[" * 70 + b"]" * 70, "it is nested more than 64 levels deep"),
        ('{\n"name": "Café"\n}'.encode("latin-1"), "line 2 is not UTF-8; save it as UTF-8"),
    ],
    ids=["deep", "latin-1"],
)
def test_json_with_good_syntax_that_cannot_be_read_names_the_cause(desk, content, cause):
    source = """test("file", function() assert(data.readJson("a.json")) end)
    test("text", function() assert(data.json(data.read("a.json"))) end)"""
    run = desk.suite(source, files={"a.json": content})
    assert run["file"]["message"].endswith(f"data resource 'a.json' is not valid JSON: {cause}")
    assert run["text"]["output"] == f"data.json: not valid JSON: {cause}\n"
