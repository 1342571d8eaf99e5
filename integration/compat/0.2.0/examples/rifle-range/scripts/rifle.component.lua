-- A hit-scan rifle that points along +X. SPACE fires and R reloads.
properties = {
    roundsPerMinute = { type = "number", default = 600 },
    magazine = { type = "number", default = 30 },
    reloadSeconds = { type = "number", default = 1.5 },
    range = { type = "number", default = 50 },
    damage = { type = "number", default = 25 },
}

local FORWARD = Vector3(1, 0, 0)

---@param self table
function init(self)
    assert(self.roundsPerMinute > 0, "roundsPerMinute must be above 0")
    self.rounds, self.shots, self.hits, self.cooldown, self.reloading = self.magazine, 0, 0, 0, false
end

--- Returns whether a round was fired.
---@param self table
---@return boolean
function fire(self)
    if self.cooldown > 0 or self.reloading or self.rounds == 0 then return false end
    self.rounds, self.shots, self.cooldown = self.rounds - 1, self.shots + 1, 60 / self.roundsPerMinute
    haptics.play(0.5, 20)

    local ray = PhysicsWorld.getSingleton():castRayHit(self.transform:getWorldPosition(), FORWARD, self.range)
    if ray.hit then
        self.hits = self.hits + 1
        events.emit("rifle.hit", { body = ray.bodyId, damage = self.damage })
    end
    return true
end

---@param self table
function reload(self)
    if self.reloading or self.rounds == self.magazine then return end
    self.reloading = true
    timer.after(self.reloadSeconds, function() self.rounds, self.reloading = self.magazine, false end)
end

---@param self table
---@param dt number
function update(self, dt)
    self.cooldown = math.max(self.cooldown - dt, 0)
    if input.keyDown("R") then reload(self) end
    if input.keyDown("SPACE") then fire(self) end
end
