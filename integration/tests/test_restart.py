"""t.restart quits the game and starts it again."""
from harness import PLAY, body, playing, scene, thing

GAME = """function init(self)
  cvar.registerNumber("speed", 1)
  self.gui = GuiManager(GuiFactory(), "gui_default", "General")
  world.get("Game"):setPersistent(true)
  shared.starts, _G.starts = (shared.starts or 0) + 1, (_G.starts or 0) + 1
  shared.coins = save.getNumber("coins", 0)
end
function shutdown(self) if save.has("careful") then save.flush() end end"""
PROJECT = {
    "objects": [thing("Game", {"game": {}}), body("Ball", [0, 5, 0], bodyType=2)],
    "files": {"scripts/game.component.lua": GAME, "scenes/other.oscene": scene(thing("Other"))},
}


def test_only_what_was_flushed_survives(desk):
    source = playing(
        """
play("unflushed", function(t) save.set("coins", 5) t.restart() t.eq(shared.coins, 0) end)
play("flushed", function(t) save.set("coins", 5) save.flush() save.set("coins", 6) t.restart() t.eq(shared.coins, 5) end)
play("flushed on quitting", function(t) save.set("coins", 5) save.set("careful", true) t.restart() t.eq(shared.coins, 5) end)
play("progress", function(t)
  local levels = LevelManager.getSingleton()
  levels:setResumeLevel(1) levels:saveProgress() levels:setResumeLevel(2)
  t.restart()
  t.eq(LevelManager.getSingleton():resumeLevel(), 1)
end)
describe("a preset", { save = { coins = 3 }, cvars = { speed = 4 } }, function()
  play("counts as on disk", function(t)
    save.remove("coins") cvar.set("speed", "9")
    t.restart()
    t.eq({ shared.coins, cvar.getNumber("speed") }, { 3, 4 })
  end)
end)"""
    )
    desk.suite(source, "--strict", **PROJECT).assert_passed(5)


def test_the_game_starts_as_it_first_did(desk):
    source = playing(
        """local function look(t)
  t.waitFrames(20)
  return { shared.starts, _G.starts, world.getTransform("Ball"):getPosition().y, game.getState(), input.touchCount() }
end
play("again", function(t)
  local first = look(t)
  PhysicsWorld.getSingleton():setGravity(Vector3(0, 9, 0)) world.setTimeScale(2) game.setState("over")
  world.loadScene("scenes/other.oscene") t.fingerDown({ 1, 1 })
  t.restart()
  t.eq(look(t), first)
  t.falsy(world.exists("Other"))
  t.touch({ 1, 1 })
end)"""
    )
    desk.suite(source, "--strict", "--check-determinism", **PROJECT).assert_passed(1)


def test_a_frameless_test_cannot_restart(desk):
    run = desk.suite('test("a", function(t) t.restart() end)')
    assert run["a"]["status"] == "error" and "t.restart needs a play-mode test" in run["a"]["message"]


def test_orkige_skips_a_restart(desk, engine):
    assert desk.suite(f'test("a", {PLAY}, function(t) t.restart() end)', *engine.flags).statuses == {"a": "skip"}
