-- The entry point of a guest's bundle, which the bridge makes of these modules and the vocabulary's.
-- Modules see a copy of the globals that was taken before any test ran, so no stub can affect them.

--- Makes a module's main function, with the given table as its globals.
---@alias Factory fun(globals: table): function

---@param original table
---@return table
local function copyOf(original)
    local copy = {}
    for key, value in next, original do copy[key] = value end
    return copy
end

local pristine = copyOf(_G)
for name, value in next, pristine do
    if type(value) == "table" and not getmetatable(value) and value ~= _G then pristine[name] = copyOf(value) end
end

-- LuaJIT lacks these, and has only one kind of number.
if not pristine.math.type then
    local type = type
    local function toInteger(value) return type(value) == "number" and value % 1 == 0 and value or nil end
    pristine.table.unpack, pristine.math.tointeger = pristine.unpack, toInteger
    function pristine.math.type(value)
        return toInteger(value) and "integer" or type(value) == "number" and "float" or nil
    end
end

--- Returns a `require` with a new set of loaded modules, which starts as `loaded`. Its modules see `globals`.
---@param sources table<string, Factory>
---@param loaded table<string, any>
---@param globals table
---@return fun(name: string): any
local function newRequire(sources, loaded, globals)
    pristine.setmetatable(globals, { __index = pristine })
    function globals.require(name)
        if loaded[name] == nil then
            local main = sources[name](globals)
            -- LuaJIT has no _ENV.
            if pristine.setfenv then pristine.setfenv(main, globals) end
            loaded[name] = main()
        end
        return loaded[name]
    end
    return globals.require
end

---@param sources table<string, Factory>
---@param main string the adapter's main module
---@return any
return function(sources, main)
    --- Each session gets its own instance of the vocabulary from this.
    ---@param loaded table<string, any>
    ---@param globals table
    local function instantiate(loaded, globals) return newRequire(sources, loaded, globals) end
    return newRequire(sources, { instantiate = instantiate }, {})(main)
end
