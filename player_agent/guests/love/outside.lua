-- Stubs the calls with which a game reaches the network or another program. They keep an honest game from doing so by
-- accident, and are no security boundary.
local clock = require("love.clock")
local fakes = require("love.fakes")
local places = require("common.places")

local returning = fakes.returning

local UNREACHABLE = "Network is unreachable"
--- What a shell's "command not found" gives.
local NOT_FOUND = 127 * 256

local M = {}

--- The test's option `allow`, as a set.
---@type table<string, boolean>
M.allowed = {}

local told = {}

--- Replaces a function with one that calls `stub`, unless the test allows that kind of call.
---@param holder table
---@param name string as the user knows it, with the field's name at its end
---@param kind "network"|"programs"
---@param stub function
local function guard(holder, name, kind, stub)
    local field = string.match(name, "[^.]+$")
    local original = holder[field]
    holder[field] = original and function(...)
        if M.allowed[kind] then return original(...) end
        if not told[name] then
            told[name] = true
            _G.print(string.format('%s%s was stubbed; the option allow = { "%s" } lets it through', places.where(),
                name, kind))
        end
        return stub(...)
    end
end

--- Returns an object whose other methods all give `usual`.
---@param methods table<string, function>
---@param usual function
---@return table
local function withDefault(methods, usual)
    return setmetatable(methods, { __index = function() return usual end })
end

--- A socket that can be set up, but connects to nothing and hears nothing.
---@return table
local function deadSocket()
    local silent, refused = returning(nil, "timeout"), returning(nil, UNREACHABLE)
    return withDefault({
        connect = refused, send = refused, sendto = refused, getpeername = refused, accept = silent,
        receive = returning(nil, "timeout", ""), receivefrom = silent, getsockname = returning("0.0.0.0", 0),
        getfd = returning(-1), dirty = returning(false),
    }, returning(1))
end

---@return table
local function deadHost()
    local peer = withDefault({ state = returning("connecting") }, returning(0))
    return withDefault({
        service = returning(), check_events = returning(), connect = returning(peer), get_peer = returning(peer),
        get_socket_address = returning("0.0.0.0:0"),
    }, returning(0))
end

--- Has `change` called with one of LÖVE's own libraries when that is first required.
---@param name string
---@param change fun(library: table)
local function onLoad(name, change)
    local preload = _G.package.preload
    local load = preload[name]
    preload[name] = load and function(...)
        local library = load(...)
        change(library)
        return library
    end
end

---@param isThread boolean? a thread has the real clock
function M.install(isThread)
    guard(_G.os, "os.execute", "programs", function(command) return command and NOT_FOUND or 0 end)
    guard(_G.io, "io.popen", "programs", function(_, mode) return io.open("/dev/null", mode or "r") end)
    onLoad("love.system", function(system)
        guard(system, "love.system.openURL", "programs", returning(true))
        fakes.addSettings(system, { getClipboardText = { "" } })
    end)
    onLoad("enet", function(enet) guard(enet, "enet.host_create", "network", deadHost) end)
    onLoad("socket.core", function(socket)
        for _, name in ipairs({ "tcp", "tcp4", "tcp6", "udp", "udp4", "udp6" }) do
            guard(socket, "socket." .. name, "network", deadSocket)
        end
        guard(socket, "socket.connect", "network", returning(nil, UNREACHABLE))
        guard(socket, "socket.select", "network", function() return {}, {}, "timeout" end)
        for _, name in ipairs({ "toip", "tohostname", "getaddrinfo", "getnameinfo" }) do
            guard(socket.dns, "socket.dns." .. name, "network", returning(nil, UNREACHABLE))
        end
        if isThread then return end
        socket.sleep = clock.sleep
        function socket.gettime() return _G.os.time() + clock.now() % 1 end
    end)
end

return M
