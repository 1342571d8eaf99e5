-- Runs a file of busted's specs as a file of frameless tests.
--
-- A file's tests have to be known before any of them runs, but busted declares them as it goes. So a copy of the
-- process first goes through the file without running a test, and lists them.
local Session = require("common.session")
local busted = require("love.busted")
local fakes = require("love.fakes")
local files = require("love.files")
local process = require("love.process")

local BEFORE_ALL, AFTER_ALL = 0, 3
local CHANGED = "this declared other specs than when the file was listed; their names must not depend on the clock, on "
    .. "addresses or on what the body of an earlier spec did"
local USUAL_PATH = "./src/?.lua;./src/?/?.lua;./src/?/init.lua"

--- A block or a test, as it was listed.
---@class Listed
---@field name string
---@field line integer
---@field isPending boolean?
---@field children Listed[]?
---@field problem Raised? why a block could not be listed

--- The last error that luassert raised for a failed assertion.
local lastFailure

--- Runs only the hooks of the test before a describe, whose body may use what they set.
---@param parent Block
---@param index integer
local function prepareFor(parent, index)
    local before = parent.children[index - 1]
    if not parent.children[index].children or not before or before.children then return end
    busted.runTest(before, function(part, ...) return not part or pcall(...) end)
end

--- Goes through a block without running its tests. Its setups run only if a describe inside it may need them.
---@param block Block
---@return Listed
local function passThrough(block)
    local listed = { name = block.name, line = block.line, isPending = not block.children and not block.body or nil }
    if not block.children then return listed end
    local isSetUp = false
    local returned, problem = xpcall(function()
        busted.open(block)
        for _, child in ipairs(block.children) do isSetUp = isSetUp or child.children ~= nil end
        if isSetUp then busted.runHooks(block, "setup") end
    end, Session.describe)
    listed.children, listed.problem = {}, not returned and problem or nil
    for index, child in ipairs(returned and block.children or {}) do
        prepareFor(block, index)
        listed.children[index] = passThrough(child)
    end
    if isSetUp then pcall(busted.runHooks, block, "teardown") end
    busted.close(block)
    return listed
end

---@param value any
---@return string
local function literal(value)
    if type(value) ~= "table" then return type(value) == "string" and string.format("%q", value) or tostring(value) end
    local fields = {}
    for key, each in next, value do
        fields[#fields + 1] = type(key) == "string" and key .. "=" .. literal(each) or nil
    end
    for _, each in ipairs(value) do fields[#fields + 1] = literal(each) end
    return "{" .. table.concat(fields, ",") .. "}"
end

---@param root Block
---@param path string a file to pass the list through
---@return Listed
local function list(root, path)
    os.remove(path)
    local code, signal = process.inChild(function()
        process.silence(1, 2)
        files.write(path, "return " .. literal(passThrough(root)))
    end)
    local chunk = loadfile(path)
    if chunk then return chunk() end
    error(string.format("%s: the process ended with %s as the specs were listed", root.name,
        signal ~= 0 and "signal " .. signal or "code " .. code), 0)
end

--- Calls a part of a test, and reports what it raises.
---@param part string? the name of a hook
---@param fn function
---@param ... any
---@return boolean
local function try(part, fn, ...)
    local session, original = Session.current --[[@as Session]], nil
    local returned, raised = xpcall(fn, function(value)
        original = value
        return Session.describe(value)
    end, ...)
    if returned then return true end
    if original == busted.PENDING then
        session:report("skip", { reason = tostring(busted.PENDING.reason or "pending"), message = "pending" })
        return false
    end
    raised = Session.asRaised(raised)
    local message = raised.message .. (part and " (in " .. part .. ")" or "")
    local isFailure = not part and original ~= nil and rawequal(original, lastFailure)
    session:report("problem", { message = message, stack = raised.stack, ruling = { isFailure = isFailure } })
    return false
end

--- Returns a child of a block that is open, after going through those before it that were left out.
---@param parent Block
---@param index integer
---@return Block
local function reach(parent, index)
    for each = parent.passed + 1, index do
        if each > parent.passed + 1 then prepareFor(parent, each) end
        if each < index then passThrough(parent.children[each]) end
    end
    parent.passed = index
    return parent.children[index]
end

--- Declares what a block holds.
---@param session Session
---@param group integer
---@param listed Listed
---@param tags string[]
---@param find fun(): Block
local function declare(session, group, listed, tags, find)
    local native, block = session.require("native"), nil
    native.addHook(group, BEFORE_ALL, function()
        block = find()
        busted.open(block)
        for index = 1, math.max(#block.children, #listed.children) do
            if (block.children[index] or {}).name ~= (listed.children[index] or {}).name then
                error(string.format("%s:%d: %s", session.file, math.max(listed.line, 1), CHANGED), 0)
            end
        end
        busted.runHooks(block, "setup")
    end)
    native.addHook(group, AFTER_ALL, function()
        if not block then return end
        native.finally(function()
            if block.hasTested then busted.runHooks(block, "lazy_teardown") end
            busted.runHooks(block, "teardown")
        end, function() busted.close(block) end)
    end)
    for index, child in ipairs(listed.children) do
        local options = { tags = { unpack(tags) }, skip = child.isPending and "pending" or nil }
        for tag in string.gmatch(child.name, "#([%w_%-]+)") do table.insert(options.tags, tag) end
        local function findChild() return reach(block --[[@as Block]], index) end
        session.declaredLine = child.line
        if child.problem then
            native.addTest(group, child.name, function() session:problem(child.problem, "load") end, options)
        elseif child.children then
            declare(session, native.addGroup(group, child.name, options), child, options.tags, findChild)
        else
            native.addTest(group, child.name, function() busted.runTest(findChild(), try) end, options)
        end
    end
end

--- Has luassert's failures told from other errors. busted counts them apart.
---@param luassert any
local function markFailures(luassert)
    local function fail(message, level)
        lastFailure = select(2, pcall(error, message, level == 0 and 0 or (level or 1) + 2))
        error(lastFailure, 0)
    end
    for _, callable in ipairs({ luassert, luassert.is_true }) do
        local call = getmetatable(callable).__call
        setfenv(call, setmetatable({ error = fail }, { __index = getfenv(call) }))
    end
end

--- Makes this Lua state like the one that busted gives a spec: it has no `love`, and `require` searches as Lua's does.
local function becomePlainLua()
    local package = _G.package
    _G.love = nil
    for name in next, package.loaded do
        if string.find(name, "^love%f[.%z]") then package.loaded[name] = nil end
    end
    table.remove(package.loaders, 2)
    table.remove(package.loaders, 2)
    local isThere, luassert = pcall(_G.require, "luassert")
    if not isThere then
        process.refuse("specs need luassert for Lua 5.1, and LÖVE does not find it",
            "on Debian, install lua-luassert; elsewhere, `luarocks --lua-version 5.1 install luassert` "
                .. "and set LUA_PATH", true)
    end
    markFailures(luassert)
    local api = busted.api
    api.assert = luassert
    for _, name in ipairs({ "spy", "stub", "mock", "match" }) do api[name] = _G.require("luassert." .. name) end
    package.loaded.busted, package.loaded["busted.runner"] = api, fakes.returning()
end

--- Applies the default task of the project's .busted file.
local function configure()
    local tasks = files.read(".busted") and files.load(".busted")(_G)() or {}
    local config, package = setmetatable(tasks.default or {}, { __index = tasks._all }), _G.package
    package.path = (config.lpath or USUAL_PATH) .. ";" .. package.path
    package.cpath = (config.cpath or "./csrc/?.so;./csrc/?/?.so") .. ";" .. package.cpath
    if not config.helper then return end
    if string.find(config.helper, "%.lua$") then return dofile(config.helper) end
    _G.require(config.helper)
end

---@param run LoveRun
---@return LoveAdapter
return function(run)
    becomePlainLua()
    -- Most files end before compiling would pay, so only a loop that runs this often is compiled.
    jit.opt.start("hotloop=2000")
    local nothing = fakes.returning()
    ---@diagnostic disable-next-line: missing-fields
    return {
        read = files.read, seed = math.randomseed, releaseInput = nothing, apply = fakes.returning(nothing),
        verbs = {}, helpers = {},
        load = function(path)
            local root = busted.fileBlock(path, files.load(path)(_G), configure)
            return fakes.returning(function()
                local session, listed = Session.current --[[@as Session]], list(root, run.folder .. "/listed.lua")
                if listed.problem then error(listed.problem.message, 0) end
                declare(session, 0, listed, {}, fakes.returning(root))
            end)
        end,
    }
end
