-- Deep comparison by raw content. Cycles are allowed.

local next, rawequal, rawget, type = next, rawequal, rawget, type
local find, format = string.find, string.format

local M = {}

--- Pairs of tables that are being compared, or have been found equal.
---@alias Seen table<table, table<table, true>>

--- Notes the pair, and returns whether it was noted before.
---@param seen Seen
---@param a table
---@param b table
---@return boolean
local function revisits(seen, a, b)
    local partners = seen[a] or {}
    local known = partners[b] or false
    seen[a], partners[b] = partners, true
    return known
end

---@param a any
---@param b any
---@param seen Seen?
---@return boolean
local function equal(a, b, seen)
    if type(a) ~= "table" or type(b) ~= "table" then return a == b end
    seen = seen or {}
    if rawequal(a, b) or revisits(seen, a, b) then return true end
    for key, value in next, a do
        if not equal(value, rawget(b, key), seen) then return false end
    end
    for key in next, b do
        if rawget(a, key) == nil then return false end
    end
    return true
end
M.equal = equal

---@param key any
---@return string
local function step(key)
    if type(key) == "string" and find(key, "^[%a_][%w_]*$") then return "." .. key end
    return "[" .. require("render").value(key) .. "]"
end

---@param got any
---@param want any
---@param seen Seen
---@return string? path
---@return any got
---@return any want
local function firstDifference(got, want, seen)
    if type(got) ~= "table" or type(want) ~= "table" then
        if got == want then return nil end
        return "", got, want
    end
    if rawequal(got, want) or revisits(seen, got, want) then return nil end
    local both = {}
    for key in next, got do both[key] = true end
    for key in next, want do both[key] = true end
    local length, keys = require("render").keys(both)
    for index = 1, length + #keys do
        local key = index
        if index > length then key = keys[index - length] end
        local path, innerGot, innerWant = firstDifference(rawget(got, key), rawget(want, key), seen)
        if path then return step(key) .. path, innerGot, innerWant end
    end
    return nil
end

--- Names the first place where two tables differ, in the order in which they are shown.
---@param got table
---@param want table
---@return string
function M.describeDifference(got, want)
    local path, innerGot, innerWant = firstDifference(got, want, {})
    local show = require("render").value
    return format("first difference at %s: expected %s, got %s", path, show(innerWant), show(innerGot))
end

return M
