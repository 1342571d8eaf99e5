-- The guest for LÖVE. The bridge gives the staged game a conf.lua that calls `boot`, and each thread that the game
-- starts calls `enterThread`.
local M = {}

--- Takes over from LÖVE's own start, and never returns. The coroutine keeps that conf.lua out of every stack.
---@param defaults table what LÖVE gives to love.conf
function M.boot(defaults) coroutine.wrap(require("love.server"))(defaults) end

---@param allowed table<string, boolean>
---@param name string of the channel through which the thread says who it is
function M.enterThread(allowed, name) require("love.threads").enter(allowed, name) end

return M
