-- The verbs that only an engine can provide. Calling one that this player's engine lacks is an error that says so.
local native = require("native")
local report = require("report")

---@type table<string, function>
local M = {}

for _, name in ipairs({ "click", "text", "axis", "tilt", "privateWorld", "sharedWorld" }) do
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

--- Keeps a picture of the window with the test's result. It does nothing on an engine that draws nothing.
---@param name string
function M.screenshot(name)
    if type(name) ~= "string" or name == "" then report.misuse("t.screenshot expects a name for the picture") end
    if native.hostVerbs.screenshot then native.hostVerbs.screenshot(name) end
end

local queueClick = M.click

--- Clicks a widget, or raises an error if a user could not click it. The click takes effect at the start of the next
--- frame. If the test can wait, this returns after the game has reacted.
---@param id string
---@param index integer? the item to pick in a select menu or a slider, from 0
function M.click(id, index)
    local frames = queueClick(id, index)
    if native.canWait() then return native.waitFrames(frames or 2) end
    require("unseen").click(id)
end

return M
