-- Reads the project's files. The staged project is the working folder.
local M = {}

---@param path string
---@return string?
function M.read(path)
    local file = io.open(path, "rb")
    local text = file and file:read("*a")
    if file then file:close() end
    return text
end

---@param path string
---@param bytes string
function M.write(path, bytes)
    local file = assert(io.open(path, "wb"))
    assert(file:write(bytes))
    assert(file:close())
end

--- Compiles a file, or raises an error.
---@param path string
---@return Factory
function M.load(path)
    local chunk, problem = loadfile(path)
    if not chunk then error(problem, 0) end
    return function(globals) return setfenv(chunk, globals) end
end

return M
