-- Deep comparison by raw content. Cycles are allowed.

local next, rawequal, rawget, type = next, rawequal, rawget, type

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
M.revisits = revisits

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

return M
