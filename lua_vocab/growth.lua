-- Finds what a game keeps more of each time that the same input is repeated.
local native = require("native")
local report = require("report")
local sight = require("sight")

local format = string.format

--- How many of each thing the game holds, by the thing's description.
---@alias Census table<string, integer>

local USUAL_ROUNDS = 128
--- Something that has grown steadily past this size need not be watched to the end, which could take very long.
--- The engine's own things cost more for each frame than a table's entries do.
local PLENTY_OF_ENTRIES, PLENTY = 5000, 2000

---@class Growth
local M = {}

--- The rounds after which to count: the last, half of it, a quarter, and so on.
---@param rounds integer
---@return table<integer, true>
local function checkpoints(rounds)
    local set = {}
    while rounds >= 1 do set[rounds], rounds = true, math.floor(rounds / 2) end
    return set
end

--- Each interval is twice as long as the one before, so a steady leak adds more in each. Something that fills up,
--- or that comes and goes, does not.
---@param counts Census[]
---@param name string
---@param least number the least that the last interval must add
---@return boolean
local function growsSteadily(counts, name, least)
    local later
    for index = #counts, math.max(2, #counts - 3), -1 do
        local added = (counts[index][name] or 0) - (counts[index - 1][name] or 0)
        if added < (later and 1 or least) or later and index > 2 and later < 1.3 * added then return false end
        later = added
    end
    return #counts >= 4
end

--- One leaked object brings its timers and its tables with it, so the likeliest cause comes first.
---@param census Census
---@return string[]
local function namesByCause(census)
    local names = {}
    for name in next, census do names[#names + 1] = name end
    local function rank(name) return (name:find("^objects") and "1" or name:find("^entries") and "3" or "2") .. name end
    table.sort(names, function(a, b) return rank(a) < rank(b) end)
    return names
end

--- Repeats `round`, and returns the things that grow steadily.
---@param round fun()
---@param rounds integer
---@return { name: string, text: string }[]
function M.find(round, rounds)
    local counts, after, isCheckpoint = {}, {}, checkpoints(rounds)
    for done = 1, rounds do
        round()
        if isCheckpoint[done] then
            local census = sight.ask("noGrowth", "census") --[[@as Census]]
            counts[#counts + 1], after[#after + 1] = census, done
            local growing, isEnough, early = {}, done == rounds, #counts - 2
            for _, name in ipairs(namesByCause(census)) do
                if growsSteadily(counts, name, math.max(2, done / 16)) then
                    local text = format("the %s keep growing: %d after %d rounds, and %d after %d", name,
                        counts[early][name] or 0, after[early], census[name], done)
                    growing[#growing + 1] = { name = name, text = text }
                    isEnough = isEnough or census[name] > (name:find("^entries") and PLENTY_OF_ENTRIES or PLENTY)
                end
            end
            if isEnough then return growing end
        end
    end
    return {}
end

--- Calls `round` again and again, and fails if the game keeps more and more of something: objects, widgets, timers,
--- tasks, tweens, subscriptions, saved values, or the entries of a table that its scripts can reach.
---@param round fun()
---@param rounds integer? 128 by default
function M.noGrowth(round, rounds)
    report.expect(round, "function", "t.noGrowth expects a function that plays one round")
    rounds = rounds or USUAL_ROUNDS
    if type(rounds) ~= "number" or rounds < 8 or rounds % 1 ~= 0 then
        report.misuse("t.noGrowth expects a whole number of at least 8 rounds, got " .. report.show(rounds))
    end
    local start = native.frame()
    local first = M.find(round, math.floor(rounds))[1]
    if first then report.fail(first.text) end
    if native.frame() == start then report.misuse("t.noGrowth: no frame passed; wait or tick in each round") end
    return true
end

return M
