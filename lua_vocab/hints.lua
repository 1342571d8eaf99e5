-- Suggests fixes for common mistakes.
local errors = require("errors")
local native = require("native")

local next, rawget, type = next, rawget, type
local byte, find, gmatch, lower = string.byte, string.find, string.gmatch, string.lower
local min = math.min
local globals = _G

--- Expands a table whose keys are space-separated lists of names into one with a key for each name.
---@param rows table<string, string>
---@return table<string, string>
local function byEachName(rows)
    local lookup = {}
    for names, value in next, rows do
        for name in gmatch(names, "%S+") do lookup[name] = value end
    end
    return lookup
end

local USE_REQUIRE = 'load a library by its path from the project\'s folder, as in script.require("scripts/sum.lua")'
local TAKE_T = "a test's body and its hooks are given `t`, as in function(t); a describe's body is not"

--- Hints for globals that other test runners or plain Lua have, but the sandbox does not.
local GLOBALS = byEachName({
    ["require dofile loadfile package"] = USE_REQUIRE,
    ["load loadstring"] = "the sandbox cannot compile text; " .. USE_REQUIRE,
    ["coroutine"] = "the sandbox has no coroutine library; script.async(fn) starts a task that can wait",
    ["io"] = "the sandbox has no io library; use print, data.read(path) or the `save` table",
    ["debug"] = "the sandbox has no debug library",
    ["utf8"] = "the sandbox has no utf8 library",
    ["unpack"] = "write table.unpack",
    ["before_each before"] = "write beforeEach(function(t) ... end)",
    ["after_each after finally"] = "write afterEach(function(t) ... end)",
    ["setup lazy_setup strict_setup before_all"] = "write beforeAll(function(t) ... end)",
    ["teardown lazy_teardown strict_teardown after_all"] = "write afterAll(function(t) ... end)",
    ["context insulate expose"] = "write describe(name, function() ... end)",
    ["spec"] = "write test(name, function(t) ... end)",
    ["pending xit xdescribe"] = 'give it the option { skip = "reason" }, or call t.skip(reason)',
    ["spy"] = "write t.spy(table, key)",
    ["stub mock"] = "write t.stub(table, key, behaviour)",
    ["assert expect luaunit lu"] = "assertions are verbs of `t`: t.eq(got, want) in place of assert.are.same, and "
        .. "t.near, t.truthy, t.falsy, t.isnil and t.errors",
    ["t"] = TAKE_T,
})

local ONLY_55 = " is new in Lua 5.5, and the headless engine has Lua 5.4; do without it, or use --engine orkige"

--- Hints for functions that another version of Lua has.
local FIELDS = {
    pow = "Orkige's Lua has no math.pow; write x ^ y",
    log10 = "Orkige's Lua has no math.log10; write math.log(x, 10)",
    cosh = "Orkige's Lua has no math.cosh; write (math.exp(x) + math.exp(-x)) / 2",
    sinh = "Orkige's Lua has no math.sinh; write (math.exp(x) - math.exp(-x)) / 2",
    tanh = "Orkige's Lua has no math.tanh; write 1 - 2 / (math.exp(2 * x) + 1)",
    atan2 = "Orkige's Lua has no math.atan2; write math.atan(y, x)",
    create = "if this is table.create, that" .. ONLY_55,
}

--- What other runners call our verbs, in lower case and without underscores.
local VERBS = byEachName({
    ["equal equals same assertequal assertequals deepequal is are tobe toequal"] = "eq",
    ["ok istrue true assert asserttrue"] = "truthy",
    ["isfalse false notok assertfalse"] = "falsy",
    ["nil null isnull assertnil"] = "isnil",
    ["throws raises haserror haserrors"] = "errors",
    ["approx almostequal closeto"] = "near",
    ["greater greaterthan"] = "gt",
    ["less lessthan"] = "lt",
    ["sleep"] = "wait",
    ["waitfor eventually"] = "waitUntil",
    ["mock"] = "stub",
    ["pending"] = "skip",
})

--- The edit distance between two words, where swapping two adjacent letters counts as one edit.
---@param a string
---@param b string
---@return integer
local function editDistance(a, b)
    local before, above = {}, {}
    for j = 0, #b do above[j] = j end
    for i = 1, #a do
        local row = { [0] = i }
        for j = 1, #b do
            row[j] = min(above[j] + 1, row[j - 1] + 1, above[j - 1] + (byte(a, i) == byte(b, j) and 0 or 1))
            if i > 1 and j > 1 and byte(a, i) == byte(b, j - 1) and byte(a, i - 1) == byte(b, j) then
                row[j] = min(row[j], before[j - 2] + 1)
            end
        end
        before, above = above, row
    end
    return above[#b]
end

local M = {}

--- Returns the key in the given tables that is most similar to `name`, or nil if none is close.
---@param name string
---@param ... table
---@return string?
function M.nearest(name, ...)
    local best, least = nil, #name < 3 and 0 or #name < 7 and 1 or 2
    for _, names in next, { ... } do
        for key in next, names do
            if type(key) == "string" and #key <= #name + least and #name <= #key + least then
                local distance = editDistance(lower(name), lower(key))
                if distance < least or distance == least and (not best or key < best) then
                    best, least = key, distance
                end
            end
        end
    end
    return best
end

---@param name string
---@return string
local function forVerb(name)
    local verb = VERBS[lower((string.gsub(name, "_", "")))] or M.nearest(name, native.allVerbs())
    if verb then return "there is no t." .. name .. "; did you mean t." .. verb .. "?" end
    local names = {}
    for key, value in next, native.allVerbs() do names[#names + 1] = type(value) == "function" and key or nil end
    table.sort(names)
    return "there is no t." .. name .. "; the verbs are " .. table.concat(names, ", ")
end

--- A hint for an error's message, if there is one.
---@param message string
---@return string?
function M.forError(message)
    local fault = errors.fault(message)
    local name = fault and fault.name
    if find(message, "got engine list)", 1, true) then return "as in Orkige, the list is no table; use # or pairs" end
    if find(message, "'collectgarbage' (invalid option 'param')", 1, true) then return "that option" .. ONLY_55 end
    if not fault or not name then return nil end
    if errors.isUnknownVerb(fault) then return forVerb(name) end
    if name == "t" and fault.isNil and fault.inTest and fault.holder ~= "field" then return TAKE_T end
    -- The function may have been copied to a local of the same name.
    if FIELDS[name] and fault.isNil and (name ~= "create" or fault.holder == "field" and not rawget(table, name)) then
        return FIELDS[name]
    end
    if fault.holder ~= "global" then return nil end
    if name == "assert" and find(fault.text, "index a function") then return GLOBALS.assert end
    if not fault.isNil then return nil end
    local nearest = M.nearest(name, globals, fault.inTest and require("declarations") or {})
    local ofEngine = native.helpers.hintForGlobal and native.helpers.hintForGlobal(name)
    if ofEngine and (name == "utf8" or not (nearest or GLOBALS[name] or rawget(native.allVerbs(), name))) then
        return ofEngine
    end
    if not fault.inTest then
        local known = GLOBALS[name]
        if known and (known == USE_REQUIRE or find(known, "^the sandbox") or name == "unpack") then return known end
    elseif GLOBALS[name] then
        return GLOBALS[name]
    elseif rawget(native.allVerbs(), name) then
        return "did you mean t." .. name .. "?"
    end
    return nearest and "did you mean " .. nearest .. "?"
end

return M
