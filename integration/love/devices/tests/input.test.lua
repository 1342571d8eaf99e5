describe("input:", { play = true }, function()
    test("a key is an event, a text and a state", function(t)
        t.press("SPACE")
        t.waitFrames(1)
        t.truthy(polled.space and love.keyboard.isScancodeDown({ "space" }))
        t.release("space")
        t.waitFrames(1)
        t.falsy(polled.space)
        t.eq(heard, { "keypressed space space false", "textinput  ", "keyreleased space space" })
    end)

    test("shift gives a capital, and control gives no text", function(t)
        t.press("lshift")
        t.tap("a")
        t.press("lctrl")
        t.tap("b")
        t.eq(heard[3], "textinput A")
        t.eq(heard[#heard], "keypressed b b false")
    end)

    test("a text comes a character at a time, unless the game takes none", function(t)
        t.type("né")
        t.eq(heard, { "textinput n", "textinput é" })
        love.keyboard.setTextInput(false)
        t.errors(function() t.type("x") end, "turned text input off")
    end)

    test("wrong names are errors", function(t)
        t.errors(function() t.tap("jump") end, 'there is no key "jump"')
        t.errors(function() t.padTap("south") end, "a gamepad has no button 'south'")
        t.errors(function() love.keyboard.isDown("SPACE") end, "Invalid key constant")
    end)

    test("the mouse moves, presses and releases", function(t)
        t.mouseDown({ 30, 40 }, "right")
        t.eq({ love.mouse.isDown(2), love.mouse.isDown(1), love.mouse.getPosition() }, { true, false, 30, 40 })
        t.mouseUp("right")
        t.eq(heard, { "mousemoved 30 40 30 40 false", "mousepressed 30 40 2 false 1", "mousereleased 30 40 2 false 1" })
    end)

    test("only the first finger works the mouse", function(t)
        t.fingerDown({ 10, 20 })
        t.fingerDown({ 50, 60 }, 2)
        t.fingerMove({ 55, 60 }, 2)
        t.eq({ love.touch.getPosition(love.touch.getTouches()[2]) }, { 55, 60 })
        t.fingerUp(2)
        t.eq(#love.touch.getTouches(), 1)
        t.eq(heard, {
            "mousemoved 10 20 10 20 true", "mousepressed 10 20 1 true 1", "touchpressed 10 20 0 0 1",
            "touchpressed 50 60 0 0 1", "touchmoved 55 60 5 0 1", "touchreleased 55 60 0 0 1",
        })
    end)

    test("a gamepad is plugged in when it is first used", function(t)
        t.padDown("b")
        t.padDown("dpleft")
        t.axis("lefty", -0.5)
        t.waitFrames(1)
        local pad = love.joystick.getJoysticks()[1]
        t.eq({ padsAtLoad, pad:isGamepadDown("b"), pad:isDown(1), pad:getAxis(2) }, { 0, true, false, -0.5 })
        t.eq(heard, {
            "joystickadded", "gamepadpressed b", "joystickpressed 2", "gamepadpressed dpleft", "joystickhat 1 l",
            "gamepadaxis lefty -0.5",
        })
    end)

    test("or before love.load", { gamepad = true }, function(t)
        t.eq({ padsAtLoad, heard }, { 1, { "joystickadded" } })
    end)

    test("any other event can be pushed", function(t)
        love.event.push("wheelmoved", 0, 1)
        t.waitFrames(1)
        t.eq(heard, { "wheelmoved 0 1" })
    end)
end)

test("a frameless test can hold a key for a module that polls", function(t)
    t.press("left")
    t.truthy(love.keyboard.isDown("left"))
end)

test("and the next finds it released", function(t) t.falsy(love.keyboard.isDown("left")) end)
