-- Runs a project's Lua files, which are read from disk each time.
local link = require("link")
local native = require("native")

local M = {}

--- Runs a file with `environment` as its globals. Returns true and its result, or false and a message.
function M.run(path, environment)
    local source = data.read(path)
    if not source then return false, "script file '" .. path .. "' not found" end
    local chunk, problem = native.compile(source, "@" .. path, setmetatable(environment, { __index = _G }))
    if not chunk then return false, problem end
    local ok, result = pcall(chunk)
    if ok then return true, result end
    link.breakOnError(tostring(result))
    return false, tostring(result)
end

--- For each environment, the libraries that it has required.
local libraries = setmetatable({}, { __mode = "k" })
local loading = {}

--- Implements script.require, for a caller with that environment at that line.
function M.require(environment, where, path)
    local function refuse(why) error(string.format("%sscript.require('%s'): %s", where, path, why), 0) end
    local loaded = libraries[environment] or {}
    libraries[environment] = loaded
    if loaded[path] ~= nil then return loaded[path] end
    if string.find(path, "^/") or string.find(path, "..", 1, true) then refuse("not a project-relative path") end
    if not string.find(path, "%.lua$") then refuse("a library must be a '.lua' file") end
    if loading[path] then refuse("circular library dependency") end
    loading[path] = true
    local ok, result = M.run(path, {})
    loading[path] = nil
    if not ok then refuse(result) end
    loaded[path] = result == nil or result
    return loaded[path]
end

return M
