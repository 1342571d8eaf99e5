-- Writes down each event that it gets, and what it finds by polling.
heard, polled, frames = {}, {}, 0

for _, name in ipairs({
    "keypressed", "keyreleased", "textinput", "mousepressed", "mousereleased", "mousemoved", "touchpressed",
    "touchmoved", "touchreleased", "joystickadded", "gamepadpressed", "gamepadreleased", "gamepadaxis",
    "joystickpressed", "joystickhat", "wheelmoved", "resize",
}) do
    love[name] = function(...)
        local words = { name }
        for _, value in ipairs({ ... }) do words[#words + 1] = type(value) ~= "userdata" and tostring(value) or nil end
        heard[#heard + 1] = table.concat(words, " ")
    end
end

function love.load()
    padsAtLoad = love.joystick.getJoystickCount()
    starts = tonumber(love.filesystem.read("starts") or 0) + 1
    love.filesystem.write("starts", starts)
end

function love.update(dt)
    frames, polled.dt = frames + 1, dt
    polled.space = love.keyboard.isDown("x", "space")
end

function love.draw() love.graphics.print({ { 1, 0, 0 }, "frame ", { 1, 1, 1 }, frames }) end

function love.quit() love.filesystem.write("goodbye", "yes") end
