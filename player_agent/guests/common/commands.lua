-- What the bridge can ask of a guest. orchestrator/engines/guest/guest_session.cpp sends these commands.
local Session = require("common.session")
local channel = require("common.channel")
local frames = require("common.frames")
local globals = require("common.globals")
local instantiate = require("instantiate")
local natives = require("common.natives")
local places = require("common.places")
local scopes = require("common.scopes")

local DEFAULT_FRAMES = 600

--- One step of player_agent/agent/steps.h.
---@class Step
---@field kind "enterGroup"|"beginTest"|"call"|"endScope"
---@field phase string
---@field group integer? absent for a step of the test itself
---@field hook [integer, integer]? the kind of hook and its place among those of the group, both from 1
---@field seed integer? if this is set, the step also applies the preset

---@class RunCommand
---@field test integer
---@field steps Step[]
---@field seed integer? for a play-mode test
---@field picture boolean?
---@field trace boolean?
---@field isRerun boolean?
---@field keyOrder string?
---@field drawsAll boolean? these two are for an engine that draws only the frames that it is asked to
---@field drawn integer[]?
---@field lastFrame integer? the process ends after this frame

---@class DeclareCommand
---@field file string
---@field seed integer
---@field only integer?
---@field smokeFrames integer?
---@field withSources boolean?
---@field source string? what `explore` runs in place of the file
---@field recordsInput boolean?
---@field updatesSnapshots boolean?
---@field screen table<string, string>?

local M = {}

---@param session Session
---@param command DeclareCommand
---@param environment table
local function runFile(session, command, environment)
    if command.smokeFrames then return session.require("smoke")(environment, command.file, command.smokeFrames) end
    if command.recordsInput then session.require("record_input")() end
    if not command.source then return session.adapter.load(command.file)(environment)() end
    session.require("walk")(environment)
    places.register(command.file)
    local chunk, problem = load(command.source, "@" .. command.file, "t", environment)
    return (chunk or error(problem, 0))()
end

--- Opens a session and runs its file.
---@param adapter Adapter
---@param command DeclareCommand
---@return Session
function M.declare(adapter, command)
    local session, declared = Session.open(adapter, command.file), {}
    local native = natives(session, declared, command.only)
    session.require = instantiate({ native = native }, { pcall = globals.vocabularyPcall })
    session.screen, session.updatesSnapshots = command.screen or {}, command.updatesSnapshots
    local environment = globals.forFile(session, command.file)
    session.verbs = session.require("install")(environment)
    adapter.seed(command.seed)
    local readsWorld = false
    function session.globalsMeta.__index(_, name)
        readsWorld = readsWorld or name == adapter.worldGlobal
        return _G[name]
    end
    session.declaring = true
    if adapter.sharesGlobals then
        function session.globalsMeta.__newindex(_, name, value)
            _G[name], session.ownGlobals[name] = value, session.declaring or session.ownGlobals[name]
        end
    end
    local returned, raised = session:call(runFile, session, command, environment)
    session.declaring, session.globalsMeta.__index = false, _G
    if not returned then
        session:problem(raised, "load")
        session.tests = {}
    end
    session:reportHidden()
    local sources = {}
    for index, test in ipairs(command.withSources and session.tests or {}) do
        sources[index] = native.sourceOf(test.body) or ""
    end
    channel.send("declared", { calls = declared, tests = native.testCalls, sources = sources, readsWorld = readsWorld })
    session.unreviewed = false
    return session
end

--- Seeds the random numbers, and applies the options that set the game up. Returns what undoes those.
---@param session Session
---@param seed integer
---@param options table?
---@param line integer?
---@return fun()
function M.prepare(session, seed, options, line)
    session.adapter.seed(seed)
    local applied, result = pcall(session.adapter.apply, options or {})
    if applied and type(result) == "function" then return result end
    local place = session.file .. (line and line > 0 and ":" .. line or "")
    if applied then
        session:report("unsupported", { reason = place .. ": " .. result })
    else
        session:problem({ message = place .. ": " .. tostring(result), stack = "" }, "load")
    end
    session:review()
    return function() end
end

--- Calls a hook or the body.
---@param session Session
---@param step Step
---@param fn function
local function call(session, step, fn)
    local wasInBody = session.inBody
    session.inBody = true
    local returned, result = xpcall(fn, Session.describe, session.verbs)
    local wasAborted = session.aborting
    session.aborting = false
    if not returned and not wasAborted then
        local raised = Session.asRaised(result)
        -- A tail call leaves no line on the stack.
        local file, line = places.definition(fn)
        if file and raised.stack == "" and not string.find(raised.message, "^[^:\n]+:%d+: ") then
            raised.message = file .. ":" .. line .. ": " .. raised.message
        end
        session:problem(raised)
    end
    if step.phase ~= "beforeAll" and step.phase ~= "beforeEach" then
        session:review()
        scopes.checkInvariants(session, step.phase == "body" and "last" or "untried")
    end
    session:review()
    session.inBody = wasInBody
    channel.send("returned", { isFalse = returned and result == false, frame = session.frame })
end

--- Runs the steps of a test, or those that leave a describe. Returns whether the body was the last to be called.
---@param session Session
---@param command RunCommand
---@return boolean
function M.run(session, command)
    local test, inTest, bodyWasLast = session.tests[command.test], false, false
    session.budget = test.options.frames or DEFAULT_FRAMES
    session.lastFrame, session.isKnownToFail = session.budget, test.options.xfail or test.options.quarantine
    for number, step in ipairs(command.steps) do
        local group = session.groups[step.group]
        local cleansUp = step.phase == "afterEach" or step.phase == "afterAll" or step.kind == "endScope"
        local isDue = not session.decided
        if cleansUp then isDue = inTest or group and step.phase ~= "afterEach" and group.entered or false end
        if isDue then
            channel.send("step", { number = number })
            if step.kind == "call" then
                if cleansUp then session.lastFrame = math.max(session.lastFrame, session.frame + session.budget) end
                call(session, step, step.hook and group.hooks[step.hook[1]][step.hook[2]] or test.body)
                bodyWasLast = step.phase == "body"
            elseif step.kind == "endScope" then
                scopes.finish(session)
            else
                scopes.begin(session)
                if group then group.entered = true end
                inTest = not group
                if not session.playing then scopes.add(session, "atEnd", session.adapter.releaseInput) end
                if step.seed then
                    local options = (group or test).options
                    scopes.add(session, "atEnd", M.prepare(session, step.seed, options, not group and test.line or nil))
                end
            end
        end
    end
    return bodyWasLast
end

--- Runs a frameless test, or the afterAll hooks that such tests share.
---@param session Session
---@param command RunCommand
function M.runFrameless(session, command)
    session.expected, session.scriptErrors, session.decided = {}, {}, false
    M.run(session, command)
    session:reportHidden()
    session.unreviewed = false
end

--- Makes the checks that follow a play-mode test's last frame.
---@param session Session
---@param command RunCommand
---@param isSceneGone boolean? whether the engine has already replaced the scene
function M.conclude(session, command, isSceneGone)
    session.frozen, session.inBody = true, true
    if isSceneGone then session.waitingLine, session.wantsPicture = nil, false end
    frames.sample(session)
    if session.bodyWasLast then
        channel.send("phase", { name = "body" })
        session:review()
        if not isSceneGone then
            scopes.checkInvariants(session, "last")
        elseif scopes.hasInvariants(session) then
            local place = session.file .. ":" .. session.tests[command.test].line .. ": "
            local reason = "this engine replaced the scene before t.always could be checked at the end of the test"
            session:report("unsupported", { reason = place .. reason })
        end
    end
    channel.send("phase", { name = "tearDown" })
    for _, scope in ipairs(session.scopes) do scopes.runClosingChecks(session, scope) end
    session:review()
    local test = session.tests[command.test]
    for name in next, not session.decided and test.options.cvars or {} do
        local doubt = session.require("presets").checkCvar(name)
        if doubt then channel.send("warn", { text = session.file .. ":" .. test.line .. ": " .. doubt }) end
    end
    session.inBody = false
end

--- Plays a test from its first frame. Afterwards the engine must shut the scene down, and then call `close`. If this
--- returns false, or the engine ends the task once `isEnding` is set, the engine must call `conclude` before that.
---@param session Session
---@param command RunCommand
---@return boolean isConcluded
function M.play(session, command)
    session.frame, session.inBody, session.isRerun = 1, true, command.isRerun
    session.bodyWasLast = M.run(session, command)
    channel.send("played", { frame = session.frame, digest = session.adapter.digest and session.adapter.digest() })
    -- The rest of the last frame still counts. The game's code does not run in the frame after it.
    session.isEnding = true
    if session.frame < session.adapter.lastFrame then
        frames.yield(session)
    elseif not session.decided then
        session.inBody = false
        return false
    end
    M.conclude(session, command)
    return true
end

--- Ends a session. Its stubs are removed only now, so that scripts see them as they shut down.
---@param session Session
function M.close(session)
    session.frozen, session.inBody, session.depth, session.wantsPicture = true, false, 0, false
    while session.scopes[1] do
        session.scopes[#session.scopes].closingChecks = {}
        scopes.finish(session)
    end
    session:reportHidden()
    Session.current = nil
end

return M
