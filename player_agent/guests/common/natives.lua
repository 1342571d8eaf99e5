-- The functions of lua_vocab/native.lua, for a guest.
local channel = require("common.channel")
local copyOf = require("common.copy_of")
local frames = require("common.frames")
local places = require("common.places")
local scopes = require("common.scopes")
local variables = require("common.variables")

local TEST = 0

--- The lines of each file that has been read. No file changes while the engine runs.
---@type table<string, string[]>
local sources = {}

---@param adapter Adapter
---@param file string
---@param first integer
---@param last integer
---@return string
local function sourceLines(adapter, file, first, last)
    if not sources[file] then
        sources[file] = {}
        local text = (adapter.read(file) or "") .. "\n"
        for line in string.gmatch(text, "[^\n]*\n") do table.insert(sources[file], line) end
    end
    return table.concat(sources[file], "", math.max(first, 1), math.min(last, #sources[file]))
end

--- Adds the functions that declare tests. Each declaration is also added to `declared`, for the bridge.
---@param native table
---@param session Session
---@param declared table[]
---@param only integer? the number of the one test to declare
local function addDeclarations(native, session, declared, only)
    ---@param entry table
    ---@return integer line
    local function note(entry)
        if not session.declaring then
            error(places.where() .. "tests and hooks are declared while the file loads, not from inside a test", 0)
        end
        if only and not entry.test then return 0 end
        entry.line = session.declaredLine or places.lineIn(session.file)
        entry.where = entry.options and places.where()
        declared[#declared + 1] = entry
        return entry.line
    end
    ---@param options table?
    ---@return table? options without the values that only the guest needs
    local function forBridge(options)
        if not options then return nil end
        local copy = copyOf(options)
        copy.save, copy.cvars, copy.simulate, copy.scale = nil, nil, nil, nil
        return copy
    end

    function native.addGroup(parent, name, options)
        note({ describe = name, group = parent, options = forBridge(options) })
        table.insert(session.groups, { hooks = { {}, {}, {}, {} }, options = options })
        return #session.groups
    end
    function native.addHook(group, kind, hook)
        note({ hook = kind, group = group })
        table.insert(session.groups[group].hooks[kind + 1], hook)
    end
    function native.addTest(group, name, body, options)
        local line = note({ test = name, group = group, options = forBridge(options) })
        session.tests[only or #session.tests + 1] = { body = body, options = options or {}, line = line }
    end

    native.testCalls = 0
    function native.declarer(declare, kind)
        if kind ~= TEST then return declare end
        return function(...)
            native.testCalls = native.testCalls + 1
            if not only or native.testCalls == only or not session.declaring then declare(...) end
        end
    end
end

---@param session Session
---@param declared table[]
---@param only integer?
---@return table
return function(session, declared, only)
    local adapter = session.adapter
    local native = { where = places.where, injectKey = adapter.injectKey, compile = adapter.load }
    addDeclarations(native, session, declared, only)
    frames.addWaits(native, session)

    function native.atScopeEnd(undo) scopes.add(session, "atEnd", undo) end
    function native.everyFrame(check) scopes.add(session, "everyFrame", check) end
    function native.beforeScopeEnd(check) scopes.add(session, "closingChecks", check) end
    function native.scope() return session.scopes[1] and session.scopes[#session.scopes].number end
    function native.frame() return session.frame end
    function native.canWait() return frames.canWait(session) end
    function native.verb(fn)
        session.standIns[fn] = true
        return fn
    end
    function native.warn(message) channel.send("warn", { text = message }) end
    function native.requestReview() session.mayHaveHidden = true end
    function native.watchErrors(onCaught, _, describePrinted)
        session.onCaught, session.describePrinted = onCaught, describePrinted
    end
    function native.caught(text)
        local frame = session.inBody and session.frame or session.frame + 1
        channel.send("caught", { text = text, inFrame = session.playing and frame or 0 })
    end
    function native.printed() return channel.ask("printed").text end
    native.upvalues = variables.upvalues

    function native.lineFeatures() return "" end
    function native.note(kind, ...)
        local values = {}
        for index = 1, select("#", ...) do values[index] = tostring((select(index, ...))) end
        channel.send("note", { kind = kind, values = values })
    end

    function native.readSnapshot(path) return adapter.read(path) end
    function native.storeSnapshot(path, content)
        if not session.updatesSnapshots or session.isKnownToFail then return false end
        channel.send("snapshot", { path = path, content = content })
        return true
    end
    function native.windowName() return session.screen.window end

    function native.sourceLine(file, line)
        local number = math.floor(tonumber(line) or 0)
        return sourceLines(adapter, file, number, number)
    end
    function native.finally(body, undo)
        local returned, raised = pcall(body)
        undo()
        if not returned then error(raised, 0) end
    end
    function native.definedAt(fn)
        local file, line = places.definition(fn)
        return file and file .. ":" .. line
    end
    function native.sourceOf(fn)
        local file, first, last = places.definition(fn)
        return file and first and last and sourceLines(adapter, file, first, last)
    end
    function native.expectScriptError(text)
        table.insert(session.expected, text)
        for _, message in ipairs(session.scriptErrors) do session:checkMention(message, text) end
        channel.send("expect", { text = text, where = places.where() })
    end
    function native.skip(reason)
        local message = places.where() .. "skipped"
        session:report("skip", { reason = reason, message = message })
        error(message, 0)
    end

    ---@type table<string, any>
    native.hostVerbs = { helpers = adapter.helpers }
    for name, verb in next, adapter.verbs do native.hostVerbs[name] = verb end
    function native.hostVerbs.screenshot(name) session:screenshot(name) end
    return native
end
