-- Spells input and options as the Lua source that the explorer puts into the tests that it writes.
local render = require("render")

local SET_UP = {
    "scene", "level", "save", "cvars", "simulate", "window", "scale", "safeArea", "language", "gamepad", "allow",
}

local M = {}

--- Returns a call's arguments, without the parentheses.
---@param ... any
---@return string
function M.arguments(...)
    local parts, count = {}, select("#", ...)
    while count > 0 and select(count, ...) == nil do count = count - 1 end
    for index = 1, count do
        local value = select(index, ...)
        if type(value) == "userdata" then value = { value.x, value.y } end
        parts[index] = render.value(value)
    end
    return table.concat(parts, ", ")
end

--- Returns the options that set the game up, without the braces.
---@param options CheckedOptions
---@return string
function M.setUp(options)
    local parts, screen = {}, options.screen or {}
    for _, key in ipairs(SET_UP) do
        ---@type any
        local value = options[key] or key == "scale" and tonumber(screen[key]) or screen[key]
        -- A LÖVE game has no scenes, and its main.lua stands for the only one.
        if key == "scene" and value == "main.lua" then key, value = "play", true end
        if value then parts[#parts + 1] = key .. " = " .. render.value(value) end
    end
    return table.concat(parts, ", ")
end

return M
