-- Validates a test's options, and merges them with those of its describes.
local native = require("native")
local report = require("report")

local ipairs, next, rawget, type = ipairs, next, rawget, type
local concat, move, sort = table.concat, table.move, table.sort
local find, toInteger = string.find, math.tointeger

---@class Options
---@field scene string? makes it a play-mode test
---@field save table<string, number|boolean|string>?
---@field cvars table<string, number|boolean|string>?
---@field level integer? from 0
---@field window string? such as "390x844"
---@field scale number? the screen's content scale
---@field safeArea (string|table<string, integer>)? its insets: "0:47:0:34", or { top = 47, bottom = 34 }
---@field language string?
---@field simulate table<string, number|boolean|string>? the outcomes of the simulated store and ads
---@field frames integer? the budget, 600 by default
---@field timeout number? real seconds
---@field tags string[]?
---@field priority integer?
---@field skip (string|boolean)? the reason
---@field xfail (string|boolean)? the reason
---@field requires table<string, string>? labels that its player must have
---@field allowScriptErrors boolean?

---@class CheckedOptions: Options
---@field screen table<string, string>? the four options of the screen, as the flags would give them
---@field problem string? makes the test an error
---@field beyondOrkige string[]? the options given that Orkige's own player ignores
---@field declaredByIt boolean?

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

--- For each option: a description of its valid values, and a function that checks a value.
---@type table<string, [string, fun(value: any): boolean]>
local KNOWN = {
    scene = { "a scene's path", isText },
    save = { "a table of numbers, booleans and strings by name", isPlainMap },
    cvars = { "a table of numbers, booleans and strings by name", isPlainMap },
    level = { "a level's index, from 0", wholeFrom(0) },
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
    requires = { 'up to 32 labels by name, such as { gpu = "yes" }', isLabelMap },
    allowScriptErrors = { "true or false", function(value) return type(value) == "boolean" end },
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

---@generic T: table
---@param base T?
---@param over T?
---@return T
local function overlay(base, over)
    local merged = {}
    for key, value in next, base or {} do merged[key] = value end
    for key, value in next, over or {} do merged[key] = value end
    return merged
end

---@param list string[]?
---@param more string[]
---@return string[]
local function joined(list, more) return move(more, 1, #more, #(list or {}) + 1, overlay(list)) end

--- Orders keys, with names first.
---@param a any
---@param b any
---@return boolean
local function comesBefore(a, b)
    if type(a) == "string" then return type(b) ~= "string" or a < b end
    return type(b) ~= "string" and report.show(a) < report.show(b)
end

--- Merges options: tags are concatenated, tables of names merge by key, and otherwise `own` wins.
---@param inherited CheckedOptions?
---@param own Options?
---@param byIt boolean? declared with `it`, which Orkige's own player lacks
---@return CheckedOptions?
return function(inherited, own, byIt)
    ---@type table<string, any>
    local options = overlay(inherited)
    options.declaredByIt = byIt
    local keys = {}
    for key in next, own or {} do keys[#keys + 1] = key end
    sort(keys, comesBefore)
    for _, key in ipairs(keys) do
        local value = rawget(own --[[@as table]], key)
        local problem = check(key, value)
        if problem then
            options.problem = options.problem or native.where() .. problem
        elseif key == "tags" then
            options.tags = joined(options.tags, value)
        elseif key == "save" or key == "cvars" or key == "requires" or key == "simulate" then
            options[key] = overlay(options[key], value)
        elseif key == "window" or key == "scale" or key == "safeArea" or key == "language" then
            local text = key == "safeArea" and safeAreaText(value) or tostring(value)
            options.screen = overlay(options.screen, { [key] = text })
        elseif key == "skip" or key == "xfail" then
            options[key] = value == true and "no reason given" or value or nil
        else
            options[key] = value
        end
        if not problem and key ~= "scene" and (inherited or {})[key] == nil then
            options.beyondOrkige = joined(options.beyondOrkige, { key })
        end
    end
    return options
end
