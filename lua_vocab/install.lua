-- Puts the vocabulary together, for every Lua state. What most tests never need is required where it is used.
local native = require("native")

local next = next

--- What a test's body and its hooks are given.
---@class Verbs: Assertions, Waits, Input, Outcomes, Doubles

--- Sets the declarations in a test file's environment, and returns `t`.
---@param environment table
---@return Verbs
return function(environment)
    for name, declare in next, require("declarations") do environment[name] = native.verb(declare) end
    environment.wait, environment.waitFrames, environment.waitUntil = native.wait, native.waitFrames, native.waitUntil

    local t = {}
    for _, module in next, { "assertions", "waits", "input", "outcomes" } do
        for name, verb in next, require(module) do t[name] = native.verb(verb) end
    end
    for _, name in next, { "stub", "spy" } do
        t[name] = native.verb(function(...) return require("doubles")[name](...) end)
    end
    for name, verb in next, require("host") do t[name] = verb end
    return t
end
