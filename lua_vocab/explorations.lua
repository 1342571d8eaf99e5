-- Reads the goals and invariants that a project keeps in its *.explore.lua files.
local native = require("native")
local report = require("report")

local format = string.format

--- What `explore` is given. Its other fields are the options of a test that set the game up.
---@class Exploration: Options
---@field scene string? this, or `play`, is needed
---@field goal (fun(): any)? the search looks for a state in which this is truthy
---@field always (fun(): any)? an invariant, as for t.always
---@field state (fun(): any)? its value tells states apart

---@class Declared
---@field name string
---@field fields Exploration
---@field options CheckedOptions

local FUNCTIONS = { goal = true, always = true, state = true }
local KEYS = "scene, play, goal, always, state, level, save, cvars, simulate, window, scale, safeArea, language, "
    .. "gamepad, allow"

---@type table<string, Declared[]>
local files = {}

---@class Explorations
local M = {}

---@param name any
---@param fields any
---@return Declared
local function declared(name, fields)
    report.expect(name, "string", "explore(name, fields) expects a name")
    report.expect(fields, "table", format("explore(%q) expects a table with a scene", name))
    local own = {}
    for _, key in ipairs(select(2, require("render").keys(fields))) do
        if not string.find(", " .. KEYS .. ",", ", " .. tostring(key) .. ",", 1, true) then
            report.misuse(format("explore(%q) has no field %s (the fields are %s)", name, report.show(key), KEYS))
        elseif FUNCTIONS[key] then
            report.expect(fields[key], "function", format("explore(%q): `%s` must be a function", name, key))
        else
            own[key] = fields[key]
        end
    end
    local options = require("options")(nil, own) --[[@as CheckedOptions]]
    if options.problem then error(options.problem, 0) end
    if (options.scene or "") == "" then report.misuse(format("explore(%q) needs a scene, or play = true", name)) end
    return { name = name, fields = fields, options = options }
end

--- Runs a file, unless it has run, and returns what it declares.
---@param file string
---@return Declared[]
function M.declaredIn(file)
    if files[file] then return files[file] end
    local list, before = {}, rawget(_G, "explore")
    rawset(_G, "explore", native.verb(function(name, fields)
        for _, each in ipairs(list) do
            if each.name == name then report.misuse(format("explore(%q) is declared twice", name)) end
        end
        list[#list + 1] = declared(name, fields)
    end))
    local run = native.helpers.runFile or rawget(_G, "script").require
    native.finally(function() run(file) end, function() rawset(_G, "explore", before) end)
    files[file] = list
    return list
end

--- Returns the table that a file gives to `explore` under this name.
---@param file string
---@param name string
---@return Exploration
function M.exploration(file, name)
    report.expect(file, "string", "t.exploration expects the path of an .explore.lua file")
    for _, each in ipairs(M.declaredIn(file)) do
        if each.name == name then return each.fields end
    end
    return report.misuse(format("t.exploration: %s declares no %s", file, report.show(name))) --[[@as any]]
end

return M
