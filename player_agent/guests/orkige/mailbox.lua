-- Receives the bridge's answers. A script cannot read a pipe or a socket, so each answer is a file of the project.
--
-- Nor can a script sleep. But with `debug_break_on_errors` on, an error in a library stops the player until the bridge
-- tells it to resume. The guest raises one whenever an answer does not come at once.
local scripts = require("orkige.scripts")

local MAIL = "orkige-testd/mail.lua"
local PAUSE = "orkige-testd/pause.lua"

local M = {}

--- For how long to poll before pausing. On a device this is zero: only the resume proves that all has arrived.
M.pollSeconds = 0

local awaited = 0

function _G.__testd_pause() error("orkige-testd awaits " .. awaited, 0) end

---@param serial integer
---@return table?
local function answerTo(serial)
    local heading = "-- " .. serial .. "\n"
    local text = data.read(MAIL)
    return text and string.sub(text, 1, #heading) == heading and scripts.runAfresh(MAIL) or nil
end

--- Returns the answer to a question. An answer that says nothing need not have a file.
---@param serial integer
---@return table
function M.receive(serial)
    local deadline = os.clock() + M.pollSeconds
    while os.clock() < deadline do
        local answer = answerTo(serial)
        if answer then return answer end
    end
    awaited = serial
    pcall(scripts.runAfresh, PAUSE)
    return answerTo(serial) or {}
end

--- Returns the settings, which the bridge wrote before it started the player.
---@return table
function M.settings() return scripts.runAfresh(MAIL) end

return M
