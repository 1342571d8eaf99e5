-- Takes damage from each hit on its body, and goes when it has no health left.
properties = {
    health = { type = "number", default = 100 },
}

---@param self table
function init(self)
    events.subscribe("rifle.hit", function(hit)
        if hit.body ~= self.rigidbody:getBodyId() then return end
        self.health = self.health - hit.damage
        if self.health <= 0 then world.despawn(self.id) end
    end)
end
