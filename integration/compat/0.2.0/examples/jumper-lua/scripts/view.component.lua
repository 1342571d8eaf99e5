-- Shows the level from the side, and follows the object that it is attached to.

function init()
    local engine = Engine.getSingleton()
    engine:setWindowBackgroundColour(0.55, 0.75, 0.95)
    engine:setCameraOrthographic(6)
    local camera = engine:getCamera():getNode()
    camera:setOrientation(Quaternion(1, 0, 0, 0))
    camera:setPosition(Vector3(0, 2, 10))
end

---@param self table
function update(self)
    Engine.getSingleton():getCamera():getNode():setPosition(Vector3(self.transform:getPosition().x, 2, 10))
end
