-- Decides whether an error is the test's fault or the game's, and so which options may excuse it. The agent asks about
-- every error that reaches it, and reports every error that a `pcall` or an `xpcall` catches.
local errors = require("errors")
local native = require("native")

local error, ipairs, type = error, ipairs, type
local find, gmatch, match, sub = string.find, string.gmatch, string.match, string.sub
local remove = table.remove

--- How many bytes of a message are used to recognise it inside another, since the agent truncates long messages.
local KEY_BYTES = 1000
local MOST_PENDING = 20
local LISTED_BYTES = 300

--- Errors that are the test's own whenever test code raises them: a call that no change to the game could make valid,
--- or an `assert` without a message.
local CERTAIN_MISTAKES = {
    "^attempt to yield ",
    "^wait%a*%(%a+%): ",
    "^tests and hooks are declared ",
    "^assertion failed!",
}

--- A `check` is a failed `assert` in a test file. It is a deliberate way to fail, although its status is `error`.
---@alias RaiseKind "assertion"|"mistake"|"check"

---@class Raise
---@field kind RaiseKind
---@field message string
---@field key string the text by which it is known again

--- Errors raised by verbs that have neither reached the agent nor been caught by the test's own code.
---@type Raise[]
local pending = {}
--- The last error that a verb raised. The test may catch it and raise it again.
---@type Raise?
local latest

---@param kind RaiseKind
---@param message string
---@param where string? to show before a message that names no place
local function remember(kind, message, where)
    local raise = { kind = kind, message = (where or "") .. message, key = sub(message, 1, KEY_BYTES) }
    -- A message without a file and line is too likely to match part of an unrelated one.
    if not where then latest = raise end
    if #pending < MOST_PENDING then pending[#pending + 1] = raise end
    native.requestReview(raise.message)
end

--- Finds the verb's error that `text` contains, and removes it from the pending list.
---@param text string
---@return Raise?
local function takePending(text)
    for index = #pending, 1, -1 do
        if find(text, pending[index].key, 1, true) then return remove(pending, index) end
    end
    return latest and find(text, latest.key, 1, true) and latest or nil
end

local M = {}

--- Raises an error for a verb. It decides the verdict unless the test's own code catches it.
---@param kind RaiseKind
---@param message string
function M.raise(kind, message)
    remember(kind, message)
    error(message, 0)
end

--- Raises an error as a failed `assert` does.
---@param message any
function M.raiseCheck(message)
    if type(message) == "string" and message ~= "" then remember("check", message, native.where()) end
    error(message, 0)
end

--- Whether an error that was just caught came from a verb that was misused.
---@param text string
---@return boolean
function M.isMisuse(text)
    return latest ~= nil and latest.kind == "mistake" and find(text, latest.key, 1, true) ~= nil
end

--- Called for each error that a protected call catches.
---@param raised any
---@param file string? the file that made the protected call; nil for the vocabulary
function M.caught(raised, file)
    if not file or errors.isTestCode(file) then
        if type(raised) == "string" then takePending(raised) end
        return
    end
    local line = sub(match(errors.text(raised), "[^\n]*"), 1, LISTED_BYTES)
    native.caught(find(line, file, 1, true) and line or line .. " (caught in " .. file .. ")")
    if type(raised) ~= "string" then return end
    local fault = errors.fault(raised)
    if not fault or not fault.inTest then return end
    if not errors.isUnknownVerb(fault) then
        native.warn(fault.where .. file .. " caught and hid an error in the test's own code: " .. fault.text)
    elseif not (latest and find(raised, latest.message, 1, true) and pending[#pending] == latest) then
        remember("mistake", raised)
    end
end

--- Returns the next message that a verb raised and the game caught, if any. The agent then passes it to `ruling`.
---@return string?
function M.nextHidden() return pending[1] and pending[1].message end

--- Whether all of the project's frames on the stack are in test code.
---@param message string
---@param stack string a "file:line" on each line, or empty if the message has the only one
---@return boolean
local function onlyTestCode(message, stack)
    local places = stack ~= "" and stack or match(message, "^[^:\n]+%.lua:%d+")
    for file in gmatch(places or "", "([^\n]+):%d+") do
        if not errors.isTestCode(file) then return false end
    end
    return places ~= nil
end

---@param message string
---@return boolean
local function isCertainMistake(message)
    local file, text = match(message, "^([^:\n]+):%d+: (.*)")
    if not file or not errors.isTestCode(file) then return false end
    for _, pattern in ipairs(CERTAIN_MISTAKES) do
        if find(text, pattern) then return true end
    end
    return false
end

---@class Ruling
---@field isFailure boolean? an assertion failed, so the status is `fail` and not `error`
---@field xfail boolean? the option `xfail` may excuse it
---@field allowed boolean? the option `allowScriptErrors` may excuse it
---@field expected boolean? t.expectScriptError may excuse it
---@field doubt string? a warning to give if `xfail` does excuse it
---@field doubtIfAllowed string? the same for `allowScriptErrors`

---@param message string
---@param stack string
---@return Ruling
function M.ruling(message, stack)
    local raise = takePending(message)
    if raise then
        local kind = raise.kind
        return { isFailure = kind == "assertion", xfail = kind ~= "mistake", expected = kind == "check" }
    end
    -- A failed `assert` in a helper file gets here, because only test files have the `assert` that calls raiseCheck.
    if isCertainMistake(message) then return { xfail = find(message, "assertion failed!", 1, true) ~= nil } end

    local fault = errors.fault(message)
    if not fault or not fault.inTest then
        if not onlyTestCode(message, stack) then return { xfail = true, expected = true, allowed = true } end
        -- A test may raise in a callback, or request a missing scene, to check that the game keeps running.
        local file, line = match(message, "^([^:\n]+):(%d+): ")
        local source = file and native.sourceLine(file, line) or ""
        local onPurpose = (find(source, "%f[%w_.]error%s*%(") or find(message, "' could not be loaded: ")) ~= nil
        local doubt = file and file .. ":" .. line .. ": allowScriptErrors excused an error that the test raised"
        return { xfail = true, expected = true, allowed = onPurpose, doubtIfAllowed = doubt }
    end
    if errors.isUnknownVerb(fault) or fault.holder == "global" then return {} end
    -- A missing field may be the known bug that xfail is about: something that the game does not have yet.
    if fault.holder == "field" or fault.holder == "method" then return { xfail = true } end
    local doubt = "xfail excused an error in the test's own code (" .. fault.text .. "); assert what is wrong instead"
    return { xfail = true, doubt = fault.where .. doubt }
end

return M
