-- Deep comparison by raw content. Cycles are allowed.
local native = require("native")

local next, rawequal, rawget, type = next, rawequal, rawget, type

local M = {}

local WEAK_KEYS = { __mode = "k" }

--- Maps a spy's list of arguments, which is filled in lazily, to a function that returns its content.
---@type table<table, fun(): table>
local views = setmetatable({}, WEAK_KEYS)
--- Maps a spy's copy of an argument to the table that it was copied from.
---@type table<table, table>
local originals = setmetatable({}, WEAK_KEYS)
M.views, M.originals = views, originals

--- Returns a table with the content of `value` in raw fields. That is `value` itself, unless it is a lazy list.
---@param value table
---@return table
function M.content(value) return views[value] and views[value]() or value end

--- Whether two tables are the same table, or a spy's copies of the same table.
---@param a table
---@param b table
---@return boolean
function M.isSame(a, b) return rawequal(originals[a] or a, originals[b] or b) end

--- Pairs of tables that are being compared, or have been found equal.
---@alias Seen table<table, table<table, true>>

--- Records the pair, and returns whether it was already recorded.
---@param seen Seen
---@param a table
---@param b table
---@return boolean
function M.revisits(seen, a, b)
    local partners = seen[a] or {}
    local known = partners[b] or false
    seen[a], partners[b] = partners, true
    return known
end

--- Whether comparing two tables can be skipped. A spy's copy equals its original, except when comparing two calls.
---@param seen Seen
---@param a table
---@param b table
---@return boolean
function M.isSettled(seen, a, b)
    if views[a] and views[b] then seen[views] = {} end
    local byIdentity = not seen[views] and not (originals[a] and originals[b])
    return rawequal(a, b) or byIdentity and M.isSame(a, b) or M.revisits(seen, a, b)
end

--- Returns the items of one of the engine's lists, which are userdata, and any other value as it is.
---@param value any
---@return any
local function plain(value)
    local itemsOf = type(value) == "userdata" and native.helpers.itemsOf
    return itemsOf and itemsOf(value) or value
end
M.plain = plain

---@param a any
---@param b any
---@param seen Seen?
---@return boolean
local function equal(a, b, seen)
    if type(a) == "userdata" or type(b) == "userdata" then a, b = plain(a), plain(b) end
    if type(a) ~= "table" or type(b) ~= "table" then
        local isSameHandle = type(a) == "userdata" and type(b) == "userdata" and native.helpers.isSameHandle
        return a == b or isSameHandle and isSameHandle(a, b) or false
    end
    seen = seen or {}
    if M.isSettled(seen, a, b) then return true end
    a, b = M.content(a), M.content(b)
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
