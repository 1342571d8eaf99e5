-- Orkige tells a script little about its GUI, so this notes what scripts and layout files set.
local Session = require("common.session")
local ids = require("orkige.handles").ids
local methods = require("orkige.methods")

local match = string.match

local FINDERS = {
    "findWidget", "findLabel", "findButton", "findCheckBox", "findSlider", "findSelectMenu", "findProgressBar",
    "findDecor", "findTextEntry", "findScrollView",
}
--- The methods that put a widget under the layout's control.
local LAYOUT_SETTERS = {
    "setParent", "setAnchors", "setAnchorPreset", "setPivot", "setOffsets", "setAnchoredPosition", "setSizeDelta",
    "setUseSafeArea", "setLayoutGroup", "setGroupPadding", "setGroupSpacing", "setChildAlignment",
    "setChildForceExpand", "setGridCellSize", "setGridConstraint", "setContentSizeFit",
}
--- The keys of a layout file that do the same.
local LAYOUT_KEYS = " parent anchor anchorMin pivot offsets anchoredPos sizeDelta useSafeArea group padding fit "
local ALIGNMENTS = {
    topleft = 0, top = 1, topright = 2, left = 3, center = 4, right = 5, bottomleft = 6, bottom = 7, bottomright = 8,
}
--- The widgets that the engine makes for a modal, in their order.
local MODAL_PARTS = { ".scrim", ".panel", ".title", ".message", ".yes", ".no", ".scroll", ".content" }
--- The positions of the text and of z among the arguments of each function, after the factory.
local CREATORS = {
    createLabel = { text = 3, z = 6 }, createButton = { z = 9 }, createCheckBox = { text = 4, z = 9 },
    createDropDown = { text = 4, z = 9 }, createSelectMenu = { z = 10 }, createSlider = { z = 10 },
    createTextEntry = { z = 8 }, createScrollView = { z = 5 }, createListView = { z = 5 },
    createDecorWidget = { z = 6 }, createProgressBar = { z = 9 },
}
--- The methods of a manager that change whether any widget can be clicked.
local SWITCHES = {
    disableInputEvents = { "isInputOff", true }, enableInputEvents = { "isInputOff", false },
    hideAllViews = { "areHidden", true }, showAllViews = { "areHidden", false },
}

---@class WidgetNote
---@field text string?
---@field z integer
---@field order integer
---@field modal string? the modal that a layout file puts the widget in
---@field parent string?
---@field opacity number?
---@field alignment integer?
---@field isLaidOut boolean?
---@field hasBox boolean? whether a script has set its size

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

local made = 0
--- The frame in which the layout was last changed, unless it has been done since.
---@type integer?
local changedIn

local function noteChange() changedIn = Session.current and Session.current.frame or 0 end

--- Has the engine do its layout now if that is due, by drawing a frame.
function M.layOut()
    local frame = Session.current.frame
    -- What a scene makes as it loads is first drawn at the end of frame 1.
    if changedIn and (changedIn == frame or frame <= 1) then Engine.getSingleton():renderOneFrame() end
    changedIn = nil
end

--- Returns the note of a widget. For one that the engine has made, it is derived from the id.
---@param manager any
---@param id string
---@return WidgetNote
function M.noteFor(manager, id)
    local note = M.notes[id]
    local z = note and note.modal and manager:getModalContentZ(note.modal)
    if note and z and z > 0 then note.z = z end
    if note and note.order > 0 then return note end
    local owner, part = match(id, "^(.*)(%.item)%.%d+$")
    if not owner then owner, part = match(id, "^(.*)(%.%a+)%d*$") end
    local list = owner and manager:findScrollView(owner) and M.noteFor(manager, owner)
    z = list and list.z or manager:getModalContentZ(owner or "") - (part == ".scrim" and 1 or 0)
    local parent = part == ".content" and (list and owner or owner .. ".scroll") or nil
    if part == ".item" or part == ".opt" then parent = owner .. ".content" end
    local order = part == ".panel" and 0 or made + 1
    return { z = z, order = order, parent = parent, opacity = part == ".content" and 0 or 1 }
end

--- Returns the ids of the widgets that are known to exist, sorted.
---@param manager any
---@return string[]
function M.ids(manager)
    local found, modal = {}, manager:getTopModalId()
    local function add(id)
        found[#found + 1] = manager:widgetExists(id) and id or nil
        return manager:widgetExists(id)
    end
    for id, note in next, M.notes do
        ---@type any
        local view = note.order > 0 and add(id) and manager:findScrollView(id)
        local isList, count = pcall(function() return view:getItemCount() end)
        for index = 0, isList and count - 1 or -1 do add(view:getItemId(index)) end
    end
    for _, part in ipairs(MODAL_PARTS) do add(modal .. part) end
    for index = 0, math.huge do
        if not add(modal .. ".opt" .. index) then break end
    end
    table.sort(found)
    return found
end

--- Returns the note of a handle's widget, which is a spare one if its id is not known.
---@param widget any
---@return WidgetNote
local function noteOf(widget)
    local id = ids[widget]
    local note = M.notes[id] or { z = 0, order = 0 }
    if id then M.notes[id] = note end
    return note
end

--- Starts the note of a widget that is about to be made. The engine keeps the old widget if its id is taken.
---@param id any
---@param replaces boolean?
---@return WidgetNote
local function newNote(id, replaces)
    made = made + 1
    noteChange()
    local manager, note = GuiManager.getSingleton(), { z = 0, order = made }
    if type(id) == "string" and (replaces or not (manager and manager:widgetExists(id))) then M.notes[id] = note end
    return note
end

---@param note WidgetNote
---@param key string
---@param value string
local function noteKey(note, key, value)
    note.isLaidOut = note.isLaidOut or string.find(LAYOUT_KEYS, " " .. key .. " ", 1, true) ~= nil
    if key == "text" then
        note.text = string.gsub(match(value, "^@") and loc(string.sub(value, 2)) or value, "\\n", "\n")
    elseif key == "z" then
        note.z = tonumber(match(value, "^%d+")) or 0
    elseif key == "modal" or key == "parent" then
        note[key] = value
    elseif key == "color" then
        note.opacity = tonumber(match(value, "^%S+%s+%S+%s+%S+%s+([%d.]+)"))
    elseif key == "textAlignment" then
        note.alignment = ALIGNMENTS[string.lower(value)] or note.alignment
    end
end

---@param file any
---@param replaces boolean? whether the layout's widgets have just been made
local function noteLayout(file, replaces)
    local sections, styles, keys = {}, {}, {} -- luacheck: ignore 331
    for line in string.gmatch(type(file) == "string" and data.read(file) or "", "[^\r\n]+") do
        local kind, id = match(line, "^%s*%[%s*([^%s%]]+)%s*(.-)%s*%]")
        local key, value = match(line, "^%s*(%w+)%s*[=:\t]%s*(.-)%s*$")
        if kind then
            keys = {}
            if string.lower(kind) == "style" then styles[id] = keys else sections[#sections + 1] = { id, keys } end
        elseif key then
            keys[key] = not keys.style and keys[key] or value
        end
    end
    for _, section in ipairs(sections) do
        local note = newNote(section[1], replaces)
        note.text, note.alignment = "", ALIGNMENTS.center
        for key, value in next, styles[section[2].style] or {} do noteKey(note, key, value) end
        for key, value in next, section[2] do noteKey(note, key, value) end
    end
end

--- Has `change` called with the widget's note and the arguments, after each call of a widget's method.
---@param object any
---@param name string
---@param change fun(note: WidgetNote, ...: any)
local function noteCalls(object, name, change)
    methods.wrap(object, name, function(method, self, ...)
        local result = table.pack(method(self, ...))
        change(noteOf(self), ...)
        return table.unpack(result, 1, result.n)
    end)
end

---@param object any
local function watchSetters(object)
    for _, name in ipairs(LAYOUT_SETTERS) do
        noteCalls(object, name, function(note, other)
            note.isLaidOut = true
            if name == "setParent" then note.parent = ids[other or false] end
            noteChange()
        end)
    end
    for _, name in ipairs({ "setScroll", "addItem", "removeItem", "setWrap", "setDesignResolution" }) do
        noteCalls(object, name, noteChange)
    end
    noteCalls(object, "setText", function(note, text) note.text = tostring(text) end)
    noteCalls(object, "setSize", function(note) note.hasBox = true end)
    noteCalls(object, "setAlignment", function(note, alignment) note.alignment = alignment end)
    noteCalls(object, "setAlpha", function(note, alpha) note.opacity = tonumber(alpha) end)
    noteCalls(object, "setColour", function(note, _, _, _, alpha) note.opacity = tonumber(alpha) or 0 end)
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
            note.text, note.z = arguments[at.text], tonumber(arguments[at.z]) or 0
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
    watchSetters(object)
    return object
end

--- Replaces a type's global with one that watches the objects that it gives out.
---@param name string
local function watchType(name)
    local original = _G[name]
    local function given(object)
        if name == "GuiManager" then M.isInputOff, M.areHidden = false, false end
        return watch(object)
    end
    local new, getSingleton = original.new, original.getSingleton
    _G[name] = setmetatable({
        __name = rawget(original, "__name"),
        new = new and function(...) return given(new(...)) end,
        getSingleton = getSingleton and function() return watch(getSingleton()) end,
    }, { __index = original, __call = function(_, ...) return given(original(...)) end })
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
            local current = screens.current()
            noteLayout(screenFiles[current] or match(current, "^.*%.oui$"), true)
            return table.unpack(results, 1, results.n)
        end
    end
end

function M.reset() M.notes, screenFiles, changedIn = {}, {}, nil end

return M
