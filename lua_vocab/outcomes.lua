-- Verbs that apply to a whole test rather than to one value.
local native = require("native")
local report = require("report")

local error, pcall, select, tostring, type = error, pcall, select, tostring, type
local find = string.find

---@class Outcomes
local M = {}

--- Ends the test as skipped.
---@param reason any?
function M.skip(reason) native.skip(reason ~= nil and tostring(reason) or "t.skip()") end

--- Calls `check` in every frame for the rest of the test, and as it ends. The test fails when `check` returns a falsy
--- value, or when an assertion in it fails. Returning nothing at all is fine.
---@param check fun(): any
---@param note any?
function M.always(check, note)
    report.expect(check, "function", "t.always expects a function")
    local where, frames = native.where(), 0
    ---@param isLast boolean
    ---@param ... any what `check` returned
    local function checkResult(isLast, ...)
        if select("#", ...) == 0 or ... then return end
        local when = isLast and "at the end of the test" or "at its frame " .. frames
        require("explain").subject = check
        report.fail("t.always stopped holding " .. when .. ": got " .. report.show((...)), note, where)
    end
    ---@param returned boolean
    ---@param ... any
    local function checkLastResult(returned, ...)
        if returned then return checkResult(true, ...) end
        -- The test may have ended by destroying the object that the check reads.
        if type((...)) ~= "string" or not find(..., "handle is dead", 1, true) then error((...), 0) end
    end
    native.everyFrame(function(isLast)
        if isLast and frames > 0 then return checkLastResult(pcall(check)) end
        frames = frames + (isLast and 0 or 1)
        checkResult(isLast, check())
    end)
end

--- Returns what the game and the test have printed since the test began.
---@return string
function M.printed()
    local text = native.printed()
    if #text > 1000000 and find(text, "\n%[%.%.%. %d+ bytes cut") then
        report.misuse("t.printed: over 1 MiB has been printed, and not all of it was kept; spy on print instead")
    end
    return text
end

--- Expects a game script to raise an error that contains `text` before the test ends. Such errors do not fail it.
---@param text string
function M.expectScriptError(text)
    report.expect(text, "string", "t.expectScriptError expects a part of the error's text")
    if text == "" then report.warn("t.expectScriptError has an empty text, so any error of the game passes") end
    native.expectScriptError(text)
end

return M
