"""What Orkige lets pass is a warning with the line, and what it lacks gets a message that says what to write."""
from harness import playing, thing

#: A call that Orkige accepts, and a part of the warning.
DOUBTS = {
    'world.setTimeScale("2") t.eq(world.getTimeScale(), 2)': "should be a number, got string",
    't.falsy(world.get("Marker") == world.get("Marker"))': "t.eq",
    'save.set("a", {}) t.falsy(save.has("a"))': "saves nothing",
    'world.getSprite("Marker"):loadSprite("none.png")': "none.png",
    'events.emit("early") events.subscribe("early", t.fail) t.waitFrames(2)': "early",
}

#: Lua that fails here, and a part of the message.
MISTAKES = {
    "return math.pow(2, 3)": "write x ^ y",
    "return math.log10(3)": "math.log(x, 10)",
    "return table.create(3)": "new in Lua 5.5",
    'world.getTransform("Marker"):setPosition(1)': "must be a Vector3",
}


def suite_of(cases):
    return playing("\n" + "".join(f"play([[{case}]], function(t) {case} end)\n" for case in cases))


def test_a_doubtful_call_goes_on_with_a_warning_at_its_line(desk):
    run = desk.suite(suite_of(DOUBTS), objects=[thing("Marker", {"TransformComponent": {}, "SpriteComponent": {}})])
    run.assert_passed(len(DOUBTS))
    warnings = {record["name"]: record["message"] for record in run.of("warning")}
    for line, (call, text) in enumerate(DOUBTS.items(), 2):
        assert warnings[call].startswith(f"tests/a.test.lua:{line}: ") and text in warnings[call], run.text


def test_a_mistake_says_what_to_write(desk):
    run = desk.suite(suite_of(MISTAKES))
    for call, text in MISTAKES.items():
        assert run[call]["status"] == "error" and text in run[call]["message"] + run[call].get("hint", ""), run.text


def test_syntax_that_only_lua_55_has_is_named(desk):
    for source in ["global answer = 42", "local function f(...rest) end", "local <const> a, b = 1, 2"]:
        run = desk.suite(source)
        assert run.code == 1 and "Lua 5.5" in run.tests[0]["message"], run.text


def test_handles_are_equal_to_t_eq_if_they_name_one_object(desk):
    source = playing('play("a", function(t) t.eq(world.get("Marker"), world.get("Marker")) end)')
    desk.suite(source, "--strict").assert_passed(1)
