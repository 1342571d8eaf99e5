"""Fingers, the mouse, a gamepad's buttons and typing, as a game's scripts see them."""
from harness import playing, thing

WATCHER = """function update(self)
  local seen = {}
  for index = 1, input.touchCount() do seen[index] = string.format("%d:%.0f,%.0f:%s", input.touch(index)) end
  if input.pointerPressed() then seen[#seen + 1] = string.format("press:%.0f", input.pointer().x) end
  if input.pointerDown("right") then seen[#seen + 1] = "right" end
  if InputActions.getSingleton():pressed("jump") then seen[#seen + 1] = "jump" end
  if input.gamepadButton("dpleft") then seen[#seen + 1] = "dpleft" end
  shared.seen = shared.seen or {}
  shared.seen[#shared.seen + 1] = #seen > 0 and table.concat(seen, " ") or nil
end"""
GAME = {"files": {"scripts/watcher.component.lua": WATCHER}, "objects": [thing("W", {"watcher": {}})]}

#: What a test does, and what the game sees in each frame in which it sees anything.
GESTURES = {
    "t.touch({ 10, 20 })": '"0:10,20:began press:10", "0:10,20:ended"',
    "t.touch(Vector2(10, 20), 2)": '"0:10,20:began press:10", "0:10,20:moved", "0:10,20:ended"',
    "t.drag({ 0, 0 }, { dx = 40 }, 2)": '"0:0,0:began press:0", "0:20,0:moved", "0:40,0:moved", "0:40,0:ended"',
    "t.pinch({ 100, 5 }, 20, 80, 1)": """"0:90,5:began 1:110,5:began press:90", "0:60,5:moved 1:140,5:moved",
        "0:60,5:ended 1:140,5:ended" """,
    "t.fingerDown({ 1, 2 }) t.touch({ 3, 4 }) t.fingerUp()": """"0:1,2:began press:1", "0:1,2:moved",
        "0:1,2:moved 1:3,4:began", "0:1,2:moved 1:3,4:ended", "0:1,2:moved", "0:1,2:ended" """,
    "t.click({ x = 7, y = 8 })": '"press:7"',
    "t.mouseDown({ 1, 1 }, 'right') t.mouseUp('right')": '"right", "right"',
    "t.padTap('jump') t.padTap('south')": '"jump", "jump"',
    "t.padDown('dpleft') t.padUp('dpleft')": '"dpleft", "dpleft"',
    "t.fingerDown({ 1, 2 }) shared.seen = {}": "",
    "t.waitFrames(3) t.eq(input.pointer().x, 0)": "",
}
SOURCE = playing(
    "".join(f'play("{act}", function(t) {act} t.eq(shared.seen, {{ {seen} }}) end)\n' for act, seen in GESTURES.items())
)


def test_scripts_see_each_gesture_frame_by_frame(desk):
    desk.suite(SOURCE, "--strict", mode="-j1", **GAME).assert_passed(len(GESTURES))


def test_scripts_see_the_same_on_orkige(desk, engine):
    desk.suite(SOURCE, "--strict", *engine.flags, mode="-j1", **GAME).assert_passed(len(GESTURES))


def test_a_gesture_that_no_hand_could_make_is_an_error(desk):
    mistakes = {
        "t.touch({ 1281, 0 })": "1281, 0 is outside the window, which is 1280x720",
        "t.drag({ 9, 9 }, { dx = -10 })": "outside the window",
        "t.touch(5)": "the id of a widget or a position",
        "t.touch('none')": "there is no such widget",
        "t.touch({ 1, 1 }, 0)": "a whole number of frames above 0",
        "t.fingerUp()": "is not down",
        "t.fingerDown({ 1, 1 }) t.fingerDown({ 2, 2 })": "is down already",
        "t.fingerDown({ 1, 1 }, 11)": "a finger from 1 to 10",
        "t.pinch({ 99, 9 }, 10)": "the first and the last distance",
        "t.padTap('fly')": "neither an action nor a gamepad's button",
        "t.type('abc')": "no text entry that takes input has the focus",
    }
    run = desk.suite(playing("".join(f'play("{act}", function(t) {act} end)\n' for act in mistakes)))
    for act, message in mistakes.items():
        assert run[act]["status"] == "error" and message in run[act]["message"], run.text


WIDGETS = playing(
    """local V, factory, gui = Vector2
local function start() factory = GuiFactory() gui = GuiManager(factory, "gui_default", "General") end
play("typing", function(t)
  start()
  local entry = factory:createTextEntry("name", "panel", 9, "", V(0, 0), V(200, 40), "", 0, 5)
  t.type("name", "Zoë") t.tap("HOME") t.type("Dr. Who")
  t.eq(entry:getText(), "DrZoë")
  t.touch({ 500, 500 })
  t.falsy(entry:isFocused())
end)
play("a slider", function(t)
  start()
  local slider = factory:createSlider("s", "v", "panel", 9, "", V(0, 0), 4, V(400, 40), "", 1)
  slider:setItemsString("a|b|c|d")
  t.drag("s", { dx = 500 })
  t.eq(slider:getSelectedItem(), "d")
end)
play("a second finger", function(t)
  start()
  local jump = factory:createButton("jump", "button", 9, "", V(900, 600), 4, V(0, 0), "", 0, false, 0)
  t.fingerDown({ 100, 600 }) t.touch("jump")
  t.truthy(jump:wasClicked())
end)"""
)


def test_widgets_take_typing_dragging_and_a_second_finger(desk):
    desk.suite(WIDGETS, "--strict").assert_passed(3)


def test_orkige_skips_what_its_player_cannot_be_given(desk, engine):
    assert set(desk.suite(WIDGETS, *engine.flags).statuses.values()) == {"skip"}


def test_gestures_follow_each_other_in_a_world_that_is_ticked_by_hand(desk):
    source = """test("two taps", function(t)
      local w = t.privateWorld({ scene = "scenes/main.oscene" })
      t.touch({ 1, 1 }) t.touch({ 2, 2 })
      for _ = 1, 6 do w:tick() end
      t.eq(#w.shared.seen, 4)
    end)
    test("no tick", function(t) t.privateWorld() t.touch({ 1, 1 }) end)"""
    run = desk.suite(source, **GAME)
    run.assert_passed(2)
    assert len(run.warnings) == 1 and "the game never saw t.touch" in run.warnings[0]
