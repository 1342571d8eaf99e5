local function walk(t, frames)
    t.press("move+x")
    t.waitFrames(frames)
end

local function expectSteps(t, steps)
    t.eq(shared.steps, steps, "steps")
end

describe("the walker", { scene = "scenes/walk.oscene" }, function()
    it("walks", { tags = { "green" }, priority = 1 }, function(t)
        walk(t, 4)
        expectSteps(t, 4)
    end)

    it("falls short", function(t)
        walk(t, 3)
        print("three steps taken")
        expectSteps(t, 5)
    end)
end)
