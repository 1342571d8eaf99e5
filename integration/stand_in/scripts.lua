-- Orkige reads a script's hooks and properties through the `__index` of its environment, which a guest may replace.
-- The headless engine reads only the table itself, so this puts them there.
local M = {}

local LATE_HOOKS = { "shutdown", "onContactBegin", "onContactEnd" }

local function forwardHooks(environment)
    local index = getmetatable(environment).__index
    if type(index) ~= "function" then return end
    local function call(hook, ...)
        if type(hook) == "function" then hook(...) end
    end
    local update
    rawset(environment, "properties", environment.properties)
    rawset(environment, "init", function(...)
        call(index(environment, "init"), ...)
        update = index(environment, "update")
    end)
    rawset(environment, "update", function(...) call(update, ...) end)
    for _, name in ipairs(LATE_HOOKS) do
        rawset(environment, name, function(...) call(index(environment, name), ...) end)
    end
end

function M.install()
    -- Player in player.h makes each script call this first, and close the result when its chunk ends.
    function _G.__standIn(environment)
        return setmetatable({}, { __close = function() forwardHooks(environment) end })
    end
end

return M
