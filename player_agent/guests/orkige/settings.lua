-- Puts back the settings of the engine that a game or a test can change.
local M = {}

--- After a call of one of these, the player has state that no script can put back.
local IRREVERSIBLE = {
    store = { "purchase", "restore", "finish" },
    ads = { "setConsent", "init", "load", "show" },
    screen = { "fadeOut", "fadeIn", "loadScene", "setFadeColor" },
}

--- The first volume of each sound group that has been changed.
---@type table<string, number>
local volumes = {}
local isSpoilt = false
---@type fun()
local restore

---@param holder table
---@param name string
---@param before function called with the same arguments
local function observe(holder, name, before)
    local original = holder[name]
    if not original then return end
    holder[name] = function(...)
        before(...)
        return original(...)
    end
end

--- Has the process replaced after this test.
local function spoil() isSpoilt = true end
M.spoil = spoil

---@param group any
local function noteVolume(group)
    if type(group) == "string" then volumes[group] = volumes[group] or sound.getGroupVolume(group) end
end

function M.install()
    for holder, names in next, IRREVERSIBLE do
        for _, name in ipairs(names) do observe(_G[holder] or {}, name, spoil) end
    end
    -- An assignment to a type's table changes the binding itself.
    for _, value in next, _G do
        local meta = type(value) == "table" and getmetatable(value)
        if type(meta) == "table" and type(meta.__newindex) == "function" then observe(meta, "__newindex", spoil) end
    end
    observe(_G.sound, "setGroupVolume", noteVolume)
    observe(_G.tween, "volume", noteVolume)

    local physics, devices = PhysicsWorld.getSingleton(), InputManager.getSingleton()
    local gravity, language, volume = physics:getGravity(), locale.get(), sound.getMasterVolume()
    gravity = Vector3(gravity.x, gravity.y, gravity.z)
    -- The calibration is kept in a file, which an earlier process may have written.
    devices:clearTiltCalibration()
    function restore()
        physics:setGravity(gravity)
        physics:setPaused(false)
        devices:enable()
        devices:setTiltAngle(0)
        if devices:getTiltCalibration() ~= 0 then devices:clearTiltCalibration() end
        world.setTimeScale(1)
        game.setState("")
        locale.set(language)
        sound.setMasterVolume(volume)
        for group, first in next, volumes do sound.setGroupVolume(group, first) end
        music.stopAll()
        screen.stopShake()
        haptics.setEnabled(true)
    end
end

--- Returns false if something could not be put back.
---@return boolean
function M.reset()
    restore()
    collectgarbage("restart")
    -- The game's GuiManager lives until it is collected, and there can be only one.
    for _ = 1, 2 do
        if GuiManager.getSingleton() then collectgarbage() end
    end
    return not isSpoilt and not GuiManager.getSingleton()
end

return M
