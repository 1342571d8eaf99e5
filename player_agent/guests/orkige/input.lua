-- Keys go through Orkige's own test verbs, the tilt through its Lua API, and a gamepad's axes through its debug port.
local Session = require("common.session")
local channel = require("common.channel")
local methods = require("orkige.methods")
local places = require("common.places")

local format = string.format

local M = {}

--- The `t` that Orkige gave to its current test.
---@type table
M.orkige = nil

--- The key of each target that has been used. The bridge has the action map.
---@type table<string, string>
local keyNames = {}
--- The target by which each key is held, and the value of each axis that is not at rest.
---@type table<string, string>, table<string, number>
local keys, axes = {}, {}
--- Each target that has been pressed. The engine misses a release while its input is disabled.
---@type table<string, true>
local pressed = {}
--- The axes that have moved since the bridge was last told.
---@type table<string, number>
local unsent = {}
---@type integer?
local sentInFrame
local tilt, reads, usesGamepad = 0, 0, false

--- Whether ESCAPE has been pressed, after which the player plays no more frames.
M.hasQuit = false

---@param kind string
---@param fields table
---@return table
local function ask(kind, fields)
    local answer = channel.ask(kind, fields)
    if answer.problem then error(places.where() .. answer.problem, 0) end
    return answer
end

---@param target string
---@return string
function M.keyOf(target)
    keyNames[target] = keyNames[target] or ask("key", { target = target }).key
    return keyNames[target]
end

---@param target string
---@param down boolean
function M.injectKey(target, down)
    local key = M.keyOf(target)
    keys[key], pressed[target] = down and target or nil, true
    M.orkige[down and "press" or "release"](target)
    if not down or key ~= "ESCAPE" then return end
    M.hasQuit = true
    local message = places.where() .. "the run ended before the test finished: ESCAPE quits the game"
    Session.current:problem({ message = message, stack = "" }, "script")
end

--- Sends the axes that have moved. The player takes them as the next frame starts, and is then busy for one more.
function M.flush()
    local session = Session.current
    if next(unsent) == nil or not session then return end
    local moves = unsent
    unsent = {}
    if sentInFrame and session.frame <= sentInFrame + 1 then
        session:unsupported("on this engine, two frames must pass between two moves of a gamepad's axes")
    end
    sentInFrame, usesGamepad = session.frame, true
    for axis, value in next, moves do axes[axis] = value ~= 0 and value or nil end
    channel.ask("moveAxes", { axes = moves })
end

---@param radians number
function M.tilt(radians)
    if type(radians) ~= "number" or radians - radians ~= 0 then
        error(places.where() .. "t.tilt: the angle must be a finite number", 0)
    end
    tilt = radians
    InputManager.getSingleton():setTiltAngle(radians)
end

---@param action string
---@param value number
function M.axis(action, value)
    if type(action) ~= "string" or type(value) ~= "number" or value ~= value then
        error(places.where() .. "t.axis expects an action and a number from -1 to 1", 0)
    end
    local session, move = Session.current --[[@as Session]], ask("axis", { target = action, value = value })
    if not move.axis then return M.tilt(move.value + InputManager.getSingleton():getTiltCalibration()) end
    if not session.playing then session:unsupported("on this engine, only a play-mode test can move a gamepad") end
    unsent[move.axis] = move.value ~= (axes[move.axis] or 0) and move.value or nil
    if not session.inBody then M.flush() end
end

--- How often a script has read the devices directly.
---@return integer
function M.reads() return reads end

--- For a trace: the keys that are down, the axes that are not at rest, and the tilt.
---@return string[]
function M.held()
    local held = {}
    for key in next, keys do held[#held + 1] = key end
    for axis, value in next, axes do held[#held + 1] = format("%s=%.6g", axis, value) end
    table.sort(held)
    held[#held + 1] = tilt ~= 0 and format("TILT=%.6g", tilt) or nil
    return held
end

function M.releaseKeys()
    if next(pressed) ~= nil then InputManager.getSingleton():enable() end
    for target in next, pressed do
        M.orkige.release(target)
        -- Orkige's runner does not release a key twice.
        if input.keyDown(M.keyOf(target)) then
            M.orkige.press(target)
            M.orkige.release(target)
        end
    end
    keys, pressed = {}, {}
end

---@param original function
---@param ... any
---@return any ...
local function countRead(original, ...)
    reads = reads + 1
    return original(...)
end

function M.install()
    function _G.input.keyDown(...) return countRead(input.keyDown, ...) end
    methods.wrap(InputManager.getSingleton(), "isKeyDown", countRead)
    methods.wrap(InputManager.getSingleton(), "getTilt", countRead)
    methods.wrap(InputManager.getSingleton(), "getTiltAngle", countRead)
    -- The player never disconnects the gamepad that it made for an earlier test.
    local gamepads = input.gamepadCount()
    function _G.input.gamepadCount() return usesGamepad and input.gamepadCount() or gamepads end
    function _G.input.gamepadConnected() return (usesGamepad and input.gamepadCount() or gamepads) > 0 end
end

function M.reset()
    M.releaseKeys()
    for axis in next, axes do axes[axis] = 0 end
    if next(axes) ~= nil then channel.ask("moveAxes", { axes = axes }) end
    axes, unsent, sentInFrame, tilt, usesGamepad = {}, {}, nil, 0, false
end

return M
