-- A love.joystick with one virtual gamepad, which is plugged in when a test first uses it. As a plain joystick, it has
-- the buttons, the axes and the hat of an Xbox controller on Linux.
local events = require("love.events")
local fakes = require("love.fakes")
local places = require("common.places")

local returning = fakes.returning

local BUTTONS = { "a", "b", "x", "y", "leftshoulder", "rightshoulder", "back", "start", "guide", "leftstick",
    "rightstick", "dpup", "dpdown", "dpleft", "dpright" }
local AXES = { "leftx", "lefty", "triggerleft", "rightx", "righty", "triggerright" }
--- The last four buttons are the hat.
local PLAIN_BUTTONS = #BUTTONS - 4

local M = {}

local Joystick, newJoystick = fakes.newType("Joystick")
local pad, isConnected, down, axes = newJoystick(), false, {}, {}

--- Returns the number of a button or an axis, or raises an error.
---@param names string[]
---@param name any
---@return integer
local function numberIn(names, name)
    for number, each in ipairs(names) do
        if each == name then return number end
    end
    error(string.format("%sa gamepad has no %s '%s' (it has %s)", places.where(), names == AXES and "axis" or "button",
        tostring(name), table.concat(names, ", ")), 0)
end

---@param name string
---@return string
function M.buttonFor(name) return BUTTONS[numberIn(BUTTONS, name)] end

function M.connect()
    if not isConnected then events.push("joystickadded", pad) end
    isConnected = true
end

---@return string
local function hat()
    local direction = (down.dpleft and "l" or down.dpright and "r" or "")
        .. (down.dpup and "u" or down.dpdown and "d" or "")
    return direction == "" and "c" or direction
end

---@param name string
---@param action Action
function M.button(name, action)
    local number, ending = numberIn(BUTTONS, name), action == "down" and "pressed" or "released"
    M.connect()
    down[name] = action == "down" or nil
    events.push("gamepad" .. ending, pad, name)
    if number > PLAIN_BUTTONS then return events.push("joystickhat", pad, 1, hat()) end
    events.push("joystick" .. ending, pad, number)
end

---@param name string
---@param value number
function M.axis(name, value)
    local number = numberIn(AXES, name)
    if type(value) ~= "number" or value ~= value or math.abs(value) > 1 then
        error(places.where() .. "t.axis expects a value from -1 to 1", 0)
    end
    M.connect()
    axes[name] = value ~= 0 and value or nil
    events.push("gamepadaxis", pad, name, value)
    events.push("joystickaxis", pad, number, value)
end

---@param held string[]
function M.describe(held)
    for name in next, down do held[#held + 1] = "pad " .. name end
    for name, value in next, axes do held[#held + 1] = string.format("%s %g", name, value) end
end

function M.reset() isConnected, down, axes = false, {}, {} end

---@param nameOf fun(button: any): string?
---@return fun(self: userdata, ...: any): boolean
local function poller(nameOf)
    return function(_, ...)
        local isDown = false
        events.reads = events.reads + 1
        for _, button in ipairs(type((...)) == "table" and ... or { ... }) do
            isDown = down[nameOf(button) or ""] or isDown
        end
        return isDown
    end
end

---@param name string?
---@return number
local function readAxis(name)
    events.reads = events.reads + 1
    return axes[name or ""] or 0
end

Joystick.isGamepadDown = poller(M.buttonFor)
Joystick.isDown = poller(function(number) return number <= PLAIN_BUTTONS and BUTTONS[number] or nil end)
function Joystick.getGamepadAxis(_, name) return readAxis(AXES[numberIn(AXES, name)]) end
function Joystick.getAxis(_, number) return readAxis(AXES[number]) end
function Joystick.getAxes()
    local values = {}
    for number, name in ipairs(AXES) do values[number] = readAxis(name) end
    return unpack(values)
end
function Joystick.isConnected() return isConnected end
Joystick.getHat, Joystick.getHatCount, Joystick.isGamepad = hat, returning(1), returning(true)
Joystick.getAxisCount, Joystick.getButtonCount = returning(#AXES), returning(PLAIN_BUTTONS)
Joystick.getName, Joystick.getGUID = returning("Virtual gamepad"), returning(string.rep("0", 32))
Joystick.getID, Joystick.getDeviceInfo = returning(1, 1), returning(0, 0, 0)
Joystick.getGamepadMapping, Joystick.getGamepadMappingString = returning(), returning()
Joystick.isVibrationSupported, Joystick.setVibration = returning(false), returning(false)
Joystick.getVibration = returning(0, 0)

--- Has `require("love.joystick")` give this module.
function M.install()
    _G.package.preload["love.joystick"] = function()
        _G.love.joystick = {
            getJoysticks = function() return { isConnected and pad or nil } end,
            getJoystickCount = function() return isConnected and 1 or 0 end,
            loadGamepadMappings = returning(), saveGamepadMappings = returning(""),
            setGamepadMapping = returning(true), getGamepadMappingString = returning(),
        }
        return _G.love.joystick
    end
end

return M
