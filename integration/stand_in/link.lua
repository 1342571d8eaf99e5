-- The protocol of the debug port.
local json = require("json")
local native = require("native")
local recorder = require("recorder")

local M = {}
local connected, breaksOnErrors = false, false
--- The messages that arrived during a break.
local deferred = {}
--- The steps of the last `send_input`, until it has been confirmed.
local gesture

function M.send(kind, fields) native.send('{"v":1,"type":"' .. kind .. '"' .. json.fields(fields or {}) .. "}\n") end

local function refuse(message) M.send("error", { message = message }) end

local function answerInput(problem, count)
    M.send("input_applied", {
        value = problem and 0 or 1,
        message = problem and "send_input: " .. problem or "",
        input_frames = problem and 0 or 1,
        input_events = count or 0,
    })
end

local handlers = {}

function handlers.set_cvar(message)
    if not cvar.exists(message.cvar) then
        refuse("set_cvar: unknown cvar '" .. message.cvar .. "'")
    elseif not cvar.set(message.cvar, tostring(message.value)) then
        refuse("set_cvar: '" .. message.value .. "' is not a valid value")
    end
end

local schedule = native.helpers().schedule

--- Returns what carries a step out, given the frame that it is in.
local function actionOf(step, isFirst)
    local words = {}
    for word in string.gmatch(step, "%S+") do words[#words + 1] = tonumber(word) or word end
    local device, a, b, c, d = table.unpack(words)
    if device == "touch" then return function(frame) schedule(frame, "touch", tostring(a), b, c, d, isFirst) end end
    if device == "pointer" then return function(frame) schedule(frame, "mouse", d or "left", a, b, c) end end
    if a == "button" then return function(frame) schedule(frame, "pad", b, c) end end
    local axis = a == "axis" and native.axisNamed(b)
    return axis and type(c) == "number" and math.abs(c) <= 1 and function() native.moveAxis(axis, c) end
end

function handlers.send_input(message)
    if gesture then return answerInput("a gesture is still being replayed - wait for its confirmation") end
    local steps = { frames = 1 }
    local all = message.input_steps or {}
    -- The headless GUI hears a finger itself, so the pointer step that goes with the first finger is left out.
    local function isFirstFinger(index)
        local rest = string.match(all[index] or "", "^touch %d (.*)")
        return rest ~= nil and all[index + 1] == "pointer " .. rest
    end
    for index, step in ipairs(all) do
        local pause, action = string.match(step, "^wait (%d+)$"), actionOf(step, isFirstFinger(index))
        if not pause and not action then return answerInput("cannot do '" .. step .. "'") end
        steps[#steps + 1] = action and not isFirstFinger(index - 1) and { action, steps.frames - 1 } or nil
        steps.frames = steps.frames + tonumber(pause or 0)
    end
    gesture = steps
end

function handlers.gui_press(message)
    if not native.click(message.id) then refuse("gui_press: unknown widget '" .. message.id .. "'") end
end

function handlers.record_start(message)
    if (message.path or "") == "" then return refuse("record: missing path") end
    recorder.start(message.path, tonumber(message.seconds or 5), tonumber(message.every or 2))
end

function handlers.record_stop()
    if not recorder.stop() then refuse("record: not recording") end
end

function handlers.debug_break_on_errors(message) breaksOnErrors = tonumber(message.value or 0) == 1 end

function handlers.debug_resume() refuse("debug_resume: not paused at a script break") end

--- Returns the messages that have arrived. Lines that are not messages are dropped.
local function receive(milliseconds)
    connected = native.poll(milliseconds)
    if not connected then breaksOnErrors, deferred = false, {} end
    local messages = {}
    for line in native.nextLine do
        local message = data.json(line)
        if type(message) == "table" and type(message.type) == "string" then messages[#messages + 1] = message end
    end
    return messages
end

local function handleAll(messages)
    for _, message in ipairs(messages) do
        local handler = handlers[message.type]
        if handler then handler(message) else refuse("unknown command '" .. message.type .. "'") end
    end
end

function M.beginFrame(scene)
    local wasConnected = connected
    local messages = receive(0)
    if connected and not wasConnected then M.send("hello", { scene = scene }) end
    handleAll(deferred)
    deferred = {}
    handleAll(messages)

    if not gesture then return end
    for _, step in ipairs(not gesture.applied and gesture or {}) do step[1](step[2]) end
    gesture.applied, gesture.frames = true, gesture.frames - 1
    if gesture.frames >= 0 then return end
    answerInput(nil, #gesture)
    gesture = nil
end

--- If the client has asked for it, blocks until the client resumes or goes away.
function M.breakOnError(text)
    if not breaksOnErrors then return end
    M.send("debug_break", { error = text })
    local resumed = false
    while connected and not resumed do
        for _, message in ipairs(receive(1000)) do
            if message.type == "debug_resume" and not resumed then
                resumed = true
                M.send("debug_resumed")
            else
                table.insert(deferred, message)
            end
        end
    end
end

return M
