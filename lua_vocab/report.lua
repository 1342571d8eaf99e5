-- The two ways in which a verb says no. Both point at the author's line.
local native = require("native")

local error, tostring, type = error, tostring, type

local M = {}

--- Fails the test.
---@param text string
---@param note any? the author's own words, shown first
---@param where string? in place of the current line
function M.refuse(text, note, where)
    if note then text = tostring(note) .. ": " .. text end
    error(native.refusal(text, where), 0)
end

--- Makes the test an error: the vocabulary was used wrongly.
---@param text string
function M.misuse(text) error(native.where() .. text, 0) end

--- A misuse unless `value` is of that type.
---@param value any
---@param wanted type
---@param expectation string such as "t.press expects an action or key name"
function M.expect(value, wanted, expectation)
    if type(value) ~= wanted then M.misuse(expectation .. ", got " .. type(value)) end
end

return M
