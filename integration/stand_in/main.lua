-- Starts the stand-in, and returns whether every test passed.
local native, root, scene, port = ...

-- The other modules get a copy of the globals and their tables, so that no stub or game can change what they call.
local own = { _G = _G }
for name, value in pairs(_G) do
    if type(value) == "table" and value ~= _G and name ~= "shared" then
        own[name] = {}
        for key, member in pairs(value) do own[name][key] = member end
    else
        own[name] = value
    end
end

local loaded = { native = native }
function own.require(name)
    loaded[name] = loaded[name] or own.assert(native.compile(native.moduleSource(name), "=" .. name, own))()
    return loaded[name]
end

own.require("bindings").install()
own.require("scripts").install()
own.require("errors").install(root)
return own.require("runner").run(root, scene, port)
