-- Logs the errors of scripts in Orkige's words.
local link = require("link")
local native = require("native")
local recorder = require("recorder")

local M = {}

--- What Orkige puts before and after a message, by the headless engine's context.
local WORDING = {
    ["in a task"] = { "script task: ", "" },
    ["in a timer"] = { "timer callback: SCRIPT ERROR - ", "" },
    ["in a tween"] = { "tween onUpdate: SCRIPT ERROR - ", " (tween cancelled)" },
    ["at the end of a tween"] = { "tween onComplete: SCRIPT ERROR - ", "" },
}

local FAILED_SWITCH = "orkige_player: deferred load FAILED - could not load scene '%s' (keeping the previous world)"

local function lineFor(message, context)
    if WORDING[context] then return WORDING[context][1] .. message .. WORDING[context][2] end
    local event = string.match(context, "^in a handler of ('.*')$")
    if event then return "event handler for " .. event .. ": " .. message .. " (unsubscribed)" end
    local id = string.match(context, "^in .- of '(.*)'$") or ""
    local path, problem = native.failedScript(id, message)
    if path == "" then return nil end
    if string.find(context, "^in shutdown") then return string.format("ScriptComponent['%s']: %s", path, problem) end
    return string.format("ScriptComponent[%s, '%s']: SCRIPT ERROR - %s (instance disabled)", id, path, problem)
end

local function report(root, message, context)
    if context == "in a switch of scenes" then
        local scene = root .. "/" .. string.match(message, "the scene '(.-)' could not be loaded")
        return native.log(string.format(FAILED_SWITCH, scene))
    end
    -- A task is resumed with no message handler, so its error does not break.
    if context ~= "in a task" then link.breakOnError(message) end
    local line = lineFor(message, context) or context .. ": " .. message
    native.log("\27[31;1mError: " .. line .. "\27[0m")
    link.send("log", { level = "error", message = line })
    recorder.event("warning", { level = "error", message = line })
end

--- `root` is the project's folder.
function M.install(root)
    native.onError(function(message, context) report(root, message, context) end)
end

return M
