-- Shows the whole cabinet from the front, on a dark ground that white text can be read on.

function init()
    local engine = Engine.getSingleton()
    engine:setWindowBackgroundColour(0.08, 0.1, 0.16)
    engine:setCameraOrthographic(6)
    local camera = engine:getCamera():getNode()
    camera:setOrientation(Quaternion(1, 0, 0, 0))
    camera:setPosition(Vector3(0, 4.5, 10))
end
