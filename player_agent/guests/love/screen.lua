-- What a frame shows, as far as its calls tell: its texts, and a digest of where things were drawn. The order of the
-- calls does not count.
local drawing = require("love.drawing")

local byte, floor, type = string.byte, math.floor, type

local PRIME = 2147483647
local SHAPES = { "draw", "rectangle", "circle", "ellipse", "arc", "line", "polygon", "points", "translate", "setColor" }

local M = {}

--- These are of the last whole frame.
M.texts, M.digest = {}, 0
--- A digest of all frames so far.
M.history = 0

local texts, sum = {}, 0
--- The hashes of the texts of this frame and of the one before, which are mostly the same.
---@type table<string, integer>, table<string, integer>
local hashes, earlierHashes = {}, {}

---@param value any
---@return number
local function number(value) return type(value) == "number" and value or 0 end

local function noteShape(a, b, c, d, e)
    local mixed = floor(16 * (3 * number(a) + 5 * number(b) + 7 * number(c) + 11 * number(d) + 13 * number(e))) % 65521
    sum = sum + (mixed == mixed and mixed * mixed + 1 or 2)
end

---@param text string
---@param hash integer?
---@return integer
function M.hashOf(text, hash)
    hash = hash or 1
    for index = 1, #text do hash = (hash * 48271 + byte(text, index)) % PRIME end
    return hash
end

--- A text may be a list of colours and strings.
local function noteText(text, x, y)
    if type(text) == "table" then
        local parts = {}
        for _, part in ipairs(text) do parts[#parts + 1] = type(part) ~= "table" and tostring(part) or nil end
        text = table.concat(parts)
    end
    if type(text) ~= "string" and type(text) ~= "number" then return end
    text = tostring(text)
    texts[#texts + 1], hashes[text] = text, earlierHashes[text] or M.hashOf(text)
    noteShape(hashes[text], x, y)
end

function M.endFrame()
    M.texts, M.digest, texts, sum = texts, sum % PRIME, {}, 0
    hashes, earlierHashes = {}, hashes
    M.history = (M.history * 48271 + M.digest + 1) % PRIME
end

--- Returns the texts of the last frame, sorted and each once.
---@return string
function M.allText()
    local sorted, isListed = {}, {}
    for _, text in ipairs(M.texts) do
        sorted[#sorted + 1], isListed[text] = not isListed[text] and text or nil, true
    end
    table.sort(sorted)
    return table.concat(sorted, " | ")
end

---@param wanted string
---@return boolean
function M.shows(wanted)
    for _, text in ipairs(M.texts) do
        if string.find(text, wanted, 1, true) then return true end
    end
    return false
end

function M.install()
    local graphics = _G.love.graphics
    for _, name in ipairs(SHAPES) do drawing.watch(graphics, name, noteShape) end
    drawing.watch(graphics, "print", noteText)
    drawing.watch(graphics, "printf", noteText)
end

return M
