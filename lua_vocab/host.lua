-- The verbs that only an engine can provide. Calling one that this player's engine lacks is an error that says so.
local native = require("native")
local report = require("report")

---@type table<string, function>
local M = {}

for _, name in ipairs({
    "click", "text", "axis", "tilt", "privateWorld", "sharedWorld", "restart", "simulate", "watch", "upvalue",
}) do
    M[name] = native.hostVerbs[name] or function() report.misuse("this player's engine has no t." .. name) end
end

--- The engine's input verbs are tracked by unseen.lua, like the vocabulary's own.
for _, name in ipairs({ "axis", "tilt" }) do
    local move = M[name]
    M[name] = function(...)
        report.callEngine(move, ...)
        require("unseen")[name](...)
    end
end

--- Keeps a picture of the window with the test's result. It does nothing on an engine that draws nothing. An engine
--- that draws only when it is asked to takes a frame for it.
---@param name string
---@param options PictureOptions?
function M.screenshot(name, options)
    if type(name) ~= "string" or name == "" then report.misuse("t.screenshot expects a name for the picture") end
    local compares = options ~= nil and require("snapshots").checkOptions(name, options)
    if native.helpers.drawNextFrame and native.frame() > 0 then
        native.helpers.drawNextFrame()
        native.waitFrames(1)
    end
    if native.hostVerbs.screenshot then native.hostVerbs.screenshot(name) end
    if compares then require("snapshots").comparePicture(name, options --[[@as PictureOptions]]) end
end

local requestRestart = M.restart

--- Quits the game, and returns in the first frame of its next start. Only what it flushed to disk is left.
function M.restart()
    if not native.canWait() then
        report.misuse("t.restart needs a play-mode test, and cannot be called in a callback")
    end
    requestRestart()
    require("gestures").forget()
    require("unseen").forget()
    native.waitFrames(1)
end

local queueClick = M.click

--- Clicks a widget, or raises an error if a user could not click it. The click takes effect at the start of the next
--- frame. If the test can wait, this returns after the game has reacted.
---@param id Place
---@param index integer? the item to pick in a select menu or a slider, from 0
function M.click(id, index)
    local across, down
    if native.helpers.viewOf then
        local kind = type(id)
        if kind == "table" or kind == "userdata" then return require("gestures").clickAt(id --[[@as Place]]) end
        report.expect(id, "string", "t.click expects the id of a widget or a position")
        local x, y, view = require("sight").aim("click", id --[[@as string]], index and "pick" or "press")
        across, down = (x - view.x) / view.width, (y - view.y) / view.height
    end
    local frames = queueClick(id, index, across, down)
    if native.canWait() then return native.waitFrames(frames or 2) end
    require("unseen").click(id --[[@as string]])
end

return M
