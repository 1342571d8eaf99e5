-- The verbs that read and check the GUI's layout. Each check takes the ids of widgets. With none, it takes all the text
-- and controls that are drawn and are not behind a modal.
local report = require("report")
local sight = require("sight")

local ipairs, select = ipairs, select
local concat, format = table.concat, string.format

--- How many faults a failure lists.
local MOST_LISTED = 10
local FAR = 1e9

---@class Layout
local M = {}

--- Whether a user could see any part of the widget. It is false if there is no such widget.
---@param id string
---@return boolean
function M.visible(id)
    report.expect(id, "string", "t.visible expects the id of a widget")
    local view = sight.ask("visible", "viewOf", id)
    return view ~= nil and not sight.whyUnseen("visible", view)
end

--- The rectangle that the widget is drawn in.
---@param id string
---@return Rect
function M.rect(id)
    report.expect(id, "string", "t.rect expects the id of a widget")
    local view = sight.ask("rect", "viewOf", id, "rect")
    if view.measure then view.measure() end
    return { x = view.x, y = view.y, width = view.width, height = view.height }
end

---@param verb string
---@param ... string
---@return WidgetView[]
local function chosen(verb, ...)
    local views = {}
    for index = 1, select("#", ...) do
        local id = select(index, ...)
        report.expect(id, "string", "t." .. verb .. " expects the ids of widgets")
        local view = sight.ask(verb, "viewOf", id, verb)
        if view.hidden then report.fail(format("'%s' cannot be checked: %s", id, view.hidden)) end
        views[index] = view
    end
    if #views > 0 then return views end
    for _, view in ipairs(sight.ask(verb, "viewsIn", -FAR, -FAR, 2 * FAR, 2 * FAR)) do
        local isContent = view.role == "text" or view.role == "control" or view.role == "stepper"
        -- A scroll view also clips strangers on its layer, and that is a fault.
        local isScrolledAway = not sight.unclipped(view) and (not view.clip or sight.isWithin(view, view.clip))
        if isContent and not view.hidden and not view.isUnderModal and not isScrolledAway then
            views[#views + 1] = view
        end
    end
    if #views == 0 then report.fail("t." .. verb .. " has nothing to check: the GUI shows no text and no control") end
    return views
end

---@param verb string
---@param ... string
---@return WidgetView[]
local function subjects(verb, ...)
    local views = chosen(verb, ...)
    for _, view in ipairs(views) do
        if view.measure then view.measure() end
    end
    return views
end

---@param faults string[]
local function failFor(faults)
    if #faults == 0 then return end
    local more = #faults > MOST_LISTED and format("; and %d more", #faults - MOST_LISTED) or ""
    report.fail(concat(faults, "; ", 1, math.min(#faults, MOST_LISTED)) .. more)
end

--- Fails unless the widgets lie wholly in the safe area. A background only has to be in the window.
---@param ... string
function M.onScreen(...)
    local window, safeArea = sight.window("onScreen")
    local faults = {}
    for _, view in ipairs(subjects("onScreen", ...)) do
        local limit = (view.role == "decor" or view.role == "scrim") and window or safeArea
        local shown = sight.unclipped(view)
        local inside = shown and sight.overlap(shown, limit)
        if not shown then
            faults[#faults + 1] = format("'%s' is not drawn: %s", view.id, sight.whyUnseen("onScreen", view))
        elseif not inside or inside.width < shown.width or inside.height < shown.height then
            local name = sight.show(limit) == sight.show(window) and "window" or "safe area"
            faults[#faults + 1] =
                format("'%s' is %s, and leaves the %s, %s", view.id, sight.show(view), name, sight.show(limit))
        end
    end
    failFor(faults)
end

--- Fails if any two of the widgets overlap, unless one is inside the other in the tree.
---@param ... string
function M.noOverlap(...)
    if select("#", ...) == 1 then report.misuse("t.noOverlap expects two ids or more, or none") end
    local views, faults = subjects("noOverlap", ...), {}
    table.sort(views, function(a, b) return a.y < b.y or a.y == b.y and a.id < b.id end)
    for index, a in ipairs(views) do
        local shown = sight.unclipped(a)
        for later = index + 1, #views do
            local b = views[later]
            if not shown or b.y >= a.y + a.height then break end
            local other = sight.unclipped(b)
            if other and sight.overlap(shown, other) and not sight.isWithin(a, b) and not sight.isWithin(b, a) then
                faults[#faults + 1] = format("'%s', %s, overlaps '%s', %s", a.id, sight.show(a), b.id, sight.show(b))
            end
        end
    end
    failFor(faults)
end

--- Fails if a widget's text is larger than its room, or has a character that its font lacks.
---@param ... string
function M.textFits(...)
    local cut, faults = sight.ask("textFits", "cutTexts"), {}
    for _, view in ipairs(subjects("textFits", ...)) do
        faults[#faults + 1] = cut[view.id] and format("the text of '%s' is cut: %s", view.id, cut[view.id])
    end
    failFor(faults)
end

return M
