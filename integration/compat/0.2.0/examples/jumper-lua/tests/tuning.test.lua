-- These read the file that ships, through the same check that the game starts with.
local movement = script.require("scripts/movement.lua")
local tuning = script.require("scripts/tuning.lua")

test("the shipped tuning is sound", function(t)
    t.eq(tuning.problems(assert(data.readJson("data/tuning.json"))), {})
end)

test("a bad number and a misspelt name are both reported", function(t)
    local values = tuning.load()
    values.lives, values.walkSped = 0, 5
    t.eq(tuning.problems(values), { "lives must be a number from 1 to 99", "walkSped is not a setting" })
end)

test("a jump clears a crate", function(t)
    local height = movement.reach(tuning.load())
    t.truthy(height > 1.1, ("a jump is %.2f high"):format(height))
end)

-- A frameless test sees the main scene before it has started.
test("every platform is above the kill plane", function(t)
    local platforms = world.findByTag("platform")
    t.eq(#platforms, 5)
    for _, platform in ipairs(platforms) do
        t.truthy(world.getTransform(platform.id):getPosition().y > tuning.load().killHeight, platform.id)
    end
end)
