-- The game's queue of events, and what the explorer learns about the input that the game reads.
local M = {}

---@type table[]
local queue = {}
local isKnown = {}

--- How often the game has polled a device.
M.reads = 0
--- In the order in which they were learnt.
---@type Control[]
M.controls = {}

---@param name string
---@param ... any
function M.push(name, ...) queue[#queue + 1] = { name, count = select("#", ...) + 1, ... } end

function M.clear() queue = {} end

---@param kind string
---@param target string
---@param isGuess boolean?
function M.learn(kind, target, isGuess)
    isKnown[kind] = isKnown[kind] or {}
    if isKnown[kind][target] then return end
    isKnown[kind][target] = true
    M.controls[#M.controls + 1] = { kind = kind, target = target, isGuess = isGuess }
end

--- LÖVE's own queue stays, for the events that the game and its threads push. Nothing comes from the system.
---@param pump fun() is called whenever the game asks for new events
---@param idle fun() lets a frame pass
function M.install(pump, idle)
    local module = _G.love.event
    local nextOwn, clearOwn = module.poll_i, module.clear
    local function nextEvent()
        local event = table.remove(queue, 1)
        if event then return unpack(event, 1, event.count) end
        return nextOwn()
    end
    local function orLater(name, ...)
        if name then return name, ... end
        idle()
        return orLater(nextEvent())
    end
    module.pump, module.poll_i = pump, nextEvent
    function module.poll() return nextEvent end
    function module.wait() return orLater(nextEvent()) end
    function module.clear()
        M.clear()
        clearOwn()
    end
end

return M
