-- A failed assertion names the author's line and shows the values. The conformance projects pin the plainest cases.
local PLAY = { scene = "scenes/main.oscene" }

test("fail: an assertion is a tail call", PLAY, function(t) return t.eq(1, 2) end)
--> message is "@: expected 2, got 1"

test("fail: two booleans differ", PLAY, function(t) t.eq(0 / 0 ~= 0 / 0, false) end)
--> message is "@: expected false, got true"

test("fail: two numbers differ by rounding", PLAY, function(t) t.eq(0.1 + 0.2, 0.3) end)
--> message is "@: expected 0.3, got 0.30000000000000004 (t.near allows for rounding)"

test("fail: two vectors differ", PLAY, function(t) t.eq(Vector3(1, 2, 3), Vector3(1, 2, 4.5)) end)
--> message is "@: expected Vector3(1, 2, 4.5), got Vector3(1, 2, 3)"

test("fail: functions and objects are shown without addresses", PLAY, function(t)
    t.isnil({ print, function() end, world.get("Marker") })
end)
--> message is "@+1: expected nil, got {function: builtin, function: @+1, GameObject 'Marker'}"

test("fail: t.eq ignores metamethods", PLAY, function(t)
    t.eq(setmetatable({}, { __eq = function() return true end, __index = { 1 } }), { 1 })
end)
--> message is "@+1: expected {1}, got {}"

test("fail: the difference is deeper than tables are shown", PLAY, function(t)
    t.eq({ a = { b = { c = { d = { 1 } } } } }, { a = { b = { c = { d = { 2 } } } } })
end)
--> message is "@+1: the tables differ, though both show as {a = {b = {c = {d = {...}}}}}\n"
-->     "first difference at .a.b.c.d[1]: expected 2, got 1"

test("fail: NaN is near nothing", PLAY, function(t) t.near(0 / 0, 0, math.huge) end)
--> message starts with "@: "

test("fail: a distance does not wrap around", PLAY, function(t) t.near(math.maxinteger, math.mininteger, 2) end)
--> message starts with "@: "

test("fail: a record with x and y has another field", PLAY, function(t)
    t.near({ x = 0, y = 0, w = 1 }, { x = 0, y = 0, w = 9 })
end)
--> message is "@+1: at .w: expected 9 +/- 1e-06, got 1 (off by 8)"

test("error: the tolerance is not a number", PLAY, function(t) t.near(1, 1, "close") end)
--> message is "@: t.near(got, want, tolerance, note): the tolerance must be a number"

test("fail: t.errors is given a number", PLAY, function(t) t.errors(7) end)
--> message is "@: t.errors expects a function, got number"

test("fail: the test has removed string.format", PLAY, function(t)
    string.format = nil -- luacheck: ignore 122
    t.near(1, 2)
end)
--> message is "@+2: expected 2 +/- 1e-06, got 1 (off by 1)"

test("error: a raised table has __tostring", PLAY, function()
    error(setmetatable({}, { __tostring = function() return "mine" end }))
end)
--> message is "@+1: mine"

test("error: a raised text names no place", PLAY, function() error("bare", 0) end)
--> message is "@: bare"

test("error: a test declares a test", PLAY, function() test("late", print) end)
--> message is "@: tests and hooks are declared while the file loads, not from inside a test"

describe("large tables", function()
    local function level()
        local all = {}
        for index = 1, 500 do all[index] = { hp = index, ["a b"] = 1 } end
        return all
    end

    test("fail: two values differ, and the first is named", function(t)
        local got = level()
        got[321].hp, got[400].hp = 0, 0
        t.eq(got, level())
    end)
    --> message ends with "first difference at [321].hp: expected 321, got 0"
    --> message is shorter than 5000

    test("fail: a field is missing", function(t)
        local got = level()
        got[7]["a b"] = nil
        t.eq(got, level())
    end)
    --> message ends with 'first difference at [7]["a b"]: expected 1, got nil'
end)

describe("order and distance", function()
    it("pass: numbers are in order, and vectors are near lists and records", function(t)
        t.gt(2, 1)
        t.lt(1, 2)
        t.near(Vector3(1, 2, 3), { 1, 2, 3.05 }, 0.1)
        t.near(Vector2(1, 2), { x = 1, y = 2 })
    end)

    it("fail: a number is not greater than itself", function(t) t.gt(1, 1) end)
    --> message ends with "expected a value greater than 1, got 1"

    it("fail: NaN is not less than a number", function(t) t.lt(0 / 0, 1) end)

    it("fail: two vectors are too far apart", function(t) t.near(Vector3(0, 3, 4), Vector3(0, 0, 0), 1) end)
    --> message ends with "expected Vector3(0, 0, 0) +/- 1, got Vector3(0, 3, 4) (off by 5.0)"

    it("fail: two vectors have different sizes", function(t) t.near(Vector2(0, 0), Vector3(0, 0, 0)) end)
end)

for _, tier in ipairs({ "frameless", "play" }) do
    describe(tier, tier == "play" and PLAY or {}, function()
        it("error: a verb is called with a colon", function(t) t:truthy(false) end)
    end)
end

test("pass: two handles of one object are equal", PLAY, function(t)
    t.eq(world.get("Marker"), world.get("Marker"))
    t.eq({ world.getTransform("Marker") }, { world.getTransform("Marker") })
end)

test("fail: an object is not its component", PLAY, function(t)
    t.eq({ world.get("Marker"), world.get("Marker") }, { world.get("Marker"), world.getTransform("Marker") })
end)
--> message has "[2]"
