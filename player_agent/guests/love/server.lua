-- The first process of LÖVE. It gets ready once, and then each session runs in a copy of it, made with `fork`.
local Session = require("common.session")
local channel = require("common.channel")
local commands = require("common.commands")
local coverage = require("love.coverage")
local places = require("common.places")
local process = require("love.process")

--- The bridge's first answer. See orchestrator/engines/love/love_engine.cpp.
---@class LoveRun
---@field folder string where the guest may write files for the bridge
---@field guest string the path of the bundle
---@field scripts string[] all of the project's Lua files
---@field gameScripts string[] those that are not tests or specs
---@field forSpecs boolean whether this process runs busted's specs, and no other tests
---@field traceValues string[]
---@field memoryLimit number
---@field coverage boolean
---@field explores boolean

--- A kind of session.
---@class LoveAdapter: Adapter
---@field begin fun()? is called in each new process
---@field play fun(session: Session, command: RunCommand, done: fun())? plays a test, and then calls `done`

--- Runs the bridge's commands, until it has no more for this process.
---@param adapter LoveAdapter
---@param run LoveRun
---@param isSpent boolean?
local function serve(adapter, run, isSpent)
    while true do
        coverage.send()
        local command = channel.ask("ready", { isSpent = isSpent })
        if command.exit then process.exit() end
        if command.survey then coverage.survey(run.gameScripts) end
        local session = command.declare and commands.declare(adapter, command.declare) or Session.current
        if command.run then commands.runFrameless(session, command.run) end
        if command.play and session.tests[command.play.test] then
            -- A game need never return from love.run, so the last commands are served from inside it.
            adapter.play(session, command.play, function()
                commands.close(session)
                serve(adapter, run, true)
            end)
        end
    end
end

---@param defaults table
local function main(defaults)
    local major, minor = love.getVersion()
    if major ~= 11 then
        process.refuse(string.format("this is LÖVE %d.%d, and orkige-testd works with LÖVE 11", major, minor),
            "name another with --engine-command", true)
    end
    _G.love.conf, _G.package.loaded.conf = nil, nil
    ---@type LoveRun
    local run = channel.ask("hello")
    for _, path in ipairs(run.scripts) do places.register(path) end
    if run.coverage then coverage.start(run.gameScripts) end
    process.watch(run.memoryLimit)
    ---@type LoveAdapter
    local adapter = require(run.forSpecs and "love.specs" or "love.adapter")(run, defaults)
    -- What a copy collects, it has to copy first.
    collectgarbage()
    while true do
        process.frame[0] = 0
        local code, signal = process.inChild(function()
            if adapter.begin then adapter.begin() end
            serve(adapter, run)
        end)
        if process.isDisconnected() then process.exit() end
        channel.send("ended", { code = code, signal = signal, frame = process.frame[0] })
    end
end

---@param defaults table
return function(defaults)
    process.connect()
    process.guard(main, defaults)
end
