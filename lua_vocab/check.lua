-- Declares the tests that `check` has for one of the game's files: one for each error in it, one that carries its
-- warnings, and for a scene one that plays it.
local levelOf = require("levels")
local native = require("native")

---@class Finding
---@field name string its line and its rule
---@field text string
---@field isError boolean

local helpers = native.helpers

--- Reports what the engine has found in a scene that has played.
local function reportPlay()
    local errors = {}
    for _, finding in ipairs(helpers.endPlayCheck()) do
        if finding.isError then errors[#errors + 1] = finding.text else native.warn(finding.text) end
    end
    if #errors > 0 then error(table.concat(errors, "\n"), 0) end
end

---@param environment table
---@param file string
---@param frames integer
local function declarePlay(environment, file, frames)
    local options = { scene = file, frames = frames + 1, level = levelOf(environment, file) }
    local isCutShort = false
    environment.afterEach(function() if isCutShort and native.canWait() then reportPlay() end end)
    environment.test("plays", options, function(t)
        isCutShort = true
        for _ = 2, frames do
            helpers.checkPoses()
            t.waitFrames(1)
        end
        isCutShort = false
        reportPlay()
    end)
    native.watchErrors(helpers.noteCaught, require("errors").text)
end

---@param environment table
---@param file string
---@param frames integer
---@param screen table<string, string>
---@param isFirstScreen boolean under --matrix, only the first pass reports what no screen changes
return function(environment, file, frames, screen, isFirstScreen)
    if not helpers.checkFile then error("only the headless engine can check a project", 0) end
    local findings, canPlay = helpers.checkFile(file, screen, isFirstScreen)
    local warnings, hasError = {}, false
    for _, finding in ipairs(findings --[=[@as Finding[]]=]) do
        if finding.isError then
            hasError = true
            environment.test(finding.name, function() error(finding.text, 0) end)
        else
            warnings[#warnings + 1] = finding.text
        end
    end
    if #warnings > 0 or not hasError and (isFirstScreen or string.find(file, "%.oui$")) then
        environment.test("is read", function()
            for _, text in ipairs(warnings) do native.warn(text) end
        end)
    end
    if canPlay then declarePlay(environment, file, frames) end
end
