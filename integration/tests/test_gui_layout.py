"""What a player can see and reach: hit testing, t.visible, and the checks of a layout."""
import subprocess

import pytest
from harness import PLAY

PRELUDE = f"""local V, factory, gui = Vector2
local function play(name, body, options)
  options = options or {{}}
  options.scene = ({PLAY}).scene
  test(name, options, function(t)
    factory = GuiFactory()
    gui = GuiManager(factory, "gui_default", "General")
    body(t)
  end)
end
local function button(id, x, y, z, text)
  return factory:createButton(id, "button", 9, text or "OK", V(x, y), 4, V(100, 40), "", z or 0, false, 0)
end
local function panel(id, x, y, z) return factory:createDecorWidget(id, "panel", V(x, y), V(100, 40), "", z) end
local function scrolled(count)
  local view = factory:createScrollView("view", V(0, 100), V(200, 100), "", 3)
  local content = panel("content", 0, 0, 3)
  view:setPivot(0, 0); content:setParent(view); content:setLayoutGroup("vertical")
  for index = 1, count do button("row" .. index, 0, 0, 3):setParent(content) end
  return view
end
"""

#: What a test does before it clicks 'b', and a part of the reason why it cannot.
OBSTACLES = {
    "off the screen": 'button("b", 5000, 0)',
    "off the screen: it is 100x40 at 1280, 720": 'button("b", 0, 0):setAnchorPreset("bottomright")',
    "covered by 'over'": 'button("b", 0, 0); panel("over", 0, 0, 1)',
    "covered by 'later'": 'button("b", 0, 0); button("later", 0, 0)',
    "covered by 'ghost'": 'button("b", 0, 0); button("ghost", 0, 0, 1):setGroupAlpha(0.1)',
    "clipped by 'view'": 'scrolled(4); button("b", 0, 0, 3):setParent(gui:findWidget("content"))',
    "clipped by 'view': it is 100x40 at 500": 'scrolled(1); button("b", 500, 0, 3)',
    "its ancestor 'p' is disabled": 'button("b", 0, 0, 1):setParent(panel("p", 0, 0, 0)); gui:findDecor("p"):setEnabled(false)',
}

REACHABLE = """
play("a click finds the part that shows", function(t)
  local half, under = button("half", 1230, 0), button("under", 0, 100)
  button("over", 30, 100, 1)
  t.click("half"); t.click("under")
  t.eq({ half:wasClicked(), under:wasClicked(), gui:findButton("over"):wasClicked() }, { true, true, false })
end)
play("a child, a label and a faint panel cover nothing", function(t)
  local b = button("b", 0, 0)
  panel("icon", 0, 0, 1):setParent(b); panel("haze", 0, 0, 2):setAlpha(0.3)
  factory:createLabel("l", 48, "WWWW", V(0, 0), "", 5, true)
  t.click("b")
  t.truthy(b:wasClicked())
end)
play("a row is reached by dragging", function(t)
  local view = scrolled(5)
  t.eq({ t.visible("row1"), t.visible("row5"), t.visible("none") }, { true, false, false })
  t.drag("view", { dy = -140 })
  t.waitUntil(function() return view:getScroll() == -100 end, 500)
  t.click("row5")
  t.eq({ t.visible("row1"), gui:findButton("row5"):wasClicked() }, { false, true })
end)
play("a stepper is worked by its arrow", function(t)
  local menu = factory:createSelectMenu("m", "v", "panel", 9, "", V(0, 0), 4, V(300, 40), "", 0)
  menu:setItemsString("a|b|c")
  t.click("m"); t.touch("m")
  t.eq(menu:getSelectedItem(), "c")
end)
play("a tidy screen", function(t)
  panel("back", -50, 0, 0); button("a", 0, 0, 1); button("b", 100, 0, 1); button("hidden", 50, -20, 2):setGroupAlpha(0)
  scrolled(9)
  t.onScreen(); t.noOverlap()
  t.eq(t.rect("b"), { x = 100, y = 0, width = 100, height = 40 })
end)
"""


def check_clicks(desk, *flags):
    source = "".join(f'play("{why}", function(t) {make} t.click("b") end)\n' for why, make in OBSTACLES.items())
    run = desk.suite(PRELUDE + source + REACHABLE, *flags)
    assert [name for name, status in run.statuses.items() if status != "pass" and name not in OBSTACLES] == [], run.text
    for why in OBSTACLES:
        assert run[why]["status"] == "error" and why in run[why]["message"], run.text


def test_a_click_goes_through_hit_testing(desk):
    check_clicks(desk)


def test_a_click_goes_through_hit_testing_on_orkige(desk, engine):
    check_clicks(desk, *engine.flags)


#: A check that must fail, and a part of its message.
FAULTS = {
    "'b' is 100x40 at 1200, 0, and leaves the window": 'button("b", 1200, 0) t.onScreen()',
    "leaves the safe area, 1280x673 at 0, 47": 'button("b", 0, 20) t.onScreen("b")',
    "'row5' is not drawn: it is clipped": 'scrolled(5) t.onScreen("row5")',
    "'b' cannot be checked: it is hidden": 'button("b", 0, 50):setGroupAlpha(0) t.onScreen("b")',
    "'a', 100x40 at 0, 0, overlaps 'b'": 'button("a", 0, 0) button("b", 99, 39) t.noOverlap()',
    "overlaps 'l'": 'button("a", 0, 0) factory:createLabel("l", 9, "x", V(90, 9), "", 0, true) t.noOverlap()',
    '"Einstellungen" is 142 pixels wide, and has 100': 'button("b", 0, 0, 0, "Einstellungen") t.textFits()',
    "font 9 has no 'ü'": 'button("b", 0, 0, 0, "Menü") t.textFits("b")',
    "is 54 pixels high, and has 20": """local l = factory:createLabel("l", 9, "one two six", V(0, 0), "", 0, true)
        l:setWrap(true) l:setSizeDelta(50, 20) t.textFits()""",
    "has nothing to check": "t.noOverlap()",
}


def test_each_check_of_a_layout_can_fail_and_says_why(desk):
    source = "".join(
        f"play([[{why}]], function(t) {check} end, {{ safeArea = {{ top = {47 if 'safe' in why else 0} }} }})\n"
        for why, check in FAULTS.items()
    )
    run = desk.suite(PRELUDE + source)
    for why in FAULTS:
        assert run[why]["status"] == "fail" and why in run[why]["message"], run.text


def test_a_check_that_orkige_cannot_make_is_a_skip(desk, engine):
    source = """play("text", function(t) button("b", 0, 0) t.textFits() end)
    play("label", function(t)
      local label = factory:createLabel("l", 9, "x", V(0, 0), "", 0, true)
      label:setAlignment(4); label:setAnchorPreset("stretchall")
      t.onScreen()
    end)"""
    assert desk.suite(PRELUDE + source, *engine.flags).statuses == {"text": "skip", "label": "skip"}


def test_what_would_crash_orkige_is_an_error(desk):
    source = """play("markup", function(t)
      local label = factory:createLabel("l", 9, "", V(0, 0), "", 0, true)
      label:setTextMarkup(true)
      t.errors(function() label:getSize() end, "whose markup has no text")
      t.errors(function() factory:createDecorWidget("d", "none.png", V(0, 0), V(0, 0), "", 0) end, "no size of its own")
    end)"""
    desk.suite(PRELUDE + source).assert_passed(1)


TRUE_TYPE = """test("size", function(t)
  local factory = GuiFactory()
  local gui = GuiManager(factory, "ui", "OrkigeProject")
  local size = factory:createLabel("l", 9, "Wide text", Vector2(0, 0), "", 0, true):getSize()
  t.near(size.x, %s, 0.01); t.near(size.y, 20, 0.01)
end)"""


def test_the_font_that_comes_with_orkige_has_its_measurements(desk):
    files = {"assets/ui.ogui": "[Font.9]\nttf Nunito-Regular.ttf\nsize 20\n"}
    desk.suite(TRUE_TYPE % 63.181, files=files).assert_passed(1)


def test_a_projects_own_font_is_measured_and_a_cut_one_is_named(desk):
    listed = subprocess.run(["fc-match", "-f", "%{file}", "DejaVu Sans Mono"], capture_output=True, text=True).stdout
    if not listed.endswith("DejaVuSansMono.ttf"):
        pytest.skip("the font DejaVu Sans Mono is not installed")
    font = open(listed, "rb").read()
    files = {"assets/ui.ogui": "[Font.9]\nttf mono.ttf\nsize 20\n"}
    # Each of its characters is 1233 units wide, and its line is 2384 high.
    desk.suite(TRUE_TYPE % "9 * 20 * 1233 / 2384", files={**files, "assets/mono.ttf": font}).assert_passed(1)
    run = desk.suite(TRUE_TYPE % 0, files={**files, "assets/mono.ttf": font[:9000]})
    assert run.code == 1 and "'mono.ttf' is missing or is not a whole TrueType file" in run.warnings[0]


FINGERS = """
play("a finger dismisses a light modal before its button is released", function(t)
  gui:showModal("m", true)
  local ok = button("ok", 10, 10, gui:getModalContentZ("m"))
  local clicks = 0
  events.subscribe("gui.clicked", function() clicks = clicks + 1 end)
  gui:registerModalWidget("m", "ok")
  t.touch("ok")
  t.eq({ clicks, gui:isModalActive() }, { 0, false })
end)
play("a scroll view clips a stranger on its layer", function(t)
  scrolled(1); button("hud", 900, 20, 3)
  t.errors(function() t.onScreen() end, "'hud' is not drawn")
end)
"""
FAINT = """
play("what is too faint or has no size cannot be seen", function(t)
  panel("faint", 0, 0, 0):setAlpha(0.01); button("gone", 200, 0):setRenderScale(0, 0)
  t.eq({ t.visible("faint"), t.visible("gone") }, { false, false })
end)
play("a touch returns with a dialog's result", function(t)
  local id, result = gui:showConfirm("Quit", "Sure?", "Yes", "No"), nil
  events.subscribe("gui.dialogResult", function(event) result = event.result end)
  t.touch(id .. ".yes")
  t.eq(result, 1)
end)
play("a disabled entry takes no text", function(t)
  local entry = factory:createTextEntry("e", "panel", 9, "", V(0, 0), V(200, 40), "", 0, 0)
  t.click("e"); entry:setEnabled(false)
  t.errors(function() t.type("abc") end, "no text entry that takes input")
end)
test("typing follows its click in a world that is ticked by hand", function(t)
  local w = t.privateWorld()
  factory = GuiFactory()
  gui = GuiManager(factory, "gui_default", "General")
  for y, id in ipairs({ "e", "f" }) do factory:createTextEntry(id, "panel", 9, "", V(0, y * 50), V(200, 40), "", 0, 0) end
  t.type("e", "one"); t.type("f", "two")
  for _ = 1, 8 do w:tick() end
  t.eq({ t.text("e"), t.text("f") }, { "one", "two" })
end)
"""


def test_the_verbs_do_and_see_no_more_than_a_player(desk):
    desk.suite(PRELUDE + FINGERS + FAINT, "--strict").assert_passed(6)


def test_a_player_can_do_no_more_on_orkige(desk, engine):
    desk.suite(PRELUDE + FINGERS, *engine.flags).assert_passed(2)
