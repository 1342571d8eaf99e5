-- A virtual window on a virtual desktop. Changing the real one is slow, so that waits until a frame is really drawn.
local events = require("love.events")
local fakes = require("love.fakes")

local returning = fakes.returning

local DESKTOP_WIDTH, DESKTOP_HEIGHT = 1280, 720

local M = {}

--- What the game has asked for.
---@class WindowMode
---@field width integer
---@field height integer
---@field flags table

---@type WindowMode, WindowMode
local mode, firstMode
--- The test's option `window`, which the game cannot change.
---@type integer?, integer?
local fixedWidth, fixedHeight
---@type function, string?
local setRealMode, realMode

--- Is called when the game has changed the mode.
---@type fun()
M.onChange = nil

---@return integer width
---@return integer height
function M.size()
    local isFull = mode.flags.fullscreen
    return fixedWidth or (isFull or mode.width == 0) and DESKTOP_WIDTH or mode.width,
        fixedHeight or (isFull or mode.height == 0) and DESKTOP_HEIGHT or mode.height
end

--- Makes the real window like the virtual one. That empties every canvas, as love.window.setMode does.
function M.realize()
    local width, height = M.size()
    local flags = mode.flags
    local wanted = table.concat({ width, height, flags.msaa or 0, flags.depth or 0 }, " ")
    if wanted == realMode then return end
    assert(setRealMode(width, height, { vsync = 0, msaa = flags.msaa, depth = flags.depth }))
    realMode = wanted
end

---@param base table
---@param flags table?
---@return table
local function merged(base, flags)
    local all = {}
    for _, each in ipairs({ base, flags or {} }) do
        for name, value in next, each do all[name] = value end
    end
    return all
end

local USUAL_FLAGS = {
    fullscreen = false, fullscreentype = "desktop", vsync = 1, msaa = 0, stencil = true, depth = 0, resizable = false,
    borderless = false, centered = true, display = 1, minwidth = 1, minheight = 1, highdpi = false, usedpiscale = true,
    refreshrate = 60, x = 0, y = 0,
}

--- A game that gets another size than it asked for is told so.
local function announce()
    local width, height = M.size()
    if width ~= mode.width or height ~= mode.height then events.push("resize", width, height) end
    M.onChange()
end

---@param width integer
---@param height integer
---@param flags table?
---@return true
local function setMode(width, height, flags)
    mode = { width = math.floor(width), height = math.floor(height), flags = merged(USUAL_FLAGS, flags) }
    announce()
    return true
end

--- Returns to the mode of conf.lua.
---@param size string? the option `window`; by default it stays as it was
function M.reset(size)
    if size then
        local width, height = string.match(size, "^(%d+)x(%d+)$")
        fixedWidth, fixedHeight = tonumber(width) --[[@as integer?]], tonumber(height) --[[@as integer?]]
    end
    mode = firstMode
    announce()
end

---@param graphics table
local function installInGraphics(graphics)
    local newCanvas = graphics.newCanvas
    function graphics.getWidth() return (M.size()) end
    function graphics.getHeight() return (select(2, M.size())) end
    graphics.getPixelWidth, graphics.getPixelHeight = graphics.getWidth, graphics.getHeight
    graphics.getDimensions, graphics.getPixelDimensions = M.size, M.size
    function graphics.newCanvas(width, height, ...)
        local usualWidth, usualHeight = M.size()
        return newCanvas(width or usualWidth, height or usualHeight, ...)
    end
end

--- Opens the real window, or raises an error.
---@param config table the `window` of conf.lua
function M.install(config)
    local window, flags = _G.love.window, merged(USUAL_FLAGS, config)
    flags.width, flags.height, flags.title, flags.icon = nil, nil, nil, nil
    mode = { width = config.width or 800, height = config.height or 600, flags = flags }
    firstMode, setRealMode = mode, window.setMode
    M.realize()
    installInGraphics(_G.love.graphics)

    window.setMode = setMode
    function window.getMode()
        local width, height = M.size()
        return width, height, merged(mode.flags)
    end
    function window.updateMode(width, height, more)
        if type(width) == "table" then width, height, more = mode.width, mode.height, width end
        return setMode(width, height, merged(mode.flags, more))
    end
    function window.getFullscreen() return mode.flags.fullscreen, mode.flags.fullscreentype end
    function window.setFullscreen(isFull, kind)
        if isFull == mode.flags.fullscreen then return true end
        setMode(mode.width, mode.height, merged(mode.flags, { fullscreen = isFull, fullscreentype = kind }))
        if not isFull then events.push("resize", M.size()) end
        return true
    end
    function window.getSafeArea() return 0, 0, M.size() end
    function window.getFullscreenModes() return { { width = DESKTOP_WIDTH, height = DESKTOP_HEIGHT } } end
    function window.showMessageBox(title, message, buttons)
        _G.print(string.format("message box: %s: %s", title, message))
        return type(buttons) == "table" and (buttons.enterbutton or 1) or true
    end
    window.getDesktopDimensions = returning(DESKTOP_WIDTH, DESKTOP_HEIGHT)
    window.hasFocus, window.hasMouseFocus, window.isVisible = returning(true), returning(true), returning(true)
    for _, name in ipairs({ "close", "minimize", "maximize", "restore" }) do window[name] = returning() end
    fakes.addSettings(window, { getVSync = { 1 }, getPosition = { 0, 0, 1 } })
end

return M
