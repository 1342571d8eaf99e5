-- Remembers the tables that can be reached from the globals, in order to put them back after a test.
local M = {}

--- Returns a function that restores the content and the metatable of each of those tables. It does not look inside
--- metatables, except for that of strings. That function leaves alone each field for which `keeps` is true.
---@param more table? further tables to remember
---@return fun(keeps: (fun(holder: table, key: any, value: any): any)?)
function M.take(more)
    ---@type table<table, { content: table, metatable: table? }>
    local saved = {}
    ---@param live table
    local function visit(live)
        local content = {}
        saved[live] = { content = content, metatable = getmetatable(live) }
        for key, value in next, live do
            content[key] = value
            if type(value) == "table" and not saved[value] then visit(value) end
        end
    end
    visit(_G)
    visit({ getmetatable(""), more })

    return function(keeps)
        for live, copy in next, saved do
            local content = copy.content
            for key, value in next, live do
                if not (keeps and keeps(live, key, value)) then rawset(live, key, content[key]) end
            end
            for key, value in next, content do
                if rawget(live, key) == nil then rawset(live, key, value) end
            end
            if getmetatable(live) ~= copy.metatable then setmetatable(live, copy.metatable) end
        end
    end
end

return M
