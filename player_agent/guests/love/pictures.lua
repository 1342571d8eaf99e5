-- Screenshots. Only their frames are really drawn. If a canvas lacks what a stubbed frame drew to it, the bridge plays
-- the test again with that frame drawn too.
local Session = require("common.session")
local channel = require("common.channel")
local drawing = require("love.drawing")
local files = require("love.files")
local process = require("love.process")

local ffi = _G.require("ffi")

local M = {}

---@type string
local folder
---@type function, function, function, function
local capture, present, newImageData, newFileData
local written = 0

--- The frames to draw, or true for all.
---@type table<integer, true>|true
local drawn = true
local keepsEach, isRequested = false, false
--- The last frame that was presented, its picture if it has one, and the frames that this picture lacks.
---@type integer?, any, integer[]
local shownFrame, picture, lacking = nil, nil, {}

--- Ends this try at the test.
---@param frames integer[]
local function redraw(frames)
    channel.send("redraw", { frames = frames, isNeeded = true })
    process.exit()
end

---@param command RunCommand
function M.plan(command)
    drawn, keepsEach = command.drawsAll or {}, command.picture or false
    for _, frame in ipairs(drawn ~= true and command.drawn or {}) do drawn[frame] = true end
end

---@param frame integer
function M.beginFrame(frame) drawing.beginFrame(frame, drawn == true or drawn[frame] or isRequested) end

--- Has the next frame drawn and kept.
function M.request() isRequested = true end

--- Shows the frame.
function M.present()
    if picture then picture:release() end
    shownFrame, picture = drawing.frame, nil
    if drawing.isReal and (isRequested or keepsEach) then
        lacking = drawing.missedFrames()
        capture(function(image) picture = image end)
    end
    isRequested = false
    return present()
end

---@param image any
---@return string name
local function write(image)
    written = written + 1
    local name = "picture-" .. written .. ".png"
    files.write(folder .. "/" .. name, image:encode("png"):getString())
    return name
end

--- Writes the picture of the last frame, and returns the file's name.
---@param isOfFailure boolean
---@return string?
function M.take(isOfFailure)
    if not Session.current.playing then
        M.request()
        M.present()
    end
    if picture and not isOfFailure and lacking[1] then redraw(lacking) end
    if shownFrame and not picture and isOfFailure then
        local frames = drawing.missedFrames()
        frames[#frames + 1] = shownFrame
        channel.send("redraw", { frames = frames })
    end
    return picture and write(picture)
end

---@param image any
---@return any
local function bytesOf(image) return ffi.cast("uint8_t*", image:getPointer()) end

--- Counts the pixels that differ, and returns a faint copy of `stored` in which they are red.
---@param stored any
---@param tolerance number
---@return integer
---@return any
local function difference(stored, tolerance)
    local marked, count = newImageData(stored:getDimensions()), 0
    local old, new, out = bytesOf(stored), bytesOf(picture), bytesOf(marked)
    for at = 0, stored:getSize() - 4, 4 do
        local differs = math.max(math.abs(old[at] - new[at]), math.abs(old[at + 1] - new[at + 1]),
            math.abs(old[at + 2] - new[at + 2])) > tolerance
        local grey = differs and 0 or 170 + (old[at] + old[at + 1] + old[at + 2]) / 9
        out[at], out[at + 1], out[at + 2], out[at + 3] = differs and 255 or grey, grey, grey, 255
        count = count + (differs and 1 or 0)
    end
    return count, marked
end

--- Compares the last screenshot with a PNG file. Returns nothing if they are alike. Otherwise it returns how they
--- differ, and a function that adds the stored picture and the difference to the test's screenshots.
---@param png string
---@param tolerance number how far each of a pixel's colours may be off, from 0 to 255
---@param pixels number how many pixels may be further off
---@return string?
---@return fun(name: string)?
function M.compare(png, tolerance, pixels)
    local isImage, stored = pcall(newImageData, newFileData(png, "stored.png"))
    if not isImage or stored:getFormat() ~= "rgba8" then return "that is not a PNG file with 8 bits for each colour" end
    local problem, marked
    local width, height = picture:getDimensions()
    if width ~= stored:getWidth() or height ~= stored:getHeight() then
        problem = string.format("it is %dx%d, and the stored one is %dx%d", width, height, stored:getDimensions())
    else
        local count
        count, marked = difference(stored, tolerance)
        if count <= pixels then return nil end
        problem = string.format("%d of %d pixels differ", count, width * height)
    end
    return problem, function(name)
        local frame = Session.current.frame
        channel.send("screenshot", { name = name .. " (stored)", frame = frame, file = write(stored) })
        if not marked then return end
        channel.send("screenshot", { name = name .. " (difference)", frame = frame, file = write(marked) })
    end
end

---@return string? png of the last screenshot
function M.encoded() return picture and picture:encode("png"):getString() end

--- Call this before anything else wraps love.graphics.
---@param bridgesFolder string
function M.install(bridgesFolder)
    local love = _G.love
    folder, drawing.onReadBack = bridgesFolder, redraw
    capture, present = love.graphics.captureScreenshot, love.graphics.present
    newImageData, newFileData = love.image.newImageData, love.filesystem.newFileData
end

return M
