-- t.click and t.text. Orkige cannot tell a script the text of a label, so this notes each text as it is set.
local Session = require("common.session")
local channel = require("common.channel")
local ids = require("orkige.handles").ids
local methods = require("orkige.methods")
local places = require("common.places")

local match = string.match

local FINDERS = { "findWidget", "findLabel", "findCheckBox", "findTextEntry" }
--- The position of the text among the arguments of each function, after the factory.
local CREATORS = { createLabel = 3, createCheckBox = 4, createDropDown = 4 }
--- A widget with less alpha than this cannot be seen.
local FAINTEST = 0.05

local M = {}

--- The text of each widget by its id, and the layout file of each screen.
---@type table<string, string>, table<string, string>
local texts, screenFiles = {}, {}
--- The metatables whose methods are being watched.
---@type table<table, true>
local watched = {}

---@param file any
local function noteLayout(file)
    local id
    for line in string.gmatch(type(file) == "string" and data.read(file) or "", "[^\r\n]+") do
        local header, text = match(line, "^%s*%[%s*%S+%s+(.-)%s*%]"), match(line, "^%s*text%s*[=:\t]%s*(.-)%s*$")
        if header then id, text = header, "" end
        if id and text then
            texts[id] = string.gsub(match(text, "^@") and loc(string.sub(text, 2)) or text, "\\n", "\n")
        end
    end
end

--- Watches the methods of a manager, a factory or a widget, and of all others of its type.
---@param object any
---@param id string? if it is a widget
---@return any object
local function watch(object, id)
    if type(object) ~= "userdata" then return object end
    ids[object] = id
    if watched[getmetatable(object)] then return object end
    watched[getmetatable(object)] = true
    for _, name in ipairs(FINDERS) do
        methods.wrap(object, name, function(find, self, wanted) return watch(find(self, wanted), wanted) end)
    end
    for name, position in next, CREATORS do
        methods.wrap(object, name, function(create, self, ...)
            texts[...] = select(position, ...)
            return watch(create(self, ...), (...))
        end)
    end
    methods.wrap(object, "getFactory", function(get, self) return watch(get(self)) end)
    methods.wrap(object, "loadLayout", function(load, self, file, ...)
        noteLayout(file)
        return load(self, file, ...)
    end)
    methods.wrap(object, "setText", function(set, self, text)
        set(self, text)
        if ids[self] then texts[ids[self]] = tostring(text) end
    end)
    return object
end

--- Replaces a type's global with one that watches the objects that it gives out.
---@param name string
local function watchType(name)
    local original = _G[name]
    local replacement = { __name = rawget(original, "__name") }
    for _, key in ipairs({ "new", "getSingleton" }) do
        local get = original[key]
        replacement[key] = get and function(...) return watch(get(...)) end
    end
    local function construct(_, ...) return watch(original(...)) end
    _G[name] = setmetatable(replacement, { __index = original, __call = construct })
end

function M.install()
    watchType("GuiManager")
    watchType("GuiFactory")
    function _G.screens.define(name, file)
        screenFiles[name] = file
        return screens.define(name, file)
    end
    for _, name in ipairs({ "push", "replace", "pop" }) do
        _G.screens[name] = function(...)
            local results = table.pack(screens[name](...))
            noteLayout(screenFiles[... or screens.current()])
            return table.unpack(results, 1, results.n)
        end
    end
end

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
    local nearest = Session.current.require("hints").nearest(id, texts)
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
    return texts[id] or Session.current:unsupported("this engine does not tell the text of '" .. id .. "'")
end

--- Returns why a user could not click the widget, if there is a reason that a script can see.
---@param widget any
---@return string?
local function obstacle(widget)
    local engine, position, size = Engine.getSingleton(), widget:getPosition(), widget:getSize()
    local x, y = position.x + size.x / 2, position.y + size.y / 2
    if not widget:getLayer():isVisible() then return "it is hidden with its layer" end
    if widget:getEffectiveAlpha() < FAINTEST then return "it is hidden: it is almost transparent" end
    if not widget:isEnabled() then return "it is disabled" end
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
    local why = manager:findLabel(id) and "it is a label, which is not interactive" or obstacle(widget)
    if why then refuse("click", id, why) end
    if index ~= nil then session:unsupported("on this engine, t.click cannot pick an item by its index") end
    if not session.playing then session:unsupported("on this engine, only a play-mode test can click") end
    channel.ask("click", { id = id })
    return manager:isModalActive() and 3 or 2
end

function M.reset() texts, screenFiles = {}, {} end

return M
