-- Gives the input that a test schedules to the virtual devices, each event as its frame starts.
local events = require("love.events")
local gamepad = require("love.gamepad")
local keyboard = require("love.keyboard")
local pointer = require("love.pointer")

---@type table<Device, fun(name: string, action: Action, x: number, y: number, isFirst: boolean)>
local DEVICES = { mouse = function(name, action, x, y) pointer.mouse(name, action, x, y) end, touch = pointer.touch,
    pad = gamepad.button, text = keyboard.type }

local M = {}

--- The events of each coming frame, from the next.
---@type function[][]
local coming = {}

--- Whether frames pass. Without them, each event is given at once.
M.hasFrames = false

--- See `schedule` in lua_vocab/gestures.lua.
---@param frame integer
---@param device Device
---@param name string
---@param action Action
---@param x number
---@param y number
---@param isFirst boolean
function M.schedule(frame, device, name, action, x, y, isFirst)
    local function give() DEVICES[device](name, action, x, y, isFirst) end
    if not M.hasFrames then return give() end
    for index = #coming + 1, frame + 1 do coming[index] = {} end
    table.insert(coming[frame + 1], give)
end

function M.beginFrame()
    if not coming[1] then return end
    for _, give in ipairs(table.remove(coming, 1)) do give() end
end

---@return string[]
function M.held()
    local held = {}
    for _, device in ipairs({ keyboard, pointer, gamepad }) do device.describe(held) end
    table.sort(held)
    return held
end

--- Lets go of everything, and tells the game nothing of it.
function M.reset()
    coming = {}
    for _, device in ipairs({ keyboard, pointer, gamepad }) do device.reset() end
    events.clear()
end

return M
