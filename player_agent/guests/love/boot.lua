-- Does what LÖVE does before main.lua: it runs conf.lua, loads the modules and opens the window. Everything that
-- differs between two runs of a game is made virtual on the way.
local clock = require("love.clock")
local places = require("common.places")
local process = require("love.process")

--- love.video is not among these, since it starts a thread, which `fork` does not copy.
local MODULES = { "data", "thread", "timer", "event", "keyboard", "joystick", "mouse", "touch", "sound", "system",
    "audio", "image", "font", "window", "graphics", "math", "physics" }

local M = {}

--- Ends the run if an error, raised as the game starts, says that a module is missing.
---@param message string
function M.refuseMissingModule(message)
    local missing = string.match(message, "module '([^']+)' not found")
    local name = missing or string.match(message, "error loading module '([^']+)' from file '[^']*%.so'")
    if not name then return end
    local why = missing and "is neither in the project nor on this machine"
        or "cannot be loaded: " .. string.match(message, "[^\t\n]*$")
    process.refuse(string.format("%sthe game needs the module '%s', which %s", string.match(message, "^.-:%d+: ") or "",
        name, why), string.format("if it is a native module, install its build for LuaJIT and name its folder in "
        .. "LUA_CPATH; or stand in for it at the top of a test file, as in package.loaded[%q] = {}", name))
end

---@param config table
local function configure(config)
    local love = _G.love
    local returned, problem = xpcall(function()
        if love.filesystem.getInfo("conf.lua") then _G.require("conf") end
        if love.conf then love.conf(config) end
    end, function(raised) return places.complete(tostring(raised)) end)
    ---@cast problem string
    local wanted = tostring(config.version)
    -- The config of an older LÖVE has other tables, so this may be why it raised.
    local isOld = not returned and string.find(problem, "field 'screen'")
    if isOld or (tonumber(string.match(wanted, "^%d+")) or 11) ~= 11 then
        process.refuse(string.format("conf.lua: the game is made for LÖVE %s, and this is LÖVE %s",
            isOld and "0.8 or older" or wanted, love._version),
            'orkige-testd works with LÖVE 11; if the game runs on that too, set t.version = "11.0"')
    end
    if returned then return end
    M.refuseMissingModule(problem)
    process.refuse(problem, "no test can run until conf.lua does")
end

---@param config table
local function openWindow(config)
    local love = _G.love
    local opened, problem = pcall(function()
        love._setGammaCorrect(config.gammacorrect or false)
        for _, name in ipairs(MODULES) do _G.require("love." .. name) end
        require("love.window").install(config.window or {})
    end)
    if not opened then
        process.refuse("LÖVE cannot draw without a display here: " .. tostring(problem),
            "it needs Mesa's software renderer; on Debian, install libegl1 and libgl1-mesa-dri", true)
    end
    love.window.setTitle(config.window and config.window.title or config.title)
end

--- A module that conf.lua turns off stays loaded for the guest, and the game can still require it.
---@param config table
local function hideModules(config)
    local love, package = _G.love, _G.package
    for _, name in ipairs(MODULES) do
        local module = love[name]
        if not config.modules[name] then
            love[name], package.loaded["love." .. name] = nil, nil
            package.preload["love." .. name] = function()
                love[name] = module
                return module
            end
        end
    end
end

---@param run LoveRun
---@param config table LÖVE's defaults, which this changes
---@param install fun() is called while every module is there
function M.prepare(run, config, install)
    local love = _G.love
    require("common.globals").install()
    clock.installInOs()
    for _, name in ipairs({ "outside", "audio", "gamepad" }) do require("love." .. name).install() end
    configure(config)
    love.setDeprecationOutput(false)
    love.filesystem.setIdentity(config.identity or love.filesystem.getIdentity(), config.appendidentity)
    openWindow(config)
    love.createhandlers()
    require("love.threads").install(run.guest)
    clock.installInTimer(love.timer)
    require("love.pictures").install(run.folder)
    require("love.sprites").install(run.scripts)
    for _, name in ipairs({ "saves", "keyboard", "pointer", "drawing", "screen" }) do
        require("love." .. name).install()
    end
    -- A video's sound would need a real Source.
    ---@type function
    local newVideo = love.graphics.newVideo
    function love.graphics.newVideo(file) return newVideo(file, { audio = false }) end
    install()
    hideModules(config)
end

return M
