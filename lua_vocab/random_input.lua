-- Plays at random. Each control goes on and off at a pace of its own, and each walk uses only some of the controls,
-- so that one walk runs right and jumps while another never presses the key that restarts the level.
local native = require("native")
local sight = require("sight")

local floor, min = math.floor, math.min
local helpers = native.helpers

--- Something that the game has been seen to read.
---@class Control
---@field kind "key"|"axis"|"tilt"|"pad"|"touch"|"mouse"|"widgets"
---@field target string
---@field isGuess boolean? the game may well ignore it, so it is seldom used

---@class ControlInUse: Control
---@field due number the frame of its next change
---@field onFrames number how long it stays on, on average
---@field offFrames number
---@field isLeaving boolean it was held before this walk, and is only to be let go

--- The walk that the input goes to.
---@class Player
---@field act fun(verb: string, ...: any)
---@field wait fun(frames: integer): boolean returns whether the walk is over
---@field held table<string, boolean> by the kind of control, a space and its target

local AXIS_VALUES = { 1, -1, 1, -1, 1, -1, 0.5, -0.5, 0.1, -0.1 }
local TILTS = { 1.2, -1.2, 0.5, -0.5, 0.1, -0.1 }
local TEXTS = { "a", "0", "-1", " ", "100%", "Zoë", ("long "):rep(12) }
--- Places in the window are the middles of a grid with this many rows and columns.
local GRID = 8
local LONGEST_HOLD, LONGEST_SLEEP = 150, 16

--- The game's own math.random must not be disturbed, so this is a Lehmer generator, which is exact in a float.
---@param state integer from 1
---@return fun(): number from 0 up to 1
local function generator(state)
    return function()
        state = state * 48271 % 2147483647
        return state / 2147483647
    end
end

--- The second chooses the controls and their paces, so that a walk can go on in the style of an earlier one.
---@type fun(): number, fun(): number
local random, styled

---@generic T
---@param list T[]
---@return T
local function oneOf(list) return list[1 + floor(random() * #list)] end

---@return integer[]
local function somewhere()
    local window = sight.window("touch")
    local x, y = (floor(random() * GRID) + 0.5) / GRID, (floor(random() * GRID) + 0.5) / GRID
    return { floor(x * window.width), floor(y * window.height) }
end

---@return WidgetView[]
local function usableWidgets()
    local window, usable = sight.window("click"), {}
    for _, view in ipairs(helpers.viewsIn(0, 0, window.width, window.height)) do
        local takesInput = view.role == "control" or view.role == "stepper" or view.role == "view"
        if takesInput and not view.obstacle and not view.hidden and sight.freePoint("click", view, nil, true) then
            usable[#usable + 1] = view
        end
    end
    return usable
end

--- How each kind of control changes.
---@type table<string, fun(act: fun(verb: string, ...: any), target: string, isHeld: boolean?)>
local CHANGES = {
    key = function(act, target, isHeld) act(isHeld and "release" or "press", target) end,
    pad = function(act, target, isHeld) act(isHeld and "padUp" or "padDown", target) end,
    axis = function(act, target, isHeld) act("axis", target, isHeld and random() < 0.5 and 0 or oneOf(AXIS_VALUES)) end,
    tilt = function(act, _, isHeld) act("tilt", isHeld and random() < 0.5 and 0 or oneOf(TILTS)) end,
}

function CHANGES.touch(act, _, isHeld)
    local choice = random()
    if isHeld and choice < 0.7 then return act("fingerUp") end
    if isHeld and choice < 0.85 then return act("fingerMove", somewhere()) end
    if not isHeld and choice < 0.6 then return act("fingerDown", somewhere()) end
    if choice < 0.9 then return act("touch", somewhere()) end
    act("drag", somewhere(), somewhere())
end

function CHANGES.mouse(act, button, isHeld)
    if random() < 0.3 then return act("mouseMove", somewhere()) end
    if isHeld then return act("mouseUp", button) end
    act("mouseDown", somewhere(), button)
end

function CHANGES.widgets(act)
    local view = oneOf(usableWidgets())
    if not view then return end
    if view.role == "view" then
        local x, y = sight.freePoint("drag", view, nil, true)
        return act("drag", { floor(x --[[@as number]]), floor(y --[[@as number]]) }, somewhere())
    end
    act("click", view.id)
    if helpers.canType() and random() < 0.8 then act("type", oneOf(TEXTS)) end
    if helpers.canType() and random() < 0.5 then act("tap", "RETURN") end
end

---@param control Control
---@param share number the chance that this walk uses it
---@param isHeld boolean?
---@return ControlInUse
local function takeUp(control, share, isHeld)
    local inUse = control --[[@as ControlInUse]]
    local isUsed = styled() < (control.kind == "axis" and 0.6 * share or share)
    inUse.onFrames, inUse.offFrames = LONGEST_HOLD ^ styled(), LONGEST_HOLD ^ styled()
    inUse.isLeaving = not isUsed and isHeld and random() < 0.5 or false
    local soon = native.frame() + floor(random() ^ 2 * (isHeld and inUse.onFrames or inUse.offFrames))
    inUse.due = (isUsed or inUse.isLeaving) and soon or math.huge
    return inUse
end

--- Gives random input for about `frames` frames, or until the walk is over.
---@param player Player
---@param frames integer
---@param seed integer from 1
---@param style integer from 1
return function(player, frames, seed, style)
    random, styled = generator(seed), generator(style)
    local last, share = native.frame() + frames, 0.3 + 0.5 * styled()
    ---@type ControlInUse[]
    local controls = {}
    local guesses = 0
    while native.frame() < last do
        local learnt = helpers.controls(#controls) --[=[@as Control[]]=]
        local known = #controls + #learnt
        for _, control in ipairs(learnt) do guesses = guesses + (control.isGuess and 1 or 0) end
        for _, control in ipairs(learnt) do
            local isHeld = player.held[control.kind .. " " .. control.target]
            local most = control.isGuess and 1 / guesses or 5 / (known - guesses)
            controls[#controls + 1] = takeUp(control, min(share, most), isHeld)
        end
        local wake = min(last, native.frame() + LONGEST_SLEEP)
        for _, control in ipairs(controls) do
            if control.due <= native.frame() then
                local id = control.kind .. " " .. control.target
                CHANGES[control.kind](player.act, control.target, player.held[id])
                local mean = player.held[id] and control.onFrames or control.offFrames
                -- Orkige's player needs two frames between two moves of an axis.
                local least = control.kind == "axis" and 2 or 1
                control.due = native.frame() + least + floor(2 * random() * mean)
                if control.isLeaving and not player.held[id] then control.due = math.huge end
            end
            wake = min(wake, control.due)
        end
        if player.wait(math.max(1, wake - native.frame())) then return end
    end
end
