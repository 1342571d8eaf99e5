-- Every level, by input alone.
local maze = script.require("tests/maze.lua")

for index = 0, 2 do
    test(("level %d is solved at par with a stick"):format(index + 1), maze.level(index), function(t)
        local levels = LevelManager.getSingleton()
        maze.solve(t, function(side) t.axis("lean", side) end)
        t.eq(levels:bestMoves(index), levels:levelPar(index))
    end)
end

local VETERAN = { ["level.resume"] = 2, ["level.best.0"] = 2 }

test("a replay loses no progress", maze.level(0, { save = VETERAN }), function(t)
    local levels = LevelManager.getSingleton()
    maze.solve(t, function(side) t.axis("lean", side) end)
    t.eq({ levels:resumeLevel(), levels:bestMoves(0) }, { 2, 2 })
end)

-- The test goes on through four scene switches.
test("the whole game is solved by tilting", { scene = maze.MENU, frames = 2000 }, function(t)
    local levels = LevelManager.getSingleton()
    t.click("play")
    t.waitUntil(function() return game.getState() == "playing" end, 10)
    for index = 0, levels:count() - 1 do
        t.eq(levels:resumeLevel(), index)
        t.eq(t.text("status"), levels:levelName(index) .. ": 0 moves, par 3")
        maze.solve(t, function(side) t.tilt(side * 1.2) end)
    end
    t.eq(t.text("progress"), "Every level solved")
end)
