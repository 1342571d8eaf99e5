-- A virtual keyboard with the US layout.
local events = require("love.events")
local fakes = require("love.fakes")
local places = require("common.places")

local M = {}

--- The scancode of each key that is down.
---@type table<string, string>
local down = {}
---@type table<string, string>
local scancodes = {}
---@type fun(key: string): string, fun(): boolean
local getScancode, hasTextInput

--- Returns nothing if LÖVE has no such key.
---@param key any
---@return string?
local function scancodeOf(key)
    if not scancodes[key] then
        local returned, scancode = pcall(getScancode, key)
        if returned then scancodes[key] = scancode end
    end
    return scancodes[key]
end

--- Returns LÖVE's name for a test's key, which may be in any case, or raises an error.
---@param target string
---@return string
function M.keyOf(target)
    local key = string.lower(target)
    if scancodeOf(key) then return key end
    error(string.format('%sthere is no key "%s": keys have LÖVE\'s names, such as "a", "space", "return" and "left"',
        places.where(), target), 0)
end

---@param target string
---@param isDown boolean
function M.inject(target, isDown)
    local key = M.keyOf(target)
    if isDown == (down[key] ~= nil) then return end
    down[key] = isDown and scancodes[key] or nil
    if not isDown then return events.push("keyreleased", key, scancodes[key]) end
    events.push("keypressed", key, scancodes[key], false)
    local text = key == "space" and " " or #key == 1 and key
    if text and hasTextInput() and not (down.lctrl or down.rctrl or down.lalt or down.lgui or down.rgui) then
        events.push("textinput", (down.lshift or down.rshift) and string.upper(text) or text)
    end
end

---@return boolean
function M.canType()
    return hasTextInput() or error(places.where() .. "t.type: the game has turned text input off", 0)
end

---@param text string
function M.type(text)
    for character in string.gmatch(text, "[^\128-\191][\128-\191]*") do events.push("textinput", character) end
end

---@param held string[]
function M.describe(held)
    for key in next, down do held[#held + 1] = key end
end

function M.reset() down = {} end

function M.install()
    local keyboard = _G.love.keyboard
    local getKey = keyboard.getKeyFromScancode
    fakes.addSettings(keyboard, { hasTextInput = { true }, hasKeyRepeat = { false } })
    getScancode, hasTextInput = keyboard.getScancodeFromKey, keyboard.hasTextInput

    ---@param keyFor fun(name: any): string
    ---@return fun(...: any): boolean
    local function poller(keyFor)
        return function(...)
            local list, isDown = type((...)) == "table" and ..., false
            events.reads = events.reads + 1
            for index = 1, list and #list or select("#", ...) do
                local key = keyFor(list and list[index] or (select(index, ...)))
                if key ~= "unknown" then events.learn("key", key) end
                isDown = isDown or down[key] ~= nil
            end
            return isDown
        end
    end
    -- For a wrong name, LÖVE's own function raises the error.
    keyboard.isDown = poller(function(key) return scancodeOf(key) and key or getScancode(key) end)
    keyboard.isScancodeDown = poller(getKey)
end

return M
