-- Compares with the files under tests/snapshots/. Only --update-snapshots writes one.
local native = require("native")
local report = require("report")

local find, format, gsub = string.find, string.format, string.gsub

local LARGEST_BYTES = 2 * 1024 * 1024
local UPDATE = "; if that is right, run with --update-snapshots"

---@class PictureOptions
---@field compare boolean? whether the picture must be like the stored one
---@field tolerance number? how far each of a pixel's colours may be off, from 0 to 255
---@field pixels number? how many pixels may be further off

local PICTURE_OPTIONS = { compare = "boolean", tolerance = "number", pixels = "number" }

local M = {}

---@param verb string
---@param name string
local function checkName(verb, name)
    if name == "" or #name > 200 or find("/" .. name .. "/", "/[./]") or find(name, "[%c\\:]") then
        report.misuse(format("t.%s: %q cannot be the name of a file under tests/snapshots/", verb, name))
    end
end

---@param verb string
---@param name string
---@param extension string
---@return string
local function pathOf(verb, name, extension)
    checkName(verb, name)
    -- Each window of --matrix has pictures of its own.
    local window = verb == "screenshot" and native.windowName and native.windowName()
    return "tests/snapshots/" .. name .. (window and "." .. window or "") .. extension
end

--- Returns whether the options ask for a comparison.
---@param name string
---@param options PictureOptions
---@return boolean
function M.checkOptions(name, options)
    report.expect(options, "table", "t.screenshot expects options such as { compare = true }")
    for key, value in next, options do
        if type(value) ~= PICTURE_OPTIONS[key] then
            report.misuse("t.screenshot takes the options compare (true or false), tolerance and pixels (numbers), got "
                .. report.show(options))
        end
    end
    if not options.compare and (options.tolerance or options.pixels) then
        report.misuse("t.screenshot: tolerance and pixels need compare = true")
    end
    if options.compare then checkName("screenshot", name) end
    return options.compare or false
end

--- Compares the screenshot that was just taken.
---@param name string
---@param options PictureOptions
function M.comparePicture(name, options)
    local helpers, path = native.helpers, pathOf("screenshot", name, ".png")
    if not helpers.comparePicture then
        report.unsupported("this engine cannot compare a screenshot with a stored one")
    end
    local png, stored = helpers.encodePicture(), native.readSnapshot(path)
    if not png then report.fail(format("the game presented no frame for the screenshot '%s'", name)) end
    if #png > LARGEST_BYTES then report.misuse("t.screenshot: '" .. name .. "' is over 2 MiB; use a smaller window") end
    local problem, show = "there is no such file", nil
    if stored then problem, show = helpers.comparePicture(stored, options.tolerance or 0, options.pixels or 0) end
    if not problem or native.storeSnapshot(path, png) then return end
    if show then show(name) end
    report.fail(format("the screenshot '%s' is not like %s: %s", name, path, problem) .. UPDATE)
end

--- Writes out all of a value, with each entry of a table on a line of its own.
---@param value any
---@param indent string
---@param open table<table, true> the tables that this one is inside
---@return string
local function spell(value, indent, open)
    local compare, render = require("compare"), require("render")
    value = compare.plain(value)
    -- Lua 5.4 tells 1 from 1.0, and LuaJIT does not.
    if type(value) == "number" then value = math.tointeger(value) or value end
    if type(value) == "function" then return "<function>" end
    if type(value) ~= "table" then return (gsub(render.value(value), "\\\n", "\\n")) end
    if open[value] then return "<cycle>" end
    open[value] = true
    local content, lines, inner = compare.content(value), {}, indent .. "    "
    local length, keys = render.keys(content)
    for place = 1, length + #keys do
        local key = place <= length and place or keys[place - length]
        local label = place <= length and "" or render.key(key) .. " = "
        lines[place] = inner .. label .. spell(rawget(content, key), inner, open) .. ",\n"
    end
    open[value] = nil
    return lines[1] and "{\n" .. table.concat(lines) .. indent .. "}" or "{}"
end

--- Editors and version control may add a byte order mark, change line endings, and add or remove the last newline.
---@param text string
---@return string[]
local function linesOf(text)
    local lines = {}
    text = gsub(gsub(gsub(text, "^\239\187\191", ""), "\r\n", "\n"), "\n$", "")
    for line in string.gmatch(text .. "\n", "([^\n]*)\n") do lines[#lines + 1] = line end
    return lines
end

---@param got string[]
---@param want string[]
---@return string?
local function firstDifference(got, want)
    ---@param line string?
    ---@return string
    local function shown(line) return line and report.show(line) or "the end of the text" end
    for line = 1, math.max(#got, #want) do
        if got[line] ~= want[line] then
            return format("at line %d, expected %s, got %s", line, shown(want[line]), shown(got[line]))
        end
    end
    return nil
end

--- Fails unless the value is like the file tests/snapshots/NAME.txt. A string is stored as it is.
---@param name string
---@param ... any the value
---@return true
function M.snapshot(name, ...)
    if type(name) ~= "string" or select("#", ...) == 0 then report.misuse("t.snapshot expects a name and a value") end
    local path, text = pathOf("snapshot", name, ".txt"), type((...)) == "string" and ... or spell((...), "", {})
    if #text > LARGEST_BYTES then report.misuse("t.snapshot: '" .. name .. "' is over 2 MiB; store less of it") end
    local stored = native.readSnapshot(path)
    ---@type string?
    local problem = "there is no such file"
    if stored then problem = firstDifference(linesOf(text), linesOf(stored)) end
    if stored and (find(stored, "^\255\254") or find(stored, "^\254\255")) then
        problem = "it is saved as UTF-16, and must be UTF-8"
    end
    if problem and not native.storeSnapshot(path, (gsub(text, "\n?$", "\n", 1))) then
        report.fail(format("the snapshot '%s' is not like %s: %s", name, path, problem) .. UPDATE)
    end
    return true
end

return M
