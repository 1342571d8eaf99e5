-- The verbs that only an engine can give. One that this player's engine lacks says so.
local native = require("native")
local report = require("report")

---@type table<string, function>
local M = {}

for _, name in ipairs({ "click", "text", "axis", "tilt", "privateWorld", "sharedWorld" }) do
    M[name] = native.hostVerbs[name] or function() report.misuse("this player's engine has no t." .. name) end
end

return M
