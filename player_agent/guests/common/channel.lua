-- The guest's end of its channel to the bridge. orchestrator/engines/guest/guest_message.h describes the format.
local concat, byte, format, gsub = table.concat, string.byte, string.format, string.gsub

--- The bridge cuts any text to 1 MiB or less, so there is no point in sending much more.
local LONGEST_TEXT = 2 * 1024 * 1024

local M = {}

--- The adapter sets this. It returns the bridge's answer to the question with this number.
---@type fun(serial: integer): table
M.receive = nil

--- Writes a message, and ends its line. The adapter may replace this.
---@type fun(line: string)
M.write = print

local serial = 0

---@param character string
---@return string
local function escape(character) return format("%%%02X", byte(character)) end

---@param value any
---@return string
local function encode(value)
    local kind, parts = type(value), {}
    if kind == "string" then
        if #value > LONGEST_TEXT then
            value = string.sub(value, 1, LONGEST_TEXT / 2) .. string.sub(value, -LONGEST_TEXT / 2)
        end
        return '"' .. gsub(value, '[%c"%%\\\128-\255]', escape) .. '"'
    elseif kind == "number" then
        return format("%.17g", math.max(math.min(value, 1e300), -1e300))
    elseif kind ~= "table" then
        return tostring(value)
    elseif value[1] ~= nil then
        for index, each in ipairs(value) do parts[index] = encode(each) end
        return "[" .. concat(parts, ",") .. "]"
    end
    for key, each in next, value do parts[#parts + 1] = encode(key) .. ":" .. encode(each) end
    return "{" .. concat(parts, ",") .. "}"
end

---@param kind string
---@param fields table?
function M.send(kind, fields) M.write("\30testd " .. kind .. " " .. encode(fields or {})) end

--- Sends a message, and waits for the answer. No frame passes meanwhile.
---@param kind string
---@param fields table?
---@return table
function M.ask(kind, fields)
    serial, fields = serial + 1, fields or {}
    fields.serial = serial
    M.send(kind, fields)
    return M.receive(serial)
end

return M
