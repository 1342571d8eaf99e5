-- Compares with the files under tests/snapshots/. Only --update-snapshots writes one.
local native = require("native")
local report = require("report")

local find, format = string.find, string.format

local LARGEST_BYTES = 2 * 1024 * 1024
local UPDATE = "; if that is right, run with --update-snapshots"

---@class PictureOptions
---@field compare boolean? whether the picture must be like the stored one
---@field tolerance number? how far each of a pixel's colours may be off, from 0 to 255
---@field pixels number? how many pixels may be further off

local PICTURE_OPTIONS = { compare = "boolean", tolerance = "number", pixels = "number" }

local M = {}

--- Each window of --matrix has files of its own.
---@param verb string
---@param name string
---@param extension string
---@return string
local function pathOf(verb, name, extension)
    if #name > 200 or find("/" .. name .. "/", "/[./]") or find(name, "[%c\\:]") then
        report.misuse(format("t.%s: %q cannot be the name of a file under tests/snapshots/", verb, name))
    end
    local window = native.windowName and native.windowName()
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
            report.misuse(format("t.screenshot takes the options compare (true or false), tolerance and pixels (numbers), "
                .. "got %s", report.show(options)))
        end
    end
    if not options.compare and (options.tolerance or options.pixels) then
        report.misuse("t.screenshot: tolerance and pixels need compare = true")
    end
    return options.compare and pathOf("screenshot", name, "") ~= nil or false
end

--- Compares the screenshot that was just taken.
---@param name string
---@param options PictureOptions
function M.comparePicture(name, options)
    local helpers, path = native.helpers, pathOf("screenshot", name, ".png")
    if not helpers.comparePicture then
        local reason = "this engine cannot compare a screenshot with a stored one"
        report.warn(reason .. ", so the test was skipped")
        native.skip(reason)
    end
    local png, stored = helpers.encodePicture(), native.readSnapshot(path)
    if not png then report.fail(format("the game presented no frame for the screenshot '%s'", name)) end
    if #png > LARGEST_BYTES then report.misuse(format("t.screenshot: '%s' is over 2 MiB; use a smaller window", name)) end
    local problem, show = "there is no such file", nil
    if stored then problem, show = helpers.comparePicture(stored, options.tolerance or 0, options.pixels or 0) end
    if not problem or native.storeSnapshot(path, png) then return end
    if show then show(name) end
    report.fail(format("the screenshot '%s' is not like %s: %s", name, path, problem) .. UPDATE)
end

return M
