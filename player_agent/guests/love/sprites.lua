-- Most of a frame's calls draw an image at some numbers. In a stubbed frame such a call does not go to LÖVE, provided
-- that it could neither fail there nor change anything that the game can read.
local drawing = require("love.drawing")
local files = require("love.files")

local type = type

local M = {}

--- "Image" or "Quad" for an object that LÖVE would accept as one, and false for any other.
---@type table<userdata, string|false>
local kinds = setmetatable({}, { __mode = "k" })
--- The last frame in which a shader may have been active, and the last in which that was looked up. A shader can
--- refuse an image.
local shadedFrame, checkedFrame = 0, 0

--- Raises an error for an object that has been released.
---@param object any
---@return string|false
local function classify(object)
    local kind = object:type()
    return (kind == "Image" and object:getTextureType() == "2d" or kind == "Quad" and object:getViewport()) and kind
end

---@param value any
---@return string|false
local function kindOf(value)
    if type(value) ~= "userdata" then return false end
    if kinds[value] == nil then
        local returned, kind = pcall(classify, value)
        kinds[value] = returned and kind
    end
    return kinds[value]
end

---@param value any
---@return boolean
local function isOptional(value) return value == nil or type(value) == "number" end

--- Whether these are a position, and then perhaps a rotation, a scale, an origin and a shear.
---@return boolean
local function isPlacement(x, y, r, sx, sy, ox, oy, kx, ky)
    return type(x) == "number" and isOptional(y) and isOptional(r) and isOptional(sx) and isOptional(sy)
        and isOptional(ox) and isOptional(oy) and isOptional(kx) and isOptional(ky)
end

---@param drawable any
---@param first any
---@param ... any
---@return boolean
local function isSprite(drawable, first, ...)
    if kindOf(drawable) ~= "Image" then return false end
    if kindOf(first) == "Quad" then return isPlacement(...) end
    return isPlacement(first, ...)
end

--- Call this before anything else wraps love.graphics.draw.
---@param scripts string[]
function M.install(scripts)
    -- That function counts the calls.
    for _, path in ipairs(scripts) do
        if string.find(files.read(path) or "", "getStats", 1, true) then return end
    end
    local graphics = _G.love.graphics
    local draw, getShader = graphics.draw, graphics.getShader
    for _, name in ipairs({ "Image", "Quad" }) do
        drawing.watch(debug.getregistry()[name], "release", function(object) kinds[object or M] = nil end)
    end
    drawing.watch(graphics, "setShader", function() shadedFrame = drawing.frame end)
    function graphics.draw(...)
        local frame = drawing.frame
        if checkedFrame ~= frame then checkedFrame, shadedFrame = frame, getShader() and frame or shadedFrame end
        if drawing.isReal or shadedFrame == frame or not isSprite(...) then return draw(...) end
    end
end

return M
