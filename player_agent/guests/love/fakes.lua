-- Makes stand-ins for LÖVE's objects and settings.
local M = {}

--- The methods and the settings, which a restart of the game has to put back.
---@type table[]
M.tables = {}

--- Returns the methods of a new type, and a function that makes an object of it. As in LÖVE, an object is a userdata
--- and its metatable holds its methods, which some libraries replace.
---@param name string
---@return table methods
---@return fun(): userdata
function M.newType(name)
    local first = newproxy(true)
    local methods = getmetatable(first)
    methods.__index = methods
    function methods.__tostring() return name end
    function methods.type() return name end
    function methods.typeOf(_, other) return other == name or other == "Object" end
    function methods.release() return true end
    table.insert(M.tables, methods)
    return methods, function() return newproxy(first) end
end

---@param ... any
---@return function
function M.returning(...)
    local results, count = { ... }, select("#", ...)
    return function() return unpack(results, 1, count) end
end

--- Gives a module a setter for each getter in `usual`, such as setVolume for getVolume. They only keep the values.
---@param module table
---@param usual table<string, any[]> what each getter returns at first
function M.addSettings(module, usual)
    for getter in next, usual do
        module[getter] = function() return unpack(usual[getter]) end
        module[string.gsub(getter, "^%l+", "set")] = function(...) usual[getter] = { ... } end
    end
    table.insert(M.tables, usual)
end

return M
