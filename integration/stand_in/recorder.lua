-- The recording that `record_start` asks for: a line for each sampled frame, and one for each event.
local json = require("json")
local native = require("native")

local FRAME_SECONDS = 1 / 60
local MAX_OBJECTS = 64
local MAX_BYTES = 2 * 1024 * 1024 - 128

local M = {}
local recording

function M.start(path, seconds, every)
    recording = {
        path = path,
        seconds = math.min(math.max(seconds, 0.1), 60),
        every = math.max(math.floor(every), 1),
        frames = 0,
        bytes = 0,
        lines = {},
        events = {},
    }
end

--- Ends the recording after the next frame. Returns false if there is none.
function M.stop()
    if recording then recording.seconds = 0 end
    return recording ~= nil
end

function M.event(name, fields)
    if recording then table.insert(recording.events, ',"event":' .. json.text(name) .. json.fields(fields)) end
end

local function objectText(id)
    local active, position, velocity = native.stateOf(id)
    local vel = velocity and ',"vel":' .. json.vector(velocity) or ""
    local name, pos = json.text(id), json.vector(position)
    return string.format('{"id":%s,"name":%s,"pos":%s%s,"active":%d}', name, name, pos, vel, active and 1 or 0)
end

local function sampleText()
    local ids, objects = native.placedObjects(), {}
    for index = 1, math.min(#ids, MAX_OBJECTS) do objects[index] = objectText(ids[index]) end
    local capped = #ids > MAX_OBJECTS and ',"capped":' .. #ids or ""
    return string.format(',"dt":%.6g%s,"objects":[%s]', FRAME_SECONDS, capped, table.concat(objects, ","))
end

local function addLine(frame, fields)
    local line = string.format('{"t":%.6g,"frame":%.6g%s}\n', recording.frames * FRAME_SECONDS, frame, fields)
    recording.bytes = recording.bytes + #line
    if recording.bytes <= MAX_BYTES then table.insert(recording.lines, line) end
end

--- Call this at the end of each frame. If that ends the recording, it returns the path and whether it was written.
function M.endFrame(frame, contacts)
    if not recording then return end
    recording.frames = recording.frames + 1
    if (recording.frames - 1) % recording.every == 0 then addLine(frame, sampleText()) end
    for _, prefix in ipairs({ "physics.contact", "contact" }) do
        for _, contact in ipairs(contacts) do M.event(prefix .. contact[1], { a = contact[2], b = contact[3] }) end
    end
    for _, event in ipairs(recording.events) do addLine(frame, event) end
    recording.events = {}
    if recording.frames * FRAME_SECONDS < recording.seconds then return end

    local finished = recording
    recording = nil
    if finished.bytes > MAX_BYTES then table.insert(finished.lines, '{"truncated":1,"reason":"byte cap"}\n') end
    return finished.path, native.writeFile(finished.path, table.concat(finished.lines))
end

return M
