-- Warns about input that the game cannot have seen, because no frame passed and nothing read the devices meanwhile.
local native = require("native")
local report = require("report")

local next, tostring = next, tostring
local find, format, lower = string.find, string.format, string.lower
local floor, max = math.floor, math.max
local sort = table.sort
local helpers = native.helpers

---@class Moment
---@field frame integer
---@field reads integer how often the devices had been read directly

--- The last change of one key, axis or widget.
---@class Change: Moment
---@field where string
---@field call string as the test wrote it
---@field value any false for a key that is up, or an axis at rest
---@field upAt number? the frame after which a tap lets go, where the test ticks by hand

---@type table<string, Change>, integer?
local changes, scope = {}, nil

local M = {}

---@return Moment
function M.now() return { frame = native.frame(), reads = helpers.inputReads and helpers.inputReads() or 0 } end

---@param change Moment
---@return boolean
local function isUnseen(change)
    local now = M.now()
    return change.frame == now.frame and change.reads == now.reads
end

---@param left table<string, Change>
local function warnAtEnd(left)
    local warnings = {}
    for _, change in next, left do
        if change.value and isUnseen(change) then
            warnings[#warnings + 1] = change.where .. "the game never saw " .. change.call
        end
    end
    sort(warnings)
    for _, each in next, warnings do native.warn(each .. ": wait a frame, or tick its world, after it") end
end

--- Records a change, and returns the one before it.
---@param id string
---@param call string
---@param value any
---@param at Moment?
---@return Change?
local function record(id, call, value, at)
    if native.scope() ~= scope then
        local own = {}
        changes, scope = own, native.scope()
        if scope then native.beforeScopeEnd(function() warnAtEnd(own) end) end
    end
    local before, change = changes[id], at or M.now() --[[@as Change]]
    change.where, change.call, change.value = native.where(), call, value
    changes[id] = change
    return before
end

--- Returns an id that is the same for an action and for the key that it is bound to.
---@param target string
---@return string
local function keyOf(target) return helpers.keyOf and helpers.keyOf(target) or "key " .. lower(target) end

---@param target string
---@param verb string "press" or "tap"
---@param at Moment just before the key went down
function M.press(target, verb, at)
    local id, call = keyOf(target), format("t.%s(%q)", verb, target)
    local before = record(id, call, true, at)
    if not before then return end
    if before.value and (before.upAt or at.frame + 1) > at.frame then
        if verb == "tap" then report.warn(call .. " is no new press, since the key is still held") end
        changes[id] = before
    elseif verb == "press" and find(target, "[+-][xyXY]$") then
        -- A game reads a direction as a held state and does not count its presses, so merging two is harmless.
        return
    elseif (before.upAt == at.frame and isUnseen(at)) or (not before.value and isUnseen(before)) then
        report.warn(call .. " reaches the game as part of the press before it: wait a frame between the two")
    end
end

---@param target string
function M.release(target)
    local id = keyOf(target)
    local before = record(id, "", false)
    if not before or not before.value then
        changes[id] = before
    elseif isUnseen(before) then
        report.warn("the game never saw " .. before.call .. ", which is released in the same frame", before.where)
    end
end

---@param target string
---@param frames number
function M.releaseAfter(target, frames) changes[keyOf(target)].upAt = native.frame() + max(floor(frames), 1) end

---@param id string
---@param call string
---@param value number
local function move(id, call, value)
    local before = record(id, call, value ~= 0 and value)
    if before and before.value and before.value ~= value and isUnseen(before) then
        report.warn("the game never saw " .. before.call .. ", which is replaced in the same frame", before.where)
    end
end

---@param action string
---@param value number
function M.axis(action, value) move("axis " .. action, format("t.axis(%q, %s)", action, tostring(value)), value) end

---@param radians number
function M.tilt(radians) move("tilt", format("t.tilt(%s)", tostring(radians)), radians) end

---@param id string
function M.click(id) record("click " .. id, format("t.click(%q)", id), true) end

--- Forgets all changes, because the engine has let go of everything.
function M.forget()
    for id in next, changes do changes[id] = nil end
end

---@param verb string
function M.gesture(verb) record("gesture", "t." .. verb, true) end

return M
