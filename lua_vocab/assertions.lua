-- The assertions of `t`. Each fails the test at the caller's line, or else returns a truthy value.
local native = require("native")
local report = require("report")

local fail, show = report.fail, report.show
local rawequal, rawget, select, tostring, type = rawequal, rawget, select, tostring, type
local format = string.format

--- These are loaded on first use.
---@type (fun(a: any, b: any): boolean)?, function?
local equal, near

---@class Assertions
local M = {}

--- Fails unless the two values are equal. Tables are compared deeply, without metamethods.
---@param got any
---@param ... any the value that is wanted, and a note
---@return true
function M.eq(got, ...)
    local want, note = ...
    local kind = type(got)
    if (kind == "table" or kind == "userdata") and (type(want) == "table" or type(want) == "userdata") then
        equal = equal or require("compare").equal
        if equal(got, want) then return true end
    elseif got == want then
        if got == nil and select("#", ...) == 0 then
            report.warn("t.eq was given nothing to compare with; t.isnil checks that a value is nil")
        end
        return true
    end
    if rawequal(got, native.verbs) then report.misuse("t.eq is called with a dot, not a colon") end
    fail(require("difference").explain(got, want), note)
    return true
end

--- Fails unless two numbers, two vectors, or all of those in two tables, are within `tolerance`. NaN always fails.
---@param got any
---@param want any
---@param tolerance number? 1e-6 by default
---@param note any?
---@return true
function M.near(got, want, tolerance, note)
    near = near or require("distance")
    near(got, want, tolerance or 1e-6, note)
    return true
end

---@param verb string
---@param relation string
---@param holds fun(got: number, bound: number): boolean
---@return fun(got: number, bound: number, note: any?): true
local function ordering(verb, relation, holds)
    return function(got, bound, note)
        if type(got) ~= "number" or type(bound) ~= "number" then
            fail(format("t.%s expects numbers, got %s and %s", verb, type(got), type(bound)), note)
        elseif not holds(got, bound) then
            fail(format("expected %s %s, got %s", relation, show(bound), show(got)), note)
        end
        return true
    end
end

M.gt = ordering("gt", "a value greater than", function(got, bound) return got > bound end)
M.lt = ordering("lt", "a value less than", function(got, bound) return got < bound end)
M.ge = ordering("ge", "at least", function(got, bound) return got >= bound end)
M.le = ordering("le", "at most", function(got, bound) return got <= bound end)

---@param value any
---@param note any?
---@return true
function M.truthy(value, note)
    -- Calling any other verb with a colon fails by itself, but `t:truthy(x)` would always pass.
    if type(note) ~= "string" and type(value) == "table" and rawget(value, "truthy") and rawget(value, "waitUntil") then
        report.misuse("t.truthy is called with a dot, not a colon")
    elseif type(value) == "string" and type(note) == "boolean" then
        report.warn("t.truthy takes the value first and the note second, so this checks only the note")
    elseif type(value) == "function" and (native.definedAt(value) or "") .. ": " == native.where() then
        report.warn("t.truthy does not call the function that it is given, so this always passes")
    end
    if not value then fail("expected a truthy value, got " .. show(value), note) end
    return true
end

---@param value any
---@param note any?
---@return true
function M.falsy(value, note)
    if value then fail("expected a falsy value, got " .. show(value), note) end
    return true
end

---@param value any
---@param note any?
---@return true
function M.isnil(value, note)
    if value ~= nil then fail("expected nil, got " .. show(value), note) end
    return true
end

--- Fails unless calling `fn` raises an error.
---@param fn function|table
---@param contains string? a plain part of the error's text
---@param note any?
---@return string raised
function M.errors(fn, contains, note) return require("raising")(fn, contains, note) end

---@param note any?
function M.fail(note) fail(note ~= nil and tostring(note) or "t.fail()") end

return M
