-- Stubs and spies. They replace a field of a table that game scripts share, until the test ends.
local native = require("native")
local report = require("report")

local pack, rawget, rawset, setmetatable, type = table.pack, rawget, rawset, setmetatable, type
local globals = _G

--- What a stub or a spy has seen.
---@class Double
---@field count integer
---@field calls any[][] the arguments of each call
---@field original any what it stands in for

---@class Doubles
local M = {}

--- Takes (table, key) or a path from the globals, such as "http.get". Returns those, and what follows.
---@param verb string
---@param target any
---@param key any
---@param extra any
---@return table holder
---@return any key
---@return any extra
local function locate(verb, target, key, extra)
    if type(target) == "string" then
        local path = target
        target, extra = globals, key
        key = nil
        for part in path:gmatch("[^.]+") do
            if key then target = target[key] end
            if type(target) ~= "table" then
                report.misuse(verb .. "('" .. path .. "'): '" .. key .. "' is not a table")
            end
            key = part
        end
    end
    local open = native.hostVerbs.tableBehind
    if open then target = open(target, key) or target end
    report.expect(target, "table", verb .. " expects a table and a key, or a path such as \"http.get\"")
    if key == nil then report.misuse(verb .. " expects the name of the field to replace") end
    return target, key, extra
end

---@param holder table
---@param key any
---@param behaviour any a function to call, or a value to return or to stand there
---@return Double
local function replace(holder, key, behaviour)
    local own = rawget(holder, key)
    local double = { count = 0, calls = {}, original = holder[key] }
    local standIn = behaviour
    if type(behaviour) == "function" or type(double.original) == "function" then
        standIn = native.verb(function(...)
            local arguments = pack(...)
            -- Out of sight, so that t.eq(calls[1], {"a", 2}) holds.
            local length = arguments.n
            arguments.n = nil
            double.count = double.count + 1
            double.calls[double.count] = setmetatable(arguments, { __index = { n = length } })
            if type(behaviour) == "function" then return behaviour(...) end
            return behaviour
        end)
    end
    native.atScopeEnd(function() rawset(holder, key, own) end)
    rawset(holder, key, standIn)
    return double
end

--- Replaces a field. A function is replaced by `behaviour` if that is one, else by one that returns it.
---@param target table|string
---@param key any
---@param behaviour any
---@return Double
function M.stub(target, key, behaviour)
    local holder, field, standIn = locate("t.stub", target, key, behaviour)
    -- A misspelt name would leave the real function at work, and the test proving nothing.
    if holder[field] == nil then report.misuse("t.stub: there is no field '" .. tostring(field) .. "' to replace") end
    return replace(holder, field, standIn)
end

--- Records the calls of a function, and lets them through.
---@param target table|string
---@param key any
---@return Double
function M.spy(target, key)
    local holder, field = locate("t.spy", target, key)
    report.expect(holder[field], "function", "t.spy expects '" .. tostring(field) .. "' to be a function")
    return replace(holder, field, holder[field])
end

return M
