-- The assertions that always need compare.lua, which most tests never load.
local compare = require("compare")
local report = require("report")

local fail, show = report.fail, report.show
local next, select, type = next, select, type
local find, format = string.find, string.format

---@class Relations
local M = {}

--- Fails if t.eq would pass.
---@param got any
---@param ... any the value that is not wanted, and a note
---@return true
function M.ne(got, ...)
    if select("#", ...) == 0 then report.misuse("t.ne expects two values; t.truthy checks that one is not nil") end
    if rawequal(got, require("native").verbs) then report.misuse("t.ne is called with a dot, not a colon") end
    local unwanted, note = ...
    if compare.equal(got, unwanted) then fail("expected anything but " .. show(unwanted), note) end
    return true
end

--- Fails unless a string has this text in it, or a table has a value that is equal to this one.
---@param whole string|table
---@param part any
---@param note any?
---@return true
function M.contains(whole, part, note)
    whole = compare.plain(whole)
    if type(whole) == "string" then
        report.expect(part, "string", "t.contains expects a text to look for in a string")
        if part == "" then report.warn("t.contains has an empty text, so this always passes") end
        if find(whole, part, 1, true) then return true end
    elseif type(whole) == "table" then
        for _, value in next, compare.content(whole) do
            if compare.equal(value, part) then return true end
        end
    else
        fail("t.contains expects a string or a table, got " .. show(whole), note)
    end
    fail(format("expected %s in %s", show(part), show(whole)), note)
    return true
end

return M
