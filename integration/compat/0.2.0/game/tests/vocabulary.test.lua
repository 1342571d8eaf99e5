-- Uses every option of a test and every hook. The tag keeps these tests out of the stored runs.
describe("the vocabulary", { tags = { "extra", "green" } }, function()
    local hooks = {}
    beforeAll(function() hooks[#hooks + 1] = "beforeAll" end)
    beforeEach(function() hooks[#hooks + 1] = "beforeEach" end)
    afterEach(function(t) t.gt(#hooks, 1) end)
    afterAll(function(t) t.eq(hooks[1], "beforeAll") end)

    it("has options", {
        scene = "scenes/walk.oscene",
        save = { best = 7 },
        cvars = { speed = 2 },
        level = 0,
        frames = 10,
        timeout = 100,
        allowScriptErrors = true,
    }, function(t)
        t.eq(hooks, { "beforeAll", "beforeEach" })
        t.eq(save.getNumber("best", 0), 7)
        t.eq(cvar.getNumber("speed"), 2)
    end)

    it("expects a failure", { xfail = "fails on purpose" }, function(t) t.eq(1, 2) end)
end)

test("is not deterministic", { tags = { "extra" }, scene = "scenes/walk.oscene" }, function(t)
    shared.clock = os.clock()
    t.tap("jump")
    t.fail("fails on purpose")
end)
