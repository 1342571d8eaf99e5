-- The waits of a play-mode test. They are made of single frames, since after each frame the test may have to end.
local channel = require("common.channel")
local places = require("common.places")
local scopes = require("common.scopes")

local format, type = string.format, type

--- How much CPU time may pass between two signs that frames are still being played.
local HEARTBEAT_SECONDS = 0.02
local HEARTBEAT_FRAMES = 60

local CANNOT_WAIT = "attempt to yield from outside a coroutine: only the body of a play-mode test (one with a scene) "
    .. "or of a script.async task can wait, and not from inside a callback"

local nextHeartbeat = 0

local M = {}

--- Sends the state at the end of the last frame. Call this before the game's code runs in the next one.
---@param session Session
function M.sample(session)
    if not session.waitingLine then return end
    local frame = session.adapter.describeFrame()
    frame.frame, frame.line, session.waitingLine = session.frame, session.waitingLine, nil
    channel.send("frame", frame)
end

--- Lets the engine finish this frame, and returns the game time of the next one.
---@param session Session
---@return number
function M.yield(session)
    session.inBody, session.waitingLine = false, session.traces and places.lineIn(session.file) or nil
    local yielded, seconds = pcall(session.adapter.nextFrame)
    session.inBody = true
    if not yielded then error(seconds, 0) end
    M.sample(session)
    return seconds
end

--- Unwinds the test's task.
---@param session Session
local function abort(session)
    session.aborting = true
    error("the test has ended", 0)
end

--- Ends the test with an error at the wait.
---@param session Session
---@param text string
---@param note string?
---@param condition function? what it was waiting for
local function giveUp(session, text, note, condition)
    local raised = session.describe(places.where() .. (note and note ~= "" and note .. ": " or "") .. text)
    raised.details = condition and session:explain("forWait", condition)
    session:problem(raised, "budget")
    abort(session)
end

---@param session Session
---@param note string?
---@param condition function?
---@return number seconds
local function playFrame(session, note, condition)
    if condition and session.isRerun then session:explain("sample", condition) end
    if session:review() then abort(session) end
    local seconds, isEnginesLast = 0, session.frame >= session.adapter.lastFrame
    if isEnginesLast and session.lastFrame > session.frame + 1 then
        session:unsupported(format("with its hooks, the test needs more than %d frames", session.frame + 1))
    end
    -- The frame in which the budget ends would not resume the test anyway.
    if not isEnginesLast then seconds = M.yield(session) end
    session.frame = session.frame + 1
    if session.frame % HEARTBEAT_FRAMES == 0 or os.clock() > nextHeartbeat then
        nextHeartbeat = os.clock() + HEARTBEAT_SECONDS
        channel.send("alive", { frame = session.frame })
    end
    scopes.checkInvariants(session, "all")
    if session:review() then abort(session) end
    if session.frame >= session.lastFrame then
        giveUp(session, format("timed out after %d frames without finishing", session.budget), note, condition)
    end
    return seconds
end

--- Orkige counts time in 32-bit floats, which is why one second takes 61 frames. LuaJIT cannot pack one, but this
--- product and difference round to as many bits.
---@param value number
---@return number
local function single(value)
    if string.pack then return (string.unpack("f", string.pack("f", value))) end
    local product = value * (2 ^ 29 + 1)
    return product - (product - value)
end

---@type table<string, fun(session: Session, ...: any)>
local WAITS = {}

function WAITS.wait(session, seconds)
    local left = single(math.min(seconds, 1e30))
    repeat
        left = single(left - playFrame(session))
    until left <= 0 or left ~= left
end

function WAITS.waitFrames(session, count)
    for _ = 1, count >= 1 and count or 1 do playFrame(session) end
end

function WAITS.waitUntil(session, condition, limit, note)
    limit, note = type(limit) == "number" and limit >= 1 and math.floor(limit) or 0, type(note) == "string" and note
    for asked = 1, math.huge do
        playFrame(session, note or nil, condition)
        local returned, result = session:call(condition)
        if not returned then
            session:problem(result, "script")
            abort(session)
        end
        if result then return end
        if asked == limit then
            giveUp(session, format("the condition never became true within %d frames", asked), note or nil, condition)
        end
    end
end

--- The type of each wait's first argument, and the message if it has another.
local ARGUMENTS = {
    wait = { "number", "wait(seconds): the delay must be a number" },
    waitFrames = { "number", "waitFrames(frames): the count must be a number" },
    waitUntil = { "function", "waitUntil(condition): the condition must be a function" },
}

---@param session Session
---@return boolean
function M.canWait(session) return session.playing == true and session.depth == 0 end

--- Adds `wait`, `waitFrames` and `waitUntil` to `native`. In a task of the engine's, they are the engine's own.
---@param native table
---@param session Session
function M.addWaits(native, session)
    for name, argument in next, ARGUMENTS do
        native[name] = function(...)
            if type((...)) ~= argument[1] then error(places.where() .. argument[2], 0) end
            if not M.canWait(session) then error(places.where() .. CANNOT_WAIT, 0) end
            if not session.inBody then return session.adapter.taskWaits[name](...) end
            WAITS[name](session, ...)
        end
    end
end

return M
