-- Flattens a table into the `values` of a trace, such as { ["shared.hero.coins"] = "3" }.
local find, format, gsub, sub = string.find, string.format, string.gsub, string.sub

local DEEPEST = 16
local MOST_VALUES = 2000
local LONGEST_TEXT = 120

local M = {}

--- Spells a value other than a table, without any address.
---@param value any
---@return string
function M.text(value)
    local kind = type(value)
    if kind == "string" then
        local shown = '"' .. gsub(gsub(sub(value, 1, LONGEST_TEXT), '["\\]', "\\%0"), "\n", "\\n") .. '"'
        return #value > LONGEST_TEXT and format("%s... (%d bytes)", shown, #value) or shown
    elseif kind == "number" then
        local short = format("%.15g", value)
        return value ~= value and "nan" or tonumber(short) == value and short or format("%.17g", value)
    end
    local _, text = pcall(tostring, value)
    return type(text) == "string" and not find(text, "0x%x+") and text or "<" .. kind .. ">"
end

--- Adds each value inside `root` to `values`, under its path. Keys are visited in order, so that every process stops
--- at the same place.
---@param values table<string, string>
---@param name string
---@param root table
function M.flatten(values, name, root)
    local seen, left = {}, MOST_VALUES
    ---@param path string
    ---@param value any
    ---@param depth integer
    local function visit(path, value, depth)
        if type(value) ~= "table" then
            values[path] = M.text(value)
            return
        elseif seen[value] or depth == DEEPEST or next(value) == nil then
            values[path] = seen[value] or next(value) == nil and "{}" or "{...}"
            return
        end
        seen[value] = path
        local steps, byStep = {}, {}
        for key, each in next, value do
            local kind = type(key)
            if kind == "string" or kind == "number" or kind == "boolean" then
                local step = kind == "string" and find(key, "^[%a_][%w_]*$") and "." .. key or "[" .. M.text(key) .. "]"
                steps[#steps + 1], byStep[step] = step, each
            end
        end
        table.sort(steps)
        for _, step in ipairs(steps) do
            if left == 0 then return end
            left = left - 1
            visit(path .. step, byStep[step], depth + 1)
        end
    end
    visit(name, root, 0)
end

return M
