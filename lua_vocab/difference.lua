-- Where two tables differ. Only a failure loads this.
local render = require("render")
local revisits = require("compare").revisits

local next, rawequal, rawget, type = next, rawequal, rawget, type
local find, format = string.find, string.format

local M = {}

---@param key any
---@return string
local function step(key)
    if type(key) == "string" and find(key, "^[%a_][%w_]*$") then return "." .. key end
    return "[" .. render.value(key) .. "]"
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
    local length, keys = render.keys(both)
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
function M.describe(got, want)
    local path, innerGot, innerWant = firstDifference(got, want, {})
    return format("first difference at %s: expected %s, got %s", path, render.value(innerWant), render.value(innerGot))
end

return M
