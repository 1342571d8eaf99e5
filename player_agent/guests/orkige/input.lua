-- Keys go through Orkige's own test verbs, the tilt through its Lua API, and all else through its debug port.
local Session = require("common.session")
local channel = require("common.channel")
local methods = require("orkige.methods")
local places = require("common.places")
local settings = require("orkige.settings")

local format = string.format

--- The player refuses a longer gesture.
local MOST_STEPS = 256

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
--- The steps of the gesture that has not been sent yet, by frame from 0.
---@type table<integer, string[]>
local gesture = {}
--- What gestures hold down, as a trace shows it.
---@type table<string, string>
local down = {}
--- The last frame in which the player is still busy with the input that it has been sent.
local busyUntil = -1
local lastFrame = 0
--- Whether the pointer may be away from the corner. A new player's is wherever the display has it.
local hasPointed = true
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
---@param isDown boolean
function M.injectKey(target, isDown)
    local key = M.keyOf(target)
    keys[key], pressed[target] = isDown and target or nil, true
    M.orkige[isDown and "press" or "release"](target)
    if not isDown or key ~= "ESCAPE" then return end
    M.hasQuit = true
    local message = places.where() .. "the run ended before the test finished: ESCAPE quits the game"
    Session.current:problem({ message = message, stack = "" }, "script")
end

---@param target string
---@return string
function M.padButtonFor(target) return ask("button", { target = target }).button end

--- Takes one event of a gesture. See lua_vocab/gestures.lua.
---@param frame integer
---@param device string
---@param name string
---@param action string
---@param x number?
---@param y number?
---@param isFirst boolean?
function M.schedule(frame, device, name, action, x, y, isFirst)
    local session = Session.current --[[@as Session]]
    if device == "text" then session:unsupported("this engine takes no typed text from outside") end
    if not session.playing then session:unsupported("on this engine, only a play-mode test can make a gesture") end
    local point, step = x and format("%.4f %.4f", x, y), format("gamepad button %s %s", name, action)
    if device == "touch" then step = format("touch %s %s %s", name, action, point) end
    if device == "mouse" then step = format("pointer %s %s %s", action, point, action == "move" and "" or name) end
    gesture[frame] = gesture[frame] or {}
    table.insert(gesture[frame], step)
    if isFirst then table.insert(gesture[frame], format("pointer %s %s", action, point)) end
    usesGamepad, hasPointed = usesGamepad or device == "pad", hasPointed or device ~= "pad"
    if action == "up" or action == "down" or down[device .. name] then
        local shown = device == "pad" and "PAD_" .. name or format("%s=%.0f,%.0f", string.upper(device), x, y)
        down[device .. name] = action ~= "up" and shown or nil
    end
end

--- Returns the steps that have not been sent, and the frame of the last.
---@return string[]
---@return integer
local function takeSteps()
    local steps, frames, last = {}, {}, 0
    for axis, value in next, unsent do
        axes[axis], usesGamepad = value ~= 0 and value or nil, true
        steps[#steps + 1] = format("gamepad axis %s %.9f", axis, value)
    end
    for frame in next, gesture do frames[#frames + 1] = frame end
    table.sort(frames)
    for _, frame in ipairs(frames) do
        steps[#steps + 1], last = frame > last and "wait " .. frame - last or nil, frame
        table.move(gesture[frame], 1, #gesture[frame], #steps + 1, steps)
    end
    unsent, gesture = {}, {}
    return steps, last
end

--- Sends the input that waits. The player starts it with the next frame, and is busy for one frame after its end.
function M.flush()
    local session = Session.current
    lastFrame = session and session.frame or lastFrame
    if next(unsent) == nil and next(gesture) == nil or not session then return end
    local steps, last = takeSteps()
    if session.frame <= busyUntil then
        session:unsupported("on this engine, two frames must pass between two moves of an axis, or after a gesture")
    end
    if #steps > MOST_STEPS then session:unsupported("this gesture has more frames than this engine can replay") end
    busyUntil = session.frame + last + 1
    channel.ask("input", { steps = table.concat(steps, ";") })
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
    for _, shown in next, down do held[#held + 1] = shown end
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

--- Notes that a click has moved the pointer.
function M.notePointer() hasPointed = true end

function M.reset()
    M.releaseKeys()
    -- Only a new process is sure to have let go of a gesture that was cut short.
    if next(down) ~= nil or busyUntil > lastFrame + 1 then settings.spoil() end
    unsent, gesture = {}, hasPointed and { [0] = { "pointer move 0 0" } } or {}
    for axis in next, axes do unsent[axis] = 0 end
    local steps = takeSteps()
    if #steps > 0 then channel.ask("input", { steps = table.concat(steps, ";") }) end
    down, busyUntil, tilt, usesGamepad, hasPointed = {}, -1, 0, false, false
end

return M
