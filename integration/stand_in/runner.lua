-- Finds and runs a project's tests as Orkige's own runner does: in one Lua state, and one after another.
local files = require("files")
local link = require("link")
local native = require("native")
local recorder = require("recorder")

local MAX_FRAMES = 600

local M = {}
local root, currentScene
local frame, passed, errors = 0, 0, 0
local held = {}

local function log(form, ...) native.log("orkige_player: " .. string.format(form, ...)) end

local function verbs()
    return {
        waitFrames = waitFrames,
        press = function(target)
            native.key(target, true)
            held[target] = true
        end,
        release = function(target) native.key(target, false) end,
    }
end

--- Ends a test. `problem` is nil if it passed.
local function finish(file, name, problem)
    for target in pairs(held) do native.key(target, false) end
    held = {}
    if problem then
        errors = errors + 1
        log("  ERROR %s :: %s\n    %s", file, name, problem)
    else
        passed = passed + 1
    end
end

local function runBody(body)
    local ok, raised = pcall(body, verbs())
    if not ok then return tostring(raised) end
end

--- Returns false if the player had been asked to quit before this frame.
local function playFrame()
    local quitting = native.quitRequested()
    link.beginFrame(currentScene)
    local contacts, newScene = native.tick()
    if newScene then
        link.send("scene_loaded", { scene = newScene })
        recorder.event("sceneLoad", {})
    end
    local path, written = recorder.endFrame(frame, contacts)
    if path then link.send("record_saved", { path = path, value = written and 1 or 0 }) end
    frame = frame + 1
    return not quitting
end

--- Returns the number of objects, or nil.
local function loadScene(scene)
    currentScene = root .. "/" .. scene
    return native.play(scene)
end

--- Returns why the test did not pass, or nil.
local function play(case)
    native.clear()
    if not loadScene(case.scene) then
        log("test scene '%s' could not be loaded", currentScene)
        return "the scene '" .. case.scene .. "' could not be loaded"
    end
    local problem = "the test finished without recording a verdict"
    local task = script.async(function() problem = runBody(case.body) end)
    for count = 1, MAX_FRAMES do
        if count == MAX_FRAMES then
            task:cancel()
            problem = "timed out after " .. MAX_FRAMES .. " frames without finishing"
        end
        if not playFrame() and task:cancel() then return "the run ended before the test finished" end
        if not task:isActive() then break end
    end
    return problem
end

--- Runs a file and its frameless tests, and adds its play-mode tests to `later`.
local function runFile(file, later)
    local cases = {}
    local function test(name, options, body)
        if type(options) ~= "table" then options, body = {}, options end
        cases[#cases + 1] = { file = file, name = name, scene = options.scene, body = body }
    end
    local ok, problem = files.run(file, { test = test })
    if not ok then return finish(file, "", problem) end
    for _, case in ipairs(cases) do
        if case.scene then
            case.order = #later + 1
            later[case.order] = case
        else
            finish(file, case.name, runBody(case.body))
        end
    end
end

local function start(scene, port)
    local objects = loadScene(scene)
    if not objects then return log("FAILED - could not load scene '%s'", currentScene) end
    log("scene '%s' loaded (%d GameObjects)", currentScene, objects)
    if not port then return true end
    local bound = native.listen(port)
    if not bound then return log("FAILED - could not listen on debug port %d", port) end
    log("debug server listening on 127.0.0.1:%d", bound)
    return true
end

--- Returns whether the player started, and every test passed.
function M.run(folder, scene, port)
    root = folder
    if not start(scene, port) then return false end
    local cases = {}
    for _, file in ipairs(native.listFiles("tests")) do
        if string.find(file, "%.test%.lua$") then runFile(file, cases) end
    end
    table.sort(cases, function(a, b) return a.scene < b.scene or a.scene == b.scene and a.order < b.order end)
    for _, case in ipairs(cases) do finish(case.file, case.name, play(case)) end
    log("tests - %d passed, 0 failed, %d errors", passed, errors)
    native.clear()
    return errors == 0
end

return M
