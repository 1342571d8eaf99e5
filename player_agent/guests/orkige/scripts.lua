-- Sees the game's scripts load and fail. Orkige only logs a script's error, so the guest has to catch it first.
--
-- In the staged project, each Lua file is wrapped in a call of `__testd`, on its first line so that no line moves.
local Session = require("common.session")
local frames = require("common.frames")
local methods = require("orkige.methods")
local newGlobals = require("common.globals").forFile
local places = require("common.places")

local WRAPPER = "^return %(__testd or type%).-return function%(%.%.%.%) (.*)\nend end%)$"

local HOOKS = {
    init = true, update = true, shutdown = true, onContactBegin = true, onContactEnd = true, onAppPause = true,
    onAppResume = true,
}

--- The functions that take callbacks, and the words with which a message says that one failed.
local CALLBACKS = {
    timer = { after = "in a timer", every = "in a timer" },
    tween = { to = "in a tween", property = "in a tween" },
    guitween = { "in a tween", "alpha", "scale", "rotate", "move", "size", "color" },
    screens = { defineBuilder = "in the builder of the screen '%s'", setBackHandler = "in the back handler" },
    http = { "in a callback of http", "get", "post", "download", "request" },
    store = { "in a callback of the store", "products", "purchase", "restore" },
    ads = { "in a callback of ads", "load", "show" },
    events = { subscribe = "in a handler of '%s'" },
}

local M = {}

--- The game time that the scripts were given in this frame, if any has been updated.
---@type number?
M.frameSeconds = nil

--- The file that `load` is compiling, and the factories of those that it has compiled.
---@type string?, table<string, Factory>
local compiling, factories = nil, {}
--- The path of each table that a library has returned in this session, and what to call for the next one.
---@type table<table, string>, fun(copy: table, path: string)?
local libraries, onLibrary = {}, nil
--- The subscriptions and tasks of this session.
---@type table<any, true>
local handles = {}

--- Runs a file again. script.require keeps one copy for each table of globals, and this one is new.
---@param path string
---@return any
function M.runAfresh(path)
    local require = script.require
    local _ENV = {} -- luacheck: ignore 211
    return (function()
        local result = require(path)
        return _ENV and result
    end)()
end

---@param path string
---@return Factory
function M.load(path)
    if factories[path] then return factories[path] end
    places.register(path)
    compiling = path
    local compiled, problem = pcall(M.runAfresh, path)
    compiling = nil
    if not compiled then error(string.match(problem, "^.-script%.require%b(): (.*)") or problem, 0) end
    return factories[path]
end

---@param text string?
---@param ... any
---@return string?, any ...
local function unwrap(text, ...) return text and string.match(text, WRAPPER) or text, ... end

--- Like data.read, but it returns a Lua file as its author wrote it.
---@param ... any
---@return string?, any ...
function M.read(...) return unwrap(data.read(...)) end

--- Call this as the game's code is about to run in a new frame. Returns false if it must not.
---@param session Session
---@return boolean
function M.mayRun(session)
    frames.sample(session)
    session.frozen = session.frozen or session.isEnding
    return not session.frozen
end

--- Makes the table in which the engine looks a script's hooks up. The script has other globals, so a hook that it
--- calls by itself is an ordinary function.
---@param session Session
---@param globals table
---@return function
local function hookFinder(session, globals)
    local isLate = session.isEnding
    return function(_, name)
        local hook = globals[name]
        if not HOOKS[name] or type(hook) ~= "function" then return hook end
        local startsFrame, context = name == "init" or name == "update", nil
        return function(self, ...)
            if startsFrame and not M.mayRun(session) then return end
            if isLate or Session.current ~= session or session.frozen and name ~= "shutdown" then return end
            if name == "update" then M.frameSeconds = ... end
            context = context or string.format("in %s of '%s'", name, tostring(self.id))
            return session:passOn(context, session:call(hook, self, ...))
        end
    end
end

---@param path string
---@param ... any
---@return any ...
local function noteLibrary(path, ...)
    local result = ...
    if type(result) == "table" then
        libraries[result] = path
        if onLibrary then onLibrary(result, path) end
    end
    return ...
end

--- Each staged file calls this in place of running.
---@param environment table the globals that the engine made for it
---@param path string
---@param factory Factory
---@return any ...
local function runFile(environment, path, factory)
    local session = Session.current
    if path == compiling then factories[path] = factory end
    if path == compiling or not session then return end
    places.register(path)
    local globals = newGlobals(session, path)
    getmetatable(environment).__index = hookFinder(session, globals)
    return noteLibrary(path, factory(globals)())
end

--- For t.stub. See lua_vocab/doubles.lua.
---@param onLoaded fun(copy: table, path: string)
---@return table<table, string>
function M.watchLibraries(onLoaded)
    onLibrary = onLoaded
    return libraries
end

--- Makes an engine function guard each function among its arguments, and in a table of options.
---@param holder string
---@param name string
---@param context string
local function guardCallbacks(holder, name, context)
    local original = _G[holder] and _G[holder][name]
    if not original then return end
    _G[holder][name] = function(...)
        local session, arguments = Session.current, table.pack(...)
        local list = arguments
        if name == "request" and type(arguments[1]) == "table" then
            list = {}
            for key, value in next, arguments[1] do list[key] = value end
            arguments[1] = list
        end
        for key, value in next, list do
            if session and type(value) == "function" then
                list[key] = session:guard(value, string.format(context, tostring((...))))
            end
        end
        local results = table.pack(original(table.unpack(arguments, 1, arguments.n)))
        if name == "subscribe" and results[1] then handles[results[1]] = true end
        return table.unpack(results, 1, results.n)
    end
end

---@param fn any
---@return any
local function async(fn)
    local session = Session.current
    if not session or type(fn) ~= "function" then return script.async(fn) end
    local handle
    handle = script.async(function()
        session:passOn("in a task", xpcall(fn, Session.describe))
        handles[handle] = nil
    end)
    handles[handle] = true
    return handle
end

--- The engine's waitUntil, for tasks. The engine would only log that it gave up.
---@param condition any
---@param limit any
---@param note string?
local function waitUntilInTask(condition, limit, note)
    local session, where, asked = Session.current, places.where(), 0
    if not session or type(condition) ~= "function" then return waitUntil(condition, limit) end
    return waitUntil(session:guard(function()
        if condition() then return true end
        asked = asked + 1
        if type(limit) ~= "number" or asked ~= math.floor(limit) then return false end
        error(string.format("%s%sthe condition never became true within %d frames", where,
            type(note) == "string" and note .. ": " or "", asked), 0)
    end, "in a task"))
end

M.taskWaits = { wait = wait, waitFrames = waitFrames, waitUntil = waitUntilInTask }

function M.install()
    _G.__testd, _G.script.async, _G.waitUntil, _G.data.read = runFile, async, waitUntilInTask, M.read
    for holder, contexts in next, CALLBACKS do
        for key, value in next, contexts do
            if type(key) == "string" then guardCallbacks(holder, key, value) end
            if key ~= 1 and type(key) == "number" then guardCallbacks(holder, value, contexts[1]) end
        end
    end
end

--- Cancels the session's tasks and subscriptions. The vocabulary must not take this for the test's own doing.
function M.cancelAll()
    for handle in next, handles do methods.callUsual(handle, "cancel") end
    handles = {}
end

function M.reset()
    M.cancelAll()
    libraries, onLibrary = setmetatable({}, { __mode = "k" }), nil
end

return M
