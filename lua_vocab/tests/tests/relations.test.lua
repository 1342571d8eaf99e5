test("pass: ne, ge and le hold at their bounds", function(t)
    t.truthy(t.ne({ 1 }, { 2 }) and t.ne(1, nil) and t.ge(2, 2) and t.le(2, 2) and t.ge(3, 2) and t.le(1, 2))
end)

test("pass: ne, ge and le say what they got", function(t)
    t.errors(function() t.ne({ 1 }, { 1 }, "note") end, "note: expected anything but {1}")
    t.errors(function() t.ge(1, 2) end, "expected at least 2, got 1")
    t.errors(function() t.le(0 / 0, 2) end, "expected at most 2, got nan")
    t.errors(function() t.le("1", 2) end, "t.le expects numbers, got string and number")
    t.errors(function() t.ne(1) end, "t.ne expects two values")
end)

test("pass: contains looks for plain text, or for an equal value", function(t)
    t.truthy(t.contains("a.b", ".") and t.contains({ 1, { x = 2 } }, { x = 2 }) and t.contains({ key = false }, false))
    t.errors(function() t.contains("ab", ".") end, 'expected "." in "ab"')
    t.errors(function() t.contains({ key = 1 }, "key") end, 'expected "key" in {key = 1}')
    t.errors(function() t.contains(nil, 1) end, "t.contains expects a string or a table, got nil")
end)

test("pass: print shows a table's content, unless it has a text of its own", function(t)
    print({ 1, a = { true } }, setmetatable({}, { __tostring = function() return "own" end }), nil)
    t.eq(t.printed(), "{1, a = {true}}\town\tnil\n")
end)

test("pass: printed has nothing of earlier tests", function(t) t.eq(t.printed(), "") end)

test("error: printed cannot give what was not kept", function(t)
    print(string.rep("x", 2000000))
    t.printed()
end)
--> message has "over 1 MiB has been printed"
