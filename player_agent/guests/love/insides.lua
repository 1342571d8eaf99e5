-- Looks into the game, which often keeps its state in locals that only its functions can see.
local places = require("common.places")
local values = require("common.values")

local MOST_TABLES = 20000

local M = {}

--- Calls `visit` with the name and the value of each upvalue, if the function is the project's own.
---@param fn function
---@param visit fun(name: string, value: any)
local function eachUpvalue(fn, visit)
    if not places.definition(fn) then return end
    for index = 1, debug.getinfo(fn, "u").nups do visit(debug.getupvalue(fn, index)) end
end

--- Calls `visit` with each table and each local that the game can reach, the nearest first, until it returns true.
---@param visit fun(path: string, value: any, isLocal: boolean): boolean?
local function walk(visit)
    local queue, seen, isOver = {}, { [_G] = true, [_G.package.loaded] = true }, false
    ---@param path string
    ---@param value any
    local function add(path, value)
        if seen[value] or type(value) ~= "table" and type(value) ~= "function" then return end
        queue[#queue + 1], seen[value] = { path, value }, true
    end
    ---@param prefix string
    ---@param content table
    local function addFields(prefix, content)
        local names = {}
        for key in next, content do names[#names + 1] = type(key) == "string" and key or nil end
        table.sort(names)
        for _, name in ipairs(names) do add(prefix .. name, rawget(content, name)) end
        for index, item in ipairs(content) do
            add(string.sub(prefix, 1, -2) .. "[" .. values.text(index) .. "]", item)
        end
    end
    addFields("love.", _G.love)
    addFields("", _G)
    addFields("", _G.package.loaded)
    for position = 1, MOST_TABLES do
        if isOver or not queue[position] then return end
        local path, value = queue[position][1], queue[position][2]
        if type(value) == "table" then
            isOver = visit(path, value, false) or false
            addFields(path .. ".", value)
        else
            eachUpvalue(value, function(name, each)
                isOver = isOver or visit(name, each, true) or false
                add(name, each)
            end)
        end
    end
end

--- Returns the value of the nearest local with this name. Those of LÖVE's callbacks come first.
---@param name string
---@return any
function M.upvalue(name)
    local found
    walk(function(path, value, isLocal)
        found = isLocal and path == name and { value } or nil
        return found ~= nil
    end)
    if found then return found[1] end
    error(string.format("%st.upvalue: no function of the game's uses a local '%s'", places.where(), tostring(name)), 0)
end

--- See Census in lua_vocab/growth.lua.
---@return table<string, integer>
function M.census()
    local counts = {}
    walk(function(path, value, isLocal)
        if isLocal then return end
        local name = "entries of " .. string.gsub(path, "%[%d+%]", "[#]")
        for _ in next, value do counts[name] = (counts[name] or 0) + 1 end
    end)
    return counts
end

return M
