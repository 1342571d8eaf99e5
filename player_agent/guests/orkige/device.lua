-- The screen and the simulated store and ads. The bridge starts the player with a test's window and scale.
local Session = require("common.session")
local channel = require("common.channel")
local settings = require("orkige.settings")

local M = {}

--- Chooses outcomes through the cvar `ads.sim`. Returns why that is not possible, if it is not.
---@param outcomes table<string, any>
---@return string?
local function choose(outcomes)
    for key, value in next, outcomes do
        local answer = channel.ask("outcome", { target = tostring(key), value = tostring(value) })
        if answer.problem then error(answer.problem, 0) end
        if answer.ofStore then return "this engine lets no script choose the store's outcome " .. key end
        settings.spoil()
        cvar.set("ads.sim", key .. "=" .. tostring(value))
    end
    return nil
end

---@param outcomes table<string, any>
function M.simulate(outcomes)
    if type(outcomes) ~= "table" then error("t.simulate expects a table of outcomes", 0) end
    local objection = choose(outcomes)
    if objection then Session.current:unsupported(objection) end
end

--- Applies the options of the screen, and `simulate`. Returns what undoes that, or why the engine cannot.
---@param options table
---@return fun()|string
function M.apply(options)
    local engine, before = Engine.getSingleton(), locale.get()
    local screen = setmetatable({}, {
        __index = function(_, name) return (options.screen or {})[name] or Session.current.screen[name] end,
    })
    local size = string.format("%dx%d", engine:getWindowWidth(), engine:getWindowHeight())
    if screen.safeArea then return "this engine takes its safe area from the device" end
    if screen.window and string.lower(screen.window) ~= size then
        return "this engine's window is " .. size .. ", and cannot become " .. screen.window .. " for this test"
    end
    if screen.scale and math.abs(engine:getContentScale() - tonumber(screen.scale)) > 1e-4 then
        return "this engine's scale cannot become " .. screen.scale .. " for this test"
    end
    if screen.language and not locale.set(screen.language) then
        error("the project has no language '" .. screen.language .. "'", 0)
    end
    return choose(options.simulate or {}) or function()
        if screen.language then locale.set(before) end
    end
end

return M
