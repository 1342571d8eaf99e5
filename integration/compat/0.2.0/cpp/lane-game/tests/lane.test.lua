describe("the lane", { scene = "start" }, function()
    it("moves while run is held", function(t)
        t.press("run")
        t.waitFrames(5)
        t.eq(t.position(), 15)
    end)

    it("fails", function(t) t.gt(t.position(), 10) end)
end)

it("refuses an unknown action", function(t)
    t.errors(function() t.press("fly") end, "no action of this engine")
end)

it("has a bad scene", { scene = "project.orkproj" }, function(t) t.fail() end)
