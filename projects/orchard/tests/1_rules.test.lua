-- Lesson 1: test a module. These tests play no frames, so main.lua does not run, and each takes microseconds.
local Round = require("round")

--- A round in which every apple falls at `x`.
local function roundWithApplesAt(x)
    return Round.new(function() return x end)
end

local function untilAnAppleLands(round)
    local outcome
    repeat outcome = round:update(0.1) until outcome
    return outcome
end

test("apples fall faster with the score, up to a limit", function(t)
    t.gt(Round.fallSpeed(5), Round.fallSpeed(0))
    t.eq(Round.fallSpeed(1000), 300)
end)

describe("an apple that lands", function()
    test("in the basket scores", function(t)
        local round = roundWithApplesAt(Round.WIDTH / 2 + Round.REACH)
        t.eq(untilAnAppleLands(round), "caught")
        t.eq({ round.score, round.lives }, { 1, 3 })
    end)

    test("beside it costs a life", function(t)
        local round = roundWithApplesAt(Round.WIDTH / 2 + Round.REACH + 1)
        t.eq(untilAnAppleLands(round), "missed")
        t.eq({ round.score, round.lives }, { 0, 2 })
    end)
end)

-- `love` is the real one. Each test has a save folder of its own, and the option `save` puts files into it.
test("a damaged record counts as none", { save = { ["record.txt"] = "???" } }, function(t)
    t.eq(require("record").load(), { score = 0, name = "nobody" })
end)
