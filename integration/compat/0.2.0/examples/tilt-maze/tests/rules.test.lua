-- Frameless: the arithmetic, and the files that the manifest names.
local rules = script.require("scripts/rules.lua")

describe("gravity", function()
    it("points down in a level cabinet", function(t) t.eq({ rules.gravity(0, 20, 0.5) }, { 0, -20 }) end)

    it("turns towards the lean and keeps its strength", function(t)
        local x, y = rules.gravity(-1, 20, math.pi / 6)
        t.near(x, -10)
        t.near(math.sqrt(x * x + y * y), 20)
    end)

    it("turns no further than a full lean", function(t)
        t.eq({ rules.gravity(3, 20, 0.5) }, { rules.gravity(1, 20, 0.5) })
    end)
end)

test("a move is a deliberate lean to the other side", function(t)
    local tally = rules.newTally()
    for _, lean in ipairs({ 0, 0.5, 1, 0, -0.1, 1, -0.6 }) do rules.count(tally, lean) end
    t.eq(tally.moves, 2)
end)

test("the status counts in good English", function(t)
    t.eq(rules.status("Attic", 1, 4), "Attic: 1 move, par 4")
    t.eq(rules.status("Attic", 2, 4), "Attic: 2 moves, par 4")
end)

test("the game has three levels", function(t)
    local levels = LevelManager.getSingleton()
    t.eq(levels:count(), 3)
    t.eq({ levels:levelName(0), levels:levelName(1), levels:levelName(2) }, { "Switchback", "The Latch", "The Sieve" })
end)

test("the game's own actions replace the default ones", function(t)
    local actions = InputActions.getSingleton()
    for _, name in ipairs({ "lean", "restart", "leave" }) do t.truthy(actions:hasAction(name), name) end
    t.falsy(actions:hasAction("jump"))
end)
