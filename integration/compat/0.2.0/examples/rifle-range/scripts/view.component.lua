-- Shows the whole range from the side.

function init()
    local engine = Engine.getSingleton()
    engine:setWindowBackgroundColour(0.85, 0.82, 0.7)
    engine:setCameraOrthographic(10)
    local camera = engine:getCamera():getNode()
    camera:setOrientation(Quaternion(1, 0, 0, 0))
    camera:setPosition(Vector3(15, 1, 10))
end
