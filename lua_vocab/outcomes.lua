-- Verbs that bear on the whole of a test rather than on one value.
local native = require("native")
local report = require("report")

local select, tostring = select, tostring

---@class Outcomes
local M = {}

--- Ends the test as skipped.
---@param reason any?
function M.skip(reason) native.skip(reason ~= nil and tostring(reason) or "t.skip()") end

--- Calls `check` in every frame for the rest of the test. The test fails when it returns a falsy value, or
--- when an assertion in it refuses. Returning nothing at all is fine.
---@param check fun(): any
---@param note any?
function M.always(check, note)
    report.expect(check, "function", "t.always expects a function")
    local where, frames = native.where(), 0
    local function weigh(...)
        if select("#", ...) == 0 or ... then return end
        local got = require("render").value((...))
        report.refuse("t.always stopped holding at its frame " .. frames .. ": got " .. got, note, where)
    end
    native.everyFrame(function()
        frames = frames + 1
        weigh(check())
    end)
end

--- A game script must raise an error that contains `text` before the test ends, and may do so freely.
---@param text string
function M.expectScriptError(text)
    report.expect(text, "string", "t.expectScriptError expects a part of the error's text")
    native.expectScriptError(text)
end

return M
