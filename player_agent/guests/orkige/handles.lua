-- Orkige makes a new handle each time that it gives one out, and no two are equal. This notes what each one names.
local Session = require("common.session")
local places = require("common.places")

local match = string.match

--- The methods that the headless engine adds to a game object, for tests.
local HEADLESS_ONLY = { attach = true, component = true, destroy = true }

local M = {}

--- The id of each widget handle, as far as that is known.
---@type table<userdata, string>
local ids = setmetatable({}, { __mode = "k" })
M.ids = ids
--- The game object of each component handle that a test got from `world`.
---@type table<userdata, any>
local owners = setmetatable({}, { __mode = "k" })

---@param value userdata
---@return string? kind such as "GameObject", if the value is a handle
local function kindOf(value)
    local meta = getmetatable(value)
    return type(meta) == "table" and match(tostring(meta.__name), "LuaWeakHandle<Orkige::(%w+)>") or nil
end

--- Returns the id, or false if the handle is dead, or nil if that is not known.
---@param handle any
---@return string|false|nil
local function idOf(handle)
    if ids[handle] then return pcall(handle.isEnabled, handle) and ids[handle] end
    local object = owners[handle] or kindOf(handle) == "GameObject" and handle
    if not object then return nil end
    local isAlive, id = pcall(function() return object.id end)
    return isAlive and id
end

--- For a message: returns the quoted id, and the name of the type.
---@param value userdata
---@return string?, string?
function M.nameOf(value)
    local id = idOf(value)
    return id and "'" .. id .. "'" or id == false and "(dead)" or nil, kindOf(value)
end

--- For t.eq: whether two different userdata are handles of the same thing.
---@param a userdata
---@param b userdata
---@return boolean
function M.isSameHandle(a, b)
    local kind = kindOf(a)
    if not kind or kind ~= kindOf(b) then return false end
    local first, second = idOf(a), idOf(b)
    if first == nil or second == nil or not (first or second) then
        Session.current:unsupported("this engine does not tell whether two " .. kind .. " handles name the same one")
    end
    return first == second
end

--- For t.eq: the items of a list that the engine returned, or nil for any other userdata.
---@param value any
---@return any[]?
function M.itemsOf(value)
    local meta = getmetatable(value)
    if type(meta) ~= "table" or not meta.__len or not pcall(meta.__len, value) then return nil end
    local items = {}
    for index = 1, #value do items[index] = value[index] end
    return items
end

--- Makes a test skip if it looks up a method that only the headless engine has. A game still finds nothing.
---@param meta table the metatable of game objects
local function skipHeadlessMethods(meta)
    local index = meta.__index
    function meta.__index(object, key)
        local session = HEADLESS_ONLY[key] and Session.current
        if session and session.require("errors").isTestCode(match(places.where(), "^(.*):%d+: $") or "") then
            session:unsupported("only the headless engine has GameObject:" .. key)
        end
        if type(index) == "table" then return index[key] end
        return index(object, key)
    end
end

function M.install()
    local hasSeenObject = false
    for name, get in next, world do
        if match(name, "^get") and name ~= "getTimeScale" then
            _G.world[name] = function(id, ...)
                local handle, session = get(id, ...), Session.current
                local isForTest = session and (session.inBody or session.declaring)
                if isForTest and type(handle) == "userdata" then owners[handle] = world.get(id) end
                if handle and name == "get" and not hasSeenObject then
                    hasSeenObject = true
                    skipHeadlessMethods(getmetatable(handle))
                end
                return handle
            end
        end
    end
end

return M
