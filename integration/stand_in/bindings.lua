-- Changes the headless engine's Lua API where Orkige's differs in a way that a guest can see.
local files = require("files")
local native = require("native")
local recorder = require("recorder")

local M = {}

--- An image of one pixel, in hexadecimal.
local PNG = "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    .. "0000000c49444154789c635070680000016400e1c713c9f60000000049454e44ae426082"

local function addRendering()
    native.methodsOf("Engine").renderOneFrame = function()
        native.tickGui()
        return true
    end
    native.methodsOf("RenderSystem").saveWindowContents = function(_, path)
        native.writeFile(path, (string.gsub(PNG, "..", function(byte) return string.char(tonumber(byte, 16)) end)))
    end
end

--- Makes a method crash the process if `isFatal` is true of its arguments.
local function crashIf(typeName, name, isFatal)
    local methods = native.methodsOf(typeName)
    local method = methods[name]
    methods[name] = function(...)
        if isFatal(...) then native.crash() end
        return method(...)
    end
end

--- A release of Orkige checks neither a method's arguments, nor whether its physics has started.
local function addCrashes()
    crashIf("TransformComponent", "setPosition", function(_, position) return type(position) == "number" end)
    for _, name in ipairs({ "getGravity", "setGravity" }) do
        crashIf("PhysicsWorld", name, function() return not native.hasPhysics() end)
    end
end

--- sol2 puts a name in the table of each type.
local function nameTypes()
    for name, value in pairs(_G) do
        if type(value) == "table" and getmetatable(value) and name ~= "shared" then
            rawset(value, "__name", "sol.Orkige::" .. name .. ".user")
        end
    end
end

--- sol2 names the type of a handle after its C++ template.
local function metatableOf(value)
    local meta = native.getmetatable(value)
    local name = type(value) == "userdata" and meta and meta.__name
    if name == "GameObject" or name == "GuiWidget" or name and string.find(name, "^%a+Component$") then
        meta.__name = "sol.Orkige::MetaLuaDetail::LuaWeakHandle<Orkige::" .. name .. ">"
    end
    return meta
end

--- Finds a file under assets/ by its bare name too.
local function read(name)
    local bytes, problem = data.read(name)
    if bytes then return bytes end
    local path = native.assetPath(name)
    if string.find(path, "^assets/") then return data.read(path) end
    return nil, problem
end

--- A full collection destroys a GuiManager that no script holds.
local function collect(option, ...)
    if option == nil or option == "collect" then native.collectGui() end
    return collectgarbage(option, ...)
end

local function recordEvents()
    function _G.events.emit(name, payload)
        events.emit(name, payload)
        recorder.event(name, payload or {})
    end
    for _, name in ipairs({ "gui.clicked", "game.stateChanged" }) do
        events.subscribe(name, function(payload) recorder.event(name, payload) end)
    end
end

function M.install()
    _G.getmetatable, _G.collectgarbage, _G.data.read = metatableOf, collect, read
    _G.script.require = native.withCaller(files.require)
    local window = native.environment("ORKIGE_WINDOW_SIZE")
    native.setScreen(window or "", native.environment("ORKIGE_FAKE_CONTENT_SCALE") or "1")
    addRendering()
    addCrashes()
    nameTypes()
    recordEvents()
end

return M
