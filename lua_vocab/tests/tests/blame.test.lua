-- Whose fault an error is, and what may excuse it.
local ammo = script.require("scripts/ammo.lua")
local bus = script.require("scripts/bus.lua")
local helpers = script.require("tests/helpers.lua")

local PLAY = { scene = "scenes/main.oscene" }
local LAX = { scene = PLAY.scene, allowScriptErrors = true }
local KNOWN = { xfail = "a known bug" }

local function attach(t, path)
    local w = t.privateWorld()
    w:spawn("A"):attach(path)
    return w
end

test("fail: the expected text is only the line's number", function(t)
    t.errors(function() ammo.take(99) end, "4")
end)

test("fail: the expected text is only in a path inside the message", function(t)
    t.errors(function() bus.relay(ammo.take, 99) end, "ammo")
end)

test("fail: the expected text is only in a table's address", function(t)
    t.errors(function() error({ code = 7 }) end, "0x")
end)

test("pass: the expected text is in a raised table", function(t)
    t.errors(function() error({ why = "no ammo" }) end, "no ammo")
end)

test("fail: a table that cannot be called", function(t) t.errors({}) end)

test("warn: t.errors meets the test's own typo", function(t)
    t.errors(function() ammo.tkae(99) end)
end)

test("warn: t.errors meets an undefined global of the game", function(t)
    t.errors(function() ammo.take(99) end)
end)

test("warn: t.errors meets a wait where none is possible", function(t)
    t.errors(function() t.waitFrames(1) end)
end)

test("error: t.errors meets a misspelt verb", function(t)
    t.errors(function() t.equal(1, 2) end)
end)

test("pass: t.errors names a nil value on purpose", function(t)
    t.errors(function() ammo.gone() end, "nil value")
end)

test("pass: the game refuses a nil argument by indexing it", function(t)
    t.errors(function() bus.name(nil) end)
end)

test("fail: the game's xpcall catches an assertion, and drops its text", function(t)
    bus.guard(function() t.eq(1, 2) end)
end)

test("fail: the game catches an assertion inside the test's pcall", function(t)
    pcall(bus.send, function() t.fail() end)
end)

test("fail: the game catches an assertion in a later frame", PLAY, function(t)
    timer.after(0, function() bus.send(t.fail) end)
    t.waitFrames(3)
end)

test("pass: the game raises an assertion again, and the test catches it", function(t)
    t.falsy((pcall(bus.relay, function() t.fail() end)))
end)

test("pass: the test's own xpcall catches an assertion", function(t)
    t.eq({ xpcall(t.fail, function() return "changed" end) }, { false, "changed" })
end)

test("pass: a helper under tests/ catches an assertion inside the game's pcall", function(t)
    bus.send(function() t.falsy(helpers.holds(t.eq, 1, 2)) end)
end)

test("pass: the test's pcall waits, and then catches an assertion", PLAY, function(t)
    t.falsy((pcall(function() t.waitFrames(2) t.fail() end)))
    t.eq({ pcall(function() t.waitFrames(1) return 1, 2 end) }, { true, 1, 2 })
end)

test("pass: a listener raises on purpose", function() bus.send(function() error("a bad listener") end) end)

test("error: the game catches a misspelt verb", function(t) bus.send(function() t.equal(1, 2) end) end)

test("error: the game catches a verb's misuse", function(t) bus.send(function() t.near(1, 1, "close") end) end)

test("warn: the game catches a nil index in the test's listener", function(t)
    bus.send(function(value) t.eq(value.hp, 1) end, nil)
end)

test("pass: xfail excuses an assertion that the game caught", KNOWN, function(t) bus.send(t.fail) end)

test("pass: xfail excuses a function that the game lacks", KNOWN, function() ammo.reload() end)

test("pass: xfail excuses a plain assert", KNOWN, function() assert(false) end)

test("warn: xfail excuses a nil local", KNOWN, function()
    local gun
    return gun.ammo
end)

test("error: xfail does not excuse an undefined global", KNOWN, function(t) t.eq(amo.take(1), 1) end)

test("error: xfail does not excuse a verb's misuse", KNOWN, function(t) t.stub(bus, "sned") end)

test("error: xfail does not excuse a misspelt key", KNOWN, function(t) t.press("jupm") end)

test("error: xfail does not excuse an axis out of range", KNOWN, function(t) t.axis("move", 7) end)

test("error: xfail does not excuse a colon", KNOWN, function(t) t:eq(1, 1) end)

test("error: the game catches a misspelt key", function(t) bus.send(function() t.press("jupm") end) end)

test("error: the game catches a plain assert", function() bus.send(function() assert(1 == 2) end) end)

test("pass: the test catches its own assert, which gives back its arguments", function(t)
    t.eq({ pcall(assert, false, "no") }, { false, "no" })
    t.eq({ assert(1, 2, 3) }, { 1, 2, 3 })
end)

test("fail: the game catches an assertion in a tail call", function(t) bus.try(function() t.eq(1, 2) end) end)

test("warn: the game catches a bad argument in the test's listener", function() bus.send(function() pairs() end) end)

test("warn: t.errors meets a verb's misuse", function(t) t.errors(function() t.stub(bus, "sned") end) end)

test("error: allowScriptErrors does not cover an assert in a stub", { allowScriptErrors = true }, function(t)
    t.stub(http, "get", function(url) assert(url == "x", "wrong url") end)
    attach(t, "scripts/fetcher.lua"):tick()
end)

test("error: xfail does not excuse a wait with no scene", KNOWN, function(t) t.wait(1) end)

test("error: allowScriptErrors does not cover the test's own assert", LAX, function(t)
    timer.after(0, function() assert(false, "not yet") end)
    t.waitFrames(3)
end)

test("warn: allowScriptErrors excuses the test's own call of error", LAX, function(t)
    timer.after(0, function() error("on purpose") end)
    t.waitFrames(3)
end)

test("error: allowScriptErrors does not cover a typo in a stub", { allowScriptErrors = true }, function(t)
    t.stub(http, "get", function(url) return url.host.name end)
    attach(t, "scripts/fetcher.lua"):tick()
end)

test("pass: allowScriptErrors covers a stub that raises on purpose", { allowScriptErrors = true }, function(t)
    t.stub(http, "get", function() error("offline") end)
    attach(t, "scripts/fetcher.lua"):tick()
end)

test("error: the expected script error is only in the script's path", function(t)
    t.expectScriptError("fetcher")
    attach(t, "scripts/fetcher.lua"):tick()
end)

test("error: the expected script error is the test's own typo", PLAY, function(t)
    t.expectScriptError("nil value")
    script.async(function() ammo.tkae(1) end)
    t.waitFrames(3)
end)

test("warn: any script error is expected", function(t)
    t.expectScriptError("")
    attach(t, "scripts/fetcher.lua"):tick()
end)
