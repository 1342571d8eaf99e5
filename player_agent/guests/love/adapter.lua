-- Gives the vocabulary what it needs in order to test a LÖVE game.
local Session = require("common.session")
local boot = require("love.boot")
local clock = require("love.clock")
local drawing = require("love.drawing")
local events = require("love.events")
local fakes = require("love.fakes")
local files = require("love.files")
local game = require("love.game")
local gamepad = require("love.gamepad")
local input = require("love.input")
local insides = require("love.insides")
local keyboard = require("love.keyboard")
local outside = require("love.outside")
local pictures = require("love.pictures")
local process = require("love.process")
local saves = require("love.saves")
local scouting = require("love.scouting")
local screen = require("love.screen")
local threads = require("love.threads")
local values = require("common.values")
local window = require("love.window")

local returning = fakes.returning

local NO_WIDGETS = "LÖVE has no widgets; give a position, as in t.click({ 100, 50 }), and check text with t.visible"

--- What the trace shows, by name.
---@type table<string, fun(t: table): any>
local watched = {}
---@type fun(seed: number)
local setRandomSeed

---@param reason string
---@return fun()
local function unsupported(reason)
    return function() Session.current:unsupported(reason) end
end

---@param options table
---@return fun()|string
local function apply(options)
    local session = Session.current --[[@as Session]]
    local chosen = setmetatable(options.screen or {}, { __index = session.screen })
    for _, name in ipairs({ "cvars", "level", "simulate", "scale", "safeArea", "language" }) do
        if options[name] or chosen[name] then return "LÖVE has nothing that the option " .. name .. " could set" end
    end
    local allowed, restoreSaves = outside.allowed, saves.apply(options.save or {})
    outside.allowed = {}
    for _, kind in ipairs(options.allow or {}) do outside.allowed[kind] = true end
    window.reset(chosen.window or "")
    function game.onRestart()
        if options.gamepad then gamepad.connect() end
    end
    game.onRestart()
    return function()
        threads.settle(session)
        restoreSaves()
        outside.allowed = allowed
    end
end

---@return table
local function describeFrame()
    local state = { ["screen.digest"] = string.format("%08x", screen.digest) }
    if screen.texts[1] then state["screen.text"] = values.text(screen.allText()) end
    for name, read in next, watched do
        local returned, value = pcall(read, Session.current.verbs)
        if returned and value ~= nil then values.flatten(state, name, value) end
    end
    return { input = input.held(), values = state }
end

---@param name string
---@param read fun(): any
local function watch(name, read)
    if type(name) ~= "string" or type(read) ~= "function" then
        Session.current.require("report").misuse("t.watch expects a name, and a function that returns the value")
    end
    watched[name] = read
end

---@param text string
---@return boolean
local function visible(text)
    Session.current.require("report").expect(text, "string", "t.visible expects a part of a text that the game prints")
    return screen.shows(text)
end

---@param name string
---@return string?
local function hintForGlobal(name)
    if name == "utf8" then return 'write local utf8 = require("utf8")' end
    local session = Session.current --[[@as Session]]
    if session.playing and not session.declaring then
        return pcall(insides.upvalue, name) and string.format("it is a local of the game's; write t.upvalue(%q)", name)
            or nil
    end
    return "main.lua has not run here; only the body of a test with { play = true } sees the globals that it sets"
end

---@type LoveAdapter
local adapter = {
    lastFrame = math.huge --[[@as integer]],
    sharesGlobals = true,
    taskWaits = {},
    load = files.load,
    read = files.read,
    play = game.play,
    nextFrame = game.nextFrame,
    injectKey = keyboard.inject,
    releaseInput = input.reset,
    apply = apply,
    screenshot = pictures.take,
    describeFrame = describeFrame,
    digest = function() return screen.history end,
    seed = function(seed)
        math.randomseed(seed)
        setRandomSeed(math.abs(seed) % 2 ^ 53)
        clock.seed(seed)
    end,
    verbs = {
        axis = gamepad.axis, restart = game.restart, watch = watch, visible = visible,
        upvalue = function(name) return Session.current.require("report").callEngine(insides.upvalue, name) end,
        tilt = unsupported("LÖVE has no tilt; a phone's accelerometer is a joystick there"),
        simulate = unsupported("LÖVE has no store and no ads"),
    },
    helpers = {
        keyOf = function(target) return "key " .. keyboard.keyOf(target) end,
        inputReads = function() return events.reads end,
        window = function()
            local width, height = window.size()
            return width, height, 0, 0, 0, 0
        end,
        schedule = input.schedule, scheduledFrames = returning(0), padButtonFor = gamepad.buttonFor,
        canType = keyboard.canType, viewOf = unsupported(NO_WIDGETS), viewsIn = function() return {} end,
        tableBehind = function(object) return type(object) == "userdata" and getmetatable(object) or nil end,
        mainScene = returning("main.lua"), runFile = function(path) files.load(path)(_G)() end,
        drawNextFrame = pictures.request, comparePicture = pictures.compare, encodePicture = pictures.encoded,
        observe = scouting.observe, controls = scouting.controls, describeScene = returning(""),
        census = insides.census, hintForGlobal = hintForGlobal,
    },
}
for _, name in ipairs({ "text", "rect", "onScreen", "noOverlap", "textFits" }) do
    adapter.verbs[name] = unsupported(NO_WIDGETS)
end
for _, name in ipairs({ "privateWorld", "sharedWorld" }) do
    adapter.verbs[name] = unsupported("this engine has no worlds that a test can tick by hand")
end

---@param run LoveRun
---@param config table
---@return LoveAdapter
return function(run, config)
    for _, expression in ipairs(run.traceValues) do
        local read, problem = loadstring("local t = ... return " .. expression, "=--trace-value")
        watched[expression] = read or process.refuse(
            string.format("%s is not a Lua expression (%s)", expression, problem), "give one value, such as player.x")
    end
    if run.explores then scouting.readKeys(run.gameScripts) end
    boot.prepare(run, config, function()
        setRandomSeed = _G.love.math.setRandomSeed
        game.install()
    end)
    game.remember()
    function adapter.begin()
        drawing.reattach()
        if config.modules.video then _G.require("love.video") end
    end
    return adapter
end
