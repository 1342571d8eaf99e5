-- Lesson 4: saves and pictures.

test("a record survives a restart", { play = true, save = { ["record.txt"] = "4 Ada" } }, function(t)
    t.truthy(t.visible("Best: 4 by Ada"))
    t.tap("return")
    game.round.score, game.round.lives = 5, 0
    t.waitFrames(1)
    t.type("Zoë")
    t.tap("return")
    -- The game starts again, and has only what it saved.
    t.restart()
    t.eq(game.best, { score = 5, name = "Zoë" })
end)

-- This compares with tests/snapshots/title.png, which `orkige-testd run --update-snapshots` wrote. Change a colour in
-- main.lua and run with --html page.html to see the difference. The allowances are for another version of the renderer.
test("the title looks as it did", { play = true }, function(t)
    t.screenshot("title", { compare = true, tolerance = 16, pixels = 200 })
end)
