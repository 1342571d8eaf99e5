-- A virtual mouse and touch screen.
local events = require("love.events")
local fakes = require("love.fakes")

local BUTTONS, NAMES = { left = 1, right = 2, middle = 3 }, { "left", "right", "middle" }
local TOUCH_EVENTS = { down = "touchpressed", move = "touchmoved", up = "touchreleased" }

local M = {}

local mouseX, mouseY, buttons = 0, 0, {}
--- In the order in which they went down.
---@type { id: userdata, finger: string, x: number, y: number }[]
local touches = {}

---@param name string
---@param action Action
---@param x number
---@param y number
---@param isTouch boolean?
function M.mouse(name, action, x, y, isTouch)
    x, y, isTouch = math.floor(x), math.floor(y), isTouch or false
    if x ~= mouseX or y ~= mouseY then events.push("mousemoved", x, y, x - mouseX, y - mouseY, isTouch) end
    mouseX, mouseY = x, y
    if action == "move" then return end
    buttons[BUTTONS[name]] = action == "down" or nil
    events.push(action == "down" and "mousepressed" or "mousereleased", x, y, BUTTONS[name], isTouch, 1)
end

---@param finger string
---@param action Action
---@param x number
---@param y number
---@param isFirst boolean whether it also works the mouse
function M.touch(finger, action, x, y, isFirst)
    if isFirst then M.mouse("left", action, x, y, true) end
    if action == "down" then touches[#touches + 1] = { id = newproxy(false), finger = finger, x = x, y = y } end
    for index, touch in ipairs(touches) do
        if touch.finger == finger then
            events.push(TOUCH_EVENTS[action], touch.id, x, y, x - touch.x, y - touch.y, 1)
            touch.x, touch.y = x, y
            if action == "up" then table.remove(touches, index) end
            return
        end
    end
end

---@param held string[]
function M.describe(held)
    for button in next, buttons do held[#held + 1] = string.format("mouse %s %d,%d", NAMES[button], mouseX, mouseY) end
    for _, touch in ipairs(touches) do held[#held + 1] = string.format("touch %d,%d", touch.x, touch.y) end
end

function M.reset() mouseX, mouseY, buttons, touches = 0, 0, {}, {} end

---@param mouse table
local function installMouse(mouse)
    function mouse.getPosition()
        events.reads = events.reads + 1
        return mouseX, mouseY
    end
    local getPosition = mouse.getPosition
    function mouse.getX() return (getPosition()) end
    function mouse.getY() return (select(2, getPosition())) end
    function mouse.setPosition(x, y) mouseX, mouseY = math.floor(x), math.floor(y) end
    function mouse.setX(x) mouseX = math.floor(x) end
    function mouse.setY(y) mouseY = math.floor(y) end
    function mouse.isDown(...)
        local isDown = false
        events.reads = events.reads + 1
        for _, button in ipairs(type((...)) == "table" and ... or { ... }) do
            if not tonumber(button) then error("bad argument #1 to 'isDown' (number expected, got string)", 2) end
            events.learn("mouse", NAMES[tonumber(button)] or "left")
            isDown = isDown or buttons[tonumber(button)] == true
        end
        return isDown
    end
    fakes.addSettings(mouse, {
        isVisible = { true }, isGrabbed = { false }, getRelativeMode = { false }, getCursor = {},
    })
    local Cursor, newCursor = fakes.newType("Cursor")
    Cursor.getType, mouse.isCursorSupported = fakes.returning("image"), fakes.returning(true)
    mouse.newCursor, mouse.getSystemCursor = newCursor, newCursor
end

function M.install()
    installMouse(_G.love.mouse)
    local module = _G.love.touch
    function module.getTouches()
        local ids = {}
        events.reads = events.reads + 1
        events.learn("touch", "")
        for index, touch in ipairs(touches) do ids[index] = touch.id end
        return ids
    end
    function module.getPosition(id)
        for _, touch in ipairs(touches) do
            if touch.id == id then return touch.x, touch.y end
        end
        error("Invalid active touch ID", 2)
    end
    module.getPressure = fakes.returning(1)
end

return M
