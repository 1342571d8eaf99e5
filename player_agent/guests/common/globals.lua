-- The standard functions that a guest replaces, for the game and its tests alike.
local Session = require("common.session")
local channel = require("common.channel")
local places = require("common.places")
local sortedPairs = require("common.sorted_pairs")

local M = {}

---@param catcher string|false|nil the file that catches, or false for the vocabulary, or nil to find it on the stack
---@param returned boolean
---@param ... any
---@return boolean, any ...
local function noteCaught(catcher, returned, ...)
    local session = Session.current
    if returned or not session then return returned, ... end
    if session.aborting then error((...), 0) end
    if catcher == nil then catcher = string.match(places.where(), "^(.*):%d+: $") end
    if session.onCaught then session.onCaught((...), catcher or nil) end
    return returned, ...
end

--- The `pcall` of the vocabulary's own modules.
---@param ... any
---@return boolean, any ...
function M.vocabularyPcall(...) return noteCaught(false, pcall(...)) end

--- Gives a table of globals a `pcall` and an `xpcall` that tell the vocabulary what they catch.
---@param globals table
---@param file string?
local function addProtectedCalls(globals, file)
    function globals.pcall(...) return noteCaught(file, pcall(...)) end

    function globals.xpcall(fn, handler, ...)
        local session, original = Session.current, nil
        if type(handler) ~= "function" then return xpcall(fn, handler, ...) end
        local function handle(raised)
            original = raised
            if session and session.aborting then return raised end
            return handler(raised)
        end
        local function finish(returned, ...)
            noteCaught(file, returned, original)
            return returned, ...
        end
        return finish(xpcall(fn, handle, ...))
    end
end

--- Returns the globals for one of the project's files. It has its own `pcall`, since after a tail call the stack does
--- not show whether the game or the test is catching an error.
---@param session Session
---@param file string
---@return table
function M.forFile(session, file)
    local globals = {}
    addProtectedCalls(globals, file)
    return setmetatable(globals, session.globalsMeta)
end

---@param value any
---@return string
local function printedText(value)
    local describe = type(value) == "table" and Session.current and Session.current.describePrinted
    local meta = describe and getmetatable(value)
    -- A metatable that is hidden may have a __tostring too.
    local hasText = meta and (type(meta) ~= "table" or rawget(meta, "__tostring"))
    return describe and not hasText and describe(value) or tostring(value)
end

function M.install()
    function _G.print(...)
        local parts = {}
        for index = 1, select("#", ...) do parts[index] = printedText((select(index, ...))) end
        channel.send("print", { text = table.concat(parts, "\t") .. "\n" })
    end

    addProtectedCalls(_G)

    function _G.pairs(content)
        local session = Session.current
        local order = session and (session.declaring and "ascending" or session.keyOrder)
        local meta = order and getmetatable(content)
        if not order or type(content) ~= "table" or type(meta) == "table" and rawget(meta, "__pairs") then
            return pairs(content)
        end
        return sortedPairs(content, order == "descending")
    end
end

return M
