-- The game's save folder. The bridge empties it for each process, and this keeps frameless tests apart.
local copyOf = require("common.copy_of")

local M = {}

---@type table
local filesystem

function M.install() filesystem = copyOf(_G.love.filesystem) end

--- Calls `visit` with each file and folder that is in the save folder, a folder after its content.
---@param folder string "" or a path that ends in a slash
---@param visit fun(path: string, isFolder: boolean)
local function walk(folder, visit)
    local root = filesystem.getSaveDirectory() .. "/"
    local listed = io.open(root .. folder)
    if not listed then return end
    listed:close()
    for _, name in ipairs(filesystem.getDirectoryItems(folder)) do
        local file = io.open(root .. folder .. name)
        if file then
            local isFolder = select(2, file:read(0)) ~= nil
            file:close()
            if isFolder then walk(folder .. name .. "/", visit) end
            visit(folder .. name, isFolder)
        end
    end
end

---@param contents table<string, any> the text of each file, or true for a folder
local function write(contents)
    for path, content in next, contents do
        filesystem.createDirectory(content == true and path or string.match(path, "^(.*)/") or "")
        if content ~= true and not filesystem.write(path, content) then
            error("the option save cannot write the file '" .. path .. "'", 0)
        end
    end
end

--- Adds the files of the option `save`. Returns a function that puts the folder back as it was before.
---@param files table<string, any>
---@return fun()
function M.apply(files)
    local before, texts = {}, {}
    walk("", function(path, isFolder)
        before[path] = isFolder or require("love.files").read(filesystem.getSaveDirectory() .. "/" .. path)
    end)
    for path, value in next, files do texts[path] = tostring(value) end
    write(texts)
    return function()
        walk("", function(path) filesystem.remove(path) end)
        write(before)
    end
end

return M
