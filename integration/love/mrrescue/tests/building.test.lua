local rescue = require("tests.rescue")

describe("the hero", { play = true, frames = 1200 }, function()
    beforeEach(rescue.start)

    test("jumps, and lands again", function(t)
        t.waitUntil(function() return player.onGround end)
        local floor = player.y
        t.tap("s")
        t.wait(0.2)
        t.lt(player.y, floor - 10)
        t.waitUntil(function() return player.onGround end)
        t.near(player.y, floor, 0.1)
    end)

    test("uses water while he sprays", function(t)
        t.press("d")
        t.wait(1)
        t.lt(player.water, player.water_capacity)
        t.screenshot("spraying")
    end)

    test("carries whom he grabs", function(t)
        local human = map.humans[1]
        player:warp(human.x, human.y)
        t.tap("a")
        t.eq({ player.state, human.state }, { PS_CARRY, HS_CARRIED })
    end)

    test("scores for someone who is outside", function(t)
        map.humans[1].x = -100
        t.waitFrames(2)
        t.eq({ saved, score }, { 1, 250 })
    end)

    test("pauses the fire with escape", function(t)
        t.tap("escape")
        local before = time
        t.wait(1)
        t.eq({ state, time }, { STATE_INGAME_MENU, before })
    end)
end)
