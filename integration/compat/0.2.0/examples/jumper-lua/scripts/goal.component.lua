-- A sensor that the hero has to reach. A crate pushed into it wins nothing.

---@param other any
function onContactBegin(_, other)
    if other.id == "Hero" then events.emit("goal.reached") end
end
