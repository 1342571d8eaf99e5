-- The rules of one round: apples fall, and a basket catches them. This module needs nothing from LÖVE.
local Round = { WIDTH = 480, GROUND = 320, REACH = 36, SPEED = 300, LIVES = 3 }
Round.__index = Round

---@class Round
---@field basket number
---@field apples { x: number, y: number }[]
---@field score integer
---@field lives integer
---@field untilNext number seconds
---@field random fun(least: integer, most: integer): integer

---@param random fun(least: integer, most: integer): integer
---@return Round
function Round.new(random)
    local round = { basket = Round.WIDTH / 2, apples = {}, score = 0, lives = Round.LIVES, untilNext = 0.5 }
    round.random = random
    return setmetatable(round, Round)
end

--- Apples fall faster as the score grows, up to a limit.
---@param score integer
---@return number
function Round.fallSpeed(score) return math.min(150 + 10 * score, 300) end

---@param direction number from -1 to 1
---@param dt number
function Round:steer(direction, dt)
    self.basket = math.max(Round.REACH, math.min(Round.WIDTH - Round.REACH, self.basket + direction * Round.SPEED * dt))
end

---@param dt number
---@return "caught"|"missed"|nil
function Round:update(dt)
    self.untilNext = self.untilNext - dt
    if self.untilNext <= 0 then
        self.untilNext = 1.5
        table.insert(self.apples, { x = self.random(40, Round.WIDTH - 40), y = 60 })
    end
    for _, apple in ipairs(self.apples) do apple.y = apple.y + Round.fallSpeed(self.score) * dt end
    if not self.apples[1] or self.apples[1].y < Round.GROUND then return nil end
    if math.abs(table.remove(self.apples, 1).x - self.basket) <= Round.REACH then
        self.score = self.score + 1
        return "caught"
    end
    self.lives = self.lives - 1
    return "missed"
end

return Round
