-- What the play-mode tests share.
local M = {}

M.MENU = "scenes/menu.oscene"

--- The options of a test that starts in a level. `level` tells the game which one its scene is.
---@param index integer from 0
---@param options? table further options
---@return table
function M.level(index, options)
    options = options or {}
    options.level = index
    options.scene = ({ "scenes/switchback.oscene", "scenes/latch.oscene", "scenes/sieve.oscene" })[index + 1]
    return options
end

---@param id string
---@return any position
function M.at(id) return world.getTransform(id):getWorldPosition() end

local function gateIsOpen() return not world.exists("Gate") end

---@param height number
---@return fun(): boolean
local function marbleBelow(height)
    return function() return M.at("Marble").y < height end
end

--- For each level, the side to lean to and what to wait for. The last lean is held until the level ends.
local SOLUTIONS = {
    [0] = { { 1, marbleBelow(4) }, { -1, marbleBelow(1) }, { 1 } },
    [1] = { { -1, gateIsOpen }, { 1, marbleBelow(1) }, { -1 } },
    [2] = { { 1, marbleBelow(1) }, { -1, gateIsOpen }, { 1 } },
}

--- Plays the current level by input alone, and returns once the next scene has started.
---@param t table
---@param lean fun(side: integer)
function M.solve(t, lean)
    local levels = LevelManager.getSingleton()
    local index = levels:currentIndex()
    local function left() return levels:currentIndex() ~= index or game.getState() == "menu" end
    for _, step in ipairs(SOLUTIONS[index]) do
        lean(step[1])
        t.waitUntil(step[2] or left, 300)
    end
    lean(0)
    t.waitFrames(1)
end

return M
