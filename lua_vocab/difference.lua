-- Describes how two values differ, even when both would be printed the same way.
local compare = require("compare")
local render = require("render")

local next, rawequal, rawget, type = next, rawequal, rawget, type
local byte, find, format, gsub, sub = string.byte, string.find, string.format, string.gsub, string.sub

--- Two values that take more characters than this are too much to compare by eye.
local EASY_TO_READ = 60
--- How many bytes of two long strings are shown on each side of their first difference.
local CONTEXT = 20
--- A string that is longer than this is shown only around the difference.
local LONGEST_STRING = 200

local M = {}

--- Formats a key as one step of a path: `.name` or `[1]`.
---@param key any
---@return string
function M.step(key)
    local shown = render.key(key)
    return sub(shown, 1, 1) == "[" and shown or "." .. shown
end

--- The keys of two tables, in the order in which they are shown.
---@param a table
---@param b table
---@return any[]
function M.keysOfBoth(a, b)
    local both, all = {}, {}
    for key in next, a do both[key] = true end
    for key in next, b do both[key] = true end
    local length, keys = render.keys(both)
    for index = 1, length do all[index] = index end
    for index = 1, #keys do all[length + index] = keys[index] end
    return all
end

--- Quotes the part of a string around byte `at`. Non-ASCII bytes are escaped, since different ones may look the same.
---@param text string
---@param at integer
---@return string
local function around(text, at)
    local first = at > CONTEXT and at - CONTEXT or 1
    local quoted = gsub(format("%q", sub(text, first, at + CONTEXT)), "\\\n", "\\n")
    quoted = gsub(quoted, "[\128-\255]", function(each) return format("\\x%02X", byte(each)) end)
    return (first > 1 and "..." or "") .. quoted .. (at + CONTEXT < #text and "..." or "")
end

---@param got string
---@param want string
---@param plain string
---@return string
local function explainStrings(got, want, plain)
    local at = 1
    while byte(got, at) == byte(want, at) do at = at + 1 end
    local isPrintable = not find(sub(got, at, at) .. sub(want, at, at), "[^ -~]")
    if isPrintable and #got + #want <= EASY_TO_READ then return plain end
    if #got > LONGEST_STRING or #want > LONGEST_STRING then
        plain = format("the strings differ (expected %d bytes, got %d)", #want, #got)
        if #got == #want then plain = format("the strings differ (both have %d bytes)", #got) end
    end
    return format("%s\nfirst difference at byte %d: expected %s, got %s", plain, at, around(want, at), around(got, at))
end

---@param got any
---@param want any
---@param seen Seen
---@return string? path
---@return any got
---@return any want
local function firstDifference(got, want, seen)
    got, want = compare.plain(got), compare.plain(want)
    if type(got) ~= "table" or type(want) ~= "table" then
        if compare.equal(got, want) then return nil end
        return "", got, want
    end
    if compare.isSettled(seen, got, want) then return nil end
    got, want = compare.content(got), compare.content(want)
    for _, key in next, M.keysOfBoth(got, want) do
        local path, innerGot, innerWant = firstDifference(rawget(got, key), rawget(want, key), seen)
        if path then return M.step(key) .. path, innerGot, innerWant end
    end
    return nil
end

--- The message for two values that are not equal.
---@param got any
---@param want any
---@return string
function M.explain(got, want)
    got, want = compare.plain(got), compare.plain(want)
    local shownGot, shownWant = render.value(got), render.value(want)
    local plain = "expected " .. shownWant .. ", got " .. shownGot
    local kind = type(got) == type(want) and type(got)
    if kind == "string" then return explainStrings(got, want, plain) end
    if kind == "table" then
        local isEasy = #shownGot + #shownWant <= EASY_TO_READ and not find(plain, "[^ -~]")
        if shownGot ~= shownWant and isEasy then return plain end
        local path, innerGot, innerWant = firstDifference(got, want, {})
        if shownGot == shownWant then plain = "the tables differ, though both show as " .. shownGot end
        return format("%s\nfirst difference at %s: %s", plain, path, M.explain(innerGot, innerWant))
    end
    if shownGot == shownWant then
        if got ~= got or rawequal(got, want) or find(shownGot, "%f[%a]nan%f[%A]") then
            return "both sides are " .. shownGot .. ", and NaN equals nothing, not even NaN"
        end
        return "expected " .. shownWant .. ", got a different " .. type(got) .. " that is shown in the same way"
    end
    local isRounding = kind == "number" and format("%.6g", got) == format("%.6g", want) and got % 1 + want % 1 ~= 0
    return isRounding and plain .. " (t.near allows for rounding)" or plain
end

return M
