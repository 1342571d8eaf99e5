-- Finds the level that a scene is, for the tests that no file declares.

---@param path string
---@return string
local function plainPath(path)
    return (("/" .. path:gsub("\\", "/")):gsub("/%./", "/"):gsub("/+", "/"))
end

--- The index of the first level that has this scene, or nil.
---@param environment table
---@param scene string
---@return integer?
return function(environment, scene)
    -- An engine that embeds the agent may have no levels.
    if not rawget(_G, "LevelManager") then return nil end
    local levels = environment.LevelManager.getSingleton()
    for index = 0, levels:count() - 1 do
        if plainPath(levels:levelScene(index)) == plainPath(scene) then return index end
    end
    return nil
end
