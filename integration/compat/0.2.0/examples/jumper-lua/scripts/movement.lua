-- How the hero moves, as plain functions of numbers, so that it can be tested without a world.
local M = {}

--- Moves `value` towards `target` by `step` at most.
---@param value number
---@param target number
---@param step number
---@return number
function M.approach(value, target, step)
    if value < target then return math.min(value + step, target) end
    return math.max(value - step, target)
end

---@class Jump
---@field wanted number seconds for which a press is still remembered
---@field allowed number seconds for which the ground still counts

---@return Jump
function M.newJump() return { wanted = -1, allowed = -1 } end

--- Whether to jump in this frame. A press just before landing is buffered, and one just after walking off
--- an edge is forgiven.
---@param jump Jump
---@param pressed boolean
---@param grounded boolean
---@param dt number
---@param tuning table<string, number>
---@return boolean
function M.shouldJump(jump, pressed, grounded, dt, tuning)
    jump.wanted = pressed and tuning.jumpBuffer or jump.wanted - dt
    jump.allowed = grounded and tuning.coyoteTime or jump.allowed - dt
    if jump.wanted < 0 or jump.allowed < 0 then return false end
    jump.wanted, jump.allowed = -1, -1
    return true
end

--- How high a jump goes, and how far it carries on the flat at full speed.
---@param tuning table<string, number>
---@return number height
---@return number distance
function M.reach(tuning)
    local rising = tuning.jumpSpeed / tuning.gravity
    return tuning.jumpSpeed * rising / 2, 2 * rising * tuning.walkSpeed
end

return M
