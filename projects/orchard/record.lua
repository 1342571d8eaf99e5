-- The best score and who made it, kept in the save folder.
local M = {}

local FILE = "record.txt"

--- A file that is missing or damaged counts as no record.
---@return { score: integer, name: string }
function M.load()
    local score, name = (love.filesystem.read(FILE) or ""):match("^(%d+) (.+)$")
    return { score = tonumber(score) or 0, name = name or "nobody" }
end

---@param score integer
---@param name string
function M.save(score, name) love.filesystem.write(FILE, score .. " " .. (name ~= "" and name or "somebody")) end

return M
