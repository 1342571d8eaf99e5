"""The GUI model, through game scripts and the verbs t.click and t.text."""
import pytest
from harness import PLAY, scene, thing

ATLAS = (
    "\ufeff[Font.9]\r\nlineheight 20\r\nspacelength 5\r\nrange 97 97\r\nglyph_97 0 0 9 20 10\r\n[Sprites]\r\n"
    + "".join(f"{name} 0 0 64 24\r\n" for name in ["plate", "plate_off", "button", "panel"])
)

PRELUDE = f"""
local V = Vector2
local factory, gui
local function start() factory = GuiFactory(); gui = GuiManager(factory, "ui", "OrkigeProject") end
local function play(name, body) test(name, {PLAY}, function(t) start(); body(t) end) end
local made = 0 local function make(kind, id, z) made = made + 1
  return factory["create" .. kind](factory, id, "plate", 9, id, V(0, 30 * made), 4, V(0, 0), "", z or 1)
end
local function raises(t, text, fn, ...)
  local ok, message = pcall(fn, ...)
  t.eq(ok, false)
  if not message:find(text, 1, true) then error(message) end
end
local function heard(name)
  local all = {{}}
  events.subscribe("gui." .. name, function(e) all[#all + 1] = e end)
  return all
end
"""


def passes(desk, source, files=None):
    run = desk.suite(PRELUDE + source, files={"assets/ui.ogui": ATLAS, **(files or {})})
    run.assert_passed()
    return run


def test_widgets(desk):
    passes(
        desk,
        """
play("measuring", function(t)
  local label = factory:createLabel("l", 9, "aa a\\na", V(0, 7), "", 1, false)
  t.eq({ label:getSize().x, label:getSize().y }, { 45, 20 })
  label:centerHorizontal()
  t.eq(label:getPosition().x, 617)
  t.eq(make("Button", "b"):getSize().x, 64)
  raises(t, "'absent.ogui' is not in the project", factory.createLabel, factory, "m", 9, "a", V(0, 0), "absent", 1)
  raises(t, "font 1, which the atlas 'ui' lacks", factory.createLabel, factory, "m", 1, "a", V(0, 0), "", 1)
  t.eq(GuiLabel.LabelAlignment.LA_CENTER, 4)
end)
play("handles", function(t)
  local label = factory:createLabel("l", 9, "a", V(0, 0), "", 1, false)
  raises(t, "widget 'l' is a GuiLabel", label.getText, label)
  t.isnil(make("Button", "l"))
  local b = make("Button", "b")
  b:setParent(label)
  raises(t, "cycle", label.setParent, label, b)
  t.eq(gui:findButton("l"), nil)
  t.eq(gui:destroyWidget("l"), true)
  raises(t, "widget handle is dead (GuiLabel 'l')", label.setText, label, "x")
  t.eq(b:getEffectiveAlpha(), 1)
  raises(t, "already exists", start)
  local bar = make("ProgressBar", "p")
  for given, kept in pairs({ [10.2] = 11, [1e30] = 100, [-4] = 0 }) do
    bar:setProgress(given)
    t.eq(bar:getProgress(), kept)
  end
end)
play("clicks", function(t)
  local clicked, toggled, changed = heard("clicked"), heard("toggled"), heard("valueChanged")
  local b = make("Button", "b")
  make("CheckBox", "c")
  factory:createSlider("s", "s.b", "plate", 9, "Volume", V(0, 200), 4, V(99, 20), "", 1):setItemsString("a | b | c")
  t.click("b"); t.click("c"); t.click("s"); t.click("s", 2); t.click("s")
  t.eq({ b:wasClicked(), b:wasClicked(), b:getState() }, { true, false, GuiButton.ButtonState.BS_OVER })
  t.eq(clicked, { { id = "b" } })
  t.eq(toggled, { { id = "c", state = true } })
  t.eq(changed, { { id = "s", value = 1 }, { id = "s", value = 2 } })
  t.eq(t.text("s"), "c")
  raises(t, "no item 3", t.click, "s", 3)
end)
play("refusals", function(t)
  local b, panel = make("Button", "start"), make("ProgressBar", "panel", 2)
  b:setParent(panel)
  local function refused(why) raises(t, why, t.click, "start") end
  raises(t, 'did you mean "start"', t.click, "strat")
  raises(t, "there are panel, start", t.text, "zzzzzzzzz")
  raises(t, "not interactive", t.click, "panel")
  panel:setGroupAlpha(0.01); refused("ancestor 'panel'"); panel:setGroupAlpha(1)
  panel:setEnabled(false); refused("'panel' is disabled"); panel:setEnabled(true)
  b:getLayer():hide(); refused("layer"); b:getLayer():show()
  gui:hideAllViews(); refused("hideAllViews"); gui:showAllViews()
  gui:disableInputEvents(); refused("input events are off"); gui:enableInputEvents()
  gui:showModal("", false); refused("under the modal 'modal#1'")
end)
play("dialogs, dropdowns and toasts", function(t)
  local results = heard("dialogResult")
  local id = gui:showConfirm("Quit?", "Sure?", "Yes", "No")
  t.eq({ t.text(id .. ".title"), gui:getModalContentZ(id) }, { "Quit?", 1001 })
  t.click(id .. ".no")
  t.eq(results, { { id = id, result = 2 } })
  t.eq({ gui:getDialogResult(id), gui:getDialogResult(id), gui:widgetExists(id .. ".no") }, { 2, 0, false })
  local d = make("DropDown", "d")
  raises(t, "setItemsString", d.setItems, d, { "one", "two" })
  d:setItemsString("one|two")
  t.click("d")
  t.eq(d:isMenuOpen(), true)
  t.click("d.menu.opt1")
  t.eq({ d:getSelectedIndex(), t.text("d"), gui:getModalCount() }, { 1, "two", 0 })
  gui:showToast("a", 0.5); gui:showToast("b", 0.5)
  t.wait(0.9); t.eq(gui:isToastVisible(), true)
  t.wait(0.2); t.eq(gui:isToastVisible(), false)
end)
play("text entry", function(t)
  local submitted = heard("submitted")
  local e = factory:createTextEntry("e", "plate", 9, "name", V(0, 0), V(42, 32), "", 1, 0)
  e:setText("abcé")
  t.click("e")
  for _, key in ipairs({ "BACK", "HOME", "DELETE", "X", "RETURN" }) do t.tap(key) end
  t.waitFrames(1)
  t.eq({ submitted[1].text, e:wasSubmitted(), e:isFocused() }, { "bc", true, false })
  e:setMultiline(true); e:setText("aa aa\\naaaa")
  t.eq({ e:getLineCount(), e:getFirstVisibleLine() }, { 4, 3 })
end)
play("lists", function(t)
  local list = gui:getFactory():createListView("l", V(0, 0), V(50, 64), "", 1, 9)
  list:setVirtualized(true); list:setAnchorPreset("topleft")
  for i = 0, 99 do list:addItem("row " .. i) end
  t.waitFrames(1)
  list:setScroll(-330); t.waitFrames(1)
  t.eq({ list:getFirstMaterializedIndex(), list:getMaterializedCount(), t.text("l.item.10") }, { 9, 5, "row 10" })
  t.eq({ gui:widgetExists("l.item.0"), list:removeItem("l.item.0"), list:getItemText(0) }, { false, true, "row 1" })
  for _, odd in ipairs({ 0 / 0, math.huge, -math.huge }) do
    list:setScroll(odd); list:setItemHeight(odd); list:setSizeDelta(odd, odd); t.waitFrames(1)
  end
  list:setVirtualized(false)
  t.eq(list:getMaterializedCount(), 99)
end)
play("tweens", function(t)
  local b, done = make("Button", "b"), 0
  local first = guitween.alpha("b", 0, 1, nil, nil, function() done = done + 10 end)
  guitween.alpha("b", 0.5, 0.1, "quadOut", 0, function() done = done + 1; gui:destroyAllWidgets() end)
  guitween.move("b", 9, 9, 5)
  t.eq({ first:isActive(), guitween.scale("none", 1, 1):isActive(), guitween.show("none") }, { false, false, false })
  t.wait(0.2)
  t.eq(done, 1)
  b = make("Button", "b")
  b:setTransition("fade 0.1 | slide 40 0 0.1")
  guitween.hide("b"); t.wait(0.2)
  t.eq({ b:getGroupAlpha(), b:getPosition().x }, { 0, 40 })
  guitween.show("b"); t.wait(0.2)
  t.eq({ b:getGroupAlpha(), b:getPosition().x }, { 1, 0 })
end)
test("without waits", function(t)
  t.eq({ screens.depth(), screens.pop() }, { 0, "" })
  start()
  local b = make("Button", "b")
  t.click("b")
  t.eq(b:wasClicked(), false)
end)
""",
    )


def test_layouts_and_screens(desk):
    options = """# Options\r
[Style off]\r
enabled = no\r
[button locked]
style: off
text = Two\\nlines
parent = video
[CheckBox tabA]
sprite = plate
position = 100 0
[CheckBox tabB]
sprite = plate
position = 100 30
[Panel audio]
[Panel video]
[TabBar tabs]
tabs = tabA tabB
panels = audio video
[CheckBox easy]
sprite = plate
position = 100 60
[CheckBox hard]
sprite = plate
position = 100 90
[ToggleGroup level]
members = easy hard
allowNone = true
"""
    run = passes(
        desk,
        """
play("a layout", function(t)
  factory:loadLayout("options.oui")
  t.eq({ t.text("locked"), gui:findButton("locked"):isEnabled() }, { "Two\\nlines", false })
  t.waitFrames(1)
  local bar, group = gui:getTabBar("tabs"), gui:getToggleGroup("level")
  t.eq({ bar:pollChanged(), gui:findWidget("locked"):getEffectiveAlpha() }, { false, 0 })
  t.click("tabB")
  t.eq({ bar:pollChanged(), bar:getSelected(), gui:findWidget("locked"):getEffectiveAlpha() }, { true, 1, 1 })
  t.click("hard"); t.eq(group:getSelected(), 1)
  t.click("hard"); t.eq({ group:getSelected(), group:pollChanged() }, { -1, true })
end)
play("bad files", function(t)
  factory:loadLayout("bad.oui")
  screens.push("gone.oui")
  t.eq({ gui:widgetExists("a"), gui:widgetExists("b") }, { true, false })
  raises(t, "assets/bad.ogui:2: 'lineheight'", factory.createLabel, factory, "l", 9, "", V(0, 0), "bad", 1)
end)
play("the stack", function(t)
  local pushed = heard("screenPushed")
  screens.defineBuilder("title", function() make("Button", "go"):setExitTransition("fade 0.1") end)
  screens.push("title"); screens.push("options.oui")
  t.eq({ screens.depth(), gui:widgetExists("go"), gui:widgetExists("easy") }, { 2, true, false })
  t.wait(0.2)
  t.eq({ #pushed, gui:widgetExists("go"), gui:widgetExists("easy") }, { 2, false, true })
  local backs = 0
  screens.setBackHandler(function() backs = backs + 1; screens.setBackHandler(nil) end)
  t.tap("WEBBACK"); t.tap("WEBBACK"); t.tap("WEBBACK")
  t.eq({ backs, screens.current(), gui:widgetExists("go") }, { 1, "title", true })
end)
play("a builder that does away with the manager", function(t)
  screens.defineBuilder("a", function() screens.push("a"); gui = nil; start() end)
  screens.push("a")
  t.eq(screens.depth(), 0)
end)
""",
        {
            "assets/ui/options.oui": options,
            "assets/bad.oui": "[Label a]\n[Knob b]",
            "assets/bad.ogui": "[Font.9]\nlineheight x",
        },
    )
    assert [each for each in run.warnings if not each.startswith("tests/")][:2] == [
        "assets/bad.oui:2: 'b' is skipped, since 'Knob' is not a type of widget",
        "the layout 'gone.oui' is not in the project; none of its widgets is created",
    ]


def test_a_manager_dies_with_the_script_that_holds_it(desk):
    menu = """
local factory, gui, button
function init(self)
  factory = GuiFactory()
  gui = GuiManager(factory, "gui_default", "OrkigeProject")
  shared.builds = (shared.builds or 0) + 1
  screens.defineBuilder("menu", function()
    button = gui:getFactory():createButton("again", "", 9, "Again", Vector2(0, 0), 4, Vector2(9, 9), "", 1, false, 0)
    shared.first = shared.first or button
  end)
  screens.push("menu")
  screens.setBackHandler(function() gui:dismissAllModals() end)
  timer.after(100, function() gui:hideAllViews() end)
end
function update(self)
  if button:wasClicked() then LevelManager.getSingleton():loadScenePath("scenes/main.oscene") end
end
"""
    source = f"""
test("three scenes", {PLAY}, function(t)
  t.click("again"); t.click("again")
  t.eq(shared.builds, 3)
  t.eq(pcall(shared.first.getState, shared.first), false)
end)
test("a refusal", {PLAY}, function(t) return t.click("agin") end)
"""
    files = {"scripts/menu.component.lua": menu, "scenes/main.oscene": scene(thing("Menu", {"menu": {}}))}
    run = desk.suite(source, files=files)
    assert run.statuses == {"three scenes": "pass", "a refusal": "error"}, run.text
    assert run["a refusal"]["message"].startswith('tests/a.test.lua:7: t.click("agin"): there is no such widget')


@pytest.mark.parametrize("size, width", [("390x844", 390), ("390X844", 390), ("390xx844", 1280), ("0x844", 1280)])
def test_the_gui_and_the_engine_have_one_window(desk, monkeypatch, size, width):
    monkeypatch.setenv("ORKIGE_WINDOW_SIZE", size)
    passes(
        desk,
        f"""
play("width", function(t)
  local label = factory:createLabel("l", 9, "", V(0, 0), "", 1, false)
  label:centerHorizontal()
  t.eq(2 * label:getPosition().x, {width})
  t.eq(Engine.getSingleton():getWindowWidth(), {width})
end)""",
    )
