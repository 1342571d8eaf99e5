-- A wall that goes away for good on "gate.open".

---@param self table
function init(self)
    events.subscribe("gate.open", function() world.despawn(self.id) end)
end
