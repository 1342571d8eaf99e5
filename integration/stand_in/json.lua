-- Writes JSON as Orkige does.
local M = {}

function M.text(value)
    local function escape(character) return string.format("\\u%04x", string.byte(character)) end
    return '"' .. string.gsub(value, '[%c"\\]', escape) .. '"'
end

function M.vector(parts) return string.format("[%.6g,%.6g,%.6g]", parts[1], parts[2], parts[3]) end

--- Returns `,"key":"value"` for each scalar of a table. Every value becomes a string.
function M.fields(values)
    local parts = {}
    for key, value in next, values do
        if type(value) == "number" then value = string.format(value % 1 == 0 and "%.0f" or "%g", value) end
        if type(value) ~= "table" then parts[#parts + 1] = "," .. M.text(key) .. ":" .. M.text(tostring(value)) end
    end
    table.sort(parts)
    return table.concat(parts)
end

return M
