-- t.budget: limits on what one frame may cost. They are counts, which are the same on every machine and in every run.
local native = require("native")
local report = require("report")

local ipairs, next, type = ipairs, next, type
local format = string.format

---@class Budget
---@field instructions number? of Lua, in one frame
---@field allocations number? the tables, functions, strings and userdata that Lua makes in one frame
---@field objects number? in the world

local KINDS = { "instructions", "allocations", "objects" }
local WORDING = {
    instructions = "ran %d Lua instructions", allocations = "made %d Lua allocations", objects = "had %d objects",
}

local M = {}

---@param budget any
local function checkBudget(budget)
    local isValid = type(budget) == "table" and next(budget) ~= nil
    for kind, limit in next, isValid and budget or {} do
        isValid = isValid and WORDING[kind] ~= nil and type(limit) == "number" and limit >= 0
    end
    if not isValid then
        report.misuse("t.budget expects limits on instructions, allocations or objects, such as "
            .. "{ instructions = 5000 }, got " .. report.show(budget))
    end
end

--- Fails the test at the first later frame that is over a limit. The test's own body does not count.
---@param budget Budget
---@param note any?
---@return Budget peaks the highest count so far of each kind that has a limit
function M.budget(budget, note)
    checkBudget(budget)
    local where, start, countsLua = native.where(), native.frame(), budget.instructions or budget.allocations
    if countsLua and not native.measureFrames then report.unsupported("this engine cannot count Lua's work") end
    if budget.objects and not native.helpers.objectCount then
        report.unsupported("this engine cannot count its objects")
    end
    if countsLua then
        native.atScopeEnd(function() native.measureFrames(false) end)
        native.measureFrames(true)
    end
    local checked, peaks = start, {}
    native.everyFrame(function()
        if native.frame() == checked then return end
        checked = native.frame()
        local cost = { objects = budget.objects and native.helpers.objectCount() }
        if countsLua then cost.instructions, cost.allocations = native.frameCost() end
        for _, kind in ipairs(KINDS) do
            peaks[kind] = budget[kind] and math.max(peaks[kind] or 0, cost[kind])
            if budget[kind] and cost[kind] > budget[kind] then
                local text = "frame %d of the budget " .. WORDING[kind] .. ", and may have %s"
                report.fail(format(text, checked - start, cost[kind], report.show(budget[kind])), note, where)
            end
        end
    end)
    native.beforeScopeEnd(function()
        if checked == start then report.warn("t.budget measured nothing, since no frame followed it", where) end
    end)
    return peaks
end

return M
