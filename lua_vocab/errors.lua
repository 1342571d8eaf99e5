-- Reads Lua's errors: their text, where they were raised, and what kind of fault they describe.
local native = require("native")

local getmetatable, next, pcall, rawget, tostring, type = getmetatable, next, pcall, rawget, tostring, type
local find, gsub, match, sub = string.find, string.gsub, string.match, string.sub

local M = {}

--- Returns the text of any raised value. For a table this shows its fields, and never its address.
---@param raised any
---@return string
function M.text(raised)
    if type(raised) == "string" then return raised end
    local meta = getmetatable(raised)
    if type(raised) ~= "table" or type(meta) == "table" and rawget(meta, "__tostring") then
        local ok, text = pcall(tostring, raised)
        return ok and text or type(raised)
    end
    local shown, message = require("render").value(raised), rawget(raised, "message")
    if type(message) ~= "string" then return "a table was raised: " .. shown end
    return next(raised, (next(raised))) == nil and message or message .. " (raised as " .. shown .. ")"
end

--- Whether an error's text contains `wanted`. The "file:line: " that Lua adds counts only if `wanted` names a
--- place too, so that a word is not found in the path of the script.
---@param text string
---@param wanted string
---@return boolean
function M.mentions(text, wanted)
    if not find(text, wanted, 1, true) then return false end
    if find(wanted, "%.lua") or find(wanted, ":%d+:") then return true end
    -- If a path contains spaces, only a "file:line: " at the very start can be separated from the words around it.
    local words = gsub(text, "^[^%s:/]*/[^:\n]-%.lua:%d+: ", "")
    words = gsub(" " .. words, "%f[^%s:'\"][^%s:'\"]+%.lua:%d+: ", "")
    return find(words, wanted, 2, true) ~= nil
end

--- Whether a file is test code. A component under tests/ is a fixture, and counts as game code.
---@param file string
---@return boolean
function M.isTestCode(file)
    if find(file, "%.component%.lua$") then return false end
    return (find(file, "^tests/") or find(file, "%.test%.lua$") or find(file, "^spec/.*_spec%.lua$")) ~= nil
end

--- An error that Lua raised by itself, as opposed to one that the code raised on purpose.
---@class Fault
---@field text string from "attempt to" or "bad argument" on
---@field where string "file:line: "
---@field inTest boolean
---@field holder string? what held the value: "global", "field", "method", "local" or "upvalue"
---@field name string? the name of that holder
---@field isNil boolean whether the value was nil

---@param message string
---@return Fault?
function M.fault(message)
    local at = find(message, ": attempt to ", 1, true) or find(message, ": bad argument #", 1, true)
    if not at then return nil end
    local file, line = match(sub(message, at > 300 and at - 300 or 1, at - 1), "([^%s:][^:\n]*%.lua):(%d+)$")
    if not file then return nil end
    local text = match(message, "^[^\n]*", at + 2)
    local holder, name = match(text, "%((%l+) '([%w_]+)'%)")
    -- LuaJIT words it the other way round: "attempt to call field 'x' (a nil value)".
    if not holder then holder, name = match(text, " (%l+) '([%w_]+)' %(a %l+ value%)") end
    return {
        text = text,
        where = file .. ":" .. line .. ": ",
        inTest = M.isTestCode(file),
        holder = holder,
        name = name,
        isNil = find(text, "[ (]a nil value") ~= nil,
    }
end

--- Whether the fault is a call of a verb that `t` does not have.
---@param fault Fault
---@return boolean
function M.isUnknownVerb(fault)
    return fault.isNil and (fault.holder == "field" or fault.holder == "method") and native.missingVerbs[fault.name]
        or false
end

return M
