-- For anything that rolls. A change of gravity does not wake a sleeping body, so this does.
local NUDGE = Vector3(0, -0.001, 0)

---@param self table
function update(self)
    local gravity = PhysicsWorld.getSingleton():getGravity()
    if gravity.x ~= self.pull then self.rigidbody:applyImpulse(NUDGE) end
    self.pull = gravity.x
end
