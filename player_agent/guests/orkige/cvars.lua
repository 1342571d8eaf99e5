-- Gives each session its own cvars. The engine cannot forget a cvar, so the game's are registered under a name that has
-- the session's number in it.
local M = {}

--- The texts that replace a cvar's default: the run's own, and those of the current test.
---@type table<string, string>, table<string, string>
local overrides, presets = {}, {}
--- The first value of each of the engine's own cvars that has been changed.
---@type table<string, string>
local changed = {}
local suffix, sessions = "", 0

---@param name string
---@return string
local function nameInEngine(name) return cvar.exists(name) and name or name .. suffix end

---@param name string
---@param text string
---@return boolean
local function set(name, text)
    if cvar.exists(name) then changed[name] = changed[name] or cvar.get(name) end
    return cvar.set(nameInEngine(name), text)
end

---@param runOverrides table<string, string>
function M.install(runOverrides)
    overrides = runOverrides
    for name, original in next, cvar do
        local registers = string.find(name, "^register")
        _G.cvar[name] = function(key, ...)
            if type(key) ~= "string" then return original(key, ...) end
            if name == "set" then return set(key, ...) end
            local own = nameInEngine(key)
            local override = registers and not cvar.exists(own) and (presets[key] or overrides[key])
            if not override then return original(own, ...) end
            original(own, ...)
            cvar.set(own, override)
        end
    end
    M.reset()
end

--- Applies the option `cvars`, and returns what undoes that.
---@param values table<string, any>
---@return fun()
function M.apply(values)
    local outer, before = presets, {}
    presets = setmetatable({}, { __index = outer })
    for name, value in next, values do
        presets[name] = tostring(value)
        if cvar.exists(nameInEngine(name)) then
            before[name] = cvar.get(nameInEngine(name))
            if not set(name, presets[name]) then error("the cvar '" .. name .. "' cannot be " .. presets[name], 0) end
        end
    end
    return function()
        presets = outer
        for name, text in next, before do set(name, text) end
    end
end

function M.reset()
    for name, text in next, changed do cvar.set(name, text) end
    sessions = sessions + 1
    changed, presets, suffix = {}, {}, "#" .. sessions
end

return M
