-- Moves in exact steps and without physics, so that its frames are the same on any machine and any physics library.

---@param self table
function init(self)
    self.steps = 0
    shared.steps = 0
    cvar.registerNumber("speed", 1)
end

---@param self table
function update(self)
    if InputActions.getSingleton():value("move") <= 0 then return end
    self.steps = self.steps + 1
    shared.steps = self.steps
    self.transform:setPosition(Vector3(self.steps / 4, 0, 0))
    events.emit("walker.stepped")
end
