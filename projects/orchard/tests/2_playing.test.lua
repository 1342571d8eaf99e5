-- Lesson 2: play the game. With { play = true } a test gets a new game, and begins at the end of its first frame. It
-- sees the game's globals, such as `game`. Time passes only while it waits, 1/60 s for each frame.

test("the game opens on its title", { play = true }, function(t)
    t.eq(game.screen, "title")
    t.truthy(t.visible("Best: 0"), "the text on the screen")
end)

-- The options of a describe, and its hooks, apply to each test in it.
describe("in a round", { play = true }, function()
    beforeEach(function(t) t.tap("return") end)

    test("the basket moves while a key is held", function(t)
        local before = game.round.basket
        t.press("right")
        t.waitFrames(30)
        t.release("right")
        t.near(game.round.basket, before + 150)
    end)

    test("the basket never leaves the screen", function(t)
        t.always(function() return game.round.basket > 0 end)
        t.press("left")
        t.wait(3)
    end)

    -- Where the apples fall is random, but it is the same each time that this test runs. Try --seed 7 for other apples.
    test("a caught apple scores, and chimes", function(t)
        t.watch("apples", function() return game.round.apples end)
        t.waitUntil(function() return game.round.apples[1] end)
        game.round.basket = game.round.apples[1].x
        t.waitUntil(function() return game.round.score == 1 end, "the catch")
        -- `chime` is a local of main.lua. Nothing is heard, but a Source knows whether it plays.
        t.truthy(t.upvalue("chime"):isPlaying())
    end)

    -- A stub lasts until its test ends.
    test("three misses end it", function(t)
        t.stub(game.round, "random", 40)
        t.waitUntil(function() return game.screen == "title" end)
        t.eq(game.round.lives, 0)
    end)
end)
