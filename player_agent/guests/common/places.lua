-- Finds lines of the project's code, with the debug library or, as in Orkige's sandbox, without it.
local byte, match, sub = string.byte, string.match, string.sub
local getinfo = debug and debug.getinfo

--- Lua shows a path of more bytes than this as "..." and its end.
local LONGEST_SHOWN = 59
--- `error` cannot tell a C function from the end of the stack, so this many in a row count as the end.
local MOST_C_FRAMES = 6
local DEEPEST = 200

--- The project's files that have been loaded, by the name under which Lua shows them.
---@type table<string, string>
local paths = {}
--- The same, for only those names that are cut short.
---@type table<string, string>
local shortened = {}

local M = {}

--- Notes that a chunk is one of the project's files. No other chunk is ever named as a place.
---@param path string
function M.register(path)
    paths[path], paths["./" .. path] = path, path
    if #path <= LONGEST_SHOWN then return end
    local shown = "..." .. sub(path, 3 - LONGEST_SHOWN)
    paths[shown], shortened[shown] = path, path
end

--- Returns the chunk's name and the line at a level of its caller's stack, or nothing past the end of that.
---@param level integer
---@return string?, (string|integer)?
local function placeAt(level)
    if getinfo then
        local info = getinfo(level + 1, "Sl")
        return info and sub(info.source, 2), info and info.currentline
    end
    local _, prefix = pcall(error, "", level + 2)
    return match(prefix --[[@as string]], "^(.*):(%d+): $")
end

--- Returns the innermost lines of project code on the call stack, each as "file:line".
---@param most integer
---@param onlyIn string? a file
---@return string[]
function M.stack(most, onlyIn)
    local found, blanks = {}, 0
    for level = 2, DEEPEST do
        local shown, line = placeAt(level)
        local file = paths[shown]
        if file and file == (onlyIn or file) then found[#found + 1] = file .. ":" .. line end
        blanks = shown and 0 or blanks + 1
        if #found == most or blanks == MOST_C_FRAMES then break end
    end
    return found
end

--- Returns those of the places in `text` that are in the project's code.
---@param text string a "chunk:line" on each line
---@return string[]
function M.known(text)
    local found = {}
    for shown, line in string.gmatch(text, "([^\n]*)(:%d+)\n") do
        found[#found + 1] = paths[shown] and paths[shown] .. line
    end
    return found
end

--- Returns the innermost line of project code as "file:line: ", or "" if there is none.
---@return string
function M.where()
    local place = M.stack(1)[1]
    return place and place .. ": " or ""
end

---@param file string
---@return integer line the innermost on the call stack in this file, or 0
function M.lineIn(file) return tonumber(match(M.stack(1, file)[1] or "0", "%d+$")) or 0 end

--- Makes a message start with a line of project code, where it names none or one of the guest's, and restores the
--- paths that Lua has cut short.
---@param message string
---@return string
function M.complete(message)
    for shown, path in next, shortened do
        local first, last = string.find(message, shown, 1, true)
        if first then message = sub(message, 1, first - 1) .. path .. sub(message, last + 1) end
    end
    local file, text = match(message, "^([^:\n]+):%d+: (.*)")
    if paths[file] then return paths[file] .. sub(message, #file + 1) end
    if file and string.find(file, "orkige[-/]") then return M.where() .. text end
    -- A name in brackets is that of a chunk which has no file, such as one of the engine's.
    return file and not string.find(file, "^%[") and message or M.where() .. message
end

--- Reads a number from a dumped function. Lua 5.4 marks the last byte of one, and Lua 5.5 all the others.
---@param dump string
---@param at integer
---@param isOld boolean
---@return integer value
---@return integer next
local function readNumber(dump, at, isOld)
    local value = 0
    while true do
        local each = byte(dump, at)
        value, at = value * 128 + each % 128, at + 1
        if (each >= 128) == isOld then return value, at end
    end
end

--- Returns the file and the first and last line of a function, or nothing if it is not from the project.
---@param fn function
---@return string?, integer?, integer?
function M.definition(fn)
    if getinfo then
        local info = getinfo(fn, "S")
        local path = paths[sub(info.source, 2)]
        return path, path and info.linedefined, path and info.lastlinedefined
    end
    local isLua, dump = pcall(string.dump, fn)
    if not isLua then return nil end
    -- The lines follow the header. Lua 5.4 has the chunk's name before them, and Lua 5.5 after the code.
    local isOld, at = byte(dump, 5) == 0x54, 42
    local names = dump
    if isOld then
        local size, start = readNumber(dump, 33, true)
        names, at = sub(dump, start, start + size - 2) .. "\0", start + size - 1
    end
    local first, following = readNumber(dump, at, isOld)
    local last = readNumber(dump, following, isOld)
    for name in string.gmatch(names, "@+([^\0]*%.lua)\0") do
        if paths[name] then return name, first, last end
    end
    return nil
end

return M
