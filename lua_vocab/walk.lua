-- The explorer's half in a player. The source of each of its leases calls `survey` or `walk`, which send notes:
--
--   exploration  file, name, scene, options, hasGoal   an `explore` of one of the project's files
--   start        scene, options                        a scene to start in
--   replayed     frame, wait, number                   one of the given steps, after waiting so many frames
--   step         frame, wait, verb, arguments          a new input, given after waiting so many frames
--   state        frame, wait, features, cells          the state after the last step and a wait
--   scene        path, objects                         the scene of the next states, with a trace of it if it is new
--   symptom      frame, wait, kind, subject, message, check, isError
--   goal         frame, wait, hasRaised                the goal is reached
--   raised       number, message                       the goal (0), or an expression of the state, raised each time
--   broken                                             the walk fails because of its invariant
--   grown        name                                  the game holds more of this than before the random input
local native = require("native")
local spelling = require("spelling")

local min, unpack = math.min, table.unpack
local helpers = native.helpers

--- The frames to wait, a verb, and its arguments.
---@alias Step { [1]: integer, [2]: string, [integer]: any }

---@class Walk
---@field steps Step[]
---@field wait integer frames after the last step
---@field watch integer? the frames between two looks at the state during the steps; they are not watched otherwise
---@field random integer? frames of random input that follow
---@field seed integer? of that input
---@field style integer? the seed of its choice of controls
---@field census boolean? whether to note what has grown during it
---@field loopFrom integer? the steps from this one on, and the wait, are a round of t.noGrowth
---@field rounds integer?
---@field exploration [string, string]? a file and a name
---@field goal (fun(): any)|true|nil true stands for the exploration's
---@field states (fun(): any)[]
---@field ignored table<string, boolean> kinds of symptom
---@field mapped table<string, true> the scenes whose objects the explorer has

--- Something wrong, or suspect, that the engine has seen.
---@class Symptom
---@field kind string
---@field subject string
---@field message string
---@field check string Lua for a test: statements that fail because of it, or for a lost body a condition to wait for
---@field isError boolean

--- A look at the state takes about as long as a frame, for each so many objects and values.
local COST_OF_A_FRAME, USUAL_PERIOD = 100, 4

--- The control that each verb holds or lets go.
local HOLDS = {
    press = "key", padDown = "pad", fingerDown = "touch", mouseDown = "mouse", axis = "axis", tilt = "tilt",
}
local LETS_GO = { release = "key", padUp = "pad", fingerUp = "touch", mouseUp = "mouse" }

---@param held table<string, boolean>
---@param verb string
---@param first any
---@param second any
local function trackHeld(held, verb, first, second)
    local kind = HOLDS[verb] or LETS_GO[verb]
    if not kind then return end
    local target = (kind == "touch" or kind == "tilt") and "" or verb == "mouseDown" and second or first
    if kind == "mouse" and type(target) ~= "string" then target = "left" end
    held[kind .. " " .. target] = HOLDS[verb] ~= nil and (kind == "axis" and second or first) ~= 0
end

---@param walk Walk
---@param t table
local function play(walk, t)
    local goal = walk.goal --[[@as function?]]
    local waited, nextLook, scene, isOver = 0, 0, nil, false
    local period = walk.watch
    ---@type table<function, string|false> false once it has returned
    local raised = {}
    local hasGoalRaised = false

    ---@param fn function
    ---@return any
    local function ask(fn)
        local returned, value = pcall(fn)
        if returned or raised[fn] == nil then raised[fn] = not returned and tostring(value) end
        hasGoalRaised = hasGoalRaised or fn == goal and not returned
        if returned then return value end
    end

    local function look()
        local text = ""
        for _, fn in ipairs(walk.states) do text = text .. require("render").value(ask(fn)) .. " " end
        local features, cells, cost, path, symptoms = helpers.observe(text)
        if path ~= scene then native.note("scene", path, not walk.mapped[path] and helpers.describeScene() or "") end
        native.note("state", native.frame(), waited, features .. native.lineFeatures(), cells)
        for _, each in ipairs(symptoms or {} --[=[@as Symptom[]]=]) do
            if not walk.ignored[each.kind] then
                native.note("symptom", native.frame(), waited, each.kind, each.subject, each.message, each.check,
                    each.isError)
                isOver = isOver or each.isError
            end
        end
        scene, nextLook = path, native.frame() + (period or 0) + (period == 1 and 0 or cost / COST_OF_A_FRAME)
    end

    local function checkGoal()
        if not goal or not ask(goal) then return end
        native.note("goal", native.frame(), waited, hasGoalRaised)
        isOver = true
    end

    ---@param frames integer
    ---@return boolean isOver
    local function wait(frames)
        while frames > 0 and not isOver do
            local part = not period and frames or goal and 1 or min(frames, math.max(1, nextLook - native.frame()))
            part = math.floor(part)
            native.waitFrames(part)
            waited, frames = waited + part, frames - part
            if period then checkGoal() end
            if period and native.frame() >= nextLook then look() end
        end
        return isOver
    end

    local held = {}

    ---@param verb string
    ---@param ... any
    local function perform(verb, ...)
        waited = 0
        trackHeld(held, verb, ...)
        t[verb](...)
    end

    ---@param first integer
    ---@param last integer
    local function replay(first, last)
        for index = first, last do
            local step = walk.steps[index]
            if wait(step[1]) then return end
            native.note("replayed", native.frame(), waited, index)
            perform(unpack(step, 2))
        end
    end

    look()
    checkGoal()
    replay(1, (walk.loopFrom or #walk.steps + 1) - 1)
    if walk.loopFrom then
        local growing = require("growth").find(function()
            replay(walk.loopFrom, #walk.steps)
            wait(walk.wait)
        end, walk.rounds)
        for _, each in ipairs(growing) do
            native.note("symptom", native.frame(), 0, "growth", each.name, each.text, "", true)
        end
        return
    end
    if not wait(walk.wait) and walk.random then
        if not period then native.lineFeatures() end
        period = USUAL_PERIOD
        local before = walk.census and helpers.census() or {}
        ---@type Player
        local player = { wait = wait, held = held, act = function(verb, ...)
            native.note("step", native.frame(), waited, verb, spelling.arguments(...))
            perform(verb, ...)
        end }
        require("random_input")(player, walk.random, walk.seed, walk.style)
        for name, count in next, walk.census and helpers.census() or {} do
            if count > (before[name] or 0) then native.note("grown", name) end
        end
    end
    for index, fn in ipairs({ goal or false, unpack(walk.states) }) do
        if raised[fn] then native.note("raised", index - 1, raised[fn] --[[@as string]]) end
    end
end

--- Takes the results of a protected call of an invariant, and passes them on.
---@param returned boolean
---@param ... any
---@return any ...
local function checkInvariant(returned, ...)
    if not returned or select("#", ...) > 0 and not ... then native.note("broken") end
    if not returned then error((...), 0) end
    return ...
end

---@param environment table
return function(environment)
    --- Notes what the project's files declare, and how to start in each of these scenes, or else in the usual ones.
    ---@param files string[]
    ---@param scenes string[]
    ---@param withLevels boolean whether the usual scenes include the levels, or are just the main one
    local function survey(files, scenes, withLevels)
        if not helpers.observe then error("this engine cannot explore a game", 0) end
        for _, file in ipairs(files) do
            local list = require("explorations").declaredIn(file)
            if #list == 0 then error(file .. ": it declares nothing; call explore(name, { scene = ... }) in it", 0) end
            for _, each in ipairs(list) do
                local options, scene = each.options, each.options.scene --[[@as string]]
                options.level = options.level or require("levels")(environment, scene)
                native.note("exploration", file, each.name, scene, spelling.setUp(options), each.fields.goal ~= nil)
            end
        end
        if #scenes == 0 then
            ---@type any
            local levels = withLevels and rawget(_G, "LevelManager") and environment.LevelManager.getSingleton()
            scenes = { helpers.mainScene() }
            for index = 0, levels and levels:count() - 1 or -1 do scenes[#scenes + 1] = levels:levelScene(index) end
        end
        for _, scene in ipairs(scenes) do
            local options = { scene = scene, level = require("levels")(environment, scene) }
            native.note("start", scene, spelling.setUp(options))
        end
    end

    ---@param t table
    ---@param walk Walk
    local function takeWalk(t, walk)
        local fields = walk.exploration and require("explorations").exploration(unpack(walk.exploration))
        if fields and walk.goal then walk.goal = fields.goal end
        if fields and fields.always then t.always(function() return checkInvariant(pcall(fields.always)) end) end
        walk.states[#walk.states + 1] = fields and fields.state
        play(walk, t)
    end

    rawset(environment, "survey", survey)
    rawset(environment, "walk", takeWalk)
end
