-- Every file under tests/ whose name ends in .test.lua is run. Try `orkige-testd run --watch`, and break this one.

-- Your own code comes from a library: local movement = script.require("scripts/movement.lua")
local function approach(value, target, step)
    if value < target then return math.min(value + step, target) end
    return math.max(value - step, target)
end

test("approach moves by one step", function(t)
    t.near(approach(0, 1, 0.25), 0.25)
end)

test("approach never overshoots", function(t)
    t.eq(approach(4, 5, 2), 5)
    t.eq(approach(5, 4, 2), 4, "from above")
end)

-- A test that names a scene plays it frame by frame:
--
-- test("a jump leaves the ground", { scene = "scenes/main.oscene" }, function(t)
--     t.tap("jump")
--     t.wait(0.3)
--     t.truthy(shared.hero.y > 1.5)
-- end)
