-- Reads locals and upvalues for lua_vocab/explain.lua. Orkige's sandbox has no debug library, and so shows none.
local places = require("common.places")

local MOST_FRAMES, DEEPEST = 4, 64

local debug, getfenv = debug, rawget(_G, "getfenv")

local M = {}

--- Returns the innermost frames of project code on the call stack, each as a StackFrame.
---@return table[]
function M.frames()
    local frames = {}
    for level = 2, debug and DEEPEST or 0 do
        local info = debug.getinfo(level, "fl")
        if not info or #frames == MOST_FRAMES then break end
        local file, locals = info.func and places.definition(info.func), {}
        for index = 1, file and math.huge or 0 do
            local name, value = debug.getlocal(level, index)
            if not name then break end
            if string.sub(name, 1, 1) ~= "(" then locals[#locals + 1] = { name, value } end
        end
        frames[#frames + 1] = file and { file = file, line = info.currentline, fn = info.func, locals = locals } or nil
    end
    return frames
end

---@param fn function
---@return [string, any][]
function M.upvalues(fn)
    local found = { getfenv and { "_ENV", getfenv(fn) } or nil }
    for index = 1, debug and debug.getinfo(fn, "u").nups or 0 do found[#found + 1] = { debug.getupvalue(fn, index) } end
    return found
end

return M
