-- Then this one: several objects, physics, and worlds that end with the test.
describe("a shot", { tags = { "weapons", "physics" } }, function()
    it("hits what is in range, and nothing further", function(t)
        -- A private world needs no cleaning up, and several can be alive at once.
        local function hitsAt(distance)
            local w = t.privateWorld()
            -- Built-in components attach as scripts do.
            w:spawn("Wall", { position = Vector3(distance, 0, 0) }):attach("RigidBodyComponent", { bodyType = 0 })
            local rifle = w:spawn("Gun"):attach("rifle", { range = 20 })
            rifle:fire()
            return rifle.hits
        end
        t.eq({ hitsAt(20), hitsAt(21) }, { 1, 0 })
    end)

    it("hurts only the nearest target", function(t)
        -- A world can start from a scene, whose scripts have then begun.
        local w = t.privateWorld({ name = "range", scene = "scenes/range.oscene" })
        w:get("Gun"):component("rifle"):fire()
        w:tick()
        t.eq(w:get("Near"):component("target").health, 75)
        t.eq(w:get("Far"):component("target").health, 50)
    end)

    it("finds a target that has fallen into its path", function(t)
        local w = t.privateWorld()
        local crate = w:spawn("Crate", { position = Vector3(5, 4.9, 0) })
        crate:attach("RigidBodyComponent")
        local rifle = w:spawn("Gun"):attach("rifle")
        -- One long tick simulates all of its time. The globals mean the world that was last made or ticked.
        w:tick(1)
        t.near(world.getTransform("Crate"):getPosition(), Vector3(5, 0, 0), 0.1)
        rifle:fire()
        t.eq(rifle.hits, 1)
    end)

    -- With a scene it is a play-mode test: frames run by themselves, and the test waits.
    it("clears the range from one magazine", { scene = "scenes/range.oscene" }, function(t)
        t.press("SPACE")
        t.waitUntil(function() return not world.exists("Far") end, 120, "both targets going down")
        t.lt(world.get("Gun"):component("rifle").shots, 30)
    end)
end)
