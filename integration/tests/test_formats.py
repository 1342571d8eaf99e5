"""Orkige's files, as its editor writes them and as they get damaged."""
import random
import re
import shutil

import pytest
from harness import DEEP, ROOT, SHARED, archive, body, manifest, playing, scene, thing, write

CART = scene(thing("Cart"), thing("Wheel", parent="Cart"), thing("Hub", parent="Wheel"), root="Cart")
PUBLISH = "function init(self) shared[self.id] = self end"


def binding(kind, component=0, tilt=0, keys=(), negative=(), positive=(), axis=0, deadzone=0.25, invert=False):
    return (kind, component, tilt, list(keys), list(negative), list(positive), [], axis, deadzone, invert)


@pytest.mark.parametrize("name", ["example", "jumper-lua", "roller"])
def test_every_file_of_a_sample_game_loads(desk, name):
    sample = SHARED / "orkige/samples" / name
    if not sample.is_dir():
        pytest.skip(f"{sample} is not there")
    game = shutil.copytree(sample, desk.fresh(name), copy_function=shutil.copyfile)
    for folder in [game, *(path for path in game.rglob("*") if path.is_dir())]:
        folder.chmod(0o755)
    source = ""
    for path in sorted(game.glob("scenes/*.oscene")):
        text = path.read_text()
        write(game, {script: "" for script in re.findall(r'"(scripts/[^"]+\.lua)"', text)})
        first = re.findall(r'<String value="([^"]*)"', text)[1]
        source += f"""test("{path.name}", {{ scene = "scenes/{path.name}" }}, function(t)
            t.wait(1) t.truthy(world.exists("{first}")) end)\n"""
    if name == "roller":
        source += """test("its other files", function(t)
            local levels = LevelManager.getSingleton()
            t.eq({ levels:count(), levels:levelName(1), levels:levelPar(0) }, { 2, "Straight Shot", 1 })
            t.eq(world.getLevel("Level"):slotForPosition(3, 3), 3)
            t.truthy(world.spawn("assets/tile.oprefab", "Extra") and world.getRigidBody("Extra/WallTop"))
        end)"""
    run = desk.run(write(game, {"tests/a.test.lua": source}))
    run.assert_passed()
    # The samples come without their pictures and meshes.
    assert [warning for warning in run.warnings if "is not in the project, so it has none" not in warning] == []


def test_property_records_are_read_by_the_components_own_types(desk):
    text = scene(
        thing(
            "A",
            {
                "TransformComponent": {
                    "position": "1, 2, 3",
                    "scale": "wide",
                    "orientation": "?",
                    "static": "YES",
                    "odd": 1,
                }
            },
        ),
        thing("B", {"RigidBodyComponent": {"mass": "heavy", "isSensor": "Off", "planar": "on"}}, tags=["x", "", "x"]),
        thing("Loop1", parent="Loop2"),
        thing("Loop2", parent="Loop1"),
        thing("Orphan", parent="Nobody"),
        thing("Bare", {"LevelComponent": {}}, parent="A"),
        thing("Under", parent="Bare"),
        thing("Tuned", {"tuned": {"count": "7", "spot": [1, 2, 3], "on": "garbage", "script": ""}, "other": {}}),
    )
    tuned = """properties = { count = { type = "int", default = 1 }, spot = { type = "vec3" }, on = { type = "bool", default = true },
        tint = { type = "color", default = { 1, 0.5, 0 } }, icon = { type = "asset" }, odd = { type = "matrix", default = 1 } }\n"""
    desk.suite(
        playing(
            """play("it", function(t)
        local a = world.getTransform("A")
        t.eq({ a:getPosition(), a:getScale(), a:getOrientation(), a:getStaticFlag() },
             { Vector3(1, 2, 3), Vector3(0, 0, 0), Quaternion(1, 0, 0, 0), true })
        t.truthy(world.getTransform("B"), "a body brings a transform")
        t.eq({ world.getRigidBody("B"):isSensor(), world.getRigidBody("B"):getPlanarMode() }, { false, true })
        world.get("B"):removeTag("x")
        t.falsy(world.get("B"):hasTag("x") or world.get("B"):hasTag(""))
        t.eq({ world.get("Loop1"):getParentId(), world.get("Loop2"):getParentId(), world.get("Orphan"):getParentId() }, { "Loop2", "", "" })
        t.eq(world.getTransform("Under"):getWorldPosition(), Vector3(0, 0, 0))
        local self = shared.Tuned
        t.eq({ self.count, math.type(self.count), self.spot, self.on, self.tint, self.icon, self.odd },
             { 7, "float", { 1, 2, 3 }, false, { 1, 0.5, 0, 1 }, "" })
        t.truthy(shared.other, "an object may carry several kinds")
    end)"""
        ),
        files={
            "scenes/main.oscene": text,
            "scripts/deep/tuned.component.lua": tuned + PUBLISH,
            "scripts/other.component.lua": "function init() shared.other = true end",
        },
    ).assert_passed(1)


def test_prefabs_are_found_suppressed_and_overridden(desk):
    text = scene(
        thing(
            "Near",
            prefab="cart.oprefab",
            suppress=["Nothing"],
            overrides={"Hub": {"mark": {"size": 3}, "nonsense": {}}, "Nobody": {"mark": {}}},
        ),
        thing("Lamp", parent="Near/Hub"),
        thing("Lost", prefab="assets/none.oprefab"),
    )
    run = desk.suite(
        playing(
            """play("it", function(t)
        t.eq(shared["Near/Hub"].size, 3)
        t.eq(world.get("Near/Hub"):getChildIds(), { "Lamp" })
        t.eq({ world.get("Lost"):getChildIds(), world.get("Near"):getPrefabRef() }, { {}, "cart.oprefab" })
        t.falsy(world.spawn("assets/none.oprefab", "X") or world.spawn("scenes/cart.oprefab", "Near") or world.exists("X"))
        world.despawn("Near/Wheel")
        t.waitFrames(1)
        t.eq(world.get("Near/Hub"):getParentId(), "Near")
    end)"""
        ),
        files={
            "scenes/main.oscene": text,
            "scenes/cart.oprefab": CART,
            "scripts/mark.component.lua": "properties = { size = { type = 'number' } } " + PUBLISH,
        },
    )
    run.assert_passed(1)
    assert "the prefab 'assets/none.oprefab' was not found" in run.warnings[0]


def test_a_reference_follows_its_asset_id_after_a_rename(desk):
    text = scene(thing("A", {"ScriptComponent": {"script": "scripts/old.lua"}}, prefab="assets/old.oprefab"))
    text = text.replace('"assets/old.oprefab"', f'"assets/old.oprefab" assetId="{"a" * 32}"')
    text = re.sub(r'(old\.lua"/>\s*<String value=")', rf"\g<1>{'b' * 32}", text)
    desk.suite(
        playing('play("it", function(t) t.truthy(shared.A and world.exists("A/Hub")) end)'),
        "--strict",
        files={
            "scenes/main.oscene": text,
            "assets/new.oprefab": CART,
            "assets/new.oprefab.orkmeta": f'<orkmeta id="{"a" * 32}"/>',
            "scripts/new.lua": PUBLISH,
            "scripts/new.lua.orkmeta": f'<orkmeta id="{"b" * 32}"/>',
        },
    ).assert_passed(1)


def test_an_actions_file_replaces_the_defaults(desk):
    actions = archive(
        "orkige.oactions",
        2,
        [
            ("fire", 0, [binding(0, keys=[26, 33])]),
            ("odd", 0, [binding(0, keys=[400])]),
            ("none", 0, []),
            ("lean", 1, [binding(2)]),
            ("aim", 2, [binding(4, axis=2, deadzone=0.5, invert=True), binding(1, 1, negative=[16], positive=[18])]),
        ],
    )
    desk.suite(
        playing(
            """local actions = InputActions.getSingleton()
    play("keys", function(t)
        t.falsy(actions:hasAction("jump"))
        t.tap("fire") t.truthy(actions:pressed("fire"))
        t.press("aim-y") t.waitFrames(1) t.eq(actions:value2("aim"), Vector2(0, -1)) t.truthy(input.keyDown("Q"))
        t.errors(function() t.press("odd") end, "'odd' has no key this platform can press")
        t.errors(function() t.press("none") end, "(it is bound to nothing)")
        t.errors(function() t.press("lean") end, "the action 'lean' has no key binding to press (it is bound to tilt)")
    end)
    play("an axis goes through the pad, its deadzone and its inversion", function(t)
        t.axis("aim", 0.4)
        t.eq(actions:value("aim"), 0)
        t.waitFrames(1)
        t.near(actions:value("aim"), 0.4) t.near(input.gamepadAxis("RX"), -0.7) t.falsy(actions:down("aim"))
        t.axis("aim-x", 0.6) t.waitFrames(1) t.near(actions:value("aim"), -0.6) t.truthy(actions:pressed("aim"))
        t.errors(function() t.axis("fire", 1) end, "the action 'fire' has no gamepad axis or tilt")
        t.errors(function() t.axis("aim", 2) end, "from -1 to 1")
    end)
    play("tilt comes from the sensor, from an axis, and from keys on simulated time", function(t)
        local device = InputManager.getSingleton()
        t.tilt(0.5) t.waitFrames(1) t.near(actions:value("lean"), math.sin(0.5)) t.near(device:getTilt().y, -math.cos(0.5))
        t.axis("lean", -0.25) t.waitFrames(1) t.near(actions:value("lean"), -0.25)
        t.tilt(0) t.tap("RIGHT", 30) t.waitFrames(5) t.near(device:getTiltAngle(), 0.8, 1e-5)
        t.tap("A", 120) t.near(device:getTiltAngle(), -1.2)
    end)"""
        ),
        files={"keys.oactions": actions},
        settings={"input.actions": "keys.oactions"},
    ).assert_passed(3)


def test_only_the_first_settings_count_and_the_last_duplicate_wins(desk):
    text = manifest().replace(
        "</Settings>",
        """<Setting key="cvar.a" value="1"/><Setting key="cvar.a" value="2"/>
        <Setting key="cvar.bad" value="x"/><Setting key="cvar.empty"/></Settings>
        <Settings><Setting key="cvar.b" value="3"/></Settings><Setting key="cvar.c" value="4"/>""",
    )
    desk.suite(
        """test("it", function(t)
        for _, name in ipairs({ "a", "b", "c", "bad" }) do cvar.registerNumber(name, 9) end
        cvar.registerString("empty", "full")
        t.eq({ cvar.get("a"), cvar.get("b"), cvar.get("c"), cvar.get("bad"), cvar.get("empty") }, { "2", "9", "9", "9", "" })
    end)""",
        files={"project.orkproj": text},
    ).assert_passed(1)


@pytest.mark.parametrize(
    "key, text, expected",
    [
        ("input.actions", archive("orkige.oactions", 1, []), "file:4: orkige.oactions version 1 is not supported"),
        ("physics.layers", archive("orkige.olayers", 1, ["a", "b"], True), "file:8: <XMLArchive> ends here"),
        ("levels", archive("orkige.olevels", 2, []), "file:4: orkige.olevels version 2 is not supported"),
        ("levels", archive("orkige.olayers", 1, []), 'file:3: the file calls itself "orkige.olayers"'),
    ],
)
def test_a_broken_config_file_is_named_with_its_line(desk, key, text, expected):
    run = desk.suite('test("it", print)', files={"file": text}, settings={key: "file"})
    assert run.code == 2 and expected in run.err


def test_a_missing_config_file_and_a_taken_kind_each_warn_once(desk, mode):
    files = {"scripts/a/x.component.lua": "", "scripts/b/x.component.lua": "", "tests/b.test.lua": 'test("b", print)'}
    run = desk.suite('test("a", print)', files=files, settings={"levels": "none.olevels"}, mode=mode)
    run.assert_passed(2)
    missing, taken = run.warnings
    assert "none.olevels" in missing and "scripts/b/x.component.lua" in taken and "scripts/a/x.component.lua" in taken


def test_a_broken_scene_or_prefab_fails_only_the_tests_that_use_it(desk):
    run = desk.suite(
        """for _, name in ipairs({ "main", "nested", "cut" }) do
        test(name, { scene = "scenes/" .. name .. ".oscene" }, print) end""",
        files={
            "scenes/nested.oscene": scene(thing("A", prefab="a.oprefab")),
            "a.oprefab": scene(thing("R", prefab="b.oprefab"), root="R"),
            "scenes/cut.oscene": scene(body("A", [0, 0, 0]))[:-30],
        },
    )
    assert run.statuses == {"main": "pass", "nested": "error", "cut": "error"}
    assert "a.oprefab:10: a prefab cannot hold an instance of another" in run["nested"]["message"]
    assert re.search(r"scenes/cut\.oscene:\d+: not valid XML", run["cut"]["message"])


def mutate(lines, chance):
    lines = list(lines)
    for _ in range(chance.choice([1, 1, 2, 5])):
        at, other = chance.randrange(len(lines)), chance.randrange(len(lines))
        odd = chance.choice(
            [
                "",
                "-1",
                "0",
                "1",
                "2",
                "3",
                "4294967296",
                "1e38",
                "-1e38 1e38 1e38",
                "0 0 0",
                "0 0 0 0",
                "nan",
                "1e-40",
                "Arm",
                "CartA/Front",
                "../x",
                "assets/cart.oprefab",
                "RigidBodyComponent",
                "counter",
                "\u00e9",
            ]
        )
        kind = chance.randrange(10)
        if kind == 0:
            del lines[at]
        elif kind == 1:
            lines.insert(at, lines[other])
        elif kind == 2:
            lines[at] = lines[at][: chance.randrange(len(lines[at]) + 1)]
        else:
            lines[at] = re.sub(r'value="[^"]*"', f'value="{odd}"', lines[at])
    return "\n".join(lines)


def test_a_mutated_scene_plays_or_is_refused_with_its_line(desk):
    game = shutil.copytree(
        ROOT / "integration/conformance/behaviour", desk.fresh("game"), ignore=shutil.ignore_patterns("tests")
    )
    originals = [(game / f"scenes/{name}.oscene").read_text().splitlines() for name in ["tree", "yard"]]
    chance, count = random.Random(2026), 6000 if DEEP else 600
    write(game, {f"scenes/m{n}.oscene": mutate(originals[n % 2], chance) for n in range(count)})
    write(
        game,
        {
            f"tests/f{file}.test.lua": f"""for n = {file * 100}, {file * 100 + 99} do
        test("m" .. n, {{ scene = "scenes/m" .. n .. ".oscene" }}, function(t) t.waitFrames(20) end) end"""
            for file in range(count // 100)
        },
    )
    run = desk.run(game, "-q")
    causes = [record.get("cause", "pass") for record in run.tests]
    assert len(causes) == count and set(causes) <= {"pass", "load", "script"} and not run.of("attempt")
    assert min(causes.count("pass"), causes.count("load")) > count / 5
    for record in run.tests:
        assert record.get("cause") != "load" or re.search(r"loaded: scenes/m\d+\.oscene:\d+: ", record["message"])
