-- `pairs`, in an order that is the same in every process: booleans, numbers, strings, and then other keys.
local floor, next, rawget, sort, type = math.floor, next, rawget, table.sort, type

--- The place of each table or other object that has been a key. Addresses differ between processes, so the objects that
--- are new in one call are ordered by their content.
---@type table<any, integer>, integer
local ranks, ranked = setmetatable({}, { __mode = "k" }), 0

--- A number for the plain fields of an object. It is a sum of whole numbers, so their order does not matter.
---@param object any
---@return number
local function fingerprintOf(object)
    local sum = 0
    for key, value in next, type(object) == "table" and object or {} do
        local size = type(value) == "string" and #value + (string.byte(value, -1) or 0) or value == true and 1 or value
        local weight = type(key) == "string" and #key * 256 + (string.byte(key) or 0) or tonumber(key) or 0
        local part = type(size) == "number" and floor(size * 64 * weight) % 0x40000000 or 0
        sum = sum + (part == part and part or 0)
    end
    return sum
end

---@param a any
---@param b any
---@return boolean
local function byRank(a, b) return ranks[a] < ranks[b] end

---@param objects any[]
local function sortObjects(objects)
    local new, fingerprints = {}, {}
    for _, object in ipairs(objects) do
        if not ranks[object] then new[#new + 1], fingerprints[object] = object, fingerprintOf(object) end
    end
    sort(new, function(a, b) return fingerprints[a] < fingerprints[b] end)
    for _, object in ipairs(new) do ranks[object], ranked = ranked, ranked + 1 end
    sort(objects, byRank)
end

---@param a string
---@param b string
---@return boolean
local function descending(a, b) return a > b end

---@param content table
---@return boolean
local function isPlainList(content)
    local count = 0
    for key in next, content do
        count = count + 1
        if key ~= count then return false end
    end
    return true
end

---@param found any[] keys in any order
---@param isDescending boolean
---@return any[]
local function inOrder(found, isDescending)
    local booleans, numbers, strings, objects = {}, {}, {}, {}
    local lists = { boolean = booleans, number = numbers, string = strings }
    for index = 1, #found do table.insert(lists[type(found[index])] or objects, found[index]) end
    local keys = booleans[2] ~= nil and { false, true } or booleans
    sort(numbers)
    if isDescending then sort(strings, descending) else sort(strings) end
    if objects[1] then sortObjects(objects) end
    for _, list in ipairs({ numbers, strings, objects }) do table.move(list, 1, #list, #keys + 1, keys) end
    return keys
end

--- The order of one table, for as long as it has the same keys.
---@class Order
---@field found any[] the keys, as `next` gave them
---@field isDescending boolean
---@field step fun(_: any, key: any): any, any like `next`

--- Games go through the same tables in every frame. The collector may drop an order at any time, so none keeps a key.
---@type table<table, Order>
local orders = setmetatable({}, { __mode = "kv" })

---@param content table
---@param isDescending boolean
---@return Order
local function orderOf(content, isDescending)
    local found, following = {}, {}
    for key in next, content do found[#found + 1] = key end
    local keys = inOrder(found, isDescending)
    for index = 1, #keys - 1 do following[keys[index]] = keys[index + 1] end
    local function step(_, key)
        if key == nil then key = keys[1] else key = following[key] end
        while key ~= nil and rawget(content, key) == nil do key = following[key] end
        if key ~= nil then return key, rawget(content, key) end
    end
    return { found = found, isDescending = isDescending, step = step }
end

---@param content table
---@param found any[]
---@return boolean
local function hasKeys(content, found)
    local count = 0
    for key in next, content do
        count = count + 1
        if not rawequal(key, found[count]) then return false end
    end
    return count == #found
end

---@param content table
---@param isDescending boolean whether string keys come in reverse
---@return function, table, nil
return function(content, isDescending)
    -- Most tables are tiny, and LuaJIT compiles no loop for this.
    local first = next(content)
    if first == nil or next(content, first) == nil then return next, content, nil end
    local order = orders[content]
    if not order or order.isDescending ~= isDescending or not hasKeys(content, order.found) then
        if isPlainList(content) then return next, content, nil end
        order = orderOf(content, isDescending)
        orders[content] = order
    end
    return order.step, content, nil
end
