-- Walks and jumps while the game is playing, and starts again after a fall. Publishes `shared.hero`.
local movement = script.require("scripts/movement.lua")
local tuning = script.require("scripts/tuning.lua").load()

properties = {
    -- From the middle of the capsule down to its lowest point.
    legs = { type = "number", default = 0.8 },
}

local UPRIGHT = Quaternion(1, 0, 0, 0)
local DOWN = Vector3(0, -1, 0)

---@param self table
---@param position any
---@return boolean
local function standsOnSomething(self, position)
    -- The ray starts just under the feet, or it would find the hero's own body.
    local sole = Vector3(position.x, position.y - self.legs - 0.01, position.z)
    return PhysicsWorld.getSingleton():castRayHit(sole, DOWN, 0.08).hit
end

---@param self table
function init(self)
    self.start = self.transform:getPosition()
    self.jump = movement.newJump()
    shared.hero = { jumps = 0 }
end

---@param self table
---@param dt number
function update(self, dt)
    local position, velocity = self.transform:getPosition(), self.rigidbody:getLinearVelocity()
    if position.y < tuning.killHeight then
        self.transform:teleport(self.start, UPRIGHT)
        events.emit("hero.fell")
        return
    end

    local actions, playing = InputActions.getSingleton(), game.getState() == "playing"
    local grounded = velocity.y < 1 and standsOnSomething(self, position)
    local acceleration = grounded and tuning.groundAcceleration or tuning.airAcceleration
    local wanted = playing and actions:value("move") * tuning.walkSpeed or 0
    velocity.x = movement.approach(velocity.x, wanted, acceleration * dt)
    if movement.shouldJump(self.jump, playing and actions:pressed("jump"), grounded, dt, tuning) then
        velocity.y = tuning.jumpSpeed
        shared.hero.jumps = shared.hero.jumps + 1
    end

    -- Nothing may tip the capsule over.
    if self.transform:getOrientation() ~= UPRIGHT then self.transform:teleport(position, UPRIGHT) end
    self.rigidbody:setLinearVelocity(velocity)
    shared.hero.x, shared.hero.y, shared.hero.grounded = position.x, position.y, grounded
end
