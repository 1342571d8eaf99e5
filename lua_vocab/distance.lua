-- How far apart two numbers or two vectors are, for t.near.

local ipairs, next, pcall, type = ipairs, next, pcall, type
local abs, sqrt = math.abs, math.sqrt

local M = {}

--- The numbers of a Vector2, Vector3 or Quaternion, or of a table like one: {x = 1, y = 2} or {1, 2}.
---@param value any
---@return number[]?
---@return any[]? keys where they were found, and more
local function components(value)
    if type(value) ~= "table" and type(value) ~= "userdata" then return nil end
    local found = {}
    for _, keys in ipairs({ { "x", "y", "z", "w" }, { 1, 2, 3, 4, 5 } }) do
        for index, key in ipairs(keys) do
            local ok, part = pcall(function() return value[key] end)
            if not ok or type(part) ~= "number" then break end
            found[index] = part
        end
        if #found >= 2 then return #found <= 4 and found or nil, keys end
    end
    return nil
end

--- Whether a table that reads as a vector has any other field.
---@param value any
---@return boolean
function M.hasMoreThanComponents(value)
    if type(value) ~= "table" then return false end
    local found, keys = components(value)
    if not found or not keys then return false end
    local isComponent = {}
    for index = 1, #found do isComponent[keys[index]] = true end
    for key in next, value do
        if not isComponent[key] then return true end
    end
    return false
end

---@param got any
---@param want any
---@return number? distance nil unless both are numbers, or vectors of one size
function M.between(got, want)
    if type(got) == "number" and type(want) == "number" then
        -- The difference of two integers can wrap around, and must not then look small.
        if abs(got + 0.0 - want) >= 2 ^ 62 then return abs(got + 0.0 - want) end
        return abs(got - want)
    end
    local a, b = components(got), components(want)
    if not a or not b or #a ~= #b then return nil end
    local sum = 0.0
    for index = 1, #a do sum = sum + (a[index] + 0.0 - b[index]) ^ 2 end
    return sqrt(sum)
end

return M
