-- The assertions that fewer tests use than those of assertions.lua.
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

---@param verb string
---@param relation string
---@param holds fun(got: number, bound: number): boolean
---@return fun(got: number, bound: number, note: any?): true
local function bounded(verb, relation, holds)
    return function(got, bound, note)
        if type(got) ~= "number" or type(bound) ~= "number" then
            fail(format("t.%s expects numbers, got %s and %s", verb, type(got), type(bound)), note)
        elseif not holds(got, bound) then
            fail(format("expected at %s %s, got %s", relation, show(bound), show(got)), note)
        end
        return true
    end
end

M.ge = bounded("ge", "least", function(got, bound) return got >= bound end)
M.le = bounded("le", "most", function(got, bound) return got <= bound end)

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
