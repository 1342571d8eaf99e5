---@meta native
-- The functions that player_agent/agent/vocabulary.cpp provides to the vocabulary. This file is never run.
-- luacheck: no unused args

local native = {}

--- Adds a describe inside another. Group 0 is the file.
---@param parent integer
---@param name string
---@param options CheckedOptions?
---@return integer group
function native.addGroup(parent, name, options) end

---@param group integer
---@param kind integer 0 beforeAll, 1 beforeEach, 2 afterEach, 3 afterAll
---@param hook fun(t: Verbs)
function native.addHook(group, kind, hook) end

---@param group integer
---@param name string
---@param body fun(t: Verbs)
---@param options CheckedOptions?
function native.addTest(group, name, body, options) end

--- Calls `undo` when the current scope ends: the test or, from a beforeAll, its describe.
---@param undo fun()
function native.atScopeEnd(undo) end

--- Calls `check` in every frame until the current scope ends, and when the body or the hook ends.
---@param check fun(isLast: boolean)
function native.everyFrame(check) end

--- Calls `check` as the current scope ends, before its scene shuts down, unless the test has failed or was skipped.
---@param check fun()
function native.beforeScopeEnd(check) end

--- Returns a unique number for the current scope, or nil while the file is being declared.
---@return integer?
function native.scope() end

--- How many frames have been played or ticked, in any world of this Lua state.
---@return integer
function native.frame() end

--- Calls `body`, and then `undo`, even if `body` raises.
---@param body function
---@param undo fun()
function native.finally(body, undo) end

--- Whether a wait would be allowed here.
---@return boolean
function native.canWait() end

--- Raises an error unless the project's file compiles.
---@param path string
function native.compile(path) end

--- Returns "file:line" for a function that is defined in a project file, and otherwise nil.
---@param fn function
---@return string?
function native.definedAt(fn) end

---@param text string
function native.expectScriptError(text) end

---@param target string
---@param down boolean
function native.injectKey(target, down) end

--- Sends a note to the explorer, with each value as text. walk.lua lists the kinds.
---@param kind string
---@param ... string|number|boolean
function native.note(kind, ...) end

--- Returns the packed features of the game's lines that have run since the last call.
---@return string
function native.lineFeatures() end

--- Returns the content of a file under tests/snapshots/, or nil if there is none.
---@param path string
---@return string?
function native.readSnapshot(path) end

--- Under --update-snapshots, has the file written and returns true, unless the test is known to fail.
---@param path string
---@param content string
---@return boolean?
function native.storeSnapshot(path, content) end

--- Returns the window that the run's flags choose, such as "390x844", if they do.
---@return string?
function native.windowName() end

--- Announces that a verb is about to raise `message`, so that the agent later checks blame.nextHidden for it.
---@param message string
function native.requestReview(message) end

--- One line of one of the project's files; empty if there is none.
---@param file string
---@param line integer
---@return string
function native.sourceLine(file, line) end

--- Returns the source lines that define a function, or nil if it is not from a project file.
---@param fn function
---@return string?
function native.sourceOf(fn) end

--- Sets a callback for each error that a protected call catches, and two that turn a table into text.
---@param onCaught fun(raised: any, file: string?)
---@param describeRaised fun(raised: table): string
---@param describePrinted (fun(printed: table): string)?
function native.watchErrors(onCaught, describeRaised, describePrinted) end

--- Notes an error that the game has caught, to be listed if the test fails.
---@param text string
function native.caught(text) end

--- Returns those that can be seen. `_ENV` is among them, if the function reads a global.
---@param fn function
---@return Variable[]
function native.upvalues(fn) end

--- Returns what has been printed since the test began.
---@return string
function native.printed() end

--- Has the game's frames measured, for as long as more calls have had `true` than `false`. An engine may lack it.
---@param wanted boolean
function native.measureFrames(wanted) end

--- Returns what Lua did in the last frame that was measured.
---@return integer instructions
---@return integer allocations
function native.frameCost() end

--- Adds a `warning` record to the test.
---@param message string
function native.warn(message) end

--- Marks the test as skipped, and raises an error to end it.
---@param reason string
function native.skip(reason) end

--- Wraps `fn` so that a tail call to it keeps the caller's stack frame, and errors can name the caller's line.
---@generic F: function
---@param fn F
---@return F
function native.verb(fn) end

--- Like `verb`, for `test`, `it`, `describe` and the hooks. When a file is declared again for one of its tests, the
--- agent skips the calls that do not affect that test.
---@generic F: function
---@param fn F
---@param kind integer 0 a test, 1 a describe, 2 a hook
---@return F
function native.declarer(fn, kind) end

--- Returns the innermost line of project code on the call stack, as "file:line: ".
---@return string
function native.where() end

---@param seconds number
function native.wait(seconds) end

---@param frames number
function native.waitFrames(frames) end

---@param condition fun(): any
---@param limit number?
---@param note string?
function native.waitUntil(condition, limit, note) end

--- The verbs that only the engine can provide.
---@class HostVerbs: { [string]: function }
---@field helpers table<string, function>? what the vocabulary's own verbs may ask of the engine; each is optional
native.hostVerbs = {}

-- install.lua sets the remaining fields, for the modules that are loaded later.

---@type table<string, function>
native.helpers = {}

--- The `t` of this Lua state.
---@type table<string, any>
native.verbs = {}

--- Returns `t` with every verb in it, even those that no test has read yet.
---@return table<string, any>
function native.allVerbs() end

--- The names that were read from `t` and are not there.
---@type table<any, true>
native.missingVerbs = {}

return native
