-- Keeps track of the save data and the current level, which the engine can neither list nor set.
local methods = require("orkige.methods")
local places = require("common.places")

local M = {}

--- The value of each key that has been saved in this session.
---@type table<string, any>
local saved = {}
local level = 0
--- The level that the game has asked for. It becomes the current one if the engine lets the test outlive the switch.
---@type integer?
local nextLevel

--- Where the game asked for another scene, if it has.
---@type string?
M.switchedAt = nil

---@param key string
---@param value any
local function store(key, value)
    saved[key] = value
    if value == nil then return save.remove(key) end
    save.set(key, value)
end

---@param original function
---@param ... any
---@return any ...
local function noteSwitch(original, ...)
    M.switchedAt = places.where()
    return original(...)
end

function M.install()
    function _G.save.set(key, ...)
        if type(key) == "string" and select("#", ...) > 0 then saved[key] = ... or false end
        return save.set(key, ...)
    end
    function _G.save.remove(key)
        if type(key) == "string" then saved[key] = nil end
        return save.remove(key)
    end
    function _G.world.loadScene(...) return noteSwitch(world.loadScene, ...) end
    function _G.screen.loadScene(...) return noteSwitch(screen.loadScene, ...) end

    local levels = LevelManager.getSingleton()
    methods.wrap(levels, "loadLevel", function(original, self, index)
        nextLevel = index
        return noteSwitch(original, self, index)
    end)
    methods.wrap(levels, "loadScenePath", noteSwitch)
    methods.wrap(levels, "currentIndex", function(original, self)
        if original(self) == nextLevel then level, nextLevel = original(self), nil end
        return level
    end)
    methods.wrap(levels, "hasNext", function() return levels:currentIndex() + 1 < levels:count() end)
    methods.wrap(levels, "setResumeLevel", function(original, self, index)
        original(self, index)
        saved["level.resume"] = index
    end)
    methods.wrap(levels, "recordBestMoves", function(original, self, index, moves)
        original(self, index, moves)
        saved[string.format("level.best.%d", index)] = self:bestMoves(index)
    end)
end

--- Applies the options `save` and `level`, and returns what undoes that.
---@param values table<string, any>
---@param index integer?
---@return fun()
function M.apply(values, index)
    local count, outerLevel, before = LevelManager.getSingleton():count(), level, {}
    if index and index >= count then
        error(string.format("the option level is %d, but the project has %d levels, counted from 0", index, count), 0)
    end
    level = index and math.tointeger(index) or level
    for key, value in next, values do
        before[key] = { saved[key] }
        store(key, value)
    end
    return function()
        level = outerLevel
        for key, value in next, before do store(key, value[1]) end
    end
end

function M.reset()
    for key in next, saved do save.remove(key) end
    saved, level, nextLevel, M.switchedAt = {}, 0, nil, nil
end

return M
