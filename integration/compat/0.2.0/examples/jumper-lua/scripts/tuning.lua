-- The game's numbers, read from data/tuning.json and checked before anything uses them.
local M = {}

--- The least and the most that each number may be.
local RANGES = {
    walkSpeed = { 0.1, 20 },
    groundAcceleration = { 1, 200 },
    airAcceleration = { 0, 200 },
    jumpSpeed = { 0, 30 },
    jumpBuffer = { 0, 0.5 },
    coyoteTime = { 0, 0.5 },
    gravity = { 1, 50 },
    killHeight = { -100, -1 },
    lives = { 1, 99 },
}

---@param values table<string, any>
---@return string[] problems sorted, and empty if all is well
function M.problems(values)
    local problems = {}
    for name, range in pairs(RANGES) do
        local value = values[name]
        if type(value) ~= "number" or value < range[1] or value > range[2] then
            problems[#problems + 1] = ("%s must be a number from %g to %g"):format(name, range[1], range[2])
        end
    end
    for name in pairs(values) do
        if not RANGES[name] then problems[#problems + 1] = name .. " is not a setting" end
    end
    table.sort(problems)
    return problems
end

--- Raises unless the file is sound.
---@return table<string, number>
function M.load()
    local values = assert(data.readJson("data/tuning.json"))
    local problems = M.problems(values)
    if #problems > 0 then error("data/tuning.json: " .. table.concat(problems, "; ")) end
    return values
end

return M
