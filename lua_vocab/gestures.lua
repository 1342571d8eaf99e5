-- The verbs for fingers, the mouse, a gamepad's buttons and typing. Their input reaches the game as the next frames
-- start. If the test can wait, each verb returns when the game has reacted.
local native = require("native")
local report = require("report")
local sight = require("sight")

local format, type = string.format, type

--- The id of a widget, or a position in the window's pixels: { x, y } or a Vector2.
---@alias Place string|number[]|{ x: number, y: number }

--- The engine's helper `schedule` takes an event as its frame from 0, its device, a name or a number, its action, x and
--- y, and whether it is of the first finger. On a device that finger also works the mouse.
---@alias Device "touch"|"mouse"|"pad"|"text"
---@alias Action "down"|"move"|"up"

local FINGERS, USUAL_FRAMES = 10, 10
local MOUSE_BUTTONS = { left = true, right = true, middle = true }

--- What the test holds down, by device and name, and where.
---@type table<string, { [1]: number, [2]: number, isFirst: boolean }>, integer?
local held, scope = {}, nil

---@class Gestures
local M = {}

---@param verb string
---@param frames any
---@param usual integer
---@return integer
local function framesOf(verb, frames, usual)
    if frames == nil then return usual end
    if type(frames) ~= "number" or frames < 1 or frames > 100000 or frames % 1 ~= 0 then
        report.misuse("t." .. verb .. " expects a whole number of frames above 0, got " .. report.show(frames))
    end
    return math.floor(frames)
end

---@param verb string
---@param x any
---@param y any
---@return number x
---@return number y
local function inWindow(verb, x, y)
    local window = sight.window(verb)
    if not (x >= 0 and x <= window.width and y >= 0 and y <= window.height) then
        report.misuse(format("t.%s: %g, %g is outside the window, which is %gx%g", verb, x, y, window.width,
            window.height))
    end
    return x, y
end

---@param verb string
---@param place Place
---@param intent "press"|"grab"|"reach"
---@return number x
---@return number y
local function pointOf(verb, place, intent)
    if type(place) == "string" then
        local x, y = sight.aim(verb, place, intent)
        return x, y
    end
    local isList = type(place) == "table" and place[1] ~= nil
    local has, x, y = pcall(function() return place[isList and 1 or "x"], place[isList and 2 or "y"] end)
    if not has or type(x) ~= "number" or type(y) ~= "number" then
        report.misuse("t." .. verb .. " expects the id of a widget or a position { x, y }, got " .. report.show(place))
    end
    return inWindow(verb, x, y)
end

--- Calls `script` with a function that schedules one event, and then waits for the game.
---@param verb string
---@param script fun(send: fun(frame: integer, device: Device, name: any, action: Action, x: number?, y: number?))
local function perform(verb, script)
    if native.scope() ~= scope then held, scope = {}, native.scope() end
    local first, last = sight.ask(verb, "scheduledFrames"), 0
    script(function(frame, device, name, action, x, y)
        local key = device .. " " .. name
        if action == "down" and held[key] then report.misuse(format("t.%s: %s is down already", verb, key)) end
        if action ~= "down" and not held[key] and (action == "up" or device == "touch") then
            report.misuse(format("t.%s: %s is not down", verb, key))
        end
        if action == "up" and not x then x, y = held[key][1], held[key][2] end
        local isFirst = held[key] and held[key].isFirst or device == "touch" and action == "down"
        for each, point in next, held do
            if action == "down" and (each == "mouse left" or string.find(each, "^touch")) then isFirst = false end
            if action == "move" and (each == key or device == "mouse" and string.find(each, "^mouse")) then
                point[1], point[2] = x, y
            end
        end
        if action ~= "move" then held[key] = action == "down" and { x, y, isFirst = isFirst } or nil end
        sight.ask(verb, "schedule", first + frame, device, tostring(name), action, x, y, isFirst)
        last = math.max(last, frame)
    end)
    if native.canWait() then return native.waitFrames(first + last + 2) end
    require("unseen").gesture(verb)
end

---@param verb string
---@param finger any
---@return integer from 0
local function fingerOf(verb, finger)
    if finger == nil then return 0 end
    if type(finger) ~= "number" or finger < 1 or finger > FINGERS or finger % 1 ~= 0 then
        report.misuse(format("t.%s expects a finger from 1 to %d, got %s", verb, FINGERS, report.show(finger)))
    end
    return math.floor(finger) - 1
end

---@param verb string
---@param button any
---@return string
local function buttonOf(verb, button)
    if button ~= nil and not MOUSE_BUTTONS[button] then
        report.misuse("t." .. verb .. ' expects "left", "right" or "middle", got ' .. report.show(button))
    end
    return button or "left"
end

--- A finger that the test does not hold down.
---@param skipped integer?
---@return integer
local function freeFinger(skipped)
    local finger = 0
    while finger == skipped or native.scope() == scope and held["touch " .. finger] do finger = finger + 1 end
    if finger >= FINGERS then report.misuse("all " .. FINGERS .. " fingers are down already") end
    return finger
end

---@param verb string
---@param device Device
---@param name any
---@param action Action
---@param x number?
---@param y number?
local function single(verb, device, name, action, x, y)
    perform(verb, function(send) send(0, device, name, action, x, y) end)
end

--- Presses and releases. A dialog's result comes one frame after the click on its button, so that takes longer.
---@param verb string
---@param device Device
---@param name any
---@param place Place
---@param frames integer
local function tap(verb, device, name, place, frames)
    local x, y = pointOf(verb, place, "press")
    local answersDialog = false
    for _, view in ipairs(sight.ask(verb, "viewsIn", x, y, 1, 1)) do
        answersDialog = answersDialog or view.role == "control" and string.find(view.id, "^modal#%d+%.") ~= nil
    end
    perform(verb, function(send)
        send(0, device, name, "down", x, y)
        send(frames, device, name, "up")
    end)
    if answersDialog and native.canWait() then native.waitFrames(1) end
end

--- Taps the screen with a finger.
---@param place Place
---@param frames integer? for how long, 1 by default
function M.touch(place, frames) tap("touch", "touch", freeFinger(), place, framesOf("touch", frames, 1)) end

--- Slides a finger in a straight line, and lifts it in the frame after it arrives.
---@param from Place
---@param to Place|{ dx: number?, dy: number? }
---@param frames integer? 10 by default
function M.drag(from, to, frames)
    local finger, x, y = freeFinger(), pointOf("drag", from, "grab")
    local isRelative = type(to) == "table" and (to.dx or to.dy) and type(to.dx or 0) == "number"
        and type(to.dy or 0) == "number"
    local toX, toY = pointOf("drag", isRelative and { x + (to.dx or 0), y + (to.dy or 0) } or to, "reach")
    frames = framesOf("drag", frames, USUAL_FRAMES)
    perform("drag", function(send)
        send(0, "touch", finger, "down", x, y)
        for frame = 1, frames do
            send(frame, "touch", finger, "move", x + (toX - x) * frame / frames, y + (toY - y) * frame / frames)
        end
        send(frames + 1, "touch", finger, "up")
    end)
end

--- Moves two fingers, which are left and right of a place, from one distance apart to another.
---@param centre Place
---@param from number
---@param to number
---@param frames integer? 10 by default
function M.pinch(centre, from, to, frames)
    local x, y = pointOf("pinch", centre, "reach")
    for _, distance in ipairs({ from or false, to or false }) do
        report.expect(distance or nil, "number", "t.pinch expects the first and the last distance between the fingers")
        inWindow("pinch", x - distance / 2, y)
        inWindow("pinch", x + distance / 2, y)
    end
    frames = framesOf("pinch", frames, USUAL_FRAMES)
    local left = freeFinger()
    local right = freeFinger(left)
    perform("pinch", function(send)
        for frame = 0, frames + 1 do
            local action = frame == 0 and "down" or frame > frames and "up" or "move"
            local half = (from + (to - from) * math.min(frame, frames) / frames) / 2
            send(frame, "touch", left, action, x - half, y)
            send(frame, "touch", right, action, x + half, y)
        end
    end)
end

---@param place Place
---@param finger integer? from 1
function M.fingerDown(place, finger)
    single("fingerDown", "touch", fingerOf("fingerDown", finger), "down", pointOf("fingerDown", place, "grab"))
end

---@param place Place
---@param finger integer?
function M.fingerMove(place, finger)
    single("fingerMove", "touch", fingerOf("fingerMove", finger), "move", pointOf("fingerMove", place, "reach"))
end

---@param finger integer?
function M.fingerUp(finger) single("fingerUp", "touch", fingerOf("fingerUp", finger), "up") end

---@param place Place
---@param button "left"|"right"|"middle"|nil
function M.mouseDown(place, button)
    single("mouseDown", "mouse", buttonOf("mouseDown", button), "down", pointOf("mouseDown", place, "grab"))
end

---@param place Place
function M.mouseMove(place) single("mouseMove", "mouse", "left", "move", pointOf("mouseMove", place, "reach")) end

---@param button "left"|"right"|"middle"|nil
function M.mouseUp(button) single("mouseUp", "mouse", buttonOf("mouseUp", button), "up") end

--- What t.click does with a position.
---@param place Place
function M.clickAt(place) tap("click", "mouse", "left", place, 1) end

---@param verb string
---@param target string an action, or a button such as "south"
---@return string
local function padButtonOf(verb, target)
    report.expect(target, "string", "t." .. verb .. " expects an action or a gamepad's button")
    return sight.ask(verb, "padButtonFor", target)
end

---@param target string
---@param frames integer? for how long, 1 by default
function M.padTap(target, frames)
    local button = padButtonOf("padTap", target)
    frames = framesOf("padTap", frames, 1)
    perform("padTap", function(send)
        send(0, "pad", button, "down")
        send(frames, "pad", button, "up")
    end)
end

---@param target string
function M.padDown(target) single("padDown", "pad", padButtonOf("padDown", target), "down") end

---@param target string
function M.padUp(target) single("padUp", "pad", padButtonOf("padUp", target), "up") end

--- Types into the text entry that has the focus. Given an id as well, it clicks that widget first.
---@param id string
---@param text string?
---@overload fun(text: string)
function M.type(id, text)
    if text == nil then
        text = id
    elseif native.canWait() then
        require("host").click(id)
    else
        -- Unlike t.click, this waits its turn among the gestures.
        M.clickAt(id)
    end
    report.expect(text, "string", "t.type expects the text to type")
    if string.find(text, "[%z\1-\31]") then report.misuse('t.type takes no control characters; use t.tap("RETURN")') end
    -- Where the test ticks by hand, a click may still be on its way.
    if native.canWait() and not sight.ask("type", "canType") then
        report.misuse("t.type: no text entry that takes input has the focus; name one, as in t.type(id, text)")
    end
    single("type", "text", text, "move")
end

--- Forgets what is held, because the engine has let go of it.
function M.forget() held = {} end

return M
