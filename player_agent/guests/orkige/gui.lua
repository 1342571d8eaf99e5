-- What the GUI verbs need to know of the widgets, as far as a script can find that out.
local Session = require("common.session")
local channel = require("common.channel")
local input = require("orkige.input")
local places = require("common.places")
local widgets = require("orkige.widgets")

--- A widget with less alpha than this cannot be seen.
local FAINTEST = 0.05
local MOST_ANCESTORS, MOST_LISTED = 256, 12

local M = {}

---@param verb string
---@param id any
---@param why string
local function refuse(verb, id, why) error(string.format('%st.%s("%s"): %s', places.where(), verb, id, why), 0) end

---@param verb string
---@param id any
---@return any widget
---@return any manager
local function widgetNamed(verb, id)
    if type(id) ~= "string" then error(places.where() .. "t." .. verb .. " expects the id of a widget", 0) end
    local manager = GuiManager.getSingleton()
    if not manager then refuse(verb, id, "there is no such widget: no script holds a GuiManager") end
    if manager:widgetExists(id) then return manager:findWidget(id), manager end
    local nearest = Session.current.require("hints").nearest(id, widgets.notes)
    local hint = nearest and nearest ~= id and '; did you mean "' .. nearest .. '"?' or ""
    local clickable = {}
    for _, view in ipairs(verb == "click" and M.viewsIn(-1e9, -1e9, 2e9, 2e9) or {}) do
        clickable[#clickable + 1] = not view.obstacle and view.id or nil
    end
    table.sort(clickable)
    local list = table.concat(clickable, ", ", 1, math.min(#clickable, MOST_LISTED))
    if list ~= "" then hint = (hint == "" and ";" or hint) .. " these can be clicked: " .. list end
    return refuse(verb, id, "there is no such widget" .. hint)
end

---@param id string
---@return string
function M.text(id)
    local widget = widgetNamed("text", id)
    for _, getter in ipairs({ "getSelectedItem", "getText", "getCaption" }) do
        local has, text = pcall(widget[getter], widget)
        if has and (text ~= "" or getter ~= "getSelectedItem") then return text end
    end
    local text = (widgets.notes[id] or {}).text
    if not text then Session.current:unsupported("this engine does not tell the text of '" .. id .. "'") end
    return text --[[@as string]]
end

---@param manager any
---@param id string
---@return string
local function roleOf(manager, id)
    if manager:findSelectMenu(id) then return "stepper" end
    if manager:findScrollView(id) then return "view" end
    if manager:findButton(id) or manager:findCheckBox(id) or manager:findTextEntry(id) then return "control" end
    return string.find(id, "%.scrim$") and "scrim" or manager:findDecor(id) and "decor" or "text"
end

---@param manager any
---@param id string
---@return string[]
local function ancestorsOf(manager, id)
    local ancestors, parent = {}, widgets.noteFor(manager, id).parent
    while parent and manager:widgetExists(parent) and #ancestors < MOST_ANCESTORS do
        ancestors[#ancestors + 1], parent = parent, widgets.noteFor(manager, parent).parent
    end
    return ancestors
end

---@param widget any
---@return string?
local function whyHidden(widget)
    if widgets.areHidden then return "it is hidden by hideAllViews" end
    if not widget:getLayer():isVisible() then return "it is hidden with its layer" end
    return widget:getEffectiveAlpha() < FAINTEST and "it is hidden: it is almost transparent" or nil
end

---@param manager any
---@param view WidgetView
---@return string?
local function obstacle(manager, view)
    if view.role == "text" or view.role == "decor" then return "it is not interactive" end
    if widgets.isInputOff then return "input events are off" end
    if view.hidden then return view.hidden end
    if not manager:findWidget(view.id):isEnabled() then return "it is disabled" end
    for _, id in ipairs(view.ancestors) do
        if not manager:findWidget(id):isEnabled() then return "its ancestor '" .. id .. "' is disabled" end
    end
    return view.isUnderModal and "it is under the modal '" .. manager:getTopModalId() .. "'" or nil
end

---@param manager any
---@param id string
---@return Rect
local function rectOf(manager, id)
    local widget = manager:findWidget(id)
    local position, size = widget:getPosition(), widget:getSize()
    return { id = id, x = position.x, y = position.y, width = size.x, height = size.y }
end

--- Each scroll view that is laid out clips the whole of its layer.
---@param manager any
---@param view WidgetView
---@return Rect?
local function clipOf(manager, view)
    local function clips(id)
        local note = widgets.notes[id]
        return id ~= view.id and note and note.isLaidOut and note.z == view.z and manager:findScrollView(id)
    end
    for _, id in ipairs(view.ancestors) do
        if clips(id) then return rectOf(manager, id) end
    end
    for id in next, view.role ~= "view" and widgets.notes or {} do
        if clips(id) then return rectOf(manager, id) end
    end
    return nil
end

---@param manager any
---@param id string
---@return WidgetView
local function describe(manager, id)
    local widget, note, view = manager:findWidget(id), widgets.noteFor(manager, id), rectOf(manager, id)
    ---@cast view WidgetView
    view.role, view.z, view.order = roleOf(manager, id) --[[@as any]], note.z, note.order
    view.alpha, view.hidden = widget:getEffectiveAlpha() * (note.opacity or 1), whyHidden(widget)
    view.ancestors = ancestorsOf(manager, id)
    view.isUnderModal = manager:isModalActive() and note.z < manager:getModalContentZ(manager:getTopModalId()) - 1
    view.obstacle, view.clip = obstacle(manager, view), clipOf(manager, view)
    -- A label tells the size of its text, and not that of the box in which it aligns it.
    local alignment = manager:findLabel(id) and note.alignment or 0
    if alignment ~= 0 and (note.isLaidOut or note.hasBox) then
        view.measure = function() Session.current:unsupported("this engine does not tell where '" .. id .. "' is") end
    else
        view.x = math.floor(view.x - view.width * (alignment % 3) / 2)
        view.y = math.floor(view.y - view.height * (alignment // 3) / 2)
    end
    return view
end

---@param id string
---@param verb string? without a verb to blame, a missing widget gives nil
---@return WidgetView?
function M.viewOf(id, verb)
    local manager = GuiManager.getSingleton()
    if not verb and not (manager and manager:widgetExists(id)) then return nil end
    widgets.layOut()
    widgetNamed(verb or "", id)
    if verb == "drag" and manager:findSlider(id) then
        Session.current:unsupported("this engine does not tell where the pin of '" .. id .. "' is")
    end
    return describe(manager, id)
end

---@param x number
---@param y number
---@param width number
---@param height number
---@return WidgetView[]
function M.viewsIn(x, y, width, height)
    local manager, views = GuiManager.getSingleton(), {}
    widgets.layOut()
    for _, id in ipairs(manager and widgets.ids(manager) or {}) do
        local view = describe(manager, id)
        local touches = view.x <= x + width and view.y <= y + height
        views[#views + 1] = touches and view.x + view.width >= x and view.y + view.height >= y and view or nil
    end
    return views
end

---@return integer ... the width, the height, and the safe area's four insets
function M.window()
    local engine = Engine.getSingleton()
    local insets = engine:getSafeAreaInsets()
    return engine:getWindowWidth(), engine:getWindowHeight(), insets.mLeft, insets.mTop, insets.mRight, insets.mBottom
end

--- Like `input.schedule`. On a desktop the GUI hears only the mouse, and so only the first finger.
---@param frame integer
---@param device string
---@param name string
---@param action string
---@param x number
---@param y number
---@param isFirst boolean?
function M.schedule(frame, device, name, action, x, y, isFirst)
    for _, view in ipairs(device == "touch" and action == "down" and not isFirst and M.viewsIn(x, y, 0, 0) or {}) do
        if not view.obstacle then
            Session.current:unsupported("on this engine, only the first finger can work '" .. view.id .. "'")
        end
    end
    input.schedule(frame, device, name, action, x, y, isFirst)
end

--- Returns after how many frames the test sees the effects. A dialog's event comes a frame later than others.
---@param id string
---@param index integer?
---@param across number where, as a fraction of its width
---@param down number
---@return integer
function M.click(id, index, across, down)
    local session, manager = Session.current --[[@as Session]], GuiManager.getSingleton()
    if index ~= nil then session:unsupported("on this engine, t.click cannot pick an item by its index") end
    if not session.playing then session:unsupported("on this engine, only a play-mode test can click") end
    if math.abs(across - 0.5) + math.abs(down - 0.5) < 1e-6 then
        -- The player presses the centre of where the widget is by then.
        input.notePointer()
        channel.ask("click", { id = id })
    else
        local rect = rectOf(manager, id)
        for _, action in ipairs({ "down", "up" }) do
            input.schedule(0, "mouse", "left", action, rect.x + rect.width * across, rect.y + rect.height * down)
        end
    end
    return string.find(id, "^modal#%d+%.") and 3 or 2
end

return M
