"""The options of the screen, their flags, and --matrix."""
import pytest
from harness import PLAY, TESTD, thing

XLIFF = """<xliff version="1.2"><file source-language="en" target-language="de" original="x" datatype="plaintext"><body>
<trans-unit id="hi"><source>Hello</source><target>Hallo</target></trans-unit></body></file></xliff>"""
LOOK = """local M = {}
function M.now()
  local engine = Engine.getSingleton()
  return string.format("%dx%d %g %d %s", engine:getWindowWidth(), engine:getWindowHeight(), engine:getContentScale(),
    engine:getSafeAreaInsets().mTop, loc("hi"))
end
return M"""
GAME = {
    "objects": [thing("Looker", {"looker": {}})],
    "settings": {"localisation": "loc"},
    "files": {
        "loc/de.xlf": XLIFF,
        "scripts/look.lua": LOOK,
        "scripts/looker.component.lua": 'function init() shared.atInit = script.require("scripts/look.lua").now() end',
    },
}
SHOW = f"""test("play", {PLAY}, function() print(shared.atInit) end)
test("plain", function() print(script.require("scripts/look.lua").now()) end)
"""


def seen(run):
    return {record["name"]: record.get("output", "").strip() for record in run.tests}


def test_an_option_is_in_place_before_init_and_ends_with_its_test(desk):
    options = 'window = "390x844", scale = 3, safeArea = { top = 47 }, language = "de"'
    run = desk.suite(f'describe("phone", {{ {options} }}, function() {SHOW} end) {SHOW}', **GAME)
    assert seen(run) == {
        "phone > play": "390x844 3 47 Hallo",
        "phone > plain": "390x844 3 47 Hallo",
        "play": "1280x720 1 0 Hello",
        "plain": "1280x720 1 0 Hello",
    }, run.text


@pytest.mark.parametrize("mode", ["standalone", "-j2", "server"])
def test_an_option_wins_over_the_matrix_and_that_over_a_flag(desk, mode):
    flags = ["--window=10x10", "--scale=2", "--safe-area=0:5:0:0", "--matrix=window=390x844,800x600"]
    source = f'describe("own", {{ window = "1x2" }}, function() {SHOW} end) {SHOW}'
    run = desk.suite(source, *flags, "--matrix=language=en,de", mode=mode, **GAME)
    run.assert_passed(16)
    for kind in ["play", "plain"]:
        assert seen(run)[f"{kind} [language=de] [window=390x844]"] == "390x844 2 5 Hallo"
        assert seen(run)[f"{kind} [language=en] [window=800x600]"] == "800x600 2 5 Hello"
        assert seen(run)[f"own > {kind} [language=en] [window=800x600]"] == "1x2 2 5 Hello"
    assert "language=de, window=800x600" in run.out


def test_a_failure_on_one_screen_is_rerun_and_replayed_on_it(desk):
    source = f'test("wide", {PLAY}, function(t) t.gt(Engine.getSingleton():getWindowWidth(), 500) end)'
    project = desk.project({"tests/a.test.lua": source})
    first = desk.run(project, "--matrix", "window=390x844,800x600")
    assert first.statuses == {"wide [window=390x844]": "fail", "wide [window=800x600]": "pass"}
    assert "--matrix window=390x844,800x600" in first.out
    assert desk.run(project, "--failed").statuses == first.statuses
    replay = desk.command(TESTD, "replay", first.report, "--project", project)
    assert replay.code == 0 and "[window=390x844]" in replay.out, replay.text


@pytest.mark.parametrize(
    "flag, message",
    [
        ("--window=390", "such as 390x844"),
        ("--scale=0", "a scale above 0"),
        ("--safe-area=47", "LEFT:TOP:RIGHT:BOTTOM"),
        ("--matrix=size=1x1", "not one of window, scale, safeArea and language"),
        ("--matrix=window=1x1,big", "'big' is not a window's size"),
    ],
)
def test_a_wrong_flag_is_refused(desk, flag, message):
    run = desk.suite(SHOW, flag)
    assert run.code == 2 and message in run.err


def test_a_wrong_option_costs_its_test(desk):
    mistakes = {
        'window = "wide"': 'a size such as "390x844"',
        'window = "0x9"': "is not a window's size",
        "safeArea = { up = 1 }": "insets such as",
        'language = "fr"': "no language 'fr'; it has de, en",
    }
    source = "".join(f"test([[{option}]], {{ {option} }}, function() end)\n" for option in mistakes)
    run = desk.suite(source + SHOW, **GAME)
    assert run.summary["passed"] == 2
    for option, message in mistakes.items():
        assert run[option]["status"] == "error" and message in run[option]["message"], run.text


def test_orkige_is_started_with_the_screen_or_else_skips(desk, engine):
    own = f"""describe("own", {{ window = "400x300", scale = 2 }}, function() {SHOW} end)
    describe("notch", {{ safeArea = {{ top = 1 }} }}, function() {SHOW} end)"""
    run = desk.suite(own + SHOW, *engine.flags, "--matrix=window=390x844", "--matrix=language=de", **GAME)
    suffix = " [language=de] [window=390x844]"
    assert seen(run) == {
        "own > play" + suffix: "400x300 2 0 Hallo",
        "play" + suffix: "390x844 1 0 Hallo",
        "plain" + suffix: "390x844 1 0 Hallo",
    }, run.text
    assert len(run.of("skip")) == 3
