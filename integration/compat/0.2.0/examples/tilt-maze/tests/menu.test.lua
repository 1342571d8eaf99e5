-- `save` is in place before the menu's `init`, so each test picks the player that it needs.
local maze = script.require("tests/maze.lua")

---@param t table
---@param button string
---@return string status what the HUD then says
local function start(t, button)
    t.click(button)
    t.waitUntil(function() return game.getState() == "playing" end, 10)
    return t.text("status")
end

describe("the menu", { scene = maze.MENU }, function()
    it("does not let a new player continue", function(t)
        t.eq(t.text("progress"), "Lean to roll the marble home")
        t.errors(function() t.click("continue") end, "disabled")
    end)

    it("continues at the furthest level", { save = { ["level.resume"] = 1 } }, function(t)
        t.eq(t.text("progress"), "Next: The Latch")
        t.eq(start(t, "continue"), "The Latch: 0 moves, par 3")
    end)

    it("takes a save from beyond the last level", { save = { ["level.resume"] = 9 } }, function(t)
        t.eq(start(t, "continue"), "The Sieve: 0 moves, par 3")
    end)

    it("starts the first level, and comes back from it", function(t)
        t.eq(start(t, "play"), "Switchback: 0 moves, par 3")
        t.tap("leave")
        t.waitUntil(function() return game.getState() == "menu" end, 10)
        t.eq(t.text("title"), "Tilt Maze")
    end)
end)
