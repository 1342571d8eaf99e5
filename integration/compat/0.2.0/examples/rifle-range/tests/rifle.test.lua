-- Read this file first: it tests one component, with no scene and no frame loop.
--
-- The shared world is made once for this file. Nothing in it moves until a test ticks it, so a test says
-- exactly how much time passes.
describe("the rifle", { tags = { "weapons" } }, function()
    local w, gun, rifle

    beforeEach(function(t)
        w = t.sharedWorld()
        gun = w:spawn("Gun")
        -- The table sets the script's `properties`, and its `init` has run when this returns.
        rifle = gun:attach("rifle", { roundsPerMinute = 600, magazine = 3 })
    end)

    -- Without this the gun would still be removed after each test, but with a warning that names it.
    afterEach(function() gun:destroy() end)

    it("starts with a full magazine", function(t)
        -- The fields of the script's `self` read through.
        t.eq(rifle.rounds, 3)
    end)

    it("fires again only after its cooldown", function(t)
        -- The script's functions are methods.
        t.truthy(rifle:fire())
        w:tick() -- one whole frame of 1/512 s
        t.falsy(rifle:fire())
        w:tick(0.1) -- and one of 0.1 s
        t.truthy(rifle:fire())
    end)

    it("fires while SPACE is held, and never owes rounds", function(t)
        -- This is checked after every tick from here on.
        t.always(function() return rifle.rounds >= 0 end)
        t.press("SPACE")
        for _ = 1, 10 do w:tick(0.1) end
        t.eq(rifle.shots, 3)
    end)

    it("kicks in the hand", function(t)
        -- The game's scripts see a spy or a stub, until the test ends.
        local kicks = t.spy(haptics, "play")
        rifle:fire()
        t.eq(kicks.calls, { { 0.5, 20 } })
    end)

    -- Describes nest, and the outer hooks run first.
    describe("when it is empty", function()
        beforeEach(function() rifle.rounds = 0 end)

        it("does not fire", function(t) t.falsy(rifle:fire()) end)

        it("reloads in its own time", function(t)
            t.tap("R")
            w:tick(1)
            t.eq(rifle.rounds, 0)
            w:tick(0.5)
            t.eq(rifle.rounds, 3)
        end)

        -- A known gap: this counts as passing while it fails, and fails once it passes.
        it("reloads by itself", { xfail = "there is no automatic reload yet" }, function(t)
            rifle:fire()
            w:tick(2)
            t.gt(rifle.rounds, 0)
        end)
    end)

    it("refuses a fire rate of zero", function(t)
        -- Otherwise a script's error fails the test, at the script's line.
        t.expectScriptError("roundsPerMinute must be above 0")
        w:spawn("Dud", { parent = "Gun" }):attach("rifle", { roundsPerMinute = 0 })
    end)
end)
