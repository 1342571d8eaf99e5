-- Declares the single test that a smoke run has for each script and each scene.
local levelOf = require("levels")
local native = require("native")

---@param environment table
---@param file string
---@param frames integer
return function(environment, file, frames)
    local isScript = file:find("%.lua$")
    if isScript then environment.test("compiles", function() native.compile(file) end) end
    if not isScript or native.helpers.mainScene and file == native.helpers.mainScene() then
        environment.test("plays", { scene = file, frames = frames + 1, level = levelOf(environment, file) }, function(t)
            for _ = 2, frames do t.waitFrames(1) end
        end)
    end
end
