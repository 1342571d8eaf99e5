-- The puzzle's arithmetic. It needs no world, so frameless tests cover it.
local M = {}

--- A lean weaker than this is a shaky hand, not a move.
local DELIBERATE = 0.2

---@class Tally
---@field moves integer
---@field side integer the side of the last move: -1, 1, or 0 before the first

--- Gravity as the cabinet feels it. A positive lean pulls to the right.
---@param lean number from -1 to 1, and clamped to that
---@param strength number
---@param maxAngle number radians at a full lean
---@return number x
---@return number y
function M.gravity(lean, strength, maxAngle)
    local angle = math.max(-1, math.min(1, lean)) * maxAngle
    return strength * math.sin(angle), -strength * math.cos(angle)
end

---@return Tally
function M.newTally() return { moves = 0, side = 0 } end

---@param lean number
---@return boolean
function M.isLevel(lean) return math.abs(lean) < DELIBERATE end

--- A move is a lean to the other side than the last one.
---@param tally Tally
---@param lean number
function M.count(tally, lean)
    if M.isLevel(lean) then return end
    local side = lean > 0 and 1 or -1
    if side ~= tally.side then tally.moves, tally.side = tally.moves + 1, side end
end

---@param name string
---@param moves integer
---@param par integer
---@return string
function M.status(name, moves, par)
    return ("%s: %d %s, par %d"):format(name, moves, moves == 1 and "move" or "moves", par)
end

return M
