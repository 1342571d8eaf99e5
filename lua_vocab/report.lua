-- The ways in which a verb reports a problem. Each points at the line that called the verb.
local native = require("native")

local pcall, tostring, type = pcall, tostring, type

local M = {}

--- Fails the test.
---@param text string
---@param note any? the author's own words, shown first
---@param where string? in place of the current line
function M.fail(text, note, where)
    if note then text = tostring(note) .. ": " .. text end
    require("blame").raise("assertion", (where or native.where()) .. text)
end

--- Makes the test an error, because a verb was used wrongly.
---@param text string
function M.misuse(text) require("blame").raise("mistake", native.where() .. text) end

--- Ends the test as a skip, because this engine cannot do what it needs.
---@param reason string
function M.unsupported(reason)
    M.warn(reason .. ", so the test was skipped")
    native.skip(reason)
end

--- Warns of a likely mistake. The test goes on.
---@param text string
---@param where string? in place of the current line
function M.warn(text, where) native.warn((where or native.where()) .. text) end

--- Calls `misuse` unless `value` has the type `wanted`.
---@param value any
---@param wanted type
---@param expectation string such as "t.press expects an action or key name"
function M.expect(value, wanted, expectation)
    if type(value) ~= wanted then M.misuse(expectation .. ", got " .. type(value)) end
end

---@param returned boolean
---@param ... any
---@return any ...
local function resultsOf(returned, ...)
    if not returned then require("blame").raise("mistake", tostring((...))) end
    return ...
end

--- Calls a function of the engine. An error from it means that the verb was used wrongly.
---@param fn function
---@param ... any
---@return any ...
function M.callEngine(fn, ...) return resultsOf(pcall(fn, ...)) end

--- Formats a value for a message. The module that does so is loaded only now.
---@param value any
---@return string
function M.show(value) return require("render").value(value) end

return M
