-- Stubs drawing, below LÖVE: OpenGL is told to render only if a query has counted a pixel, and that query is empty. So
-- love.graphics still checks its arguments and keeps its state, and the game cannot tell, unless it reads pixels back.
local window = require("love.window")

local ffi = _G.require("ffi")

ffi.cdef([[
void* testd_gl(const char*) __asm__("SDL_GL_GetProcAddress");
void* testd_window(void) __asm__("SDL_GL_GetCurrentWindow");
void* testd_context(void) __asm__("SDL_GL_GetCurrentContext");
int testd_make_current(void*, void*) __asm__("SDL_GL_MakeCurrent");
]])

local SAMPLES_PASSED, QUERY_WAIT = 0x8914, 0x8E13

local M = {}

--- The frame that is being played, from 1.
M.frame = 1
M.isReal = true

--- For each canvas, the stubbed frames that drew to it since it was last cleared.
---@type table<userdata, table<integer, true>>
local missed = setmetatable({}, { __mode = "k" })
--- The same, for the canvases that have been drawn in this frame.
---@type table<integer, true>
local used = {}

--- Is called when the game reads pixels that it would have got from these frames.
---@type fun(frames: integer[])
M.onReadBack = nil

---@param name string
---@param parameters string
---@return function
local function gl(name, parameters) return ffi.cast("void (*)(" .. parameters .. ")", ffi.C.testd_gl(name)) end

--- Call this in a new process. EGL notices a `fork`, and forgets which context was current.
function M.reattach()
    local real, context = ffi.C.testd_window(), ffi.C.testd_context()
    ffi.C.testd_make_current(real, nil)
    assert(ffi.C.testd_make_current(real, context) == 0, "OpenGL does not work in a forked process")
end

--- Call this between two frames.
---@param isReal boolean
local function setReal(isReal)
    if isReal == M.isReal then return end
    M.isReal = isReal
    if isReal then
        gl("glEndConditionalRender", "void")()
        return window.realize()
    end
    local query = ffi.new("unsigned[1]")
    gl("glGenQueries", "int, unsigned*")(1, query)
    gl("glBeginQuery", "unsigned, unsigned")(SAMPLES_PASSED, query[0])
    gl("glEndQuery", "unsigned")(SAMPLES_PASSED)
    gl("glBeginConditionalRender", "unsigned, unsigned")(query[0], QUERY_WAIT)
end

---@param frame integer
---@param isReal boolean
function M.beginFrame(frame, isReal)
    M.frame = frame
    if next(used) then used = {} end
    setReal(isReal)
end

--- Returns the stubbed frames that a picture of this frame may depend on. One may be there twice.
---@return integer[]
function M.missedFrames()
    local frames = {}
    for frame in next, used do frames[#frames + 1] = frame end
    for _, set in next, missed do
        for frame in next, set do frames[#frames + 1] = frame end
    end
    return frames
end

--- Calls `visit` with each canvas in the arguments of love.graphics.setCanvas.
---@param targets any
---@param visit fun(canvas: userdata)
local function eachCanvas(targets, visit)
    if type(targets) == "userdata" then return visit(targets) end
    if type(targets) ~= "table" then return end
    for _, each in next, targets do eachCanvas(each, visit) end
end

---@param canvas userdata
local function noteTarget(canvas)
    if M.isReal then return end
    missed[canvas] = missed[canvas] or {}
    missed[canvas][M.frame] = true
end

---@param canvas userdata
local function noteCleared(canvas) missed[canvas] = not M.isReal and { [M.frame] = true } or nil end

--- Has `before` called with the arguments of a function, whose errors still name the caller's line.
---@param holder table
---@param name string
---@param before function
function M.watch(holder, name, before)
    local original = holder[name]
    holder[name] = function(...)
        before(...)
        return original(...)
    end
end

function M.install()
    local graphics, Canvas = _G.love.graphics, debug.getregistry().Canvas
    local getCanvas, getScissor = graphics.getCanvas, graphics.getScissor
    function window.onChange()
        if M.isReal then window.realize() end
    end
    M.watch(graphics, "setCanvas", function(...) eachCanvas({ ... }, noteTarget) end)
    M.watch(Canvas, "renderTo", noteTarget)
    M.watch(graphics, "clear", function(first)
        if first ~= false and not getScissor() then eachCanvas({ getCanvas() }, noteCleared) end
    end)
    M.watch(graphics, "draw", function(drawable)
        if not M.isReal or not missed[drawable or M] then return end
        for frame in next, missed[drawable] do used[frame] = true end
    end)
    M.watch(Canvas, "newImageData", function(canvas)
        if missed[canvas] then M.onReadBack(M.missedFrames()) end
    end)
    M.watch(graphics, "captureScreenshot", function()
        local frames = M.missedFrames()
        if not M.isReal then frames[#frames + 1] = M.frame end
        if frames[1] then M.onReadBack(frames) end
    end)
end

return M
