-- What the explorer needs to know of a LÖVE game: its controls, and the features of its states.
local events = require("love.events")
local files = require("love.files")
local screen = require("love.screen")

--- These are of proto/results/features.h.
local REGION, PLACE, VALUE = 0, 1, 2
--- A number with a fraction is taken for a position, and counts by cells of so many pixels.
local CELL = 16

local NAMED_KEYS = { "up", "down", "left", "right", "space", "return", "escape", "tab", "backspace", "lshift", "lctrl" }

local M = {}

--- The keys that the game's scripts name. Nothing shows which of them love.keypressed compares with.
---@type string[]
local mentioned = {}
--- What each family of features last was.
local last = {}

---@param scripts string[]
function M.readKeys(scripts)
    local isNamed, isFound = {}, {}
    for _, key in ipairs(NAMED_KEYS) do isNamed[key] = true end
    -- "Press any key" names none.
    mentioned[1], isFound.space = "space", true
    for _, path in ipairs(scripts) do
        for _, word in string.gmatch(files.read(path) or "", "([\"'])([%l%d]+)%1") do
            if (#word == 1 or isNamed[word]) and not isFound[word] then
                mentioned[#mentioned + 1], isFound[word] = word, true
            end
        end
    end
end

---@param known integer
---@return Control[]
function M.controls(known)
    local love, learnt = _G.love, {}
    if love.keypressed or love.keyreleased then
        -- Once a game polls its keys, the others are more likely to open a menu than to get on.
        local pollsKeys = known == 0 and events.controls[2] ~= nil
        for _, key in ipairs(mentioned) do events.learn("key", key, #key == 1 or pollsKeys) end
    end
    if love.mousepressed or love.mousereleased then events.learn("mouse", "left") end
    if love.touchpressed or love.touchreleased then events.learn("touch", "") end
    for index = known + 1, #events.controls do
        local control = events.controls[index]
        learnt[#learnt + 1] = { kind = control.kind, target = control.target, isGuess = control.isGuess }
    end
    return learnt
end

--- Returns a packed feature, or "" if this family has not changed.
---@param kind integer
---@param family integer
---@param text string
---@return string
local function feature(kind, family, text)
    if last[family] == text then return "" end
    last[family] = text
    local hash = screen.hashOf(text, family + 1)
    local bytes = { kind, family % 256, math.floor(family / 256) % 256, #text % 256 }
    for index = 5, 8 do bytes[index], hash = hash % 256, math.floor(hash / 256) end
    return string.char(unpack(bytes))
end

--- The features are the values of the user's expressions, together and one by one, and the words on the screen.
---@param state string
---@return string features
---@return string cells
---@return integer cost
---@return string scene
function M.observe(state)
    state = string.gsub(state, "%-?%d+%.%d+[e%-%d]*", function(number) return "~" .. math.floor(number / CELL) end)
    local found = { feature(PLACE, 0, state), feature(REGION, 1, (string.gsub(screen.allText(), "[%d.:]+", "#"))) }
    for word in string.gmatch(state, "%S+") do found[#found + 1] = feature(VALUE, #found, word) end
    return table.concat(found), "", 0, "main.lua"
end

return M
