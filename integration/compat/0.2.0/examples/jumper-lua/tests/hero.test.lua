-- Play-mode tests: each gets the level afresh, and the game runs while the test waits.
local level = { scene = "scenes/main.oscene" }
local tuning = script.require("scripts/tuning.lua").load()

local function start(t)
    t.tap("RETURN")
    t.waitUntil(function() return shared.hero.grounded end, 30)
end

local function fallOffTheMeadow(t)
    local lives = shared.run.lives
    t.press("move+x")
    t.waitUntil(function() return shared.run.lives < lives end, 200)
    t.release("move+x")
end

test("the title screen ignores the controls", level, function(t)
    t.press("move+x")
    t.tap("jump")
    t.wait(0.5)
    t.eq(game.getState(), "title")
    t.near(shared.hero.x, 0, 0.01)
    t.eq(shared.hero.jumps, 0)
end)

test("walking reaches the tuned speed, and stops", level, function(t)
    start(t)
    local body = world.getRigidBody("Hero")
    t.press("move+x")
    t.wait(0.5)
    t.near(body:getLinearVelocity().x, tuning.walkSpeed, 0.1)
    t.release("move+x")
    t.wait(0.3)
    t.near(body:getLinearVelocity().x, 0, 0.01)
end)

test("a jump goes as high as the tuning says", level, function(t)
    start(t)
    local floor, top = shared.hero.y, shared.hero.y
    t.tap("jump")
    t.waitUntil(function()
        top = math.max(top, shared.hero.y)
        return shared.hero.grounded
    end, 120)
    t.near(top - floor, script.require("scripts/movement.lua").reach(tuning), 0.15)
end)

test("a jump pressed just before landing still happens", level, function(t)
    start(t)
    t.tap("jump")
    local body = world.getRigidBody("Hero")
    t.waitUntil(function() return body:getLinearVelocity().y < 0 and shared.hero.y < 1.4 end, 90)
    t.tap("jump")
    t.eq(shared.hero.jumps, 1, "still in the air")
    t.wait(tuning.jumpBuffer)
    t.eq(shared.hero.jumps, 2)
end)

test("the hero pushes a crate along", level, function(t)
    start(t)
    t.press("move-x")
    t.wait(1)
    t.truthy(world.getTransform("Crate1"):getPosition().x < -3.5)
end)

test("a fall costs a life and starts the hero again", level, function(t)
    start(t)
    fallOffTheMeadow(t)
    t.waitFrames(1)
    t.eq(shared.run.lives, tuning.lives - 1)
    t.near(shared.hero.x, 0, 0.1)
end)

test("the last fall ends the game", level, function(t)
    start(t)
    for _ = 1, tuning.lives do fallOffTheMeadow(t) end
    t.eq(game.getState(), "over")
end)
