---@meta native
-- What the agent gives the vocabulary, from player_agent/agent/vocabulary.cpp. This file is never run.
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

--- Has `undo` called when the test ends; from a beforeAll, when its describe does.
---@param undo fun()
function native.atScopeEnd(undo) end

--- Has `check` called in every frame for as long.
---@param check fun()
function native.everyFrame(check) end

--- Whether a wait would be allowed here.
---@return boolean
function native.canWait() end

--- Raises unless the project's file compiles.
---@param path string
function native.compile(path) end

--- "file:line" for a function of the project.
---@param fn function
---@return string?
function native.definedAt(fn) end

---@param text string
function native.expectScriptError(text) end

---@param target string
---@param down boolean
function native.injectKey(target, down) end

--- Notes that an assertion refuses, and returns the message for it to raise.
---@param text string
---@param where string? in place of the author's current line
---@return string
function native.refusal(text, where) end

--- Marks the test as skipped, and raises.
---@param reason string
function native.skip(reason) end

--- Wraps `fn` so that a tail call to it keeps the author's frame, and with it the line.
---@generic F: function
---@param fn F
---@return F
function native.verb(fn) end

--- The author's current line, as "file:line: ".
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

--- The verbs that only the engine can give.
---@class HostVerbs: { [string]: function }
---@field helpers table<string, function>? what the vocabulary's own verbs ask of an engine that has test worlds
native.hostVerbs = {}

return native
