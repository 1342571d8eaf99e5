-- Lists and counts the objects of the world.
local native = require("native")
local report = require("report")

local ipairs, next, type = ipairs, next, type

--- An object must match each field that is given.
---@class ObjectFilter
---@field tag string?
---@field component string? a name as getComponent takes it, or a script's kind
---@field id string? a Lua pattern

local IS_FIELD = { tag = true, component = true, id = true }

local M = {}

---@param verb string
---@param filter ObjectFilter?
---@return string[]
local function idsOf(verb, filter)
    filter = filter == nil and {} or filter --[[@as ObjectFilter]]
    for key, value in next, type(filter) == "table" and filter or { filter } do
        if not IS_FIELD[key] or type(value) ~= "string" then
            report.misuse("t." .. verb .. ' takes a filter of tag, component and id, such as { tag = "coin" }, got '
                .. report.show(filter))
        end
    end
    if not native.helpers.objectIds then report.unsupported("this engine cannot list its objects") end
    local ids = {}
    for _, id in ipairs((report.callEngine(native.helpers.objectIds, filter.tag, filter.component))) do
        if not filter.id or report.callEngine(string.find, id, filter.id) then ids[#ids + 1] = id end
    end
    return ids
end

--- Returns the sorted ids of the objects, active or not.
---@param filter ObjectFilter?
---@return string[]
function M.objects(filter) return idsOf("objects", filter) end

---@param filter ObjectFilter?
---@return integer
function M.count(filter) return #idsOf("count", filter) end

return M
