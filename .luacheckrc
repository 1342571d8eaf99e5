std = "lua54"
max_line_length = 120

-- The engine's globals are the sections of the API reference, and the names under "globals" there.
local engine = { "wait", "waitFrames", "waitUntil" }
local section
for line in io.lines("docs/api.md") do
    section = line:match("^## (%S+)") or section
    if section == "globals" then
        for name in line:gmatch("`(%a+)%(") do engine[#engine + 1] = name end
    elseif line:find("^## ") and section ~= "t" and section ~= "self" then
        engine[#engine + 1] = section
    end
end
stds.engine = { read_globals = engine, globals = { "shared" } }
stds.hooks = {
    globals = { "properties", "init", "update", "shutdown", "onContactBegin", "onContactEnd" },
}
stds.tests = { read_globals = { "test", "it", "describe", "beforeAll", "beforeEach", "afterEach", "afterAll" } }

for _, folder in ipairs({ "projects/**", "integration/**", "lua_vocab/tests" }) do
    -- A script's own functions are globals of its environment, which tests call as methods.
    files[folder .. "/scripts/**/*.lua"] = { std = "lua54+engine+hooks", allow_defined_top = true, ignore = { "131" } }
    files[folder .. "/tests/**/*.lua"] = { std = "lua54+engine+tests" }
end

files["integration/stand_in"] = { std = "lua54+engine" }
files["player_agent/guests/orkige"] = { std = "lua54+engine" }
files["player_agent/guests/love"] = { std = "luajit+love" }

-- LÖVE games keep their state in globals, which their tests read.
for _, folder in ipairs({ "projects/orchard", "integration/love", "lua_vocab/starter/love" }) do
    local rules = { std = "luajit+love+tests", ignore = { "111", "112", "113", "131" } }
    files[folder], files[folder .. "/**/tests/**/*.lua"] = rules, rules
end
files["projects/orchard/spec"] = { std = "luajit+love+busted" }

-- Odd on purpose: these pin how stray globals and nil values behave.
files["integration/conformance"] = { ignore = { "111", "113", "221", "143", "212" } }

-- The probes stay as they were when Orkige's player ran them, with their long lines and unused locals.
files["integration/conformance/probes"] = { ignore = { "211", "631" } }
-- These try Lua 5.5's syntax, which luacheck cannot parse.
exclude_files = { "integration/conformance/probes/tests/syntax" }

-- Wrong on purpose: these are the mistakes that a run must report.
files["lua_vocab/tests"] = { ignore = { "113", "221" } }

files["lua_vocab/starter/example.test.lua"] = { std = "lua54+engine+tests" }
-- Definitions for editors: globals and parameters that nothing here uses.
files["lua_vocab/starter/vocabulary.lua"] = { allow_defined_top = true, ignore = { "131", "212", "241" } }
files["lua_vocab/starter/engine.lua"] = { allow_defined_top = true, ignore = { "131", "631" } }
