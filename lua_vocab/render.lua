-- Formats values for messages.
local native = require("native")

local next, pcall, rawget, tonumber, tostring, type = next, pcall, rawget, tonumber, tostring, type
local concat, sort = table.concat, table.sort
local find, format, gsub = string.find, string.format, string.gsub
local mathType = math.type

local DEEPEST = 4
local MOST_ENTRIES = 200
--- The same for a brief value, and the length of its strings.
local DEEPEST_IN_BRIEF, MOST_IN_BRIEF, LONGEST_IN_BRIEF = 2, 10, 80

local M = {}

--- Formats a number with enough digits to read it back exactly.
---@param value number
---@return string
local function digits(value)
    if value ~= value then return "nan" end
    local text = tostring(value)
    for precision = 15, 17 do
        if tonumber(text) == value then break end
        text = format("%." .. precision .. "g", value)
    end
    return text
end

--- Like tostring, but without addresses, so that a message is the same in every process.
---@param value any
---@return string
local function label(value)
    local kind = type(value)
    if kind == "function" then return "function: " .. (native.definedAt(value) or "builtin") end
    if kind == "number" then return digits(value) end
    local ok, text = pcall(tostring, value)
    if not ok then return kind end
    if kind == "table" or kind == "userdata" then text = gsub(text, ": 0x%x+$", "") end
    if kind ~= "userdata" or not native.helpers.nameOf then return text end
    local name, typeName = native.helpers.nameOf(value)
    return (typeName or text) .. (name and " " .. name or "")
end

--- Formats a key as a table constructor would spell it.
---@param key any
---@return string
function M.key(key)
    if type(key) ~= "string" then return "[" .. label(key) .. "]" end
    return find(key, "^[%a_][%w_]*$") and key or format("[%q]", key)
end

--- The length of a table's array part, and its other keys in order.
---@param value table
---@return integer, any[]
function M.keys(value)
    local length = 0
    while rawget(value, length + 1) ~= nil do length = length + 1 end
    local keys, labels = {}, {}
    for key in next, value do
        if mathType(key) ~= "integer" or key < 1 or key > length then
            keys[#keys + 1], labels[key] = key, label(key)
        end
    end
    sort(keys, function(a, b)
        if labels[a] ~= labels[b] then return labels[a] < labels[b] end
        return type(a) < type(b)
    end)
    return length, keys
end

---@param text string
---@return string
local function briefString(text)
    local quoted = gsub(format("%q", string.sub(text, 1, LONGEST_IN_BRIEF)), "\\\n", "\\n")
    return #text > LONGEST_IN_BRIEF and format("%s... (%d bytes)", quoted, #text) or quoted
end

---@param value table
---@return boolean
local function isLarge(value)
    local count = 0
    for _ in next, value do
        count = count + 1
        if count > MOST_ENTRIES then return true end
    end
    return false
end

---@param value any
---@param depth integer
---@param budget { entries: integer, isBrief: boolean? } how many more table entries to show, over the whole value
---@return string
local function render(value, depth, budget)
    if type(value) == "string" then return budget.isBrief and briefString(value) or format("%q", value) end
    if type(value) == "userdata" then value = require("compare").plain(value) end
    if type(value) ~= "table" then return label(value) end
    if depth > (budget.isBrief and DEEPEST_IN_BRIEF or DEEPEST) then return "{...}" end
    if budget.isBrief and isLarge(value) then return format("{... over %d entries}", MOST_ENTRIES) end
    value = require("compare").content(value)
    local length, keys = M.keys(value)
    local parts = {}
    for index = 1, length + #keys do
        if budget.entries == 0 then
            parts[index] = format("... %d more", length + #keys - index + 1)
            break
        end
        budget.entries = budget.entries - 1
        if index <= length then
            parts[index] = render(rawget(value, index), depth + 1, budget)
        else
            local key = keys[index - length]
            parts[index] = M.key(key) .. " = " .. render(rawget(value, key), depth + 1, budget)
        end
    end
    return "{" .. concat(parts, ", ") .. "}"
end

--- Formats a value. Strings are quoted, and tables look like {1, 2, k = v}, with {...} at the fifth level.
---@param value any
---@return string
function M.value(value) return render(value, 1, { entries = MOST_ENTRIES }) end

--- Like `value`, for one line among several. Its cost does not depend on the value's size.
---@param value any
---@return string
function M.brief(value) return render(value, 1, { entries = MOST_IN_BRIEF, isBrief = true }) end

return M
