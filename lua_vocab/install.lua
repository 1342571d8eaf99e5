-- Assembles the vocabulary in each Lua state. Modules that most tests do not need are required on first use.
local native = require("native")

local next, rawget, select, setmetatable, type = next, rawget, select, setmetatable, type
local find = string.find

native.helpers = (native.hostVerbs.helpers or {}) --[[@as table<string, function>]]
native.missingVerbs = {}

--- The module of each verb that most test files never use. The verb is made when it is first read.
local LATE_VERBS = {
    press = "input", release = "input", tap = "input",
    always = "outcomes", expectScriptError = "outcomes", skip = "outcomes",
    noGrowth = "growth", exploration = "explorations",
    ne = "relations", contains = "relations", snapshot = "snapshots",
    objects = "objects", count = "objects", budget = "budgets", printed = "outcomes",
    spy = "doubles", stub = "doubles",
    click = "host", axis = "host", tilt = "host", screenshot = "host", text = "host", privateWorld = "host",
    sharedWorld = "host", restart = "host", simulate = "host", watch = "host", upvalue = "host",
    visible = "layout", rect = "layout", onScreen = "layout", noOverlap = "layout", textFits = "layout",
    touch = "gestures", drag = "gestures", pinch = "gestures", type = "gestures",
    fingerDown = "gestures", fingerMove = "gestures", fingerUp = "gestures",
    mouseDown = "gestures", mouseMove = "gestures", mouseUp = "gestures",
    padTap = "gestures", padDown = "gestures", padUp = "gestures",
}
--- The engine's own verbs replace ours of the same name, except for these, which call the engine's.
local WRAPPED = { click = true, axis = true, tilt = true, screenshot = true, restart = true }

--- The table `t` that is passed to a test's body and its hooks.
---@class Verbs: Assertions, Waits, Input, Outcomes, Doubles, Layout, Gestures, Growth, Explorations, Relations

--- Wraps an engine function so that calls from test code go through background.lua.
---@param holder string
---@param name string
local function watch(holder, name)
    -- A LÖVE game may have a `timer` or a `tween` of its own.
    local functions = not rawget(_G, "love") and rawget(_G, holder)
    local original = type(functions) == "table" and rawget(functions, name)
    if not original then return end
    functions[name] = native.verb(function(...)
        local where = native.where()
        if not find(where, "^tests/") or find(where, "%.component%.lua:") then return original(...) end
        return require("background").call(name, original, ...)
    end)
end

--- Sets the declarations in a test file's environment, and returns `t`.
---@param environment table
---@return Verbs
return function(environment)
    for name, declare in next, require("declarations") do
        local kind = (name == "test" or name == "it") and 0 or name == "describe" and 1 or 2
        rawset(environment, name, native.declarer(declare, kind))
    end
    for _, name in next, { "wait", "waitFrames", "waitUntil" } do rawset(environment, name, native[name]) end
    rawset(environment, "assert", native.verb(function(...)
        if ... then return ... end
        local _, message = ...
        if select("#", ...) < 2 then message = "assertion failed!" end
        require("blame").raiseCheck(message)
    end))
    watch("script", "async")
    watch("timer", "after")
    watch("timer", "every")
    watch("timer", "cancel")
    watch("tween", "to")
    watch("tween", "property")

    native.watchErrors(
        function(raised, file) require("blame").caught(raised, file) end,
        function(raised) return require("errors").text(raised) end,
        function(printed) return require("render").value(printed) end
    )

    local t = {}
    for _, module in next, { "assertions", "waits" } do
        for name, verb in next, require(module) do t[name] = native.verb(verb) end
    end
    for name, verb in next, native.hostVerbs do
        if type(verb) == "function" and not WRAPPED[name] then t[name] = verb end
    end
    native.verbs = t
    ---@diagnostic disable-next-line: duplicate-set-field
    function native.allVerbs()
        for name in next, LATE_VERBS do t[name] = t[name] end
        return t
    end
    return setmetatable(t, {
        __index = function(_, name)
            local module = LATE_VERBS[name]
            -- Reading a missing verb is allowed, because tests may check whether a player has it.
            if not module then
                native.missingVerbs[type(name) == "string" and name] = true
                return nil
            end
            t[name] = native.verb(function(...) return require(module)[name](...) end)
            return t[name]
        end,
        __pairs = function() return next, native.allVerbs() end,
    })
end
