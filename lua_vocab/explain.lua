-- Writes the details of a failure: what its line or its condition read, and the locals of the calls that led to it.
local errors = require("errors")
local native = require("native")
local render = require("render")

local ipairs, type = ipairs, type
local concat = table.concat
local find, format, gsub = string.find, string.format, string.gsub

local MOST_LOCALS, MOST_LINES_OF_A_CALL = 12, 10
local IS_CHECK = { truthy = true, falsy = true, assert = true }

---@class StackFrame
---@field file string
---@field line integer
---@field fn function
---@field locals Variable[]

--- How one value has gone through a wait.
---@class Course
---@field text string
---@field since integer
---@field before string?

--- The wait that is being sampled.
---@type { condition: function?, frame: integer?, courses: table<string, Course> }
local wait = { courses = {} }

local M = {}

--- A function that the next error is about, such as the check of a t.always.
---@type function?
M.subject = nil

---@param title string
---@param lines string[]
---@return string
local function section(title, lines) return lines[1] and title .. ":\n  " .. concat(lines, "\n  ") .. "\n" or "" end

---@param variables Variable[]
---@return string[]
local function linesOf(variables)
    local lines = {}
    for place, each in ipairs(variables) do lines[place] = each[1] .. " = " .. render.brief(each[2]) end
    return lines
end

--- The frame's line, and as many more as it takes to close its parentheses.
---@param frame StackFrame
---@return string
local function statementAt(frame)
    local source = ""
    for line = frame.line, frame.line + MOST_LINES_OF_A_CALL do
        source = source .. native.sourceLine(frame.file, line)
        if not find(gsub(source, "%b()", ""), "(", 1, true) then break end
    end
    return source
end

--- The other assertions show their values by themselves.
---@param message string
---@param frame StackFrame
---@return Variable[]
local function operandsAt(message, frame)
    local source = statementAt(frame)
    if not errors.fault(message) then
        local arguments = ""
        for name, at in string.gmatch(source, "([%w_]+)%s*%f[(]()") do
            arguments = arguments .. (IS_CHECK[name] and string.match(source, "^%b()", at) or "")
        end
        source = arguments
    end
    if source == "" then return {} end
    return require("reads").ofStatement(source, frame.fn, frame.locals, errors.isTestCode(frame.file))
end

---@param frame StackFrame
---@param shown Variable[] those that need not be shown again
---@return string
local function localsOf(frame, shown)
    local isShown, kept = { _ = true }, {}
    for _, each in ipairs(shown) do isShown[each[1]] = true end
    for _, each in ipairs(frame.locals) do
        local tells = type(each[2]) ~= "function" and not rawequal(each[2], native.verbs) and not isShown[each[1]]
        if tells then kept[#kept + 1] = each end
    end
    -- The latest are the nearest to the error.
    while #kept > MOST_LOCALS do table.remove(kept, 1) end
    return section(format("locals at %s:%d", frame.file, frame.line), linesOf(kept))
end

---@param message string
---@param frames StackFrame[] innermost first
---@return string
function M.forError(message, frames)
    local subject = M.subject
    M.subject = nil
    if subject then return section("the check read", linesOf(require("reads").ofFunction(subject))) end
    local operands = frames[1] and operandsAt(message, frames[1]) or {}
    local parts = { section("values on that line", linesOf(operands)) }
    for place, frame in ipairs(frames) do parts[place + 1] = localsOf(frame, place == 1 and operands or {}) end
    return concat(parts)
end

--- Notes the values that a wait's condition reads in this frame, and returns their names.
---@param condition function
---@return string[]
function M.sample(condition)
    local frame, names = native.frame(), {}
    if condition ~= wait.condition or frame > wait.frame + 1 then wait = { condition = condition, courses = {} } end
    wait.frame = frame
    for place, each in ipairs(require("reads").ofFunction(condition)) do
        local text, course = render.brief(each[2]), wait.courses[each[1]]
        if not course or course.text ~= text then
            wait.courses[each[1]] = { text = text, since = frame, before = course and course.text }
        end
        names[place] = each[1]
    end
    return names
end

--- Call this when a wait gives up.
---@param condition function
---@return string
function M.forWait(condition)
    local lines = {}
    for place, name in ipairs(M.sample(condition)) do
        local course = wait.courses[name]
        local history = course.before and format(" since frame %d, and %s before", course.since, course.before)
            or course.since < wait.frame and format(", unchanged since frame %d", course.since)
        lines[place] = name .. " = " .. course.text .. (history or "")
    end
    return section("the condition read", lines)
end

return M
