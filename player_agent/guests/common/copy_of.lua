--- Returns a table with the same keys and values, and no metatable.
---@param original table
---@return table
return function(original)
    local copy = {}
    for key, value in next, original do copy[key] = value end
    return copy
end
