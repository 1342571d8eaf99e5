-- One test file with its own instance of the vocabulary. The session reports each problem to the bridge, together with
-- the vocabulary's ruling on it. The bridge keeps the list and gives the verdict, with the same judge as any player.
local channel = require("common.channel")
local places = require("common.places")
local variables = require("common.variables")

local find = string.find

local DEEPEST_STACK = 20
local MOST_REMEMBERED = 100

--- What the common part of the guest needs from an engine.
---@class Adapter
---@field lastFrame integer the last frame in which a test can run
---@field worldGlobal string? the global through which a file can see the main scene as it is declared
---@field sharesGlobals boolean? whether a global that a test file assigns is the game's too
---@field seed fun(seed: integer) seeds every source of random numbers
---@field digest (fun(): integer)? of the frames that have been played
---@field nextFrame fun(): number suspends the test until the next frame, and returns that frame's game time
---@field taskWaits table<string, function> `wait`, `waitFrames` and `waitUntil` for a task of the engine's own
---@field load fun(path: string): Factory raises an error if the file does not compile
---@field read fun(path: string): string?
---@field injectKey fun(target: string, down: boolean)
---@field releaseInput fun()
---@field apply fun(options: table): fun()|string sets the game up, and returns what undoes that or why it cannot
---@field verbs table<string, function>
---@field helpers table<string, function>
---@field screenshot fun(isOfFailure: boolean): string? returns the file that it wrote
---@field describeFrame fun(): table returns the `input`, `actions` and `values` of a trace's frame

---@class Raised
---@field message string
---@field stack string
---@field details string?

---@class Scope
---@field number integer
---@field atEnd function[]
---@field closingChecks function[]
---@field everyFrame function[]
---@field settled integer how many of `everyFrame` have run at the end of a body or a hook

---@class Session
---@field adapter Adapter
---@field file string
---@field require fun(name: string): any loads a module of this session's vocabulary
---@field verbs table `t`
---@field globalsMeta table the metatable of each file's own globals
---@field ownGlobals table<string, true> the globals that the test file shared with the game as it was declared
---@field standIns table<function, true> the vocabulary's stubs, among its other functions
---@field declaredLine integer? the line of the next declaration, if the stack does not show it
---@field updatesSnapshots boolean?
---@field isKnownToFail string? the reason of the test's `xfail` or `quarantine`
---@field groups { hooks: function[][], options: table?, entered: boolean? }[] from 0, which is the file
---@field tests { body: function, options: table, line: integer }[]
---@field scopes Scope[]
---@field expected string[] the texts given to t.expectScriptError
---@field scriptErrors string[]
---@field frame integer
---@field lastFrame integer the frame in which the test's budget ends
---@field budget integer
---@field depth integer how many calls from the engine into Lua are under way
---@field screen table<string, string> the screen of the tests that choose none
---@field keyOrder string? "ascending" or "descending", if `pairs` must sort
---@field declaring boolean?
---@field playing boolean?
---@field inBody boolean? whether the test's own task is running
---@field bodyWasLast boolean? whether no hook ran after the body
---@field aborting boolean? whether the test's task is being unwound, which no pcall may stop
---@field isEnding boolean? whether the frame under way is the test's last
---@field frozen boolean? whether the test has had its last frame, so that the game's code must not run
---@field unreviewed boolean?
---@field mayHaveHidden boolean?
---@field decided boolean? whether the test has failed or was skipped
---@field wantsPicture boolean?
---@field traces boolean?
---@field isRerun boolean? whether a failure is being played again, so that the values of a wait are read in each frame
---@field waitingLine integer? is set while a frame has yet to be sampled for the trace
---@field onCaught fun(raised: any, file: string?)?
---@field describePrinted (fun(printed: table): string)?
local Session = {}
Session.__index = Session

--- The session that is open, if any.
---@type Session?
Session.current = nil

---@param adapter Adapter
---@param file string
---@return Session
function Session.open(adapter, file)
    local session = { adapter = adapter, file = file, frame = 0, lastFrame = 0, budget = 0, depth = 0 }
    session.groups, session.tests, session.scopes = { [0] = { hooks = { {}, {}, {}, {} } } }, {}, {}
    session.expected, session.scriptErrors, session.globalsMeta = {}, {}, { __index = _G }
    session.ownGlobals, session.standIns = {}, setmetatable({}, { __mode = "k" })
    Session.current = setmetatable(session, Session)
    return session
end

--- The handler for xpcall.
---@param raised any
---@return Raised
function Session.describe(raised)
    local text = Session.current and Session.current.require("errors").text(raised) or tostring(raised)
    local described = { message = places.complete(text), stack = table.concat(places.stack(DEEPEST_STACK), "\n") }
    if Session.current and not Session.current.aborting and not find(text, "stack overflow", 1, true) then
        described.details = Session.current:explain("forError", described.message, variables.frames())
    end
    return described
end

--- Takes what a failed xpcall has returned. That is a bare text if the handler failed too, or memory ran out.
---@param result any
---@return Raised
function Session.asRaised(result)
    return type(result) == "table" and result or { message = tostring(result), stack = "" }
end

--- Calls a function of lua_vocab/explain.lua, which may not wait. If that fails, the test just has no details.
---@param name string
---@param ... any
---@return string?
function Session:explain(name, ...)
    self.depth = self.depth + 1
    local returned, text = pcall(function(...) return self.require("explain")[name](...) end, ...)
    self.depth = self.depth - 1
    return returned and text or nil
end

--- Sends something that may end the test, so that the next review asks the bridge.
---@param kind string
---@param fields table
function Session:report(kind, fields)
    self.unreviewed = true
    channel.send(kind, fields)
end

---@param raised Raised
---@return table fields the error, with its ruling and its hint
function Session:ruleOn(raised)
    local ruling = self.require("blame").ruling(raised.message, raised.stack)
    local hint = self.require("hints").forError(raised.message)
    return { message = raised.message, stack = raised.stack, details = raised.details, ruling = ruling, hint = hint }
end

--- Reports the errors that a verb raised and the game caught.
function Session:reportHidden()
    if not self.mayHaveHidden then return end
    self.mayHaveHidden = false
    for message in self.require("blame").nextHidden do
        self:report("hidden", self:ruleOn({ message = message, stack = "" }))
    end
end

--- Reports an error of the test itself. Without a cause, the ruling decides whether it is a failure.
---@param raised Raised
---@param cause string?
function Session:problem(raised, cause)
    local fields = self:ruleOn(raised)
    fields.cause = cause
    self:reportHidden()
    self:report("problem", fields)
end

--- Tells the bridge if an error has the expected text only in a path, which does not count.
---@param message string
---@param wanted string
function Session:checkMention(message, wanted)
    if find(message, wanted, 1, true) and not self.require("errors").mentions(message, wanted) then
        channel.send("unmentioned", { message = message, wanted = wanted })
    end
end

--- Reports an error of a script, a task, a timer or a handler.
---@param raised Raised
---@param context string such as "in a timer"
function Session:scriptError(raised, context)
    local fields = self:ruleOn(raised)
    fields.context = context
    if fields.ruling.isFailure then self:reportHidden() end
    for _, wanted in ipairs(self.expected) do self:checkMention(raised.message, wanted) end
    if #self.scriptErrors < MOST_REMEMBERED then self.scriptErrors[#self.scriptErrors + 1] = raised.message end
    self:report("scriptError", fields)
end

--- Ends the test as a skip, because this engine cannot do what it needs.
---@param reason string
function Session:unsupported(reason)
    local message = places.where() .. reason
    self:report("unsupported", { reason = message })
    error(message, 0)
end

---@param name string? nil for the picture of a failure
function Session:screenshot(name)
    local file = self.adapter.screenshot(name == nil)
    if file or name then channel.send("screenshot", { name = name, frame = self.frame, file = file }) end
end

--- Returns whether the current hook or body must end.
---@return boolean
function Session:review()
    self:reportHidden()
    if not self.unreviewed then return false end
    local answer = channel.ask("review")
    self.unreviewed, self.decided = answer.again, answer.decided
    if answer.failed and self.wantsPicture then
        self.wantsPicture = false
        self:screenshot()
    end
    return answer.stop == true
end

---@param session Session
---@param ... any
---@return any ...
local function leave(session, ...)
    session.depth = session.depth - 1
    return ...
end

--- Like pcall, for a function that may not wait. An error comes back as a Raised.
---@param fn function
---@param ... any
---@return boolean returned
---@return any ...
function Session:call(fn, ...)
    self.depth = self.depth + 1
    return leave(self, xpcall(fn, Session.describe, ...))
end

---@param context string
---@param returned boolean
---@param ... any
---@return any ...
function Session:passOn(context, returned, ...)
    if returned then return ... end
    local raised = Session.asRaised((...))
    self:scriptError(raised, context)
    -- The engine gets the error too, and disables the script or cancels the callback as it always does.
    error(raised.message, 0)
end

--- Wraps a function that the engine will call, so that its errors count, and so that it never runs after its test.
---@param fn function
---@param context string
---@return function
function Session:guard(fn, context)
    return function(...)
        if self.frozen then return end
        return self:passOn(context, self:call(fn, ...))
    end
end

return Session
