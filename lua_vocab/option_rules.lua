-- Says which values each option of a test can have.
local report = require("report")

local ipairs, next, type = ipairs, next, type
local concat, sort = table.concat, table.sort
local find, toInteger = string.find, math.tointeger

---@param least integer
---@return fun(value: any): boolean
local function wholeFrom(least)
    return function(value)
        local whole = type(value) == "number" and toInteger(value)
        return whole and whole >= least and whole <= 1000000000 or false
    end
end

---@param value any
---@return boolean
local function isText(value) return type(value) == "string" and #value <= 4096 end

---@param value any
---@return boolean
local function isReason(value) return isText(value) or type(value) == "boolean" end

---@param value any
---@return boolean
local function isPlainMap(value)
    if type(value) ~= "table" then return false end
    for key, each in next, value do
        local kind = type(each)
        if type(key) ~= "string" or not (kind == "string" or kind == "number" or kind == "boolean") then
            return false
        end
    end
    return true
end

---@param value any
---@return boolean
local function isTagList(value)
    if type(value) ~= "table" then return false end
    local length, others = require("render").keys(value)
    for index = 1, length do
        if not isText(value[index]) then return false end
    end
    return #others == 0 and length <= 32
end

---@param value any
---@return boolean
local function isLabel(value)
    return type(value) == "string" and #value > 0 and #value <= 128 and not find(value, "[%c,=%[%]]")
end

---@param value any
---@return boolean
local function isLabelMap(value)
    if type(value) ~= "table" then return false end
    local count = 0
    for key, each in next, value do
        if not (isLabel(key) and isLabel(each)) then return false end
        count = count + 1
    end
    return count <= 32
end

local SIDES = { "left", "top", "right", "bottom" }

--- Returns the insets as the flag would give them, or nil if they are not valid.
---@param value any
---@return string?
local function safeAreaText(value)
    if type(value) ~= "table" then return isText(value) and string.match(value, "^%d+:%d+:%d+:%d+$") or nil end
    local insets, others = {}, 0
    for _ in next, value do others = others + 1 end
    for index, side in ipairs(SIDES) do
        if not wholeFrom(0)(value[side] or 0) then return nil end
        insets[index], others = toInteger(value[side] or 0), others - (value[side] and 1 or 0)
    end
    return others == 0 and concat(insets, ":") or nil
end

---@param value any
---@return boolean
local function isBoolean(value) return type(value) == "boolean" end

---@param value any
---@return boolean
local function isAllowList(value)
    for _, each in next, isTagList(value) and value or { false } do
        if each ~= "network" and each ~= "programs" then return false end
    end
    return true
end

--- For each option: a description of its valid values, and a function that checks a value.
---@type table<string, [string, fun(value: any): boolean]>
local KNOWN = {
    scene = { "a scene's path", isText },
    play = { "true or false", isBoolean },
    gamepad = { "true or false", isBoolean },
    allow = { 'a list with "network" or "programs"', isAllowList },
    save = { "a table of numbers, booleans and strings by name", isPlainMap },
    cvars = { "a table of numbers, booleans and strings by name", isPlainMap },
    level = { "a level's index, from 0", wholeFrom(0) },
    seed = { "a whole number from 0 to 1000000000", wholeFrom(0) },
    window = { 'a size such as "390x844"', function(value) return isText(value) and find(value, "^%d+x%d+$") == 1 end },
    scale = { "a number above 0", function(value) return type(value) == "number" and value > 0 end },
    safeArea = { "insets such as { top = 47, bottom = 34 }", function(value) return safeAreaText(value) ~= nil end },
    language = { 'a tag such as "de"', isLabel },
    simulate = { 'outcomes by name, such as { purchaseState = "cancelled" }', isPlainMap },
    frames = { "a whole number above 0", wholeFrom(1) },
    timeout = { "seconds above 0", function(value) return type(value) == "number" and value > 0 end },
    tags = { "a list of up to 32 strings", isTagList },
    priority = { "a whole number", wholeFrom(-1000000000) },
    skip = { "a reason", isReason },
    xfail = { "a reason", isReason },
    quarantine = { "a reason", isReason },
    retries = { "a whole number from 0 to 100", function(value) return wholeFrom(0)(value) and value <= 100 end },
    requires = { 'up to 32 labels by name, such as { gpu = "yes" }', isLabelMap },
    allowScriptErrors = { "true or false", isBoolean },
}

---@param key any
---@param value any
---@return string? problem
local function check(key, value)
    local rule = KNOWN[key]
    if not rule then
        local names = {}
        for name in next, KNOWN do names[#names + 1] = name end
        sort(names)
        local shown = type(key) == "string" and "'" .. key .. "'" or report.show(key)
        return "unknown test option " .. shown .. " (the options are " .. concat(names, ", ") .. ")"
    end
    if rule[2](value) then return nil end
    return "the test option '" .. key .. "' takes " .. rule[1] .. ", got " .. report.show(value)
end

return { check = check, safeAreaText = safeAreaText }
