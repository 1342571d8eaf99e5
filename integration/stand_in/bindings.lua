-- Changes the headless engine's Lua API where Orkige's differs in a way that a guest can see.
local files = require("files")
local native = require("native")
local recorder = require("recorder")

local M = {}

--- An image of one pixel, in hexadecimal.
local PNG = "89504e470d0a1a0a0000000d4948445200000001000000010802000000907753de"
    .. "0000000c49444154789c635070680000016400e1c713c9f60000000049454e44ae426082"

local function addRendering()
    native.methodsOf("Engine").renderOneFrame = function() return true end
    native.methodsOf("RenderSystem").saveWindowContents = function(_, path)
        native.writeFile(path, (string.gsub(PNG, "..", function(byte) return string.char(tonumber(byte, 16)) end)))
    end
end

--- A release of Orkige does not check a method's arguments. One method here does not either.
local function addCrash()
    local methods = native.methodsOf("TransformComponent")
    local setPosition = methods.setPosition
    function methods.setPosition(transform, position)
        if type(position) == "number" then native.crash() end
        return setPosition(transform, position)
    end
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
    _G.getmetatable = native.getmetatable
    _G.script.require = native.withCaller(files.require)
    addRendering()
    addCrash()
    recordEvents()
end

return M
