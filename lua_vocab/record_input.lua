-- Notes the options and the input of a project's own play-mode test, which the explorer then starts from. Whatever
-- else the test does to the game is left out, so that the explorer reaches only what a player can.
local native = require("native")
local spelling = require("spelling")

local VERBS = {
    "press", "release", "axis", "tilt", "click", "touch", "drag", "pinch", "type", "fingerDown", "fingerMove",
    "fingerUp", "mouseDown", "mouseMove", "mouseUp", "padTap", "padDown", "padUp",
}

return function()
    local t, addTest, idleSince = native.verbs, native.addTest, 1

    for _, name in ipairs(VERBS) do
        local verb = t[name]
        t[name] = native.verb(function(...)
            native.note("step", native.frame(), native.frame() - idleSince, name, spelling.arguments(...))
            verb(...)
            idleSince = native.frame()
        end)
    end

    t.tap = native.verb(function(target, frames)
        t.press(target)
        native.waitFrames(frames or 1)
        t.release(target)
    end)

    ---@diagnostic disable-next-line: duplicate-set-field
    function native.addTest(group, name, body, options)
        addTest(group, name, function(...)
            if options and options.scene and not options.allowScriptErrors then
                native.note("start", options.scene, spelling.setUp(options))
            end
            return body(...)
        end, options)
    end
end
