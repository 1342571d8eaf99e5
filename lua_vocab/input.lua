-- A test presses what a player presses. A target is an action ("jump"), a direction of one ("move+x") or a
-- key ("RETURN"). The key is down at once, and the game's actions see it in the next frame.
local native = require("native")
local report = require("report")

---@class Input
local M = {}

---@param target string
function M.press(target)
    report.expect(target, "string", "t.press expects an action or key name")
    native.injectKey(target, true)
end

---@param target string
function M.release(target)
    report.expect(target, "string", "t.release expects an action or key name")
    native.injectKey(target, false)
end

local press, release = M.press, M.release

--- Exactly one press edge and one release edge. Where a test ticks by hand, the key is held for the next
--- `frames` ticks.
---@param target string
---@param frames number? 1 by default
function M.tap(target, frames)
    frames = frames or 1
    press(target)
    local afterTicks = (native.hostVerbs.helpers or {}).releaseAfterTicks
    if not native.canWait() and afterTicks and afterTicks(target, frames) then return end
    native.waitFrames(frames)
    release(target)
end

return M
