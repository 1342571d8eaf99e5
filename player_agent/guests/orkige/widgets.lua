-- Orkige tells a script little about its GUI, so this notes what scripts and layout files set.
local ids = require("orkige.handles").ids
local methods = require("orkige.methods")

local match = string.match

local FINDERS = { "findWidget", "findLabel", "findCheckBox", "findTextEntry" }
--- The positions of the text and of z among the arguments of each function, after the factory.
local CREATORS = {
    createLabel = { text = 3, z = 6 }, createButton = { z = 9 }, createCheckBox = { text = 4, z = 9 },
    createDropDown = { text = 4, z = 9 }, createSelectMenu = { z = 10 }, createSlider = { z = 10 },
    createTextEntry = { z = 8 }, createScrollView = { z = 5 }, createListView = { z = 5 },
}
--- The methods of a manager that change whether any widget can be clicked.
local SWITCHES = {
    disableInputEvents = { "isInputOff", true }, enableInputEvents = { "isInputOff", false },
    hideAllViews = { "areHidden", true }, showAllViews = { "areHidden", false },
}

---@class WidgetNote
---@field text string?
---@field z number?
---@field modal string? the modal that the widget belongs to

local M = {}

---@type table<string, WidgetNote>
M.notes = {}
M.isInputOff, M.areHidden = false, false

--- The layout file of each screen.
---@type table<string, string>
local screenFiles = {}
--- The metatables whose methods are being watched.
---@type table<table, true>
local watched = {}

---@param id string
---@return WidgetNote
local function noteOf(id)
    M.notes[id] = M.notes[id] or {}
    return M.notes[id]
end

--- Starts the note of a widget that is about to be made. The engine keeps the old widget if its id is taken.
---@param id any
---@param replaces boolean?
---@return WidgetNote
local function newNote(id, replaces)
    local manager, note = GuiManager.getSingleton(), { z = 0 }
    if type(id) == "string" and (replaces or not (manager and manager:widgetExists(id))) then M.notes[id] = note end
    return note
end

---@param file any
---@param replaces boolean? whether the layout's widgets have just been made
local function noteLayout(file, replaces)
    local note = {} -- luacheck: ignore 331
    for line in string.gmatch(type(file) == "string" and data.read(file) or "", "[^\r\n]+") do
        local id, key, value = match(line, "^%s*%[%s*%S+%s+(.-)%s*%]"), match(line, "^%s*(%w+)%s*[=:\t]%s*(.-)%s*$")
        if id then
            note = newNote(id, replaces)
            note.text = ""
        elseif key == "text" then
            note.text = string.gsub(match(value, "^@") and loc(string.sub(value, 2)) or value, "\\n", "\n")
        elseif key == "z" then
            note.z = tonumber(value)
        elseif key == "modal" then
            note.modal = value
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
    for name, at in next, CREATORS do
        methods.wrap(object, name, function(create, self, ...)
            local note, arguments = newNote((...)), { ... }
            note.text, note.z = arguments[at.text], tonumber(arguments[at.z])
            return watch(create(self, ...), (...))
        end)
    end
    for name, change in next, SWITCHES do
        methods.wrap(object, name, function(switch, self)
            M[change[1]] = change[2]
            return switch(self)
        end)
    end
    methods.wrap(object, "getFactory", function(get, self) return watch(get(self)) end)
    methods.wrap(object, "loadLayout", function(load, self, file, ...)
        noteLayout(file)
        return load(self, file, ...)
    end)
    methods.wrap(object, "registerModalWidget", function(register, self, modal, widget)
        if type(widget) == "string" then noteOf(widget).modal = modal end
        return register(self, modal, widget)
    end)
    methods.wrap(object, "setText", function(set, self, text)
        set(self, text)
        if ids[self] then noteOf(ids[self]).text = tostring(text) end
    end)
    return object
end

--- Replaces a type's global with one that watches the objects that it gives out.
---@param name string
local function watchType(name)
    local original = _G[name]
    local function made(object)
        if name == "GuiManager" then M.isInputOff, M.areHidden = false, false end
        return watch(object)
    end
    local new, getSingleton = original.new, original.getSingleton
    _G[name] = setmetatable({
        __name = rawget(original, "__name"),
        new = new and function(...) return made(new(...)) end,
        getSingleton = getSingleton and function() return watch(getSingleton()) end,
    }, { __index = original, __call = function(_, ...) return made(original(...)) end })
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
            noteLayout(screenFiles[... or screens.current()], true)
            return table.unpack(results, 1, results.n)
        end
    end
end

function M.reset() M.notes, screenFiles = {}, {} end

return M
