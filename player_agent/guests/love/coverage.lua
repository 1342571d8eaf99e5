-- Counts the lines of the game's scripts as they run.
local channel = require("common.channel")
local files = require("love.files")

local getinfo = debug.getinfo

local M = {}

--- The hits of each line since they were last sent, by script.
---@type table<string, table<integer, integer>>
local hits = {}

--- Compiled code calls no hook, so this turns the compiler off.
---@param scripts string[]
function M.start(scripts)
    local bySource, byFunction = {}, setmetatable({}, { __mode = "k" })
    for _, path in ipairs(scripts) do
        hits[path] = {}
        bySource["@" .. path], bySource["@./" .. path] = hits[path], hits[path]
    end
    jit.off()
    jit.flush()
    debug.sethook(function(_, line)
        local fn = getinfo(2, "f").func
        local counts = byFunction[fn]
        if counts == nil then
            counts = bySource[getinfo(fn, "S").source] or false
            byFunction[fn] = counts
        end
        if counts then counts[line] = (counts[line] or 0) + 1 end
    end, "l")
end

--- Sends a script's counts, and clears them.
---@param path string
---@param counts table<integer, integer>
local function sendScript(path, counts)
    local lines = {}
    for line, count in next, counts do lines[#lines + 1], counts[line] = { line, count }, nil end
    table.sort(lines, function(a, b) return a[1] < b[1] end)
    channel.send("covered", { file = path, lines = lines })
end

function M.send()
    for path, counts in next, hits do
        if next(counts) then sendScript(path, counts) end
    end
end

--- Adds the lines of a function's instructions, and those of the functions inside it.
---@param counts table<integer, integer>
---@param fn any a function or its prototype
local function addLines(counts, fn)
    local util = _G.require("jit.util")
    local info = util.funcinfo(fn)
    for position = 1, info.bytecodes - 1 do counts[util.funcinfo(fn, position).currentline] = 0 end
    for index = 1, info.gcconsts do
        local constant = util.funck(fn, -index)
        if type(constant) == "proto" then addLines(counts, constant) end
    end
end

--- Sends the lines that can run, with no hits. In a script that does not compile, those are all that have code.
---@param scripts string[]
function M.survey(scripts)
    for _, path in ipairs(scripts) do
        local counts, chunk, number = {}, loadfile(path), 0
        if chunk then addLines(counts, chunk) end
        for line in string.gmatch(not chunk and files.read(path) or "", "[^\n]*\n?") do
            number = number + 1
            if string.find(line, "%S") and not string.find(line, "^%s*%-%-") then counts[number] = 0 end
        end
        counts[0] = nil
        sendScript(path, counts)
    end
end

return M
