-- Virtual time. It passes as on a fast machine with a 60 Hz screen: only while the game sleeps or waits for it.
local floor, max = math.floor, math.max

--- Whole ticks add up without rounding.
local SECOND, MILLISECOND, FRAME = 60000, 60, 1000
--- A game may wait in a loop that only reads the clock, so this many reads in one frame take a millisecond.
local READS = 1000
--- The date is a second of 2024, which the seed chooses.
local FIRST_DATE, DATES = 1704067200, 366 * 86400

local M = {}

local now, frameStart, reads, hasSlept = 0, 0, 0, false
local lastStep, delta, date = 0, 0, FIRST_DATE

---@return number seconds
function M.now() return now / SECOND end

---@return number seconds
function M.sinceFrameStart() return (now - frameStart) / SECOND end

---@param seed number
function M.seed(seed) date = FIRST_DATE + floor(seed % DATES) end

--- Waits for the screen.
---@return number seconds how long the frame took
function M.endFrame()
    local before = frameStart
    now = max(now, frameStart + FRAME)
    frameStart, reads, hasSlept = now, 0, false
    return (now - before) / SECOND
end

---@return number seconds
function M.read()
    reads = reads + 1
    if reads % READS == 0 then now = now + MILLISECOND end
    return now / SECOND
end

--- LÖVE's own loop sleeps a millisecond in each frame. That one is left out, so that every dt is exactly 1/60.
---@param seconds number
function M.sleep(seconds)
    local milliseconds = floor(seconds * 1000)
    if milliseconds > (hasSlept and 0 or 1) then now = now + milliseconds * MILLISECOND end
    hasSlept = true
end

function M.installInOs()
    local system = _G.os
    system.clock = M.read
    function system.time(fields)
        if fields ~= nil then return os.time(fields) end
        return date + floor(M.read())
    end
    function system.date(format, time) return os.date(format, time or date + floor(M.read())) end
end

---@param timer table love.timer
function M.installInTimer(timer)
    timer.getTime, timer.sleep = M.read, M.sleep
    function timer.step()
        M.read()
        delta, lastStep = (now - lastStep) / SECOND, now
        return delta
    end
    function timer.getDelta() return delta end
    function timer.getAverageDelta() return delta end
    function timer.getFPS() return delta > 0 and floor(1 / delta + 0.5) or 0 end
end

return M
