-- Orkige makes a new handle each time that it gives one out, and no two are equal. This notes what each one names.
local Session = require("common.session")
local places = require("common.places")

local match = string.match

--- The methods that the headless engine adds to a game object, for tests.
local HEADLESS_ONLY = { attach = true, component = true, destroy = true }

local M = {}

--- The id of the object or the widget that each handle belongs to, as far as that is known.
---@type table<userdata, string>
local ids = setmetatable({}, { __mode = "k" })
M.ids = ids

---@param value userdata
---@return string? kind such as "GameObject", if the value is a handle
local function kindOf(value)
    local meta = getmetatable(value)
    return type(meta) == "table" and match(tostring(meta.__name), "LuaWeakHandle<Orkige::(%w+)>") or nil
end

---@param handle any
---@return string?
local function idOf(handle)
    if ids[handle] or kindOf(handle) ~= "GameObject" then return ids[handle] end
    local isAlive, id = pcall(function() return handle.id end)
    return isAlive and id or nil
end

--- For a message: returns the quoted id, and the name of the type.
---@param value userdata
---@return string?, string?
function M.nameOf(value)
    local id = idOf(value)
    return id and "'" .. id .. "'", kindOf(value)
end

--- For t.eq: whether two different userdata are handles of the same thing.
---@param a userdata
---@param b userdata
---@return boolean
function M.isSameHandle(a, b)
    local kind = kindOf(a)
    if not kind or kind ~= kindOf(b) then return false end
    if not idOf(a) or not idOf(b) then
        Session.current:unsupported("this engine does not tell whether two " .. kind .. " handles name the same one")
    end
    return idOf(a) == idOf(b)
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
                local handle = get(id, ...)
                if type(handle) == "userdata" then ids[handle] = id end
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
