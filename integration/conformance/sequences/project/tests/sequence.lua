-- Runs a sequence of steps, and reports what each returned as the message of a failure, which any engine records.
local P = script.require("tests/probe.lua")

local M = {}

local function json(value)
    if type(value) == "number" then return string.format("%.9g", value) end
    if type(value) == "string" then
        return '"' .. value:gsub('[%c"\\]', function(c) return string.format("\\u%04x", c:byte()) end) .. '"'
    end
    if type(value) ~= "table" then return tostring(value) end
    local parts, isList = {}, #value > 0 or next(value) == nil
    for key, each in (isList and ipairs or pairs)(value) do
        parts[#parts + 1] = (isList and "" or json(tostring(key)) .. ":") .. json(each)
    end
    return (isList and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

--- Orkige keeps these from one test to the next.
local function reset()
    P.reset()
    sound.setMasterVolume(1)
    sound.setGroupVolume("sfx", 1)
    music.stopAll()
    screen.stopShake()
    game.setState("")
    InputManager.getSingleton():clearTiltCalibration()
    InputManager.getSingleton():setTiltAngle(0)
end

--- Returns the ids of a list of objects or of ids.
function M.ids(list)
    local ids = {}
    for index = 1, #list do ids[index] = type(list[index]) == "string" and list[index] or list[index].id end
    return ids
end

--- Returns `id`. Until the frame ends, Orkige's world pose of an object misses a move of its grandparent, unless the
--- parent's has been read since.
function M.settled(id)
    for _ = 1, 4 do
        for _, each in ipairs({ "Root", "Kid", "Leaf", "Other", "Off", "Aunt", "N", "N/Wheel" }) do
            local transform = world.getTransform(each)
            if transform then transform:getWorldPosition() end
        end
    end
    return id
end

--- Jolt's results depend on the order of its body ids, and it reuses the one that was freed last.
function M.removeBodies()
    for _, id in ipairs({ "Cup", "Tile", "Zone", "Lift", "Box", "Ball", "Ground" }) do
        GameObjectManager.getSingleton():delGameObject(id)
    end
end

--- Gives the sequence a GUI as `S.gui`, its factory as `S.f`, and `S.w` to find a widget. Its events are logged.
function M.openGui(S)
    collectgarbage()
    collectgarbage()
    S.f = GuiFactory()
    S.gui = GuiManager(S.f, "ui", "OrkigeProject")
    function S.w(id) return S.gui:findWidget(id) end
    local subscriptions = {}
    for name in string.gmatch("clicked toggled valueChanged submitted screenPushed screenPopped", "%S+") do
        subscriptions[name] = events.subscribe("gui." .. name, function(payload) S.note(name, payload) end)
    end
    function S.finish()
        for _, each in pairs(subscriptions) do each:cancel() end
        S.gui:destroyAllWidgets()
    end
end

function M.rects(S)
    local rects = {}
    for id in string.gmatch("a b c d e f", "%S+") do rects[id] = S.w(id) and P.rect(S.w(id)) or false end
    return rects
end

function M.addControls(S)
    local f, size = S.f, Vector2(200, 40)
    f:createDecorWidget("a", "panel", Vector2(600, 0), size, "", 0)
    f:createButton("ok", "button", 9, "OK", Vector2(0, 0), 4, Vector2(120, 40), "", 0, false, 0)
    f:createCheckBox("one", "checkbox", 9, "1", Vector2(100, 0), 4, Vector2(40, 40), "", 1, false)
    f:createCheckBox("two", "checkbox", 9, "2", Vector2(180, 0), 4, Vector2(40, 40), "", 0, false)
    f:createSelectMenu("menu", "value", "panel", 9, "M", Vector2(0, 50), 4, size, "", 0):setItemsString("a|b|c")
    f:createSlider("slide", "track", "panel", 9, "S", Vector2(0, 100), 4, size, "", 1):setItemsString("a|b|c|d")
    f:createTextEntry("entry", "panel", 9, "", Vector2(0, 150), size, "", 0, 0):setText("abc")
    f:createDropDown("drop", "button", 9, "D", Vector2(0, 200), 4, size, "", 0):setItemsString("a|b|c")
    S.gui:getFactory():createListView("list", Vector2(700, 100), Vector2(200, 60), "", 5, 9)
    S.group, S.tabs = S.gui:createToggleGroup("group"), S.gui:createTabBar("tabs")
end

function M.controlStates(S)
    local w = S.w
    return w("ok"):getState(), w("ok"):wasClicked(), w("one"):isChecked(), w("menu"):getSelectedItemIndex(),
        w("slide"):getSelectedItemIndex(), w("entry"):isFocused(), w("entry"):getText(), w("drop"):getSelectedIndex(),
        w("drop"):isMenuOpen()
end

--- Logs what a script would poll in each frame.
function M.watchInput(S)
    local last
    local function look()
        local touches = {}
        for index = 1, input.touchCount() do
            touches[index] = { { input.touch(index) }, { input.touchDelta(index) } }
        end
        local now = {
            touches, input.pointer().x, input.pointerDown(), input.pointerPressed(), input.pointerReleased("right"),
            input.gamepadButton("a"), InputActions.getSingleton():pressed("jump"),
        }
        if #touches > 0 or json(now) ~= last then S.note(now) end
        last = json(now)
    end
    S.keep(script.async(function()
        while true do
            look()
            waitFrames(1)
        end
    end))
end

--- Each step is given the sequence's own table `S`, whose `key` is a name that no other sequence uses.
function M.declare(test, name, scene, steps)
    test(name, { scene = "scenes/" .. scene .. ".oscene" }, function(t)
        sound.setGroupVolume("sfx", 1)
        local S = { key = name, log = {}, jobs = {} }
        function S.note(...) S.log[#S.log + 1] = P.pack(...) end
        function S.keep(job)
            S.job, S.jobs[#S.jobs + 1] = job, job
            return job:isActive()
        end
        local results = {}
        for index, step in ipairs(steps) do
            local result = table.pack(pcall(step, t, S))
            results[index] = result[1] and P.pack(table.unpack(result, 2, result.n)) or "raises"
        end
        for _, job in ipairs(S.jobs) do job:cancel() end
        if S.finish then S.finish() end
        reset()
        -- Orkige would carry a despawn over to the next test.
        t.waitFrames(1)
        -- Orkige aborts on loading a camera again while a script still holds its node.
        for key in pairs(S) do S[key] = nil end
        collectgarbage()
        t.fail("RESULTS " .. json(results))
    end)
end

return M
