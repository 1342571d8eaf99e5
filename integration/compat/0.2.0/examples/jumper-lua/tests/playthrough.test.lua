-- The whole level, by key presses alone.

--- Where to take off, where the landing must be past, and what is in the way.
local JUMPS = {
    { from = 5.4, to = 8, over = "the first gap" },
    { from = 11.4, to = 14, over = "the gap up to the ledge" },
    { from = 17.2, to = 20, over = "the drop into the yard" },
    { from = 22.2, to = 24, over = "the crate" },
    { from = 27.4, to = 29.5, over = "the last gap" },
}

test("the level can be cleared without losing a life", { scene = "scenes/main.oscene" }, function(t)
    local hero, run = shared.hero, shared.run
    local lives = run.lives
    t.tap("RETURN")
    t.eq(game.getState(), "playing")

    t.press("move+x")
    for _, jump in ipairs(JUMPS) do
        t.waitUntil(function() return hero.x >= jump.from and hero.grounded end, 120)
        print(("jumping %s from x = %.1f"):format(jump.over, hero.x))
        t.tap("jump")
        t.waitUntil(function() return hero.grounded and hero.x > jump.to or run.lives < lives end, 180)
        t.eq(run.lives, lives, "lives after " .. jump.over)
    end

    t.waitUntil(function() return game.getState() == "won" end, 120)
    t.near(save.getNumber("bestSeconds"), run.seconds)
end)
