-- Each returns true, or fails the test at the author's line.
local compare = require("compare")
local refuse = require("report").refuse

local pcall, rawget, tostring, type = pcall, rawget, tostring, type
local find, format = string.find, string.format

--- Two tables that take more characters than this are too much to compare by eye.
local EASY_TO_READ = 60

---@param value any
---@return string
local function show(value) return require("render").value(value) end

--- Loaded by the first t.near.
---@module "distance"
local distance

---@class Assertions
local M = {}

--- Equal by deep, raw content.
---@param got any
---@param want any
---@param note any?
---@return true
function M.eq(got, want, note)
    if not compare.equal(got, want) then
        local shownGot, shownWant = show(got), show(want)
        local text = "expected " .. shownWant .. ", got " .. shownGot
        if type(got) == "table" and type(want) == "table" then
            if #shownGot + #shownWant > EASY_TO_READ or shownGot == shownWant then
                text = text .. "\n" .. require("difference").describe(got, want)
            end
        elseif shownGot == shownWant and type(got) == "number" then
            text = text .. format(" (in full, %.17g and %.17g: t.near allows for rounding)", want, got)
        end
        refuse(text, note)
    end
    return true
end

--- Two numbers, or two vectors, are no further apart than `tolerance`. NaN is near nothing.
---@param got any
---@param want any
---@param tolerance number? 1e-6 by default
---@param note any?
---@return true
function M.near(got, want, tolerance, note)
    tolerance = tolerance or 1e-6
    if type(tolerance) ~= "number" then
        require("report").misuse("t.near(got, want, tolerance, note): the tolerance must be a number")
    end
    distance = distance or require("distance")
    local off = distance.between(got, want)
    if not off then
        refuse("t.near expects numbers, got " .. type(got) .. " and " .. type(want), note)
    elseif distance.hasMoreThanComponents(want) then
        refuse("t.near compares vectors, and would leave out part of " .. show(want) .. ": compare each field", note)
    elseif off ~= off or off > tolerance or tolerance ~= tolerance then
        local text = "expected %s +/- %s, got %s (off by %s)"
        refuse(format(text, show(want), show(tolerance), show(got), show(off)), note)
    end
    return true
end

---@param verb string
---@param relation string
---@param holds fun(got: number, bound: number): boolean
---@return fun(got: number, bound: number, note: any?): true
local function ordering(verb, relation, holds)
    return function(got, bound, note)
        if type(got) ~= "number" or type(bound) ~= "number" then
            refuse(format("t.%s expects numbers, got %s and %s", verb, type(got), type(bound)), note)
        elseif not holds(got, bound) then
            refuse(format("expected a value %s than %s, got %s", relation, show(bound), show(got)), note)
        end
        return true
    end
end

M.gt = ordering("gt", "greater", function(got, bound) return got > bound end)
M.lt = ordering("lt", "less", function(got, bound) return got < bound end)

---@param value any
---@param note any?
---@return true
function M.truthy(value, note)
    -- With any other verb this slip fails by itself; here it would always pass.
    if type(note) ~= "string" and type(value) == "table" and rawget(value, "truthy") and rawget(value, "waitUntil") then
        require("report").misuse("t.truthy is called with a dot, not a colon")
    end
    if not value then refuse("expected a truthy value, got " .. show(value), note) end
    return true
end

---@param value any
---@param note any?
---@return true
function M.falsy(value, note)
    if value then refuse("expected a falsy value, got " .. show(value), note) end
    return true
end

---@param value any
---@param note any?
---@return true
function M.isnil(value, note)
    if value ~= nil then refuse("expected nil, got " .. show(value), note) end
    return true
end

--- Calling `fn` raises.
---@param fn function
---@param contains string? a plain part of the error's text
---@param note any?
---@return string raised
function M.errors(fn, contains, note)
    if type(fn) ~= "function" then refuse("t.errors expects a function, got " .. type(fn), note) end
    local returned, raised = pcall(fn)
    if returned then refuse("expected the call to raise an error, but it returned normally", note) end
    local text = tostring(raised)
    if contains ~= nil and not find(text, tostring(contains), 1, true) then
        refuse("expected an error containing " .. show(contains) .. ", got " .. show(text), note)
    end
    return text
end

---@param note any?
function M.fail(note) refuse(note ~= nil and tostring(note) or "t.fail()") end

return M
