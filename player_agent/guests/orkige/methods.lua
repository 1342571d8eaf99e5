-- Replaces methods of the engine's types. Assigning to a type's table changes the binding itself, and calling the saved
-- original then crashes the player. So this changes the table in which the type's objects look their methods up.
local Session = require("common.session")

--- For each metatable that has been seen, the methods that are looked up before the engine's own.
---@type table<table, table>
local replacements = {}
--- For each of those tables, what it holds while no test has changed it.
---@type table<table, table>
local usual = {}

local M = {}

--- Returns the table in which all objects of this one's type find `name`, or nil if they have no such method.
---@param object userdata
---@param name any
---@return table?
local function tableOf(object, name)
    local meta = getmetatable(object)
    if type(meta) ~= "table" or type(object[name]) ~= "function" then return nil end
    if not replacements[meta] then
        local methods, index = {}, meta.__index
        replacements[meta], usual[methods] = methods, {}
        if type(index) == "table" then
            meta.__index = setmetatable(methods, { __index = index })
        else
            meta.__index = function(self, key) return methods[key] or index(self, key) end
        end
    end
    local methods = replacements[meta]
    methods[name], usual[methods][name] = object[name], usual[methods][name] or object[name]
    return methods
end

--- Calls a method as it is when no test has replaced it.
---@param object any
---@param name string
function M.callUsual(object, name)
    local known = usual[replacements[getmetatable(object)]]
    local method = known and known[name] or object[name]
    method(object)
end

--- Replaces a method of this object's type, if it has it. `wrapper` is given the original, then the call's arguments.
---@param object userdata
---@param name string
---@param wrapper fun(original: function, ...: any): ...: any
function M.wrap(object, name, wrapper)
    local methods = tableOf(object, name)
    if not methods then return end
    local original = methods[name]
    methods[name] = function(...) return wrapper(original, ...) end
    usual[methods][name] = methods[name]
end

--- For t.stub: returns the table in which game scripts really find `key`, if that is not `holder` itself.
---@param holder any
---@param key any
---@return table?
function M.tableBehind(holder, key)
    if type(holder) == "userdata" then return tableOf(holder, key) end
    local isType = type(holder) == "table" and type(rawget(holder, "__name")) == "string" and getmetatable(holder)
    if not isType or key == "getSingleton" or key == "new" or type(holder[key]) ~= "function" then return nil end
    local object = holder.getSingleton and holder.getSingleton()
    if object then return tableOf(object, key) end
    Session.current:unsupported("on this engine, a method can be stubbed only through an object of its type")
end

function M.reset()
    for methods, known in next, usual do
        for name, method in next, known do methods[name] = method end
    end
end

return M
