-- The game on a phone and on a tablet, played by touch alone.
local maze = script.require("tests/maze.lua")

local DEVICES = {
    { "a phone", { window = "1170x2532", scale = 2, safeArea = { top = 141, bottom = 102 } } },
    { "a tablet", { window = "2360x1640", scale = 2 } },
}

--- Returns a function that holds a finger on one side of the screen, or lifts it.
---@param t table
---@return fun(side: integer)
local function finger(t)
    local engine, isDown = Engine.getSingleton(), false
    return function(side)
        local place = { engine:getWindowWidth() * (0.5 + side * 0.4), engine:getWindowHeight() / 2 }
        if side == 0 then t.fingerUp() elseif isDown then t.fingerMove(place) else t.fingerDown(place) end
        isDown = side ~= 0
    end
end

for _, device in ipairs(DEVICES) do
    describe("on " .. device[1], device[2], function()
        for _, screen in ipairs({ { "menu", { scene = maze.MENU } }, { "HUD", maze.level(0) } }) do
            it("the " .. screen[1] .. " can be read", screen[2], function(t)
                t.onScreen()
                t.noOverlap()
                t.textFits()
            end)
        end

        it("a level is solved, and is still solved after a restart", { scene = maze.MENU }, function(t)
            t.touch("play")
            t.waitUntil(function() return game.getState() == "playing" end, 10)
            maze.solve(t, finger(t))
            t.restart()
            t.eq(t.text("progress"), "Next: The Latch")
        end)

        it("the HUD leads back to the menu", maze.level(0), function(t)
            t.touch("leave")
            t.truthy(t.visible("play"))
        end)
    end)
end
