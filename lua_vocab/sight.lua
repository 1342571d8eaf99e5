-- What a user can see and reach of the GUI. The engine says where its widgets are, and the rules are here.
local native = require("native")
local report = require("report")

local ipairs, max, min = ipairs, math.max, math.min
local format = string.format

--- In the window's pixels, from its top left corner.
---@class Rect
---@field x number
---@field y number
---@field width number
---@field height number
---@field id string?

---@class WidgetView: Rect
---@field id string
---@field role "text"|"decor"|"control"|"stepper"|"view"|"scrim"
---@field z integer
---@field order integer on one layer, a widget is drawn over those with a lower number
---@field alpha number
---@field ancestors string[]
---@field hidden string? why it is not drawn
---@field obstacle string? why it takes no click, wherever it is
---@field isUnderModal boolean
---@field clip Rect? the scroll view that it is drawn in
---@field pin Rect? a slider's
---@field measure fun()? if the rectangle is only a guess, this ends the test as one that the engine cannot run

--- A widget with this much alpha hides what is behind it, and one with less than the second cannot be seen.
local OPAQUE, FAINTEST = 0.9, 0.05
--- The places in a widget that are tried, as fractions of its size on each axis.
local SAMPLES = { 0.5, 0.3, 0.7, 0.1, 0.9 }

local M = {}

--- Calls one of the engine's helpers for `verb`. An error from it means that the verb was used wrongly.
---@param verb string
---@param helper string
---@param ... any
---@return any ...
function M.ask(verb, helper, ...)
    if not native.helpers[helper] then report.misuse("this player's engine has no t." .. verb) end
    return report.callEngine(native.helpers[helper], ...)
end

---@param verb string
---@return Rect window
---@return Rect safeArea
function M.window(verb)
    local width, height, left, top, right, bottom = M.ask(verb, "window")
    return { x = 0, y = 0, width = width, height = height },
        { x = left, y = top, width = width - left - right, height = height - top - bottom }
end

---@param rect Rect
---@return string
function M.show(rect) return format("%gx%g at %g, %g", rect.width, rect.height, rect.x, rect.y) end

--- Returns nil unless the two share an area.
---@param a Rect
---@param b Rect
---@return Rect?
function M.overlap(a, b)
    local x, y = max(a.x, b.x), max(a.y, b.y)
    local width, height = min(a.x + a.width, b.x + b.width) - x, min(a.y + a.height, b.y + b.height) - y
    return width > 0 and height > 0 and { x = x, y = y, width = width, height = height } or nil
end

---@param view WidgetView
---@param ancestor Rect
---@return boolean
function M.isWithin(view, ancestor)
    for _, id in ipairs(view.ancestors) do
        if id == ancestor.id then return true end
    end
    return view.id == ancestor.id
end

--- The part of the widget that its scroll view leaves.
---@param view WidgetView
---@return Rect?
function M.unclipped(view) return M.overlap(view, view.clip or view) end

---@param other WidgetView
---@param view WidgetView
---@param forInput boolean whether a control counts however faint it is, since it would get the click too
---@return boolean
local function covers(other, view, forInput)
    if other.hidden or other.role == "text" or other.role == "view" or other.role == "scrim" then return false end
    if M.isWithin(other, view) or other.z < view.z then return false end
    -- A layer draws all of its text last.
    if other.z == view.z and (other.order < view.order or view.role == "text") then return false end
    return other.alpha >= OPAQUE or forInput and not other.obstacle
end

--- Returns a point of `part` that is on the screen and not covered, or else why there is none.
---@param verb string
---@param view WidgetView
---@param part Rect? the whole widget by default
---@param forInput boolean?
---@return number? x
---@return number|string y
function M.freePoint(verb, view, part, forInput)
    local window = M.window(verb)
    local area = M.overlap(part or view, view)
    if not area then return nil, "it has no area: it is " .. M.show(view) end
    area = M.overlap(area, view.clip or area)
    if not area then
        local text = "it is clipped by '%s': it is %s, and that shows %s; scroll to it first, as with t.drag"
        return nil, format(text, view.clip.id, M.show(view), M.show(view.clip))
    end
    area = M.overlap(area --[[@as Rect]], window)
    if not area then
        return nil, format("it is off the screen: it is %s, and the window is %gx%g", M.show(view), window.width,
            window.height)
    end
    local above = {}
    for _, other in ipairs(M.ask(verb, "viewsIn", area.x, area.y, area.width, area.height)) do
        local shown = covers(other, view, forInput or false) and M.unclipped(other)
        if shown then above[#above + 1], shown.id = shown, other.id end
    end
    local first
    for _, down in ipairs(SAMPLES) do
        for _, across in ipairs(SAMPLES) do
            local x, y, cover = area.x + area.width * across, area.y + area.height * down, nil
            for _, rect in ipairs(above) do
                if x >= rect.x and x <= rect.x + rect.width and y >= rect.y and y <= rect.y + rect.height then
                    cover = rect
                end
            end
            if not cover then return x, y end
            first = first or cover
        end
    end
    return nil, format("it is covered by '%s', which is %s", first.id, M.show(first))
end

--- Returns why a user cannot see any of the widget, if that is so.
---@param verb string
---@param view WidgetView
---@return string?
function M.whyUnseen(verb, view)
    if view.hidden then return view.hidden end
    if view.alpha < FAINTEST then return "it is transparent, or scaled to nothing" end
    local x, why = M.freePoint(verb, view)
    return not x and why --[[@as string]] or nil
end

--- Returns where a user would press the widget, or raises an error if there is no such place.
---@param verb string
---@param id string
---@param intent "press"|"pick"|"grab"|"reach" a press works a stepper's arrow, and a grab takes a slider's pin
---@return number x
---@return number y
---@return WidgetView
function M.aim(verb, id, intent)
    local view = M.ask(verb, "viewOf", id, verb) --[[@as WidgetView]]
    local isPassive = view.role == "text" or view.role == "decor"
    local why, part = view.obstacle, intent == "grab" and view.pin or nil
    -- A game can poll the pointer, so any widget can mark a place for a gesture.
    if intent == "reach" or isPassive and verb ~= "click" then why = view.hidden end
    if intent == "press" and view.role == "stepper" then
        local inset = math.floor(view.height * 0.12)
        part = { x = view.x + view.width - inset - 3, y = view.y + inset, width = 2, height = view.height - 2 * inset }
    end
    local x, y
    if not why then x, y = M.freePoint(verb, view, part, intent ~= "reach") end
    if not x then report.misuse(format('t.%s("%s"): %s', verb, id, why or y)) end
    return x --[[@as number]], y --[[@as number]], view
end

return M
