-- Validates a test's options, and merges them with those of its describes.
local native = require("native")
local report = require("report")

local ipairs, next, rawget, type = ipairs, next, rawget, type
local move, sort = table.move, table.sort

---@class Options
---@field scene string? makes it a play-mode test
---@field play boolean? makes it a play-mode test of the main scene
---@field gamepad boolean? in LÖVE, whether one is plugged in from the start
---@field allow ("network"|"programs")[]? in LÖVE, the calls that are not stubbed
---@field save table<string, number|boolean|string>?
---@field cvars table<string, number|boolean|string>?
---@field level integer? from 0
---@field seed integer? for math.random, whatever the test's name and --seed are
---@field window string? such as "390x844"
---@field scale number? the screen's content scale
---@field safeArea (string|table<string, integer>)? its insets: "0:47:0:34", or { top = 47, bottom = 34 }
---@field language string?
---@field simulate table<string, number|boolean|string>? the outcomes of the simulated store and ads
---@field frames integer? the budget, 600 by default
---@field timeout number? real seconds
---@field tags string[]?
---@field priority integer?
---@field skip (string|boolean)? the reason
---@field xfail (string|boolean)? the reason
---@field retries integer? in place of --retries
---@field quarantine (string|boolean)? the reason
---@field requires table<string, string>? labels that its player must have
---@field allowScriptErrors boolean?

---@class CheckedOptions: Options
---@field screen table<string, string>? the four options of the screen, as the flags would give them
---@field problem string? makes the test an error
---@field beyondOrkige string[]? the options given that Orkige's own player ignores
---@field declaredByIt boolean?

--- Most play-mode tests have only these options, and so need not load the rules of the others.
---@param key any
---@param value any
---@return boolean
local function isPlainlyValid(key, value)
    if key == "scene" then return type(value) == "string" and #value <= 4096 end
    return key == "frames" and type(value) == "number" and value >= 1 and value <= 1000000 and value % 1 == 0
end

---@generic T: table
---@param base T?
---@param over T?
---@return T
local function overlay(base, over)
    local merged = {}
    for key, value in next, base or {} do merged[key] = value end
    for key, value in next, over or {} do merged[key] = value end
    return merged
end

---@param list string[]?
---@param more string[]
---@return string[]
local function joined(list, more) return move(more, 1, #more, #(list or {}) + 1, overlay(list)) end

--- Orders keys, with names first.
---@param a any
---@param b any
---@return boolean
local function comesBefore(a, b)
    if type(a) == "string" then return type(b) ~= "string" or a < b end
    return type(b) ~= "string" and report.show(a) < report.show(b)
end

--- Merges options: tags are concatenated, tables of names merge by key, and otherwise `own` wins.
---@param inherited CheckedOptions?
---@param own Options?
---@param byIt boolean? declared with `it`, which Orkige's own player lacks
---@return CheckedOptions?
return function(inherited, own, byIt)
    ---@type table<string, any>
    local options = overlay(inherited)
    options.declaredByIt = byIt
    local keys = {}
    for key in next, own or {} do keys[#keys + 1] = key end
    sort(keys, comesBefore)
    for _, key in ipairs(keys) do
        local value = rawget(own --[[@as table]], key)
        local problem = not isPlainlyValid(key, value) and require("option_rules").check(key, value)
        if problem then
            options.problem = options.problem or native.where() .. problem
        elseif key == "play" then
            local main = native.helpers.mainScene and native.helpers.mainScene()
            options.scene = value and (options.scene or main) or nil
            if value and not options.scene and not rawget(own --[[@as table]], "scene") then
                options.problem = native.where() .. "play = true needs a main scene, and the project has none; "
                    .. "give `scene`"
            end
        elseif key == "tags" then
            options.tags = joined(options.tags, value)
        elseif key == "save" or key == "cvars" or key == "requires" or key == "simulate" then
            options[key] = overlay(options[key], value)
        elseif key == "window" or key == "scale" or key == "safeArea" or key == "language" then
            local text = key == "safeArea" and require("option_rules").safeAreaText(value) or tostring(value)
            options.screen = overlay(options.screen, { [key] = text })
        elseif key == "skip" or key == "xfail" or key == "quarantine" then
            options[key] = (value == true or value == "" and key == "quarantine") and "no reason given" or value or nil
        else
            options[key] = value
        end
        if not problem and key ~= "scene" and (inherited or {})[key] == nil then
            options.beyondOrkige = joined(options.beyondOrkige, { key })
        end
    end
    return options
end
