-- Lesson 3: the mouse, a finger and a gamepad. The game gets their events, and can poll them too.

describe("with", { play = true }, function()
    test("a mouse, only a click on the button starts a round", function(t)
        t.click({ 20, 20 })
        t.eq(game.screen, "title")
        t.click({ 240, 210 })
        t.eq(game.screen, "playing")
    end)

    test("a finger, the basket follows it", function(t)
        t.touch({ 240, 210 })
        t.fingerDown({ 100, 300 })
        t.wait(1)
        t.near(game.round.basket, 100, 1)
    end)

    test("a gamepad, half a tilt of the stick is half the speed", { gamepad = true }, function(t)
        t.padTap("a")
        t.axis("leftx", 0.5)
        t.waitFrames(60)
        t.near(game.round.basket, 240 + 150)
    end)
end)
