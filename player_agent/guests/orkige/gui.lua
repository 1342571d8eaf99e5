-- t.click and t.text.
local Session = require("common.session")
local channel = require("common.channel")
local places = require("common.places")
local widgets = require("orkige.widgets")

--- A widget with less alpha than this cannot be seen.
local FAINTEST = 0.05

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
---@return boolean
local function isUnderModal(manager, id)
    local modal, note = manager:getTopModalId(), widgets.notes[id]
    if string.sub(id, 1, #modal + 1) == modal .. "." or note and note.modal == modal then return false end
    if note and note.z then return note.z < manager:getModalContentZ(modal) end
    Session.current:unsupported("this engine does not tell whether '" .. id .. "' is under the modal")
    return true
end

--- Returns why a user could not click the widget, if there is a reason that a script can see.
---@param manager any
---@param id string
---@param widget any
---@return string?
local function obstacle(manager, id, widget)
    local engine, position, size = Engine.getSingleton(), widget:getPosition(), widget:getSize()
    local x, y = position.x + size.x / 2, position.y + size.y / 2
    local isPassive = manager:findLabel(id) or manager:findProgressBar(id) or manager:findDecor(id)
    if isPassive and not string.find(id, "%.scrim$") then return "it is not interactive" end
    if widgets.isInputOff then return "input events are off" end
    if widgets.areHidden then return "it is hidden by hideAllViews" end
    if not widget:getLayer():isVisible() then return "it is hidden with its layer" end
    if widget:getEffectiveAlpha() < FAINTEST then return "it is hidden: it is almost transparent" end
    if not widget:isEnabled() then return "it is disabled" end
    if manager:isModalActive() and isUnderModal(manager, id) then
        return "it is under the modal '" .. manager:getTopModalId() .. "'"
    end
    if x < 0 or y < 0 or x > engine:getWindowWidth() or y > engine:getWindowHeight() then
        return string.format("its centre is off the screen, at %.0f, %.0f", x, y)
    end
    return nil
end

--- Returns after how many frames the test sees the effects. A dialog's event comes a frame later than others.
---@param id string
---@param index integer?
---@return integer
function M.click(id, index)
    local session, widget, manager = Session.current --[[@as Session]], widgetNamed("click", id)
    local why = obstacle(manager, id, widget)
    if why then refuse("click", id, why) end
    if index ~= nil then session:unsupported("on this engine, t.click cannot pick an item by its index") end
    if not session.playing then session:unsupported("on this engine, only a play-mode test can click") end
    channel.ask("click", { id = id })
    return manager:isModalActive() and 3 or 2
end

return M
