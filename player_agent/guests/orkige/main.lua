-- The guest for Orkige's player. The player sees it as one test file, whose tests come in pairs, called rounds.
--
-- The first test of a round has the idle scene, which is empty or else a copy of the main scene whose scripts do not
-- run. It closes the last session, puts the engine's state back, and runs the bridge's commands until one needs a
-- scene. The second has the scene that the bridge has just written, and plays our test in it. Loading the next idle
-- scene then shuts that one down.
local Session = require("common.session")
local channel = require("common.channel")
local commands = require("common.commands")
local cvars = require("orkige.cvars")
local device = require("orkige.device")
local gui = require("orkige.gui")
local handles = require("orkige.handles")
local input = require("orkige.input")
local mailbox = require("orkige.mailbox")
local methods = require("orkige.methods")
local progress = require("orkige.progress")
local scripts = require("orkige.scripts")
local settings = require("orkige.settings")
local values = require("common.values")
local widgets = require("orkige.widgets")

--- Each round is declared in advance, and the engine collects its garbage whenever a script ends, so more are slow.
local ROUND_BITS = 8
--- For how many frames the bridge's first message may be awaited.
local CONNECT_FRAMES = 590
local STEP_SECONDS = string.unpack("f", string.pack("f", 1 / 60))

local run = mailbox.settings()
local pictures = 0

local function noWorlds()
    Session.current:unsupported("this engine has no worlds that a test can tick by hand")
end

---@type Adapter
local adapter = {
    -- Orkige drops a test in the last of its frames.
    lastFrame = run.frames - 1,
    worldGlobal = "world",
    seed = math.randomseed,
    taskWaits = scripts.taskWaits,
    load = scripts.load,
    read = scripts.read,
    injectKey = input.injectKey,
    releaseInput = input.releaseKeys,
    verbs = {
        axis = input.axis, tilt = input.tilt, click = gui.click, text = gui.text,
        privateWorld = noWorlds, sharedWorld = noWorlds, simulate = device.simulate,
        restart = function() Session.current:unsupported("on this engine, a test ends when its game does") end,
    },
    helpers = {
        keyOf = input.keyOf, inputReads = input.reads, tableBehind = methods.tableBehind,
        watchLibraries = scripts.watchLibraries, nameOf = handles.nameOf, isSameHandle = handles.isSameHandle,
        itemsOf = handles.itemsOf, schedule = gui.schedule, scheduledFrames = function() return 0 end,
        mainScene = function() return run.mainScene ~= "" and run.mainScene or nil end,
        padButtonFor = input.padButtonFor, viewOf = gui.viewOf, viewsIn = gui.viewsIn, window = gui.window,
        cutTexts = function() Session.current:unsupported("this engine does not tell whether a text is cut") end,
        census = function() Session.current:unsupported("this engine does not tell what it holds") end,
        canType = function() Session.current:unsupported("this engine takes no typed text from outside") end,
    },

    nextFrame = function()
        if not Session.current.isEnding then input.flush() end
        scripts.frameSeconds = nil
        waitFrames(1)
        if not scripts.mayRun(Session.current) then scripts.cancelAll() end
        return scripts.frameSeconds or STEP_SECONDS * world.getTimeScale()
    end,

    apply = function(options)
        local undoDevice = device.apply(options)
        if type(undoDevice) == "string" then return undoDevice end
        local undoProgress = progress.apply(options.save or {}, options.level)
        local undoCvars = cvars.apply(options.cvars or {})
        return function()
            undoCvars()
            undoProgress()
            undoDevice()
        end
    end,

    screenshot = function(isUrgent)
        local engine = Engine.getSingleton()
        -- The window shows the frame before this one. Drawing again ticks the GUI, which only a failure can afford.
        if isUrgent then engine:renderOneFrame() end
        pictures = pictures + 1
        local file = "picture-" .. pictures .. ".png"
        engine:getRenderSystem():saveWindowContents(file)
        return file
    end,

    describeFrame = function()
        local state, actions = { ["game.state"] = game.getState() ~= "" and values.text(game.getState()) or nil }, {}
        if type(_G.shared) == "table" then values.flatten(state, "shared", _G.shared) end
        for _, name in ipairs(run.actions) do
            actions[#actions + 1] = InputActions.getSingleton():down(name) and name or nil
        end
        return { input = input.held(), actions = actions, values = state }
    end,
}

--- The command that the second test of this round is to play, and how far that has come.
---@type RunCommand?, "loading"|"playing"|nil
local playing, stage = nil, nil
--- Whether the next idle scene is the main scene, and whether the engine has had its turn to load that.
local wantsMainScene, isMainSceneDue = false, false
---@type fun()
local restoreGlobals

--- The player reads its debug port only between frames, so frames must pass until the bridge has been heard.
local function awaitBridge()
    cvar.registerNumber("orkige-testd.connected", 0)
    channel.send("hello")
    for frame = 1, CONNECT_FRAMES do
        local deadline = os.clock() + frame * 0.0001
        repeat until os.clock() >= deadline
        waitFrames(1)
        if cvar.getNumber("orkige-testd.connected") ~= 0 then return end
    end
    error("nothing came through the player's debug port", 0)
end

--- Ends the last session, and puts back what it changed.
local function cleanUp()
    local session = Session.current
    if session and stage == "loading" then
        session:report("sceneFailed", {})
    elseif session and stage == "playing" and session.isEnding then
        commands.conclude(session, playing --[[@as RunCommand]], true)
    elseif session and stage == "playing" and not input.hasQuit then
        local reason = "the game switched scenes in frame " .. session.frame .. ", which ends a test on this engine"
        session:report(progress.switchedAt and "unsupported" or "interrupted", {
            reason = (progress.switchedAt or "") .. reason, frame = session.frame,
        })
    end
    if session then commands.close(session) end
    playing, stage = nil, nil
    restoreGlobals()
    for _, part in ipairs({ methods, scripts, input, widgets, progress, cvars }) do part.reset() end
end

---@param isLast boolean
local function runCommands(isLast)
    local isRecording = playing and playing.trace and not input.hasQuit
    cleanUp()
    if isRecording then channel.ask("stopRecording") end
    local isClean = settings.reset() and not input.hasQuit
    -- Events that were queued as the scene shut down are delivered in the next frame, to nobody. The player saves its
    -- recording at the end of that frame.
    if not input.hasQuit and not wantsMainScene then waitFrames(isRecording and 2 or 1) end
    wantsMainScene, isMainSceneDue = false, false
    repeat
        local command = channel.ask("ready", { isSpent = isLast or not isClean })
        wantsMainScene = command.mainScene
        local session = command.declare and commands.declare(adapter, command.declare) or Session.current
        if command.run then commands.runFrameless(session, command.run) end
        if command.play and session.tests[command.play.test] then
            playing, stage = command.play, "loading"
            local test = session.tests[playing.test]
            session.playing, session.keyOrder = true, playing.keyOrder
            session.traces, session.wantsPicture = playing.trace, playing.picture
            commands.prepare(session, playing.seed, test.options, test.line)
            if playing.trace then channel.ask("startRecording") end
        end
    until not command.run and (command.play or not command.declare)
end

local function play()
    if isMainSceneDue then return channel.ask("sceneFailed") end
    if wantsMainScene then
        -- Each of Orkige's tests starts with a frame, in which nothing may move.
        isMainSceneDue = true
        world.setTimeScale(0)
    end
    if not playing then return end
    stage = "playing"
    if not commands.play(Session.current --[[@as Session]], playing) then return end
    stage = nil
    scripts.cancelAll()
end

local function start()
    awaitBridge()
    channel.receive, mailbox.pollSeconds = mailbox.receive, run.pollSeconds
    require("common.globals").install()
    cvars.install(run.cvars)
    for _, part in ipairs({ scripts, handles, input, settings, widgets, progress }) do part.install() end
    restoreGlobals = require("common.checkpoint").take()
end

--- Orkige sorts its tests by the path of their scene. These paths sort by round, and all lead to the same two files.
---@param round integer
---@param file string
---@return string
local function sceneOf(round, file)
    local path = "orkige-testd/"
    for bit = ROUND_BITS - 1, 0, -1 do path = path .. ((round >> bit) & 1 == 0 and "././" or ".///") end
    return path .. file
end

--- Makes the body of one of Orkige's tests. An error that gets this far is a fault of the guest's.
---@param fn function
---@return fun(t: table)
local function body(fn)
    return function(t)
        input.orkige = t
        local returned, problem = pcall(fn)
        if not returned then channel.send("fatal", { message = tostring(problem) }) end
    end
end

---@param test function Orkige's own
return function(test)
    local rounds, round = 1 << ROUND_BITS, 0
    local between, inScene = body(function()
        round = round + 1
        if round == 1 then start() end
        runCommands(round == rounds)
    end), body(play)
    for each = 0, rounds - 1 do
        test("between tests", { scene = sceneOf(each, "idle.oscene") }, between)
        test("a test", { scene = sceneOf(each, "play.oscene") }, inScene)
    end
end
