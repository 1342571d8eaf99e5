-- Runs the game's own main.lua and love.run. The game owns the loop, so a frame ends when it presents one, and the
-- test then runs inside that call, as a coroutine.
local Session = require("common.session")
local audio = require("love.audio")
local boot = require("love.boot")
local clock = require("love.clock")
local commands = require("common.commands")
local copyOf = require("common.copy_of")
local events = require("love.events")
local fakes = require("love.fakes")
local frames = require("common.frames")
local input = require("love.input")
local pictures = require("love.pictures")
local places = require("common.places")
local process = require("love.process")
local screen = require("love.screen")
local threads = require("love.threads")
local window = require("love.window")

--- A game that presents nothing for this long has a frame ended for it. So has one without graphics, 60 times a second.
local LONGEST_FRAME_SECONDS = 0.25

local M = {}

---@type Session, RunCommand, thread, fun()
local session, command, test, done
local wantsRestart = false
--- How often the game has asked for events in this frame, and whether it ever has.
local pumps, hasPumped = 0, false
---@type fun(keeps: fun(holder: table, key: any, value: any): any)
local restoreGlobals
---@type table, fun(isRestart: boolean?)
local graphics, startGame

--- Is called as the game starts again.
---@type fun()
M.onRestart = nil

---@return boolean
local function isGamesTurn() return session ~= nil and session.depth > 0 and coroutine.status(test) == "suspended" end

local function endFrame()
    local seconds = clock.endFrame()
    pumps = 0
    screen.endFrame()
    threads.settle(session)
    process.frame[0] = process.frame[0] + 1
    session.depth = 0
    process.guard(function() assert(coroutine.resume(test, seconds)) end)
    if coroutine.status(test) == "dead" then process.guard(done) end
    frames.sample(session)
    if process.frame[0] == command.lastFrame then
        if session.wantsPicture then session:screenshot() end
        process.exit()
    end
    session.depth = 1
    pictures.beginFrame(process.frame[0] + 1)
    input.beginFrame()
    if not wantsRestart then return end
    if _G.love.quit then session:guard(_G.love.quit, "in love.quit")() end
    -- The old game is never returned to, so none of its own `pcall`s can get in the way.
    coroutine.wrap(function() process.guard(startGame, true) end)()
end

--- Frames go on without the game, for a test that expected its end.
local function outliveGame()
    while true do endFrame() end
end

local function quit()
    local line = session.tests[command.test].line
    session:scriptError({ message = string.format("%s:%d: the game quit", session.file, line), stack = "" },
        "in frame " .. process.frame[0] + 1)
    outliveGame()
end

---@return any what the game's loop ended with
local function runMain()
    local love = _G.love
    if love.timer then love.timer.step() end
    _G.require("main")
    local step = love.run()
    while type(step) == "function" do
        local result = step()
        if result then return result end
    end
end

local function forgetGame()
    wantsRestart, hasPumped = false, false
    restoreGlobals(function(holder, key, value)
        return session.standIns[value] or holder == _G and session.ownGlobals[key]
    end)
    while graphics.getStackDepth() > 0 do graphics.pop() end
    graphics.reset()
    graphics.setNewFont(12)
    audio.reset()
    input.reset()
    window.reset()
    M.onRestart()
end

---@param isRestart boolean?
function startGame(isRestart)
    if isRestart then forgetGame() end
    local first = process.frame[0]
    local returned, result = xpcall(runMain, Session.describe)
    if returned and result == "restart" then return startGame(true) end
    if returned then return quit() end
    local raised = Session.asRaised(result)
    if process.frame[0] == first then boot.refuseMissingModule(raised.message) end
    session:scriptError(raised, process.frame[0] == first and "as the game started" or "in the game")
    -- The error may have left a canvas active, which would keep the window from changing.
    graphics.setCanvas()
    outliveGame()
end

--- Plays a test, and calls `whenDone`, which must not return.
---@param playing Session
---@param given RunCommand
---@param whenDone fun()
function M.play(playing, given, whenDone)
    session, command, done = playing, given, whenDone
    local declared = session.tests[command.test]
    session.playing, session.keyOrder, input.hasFrames = true, command.keyOrder or "ascending", true
    session.traces, session.wantsPicture = command.trace, command.picture
    test = coroutine.create(function() commands.play(session, command) end)
    pictures.plan(command)
    pictures.beginFrame(1)
    commands.prepare(session, command.seed, declared.options, declared.line)
    session.depth = 1
    if session.decided then outliveGame() end
    startGame()
end

--- Suspends the test. Its last frame is over as soon as it has ended.
---@return number seconds
function M.nextFrame()
    if session.isEnding then return 0 end
    if coroutine.running() ~= test then error(places.where() .. "a test cannot wait inside another coroutine", 0) end
    return coroutine.yield()
end

function M.restart() wantsRestart = true end

local function pump()
    if not isGamesTurn() then return end
    -- A first dt of zero would be one that no player ever has.
    if not hasPumped then clock.endFrame() end
    pumps, hasPumped = pumps + 1, true
    local longest = _G.love.graphics and LONGEST_FRAME_SECONDS or 1 / 60
    if pumps > 1 and clock.sinceFrameStart() >= longest then endFrame() end
end

function M.install()
    local love = _G.love
    graphics = copyOf(love.graphics)
    function love.graphics.present()
        pictures.present()
        if isGamesTurn() then endFrame() elseif not session then screen.endFrame() end
    end
    events.install(pump, function()
        if not isGamesTurn() then error(places.where() .. "love.event.wait would wait for ever", 0) end
        endFrame()
    end)
    ---@diagnostic disable-next-line: duplicate-set-field
    function _G.os.exit()
        if isGamesTurn() then quit() end
        error(places.where() .. "os.exit was called", 0)
    end
end

--- Remembers the state that each start of the game has.
function M.remember()
    local methods = { fakes.tables }
    for _, each in next, debug.getregistry() do
        if type(each) == "table" and rawget(each, "typeOf") then methods[#methods + 1] = each end
    end
    restoreGlobals = require("common.checkpoint").take(methods)
end

return M
