-- A love.audio that plays nothing, on the virtual clock. Sounds are still opened, so a missing one is an error.
local clock = require("love.clock")
local copyOf = require("common.copy_of")
local fakes = require("love.fakes")

local returning = fakes.returning

--- As many as LÖVE plays at once.
local MOST_PLAYING = 64
local PACKED, DEEPEST_MESSAGE = "orkige-testd source", 16

---@class Voice
---@field kind string "static", "stream" or "queue"
---@field data any a SoundData or a Decoder
---@field settings table<string, any[]> by the name of the getter
---@field offset number the seconds that it had played at the time `since`
---@field since number? is set while it plays

---@type table<userdata, Voice>
local voices = setmetatable({}, { __mode = "k" })
---@type userdata[]
local playing = {}

local SETTINGS = {
    getVolume = { 1 }, getPitch = { 1 }, isLooping = { false }, isRelative = { false }, getRolloff = { 1 },
    getPosition = { 0, 0, 0 }, getVelocity = { 0, 0, 0 }, getDirection = { 0, 0, 0 }, getAirAbsorption = { 0 },
    getCone = { 2 * math.pi, 2 * math.pi, 0, 1 }, getAttenuationDistances = { 1, 1e6 }, getVolumeLimits = { 0, 1 },
    getFilter = {},
}

local Source, newObject = fakes.newType("Source")

--- Brings a source's position up to date, and stops it if it has ended.
---@param source any
---@return Voice
local function voiceOf(source)
    local voice = voices[source] or error("bad argument #1 (Source expected, got " .. type(source) .. ")", 3)
    if not voice.since then return voice end
    local length = voice.data and voice.data:getDuration() or 0
    voice.offset, voice.since = voice.offset + (clock.now() - voice.since) * voice.settings.getPitch[1], clock.now()
    -- A decoder that does not know its length says -1.
    if length >= 0 and voice.offset >= length then
        local loops = voice.settings.isLooping[1] and length > 0
        voice.offset, voice.since = loops and voice.offset % length or 0, loops and voice.since or nil
    end
    return voice
end

---@return userdata[]
local function stillPlaying()
    local list = {}
    for _, source in ipairs(playing) do list[#list + 1] = voiceOf(source).since and source or nil end
    return list
end

---@param kind string
---@param data any
---@param settings table<string, any[]>
---@return userdata
local function newSource(kind, data, settings)
    local source = newObject()
    voices[source] = { kind = kind, data = data, settings = copyOf(settings), offset = 0 }
    return source
end

---@param voice Voice
---@param unit string?
---@return number
local function perSecond(voice, unit) return unit == "samples" and voice.data and voice.data:getSampleRate() or 1 end

for getter in next, SETTINGS do
    Source[getter] = function(self) return unpack(voiceOf(self).settings[getter]) end
    Source[string.gsub(getter, "^%l+", "set")] = function(self, ...)
        if type(SETTINGS[getter][1]) == "number" and not tonumber((...)) then
            error("bad argument #1 (number expected, got " .. type((...)) .. ")", 2)
        end
        voiceOf(self).settings[getter] = { ... }
    end
end

local function play(self)
    local voice = voiceOf(self)
    if voice.since then return true end
    playing = stillPlaying()
    if #playing == MOST_PLAYING then return false end
    playing[#playing + 1], voice.since = self, clock.now()
    return true
end
local function pause(self) voiceOf(self).since = nil end
local function stop(self)
    local voice = voiceOf(self)
    voice.since, voice.offset = nil, 0
end
Source.play, Source.pause, Source.stop = play, pause, stop

function Source:isPlaying() return voiceOf(self).since ~= nil end
function Source:tell(unit) return voiceOf(self).offset * perSecond(voices[self], unit) end
function Source:seek(offset, unit) voiceOf(self).offset = offset / perSecond(voices[self], unit) end
function Source:getType() return voiceOf(self).kind end
function Source:clone() return newSource(voiceOf(self).kind, voices[self].data, voices[self].settings) end
function Source:getChannelCount() return voiceOf(self).data and voices[self].data:getChannelCount() or 1 end
function Source:getDuration(unit)
    local voice = voiceOf(self)
    return voice.data and voice.data:getDuration() * perSecond(voice, unit) or 0
end
function Source.getActiveEffects() return {} end
Source.getChannels, Source.getEffect, Source.setEffect = Source.getChannelCount, returning(), returning(false)
-- A queue that is always full keeps a game from making sound that nobody hears.
Source.getFreeBufferCount, Source.queue = returning(0), returning(false)

---@type table<string, function>
local audio = {
    isEffectsSupported = returning(false), setEffect = returning(false), getEffect = returning(),
    getMaxSceneEffects = returning(0), getMaxSourceEffects = returning(0), setMixWithSystem = returning(true),
    getActiveEffects = Source.getActiveEffects, getRecordingDevices = Source.getActiveEffects,
}
fakes.addSettings(audio, {
    getVolume = { 1 }, getPosition = { 0, 0, 0 }, getVelocity = { 0, 0, 0 }, getOrientation = { 0, 0, -1, 0, 1, 0 },
    getDopplerScale = { 1 }, getDistanceModel = { "inverseclamped" },
})

function audio.newSource(data, kind)
    if type(data) == "userdata" and data:typeOf("SoundData") then return newSource("static", data, SETTINGS) end
    local isDecoder = type(data) == "userdata" and data:typeOf("Decoder")
    if kind ~= "static" and kind ~= "stream" and not (isDecoder and kind == nil) then
        error("bad argument #2 to 'newSource' ('static' or 'stream' expected, got " .. tostring(kind) .. ")", 2)
    end
    return newSource(kind or "stream", isDecoder and data or _G.require("love.sound").newDecoder(data), SETTINGS)
end

function audio.newQueueableSource() return newSource("queue", nil, SETTINGS) end
function audio.getActiveSourceCount() return #stillPlaying() end
audio.getSourceCount = audio.getActiveSourceCount

for name, action in next, { play = play, pause = pause, stop = stop } do
    audio[name] = function(...)
        local sources = ... == nil and name ~= "play" and stillPlaying() or type((...)) == "table" and ... or { ... }
        for _, source in ipairs(sources) do action(source) end
        if name ~= "stop" then return name == "play" or sources end
    end
end

local M = {}

--- Returns a copy of `value` in which `convert` has replaced each part for which it returns anything.
---@param value any
---@param convert fun(value: any): any
---@param depth integer
---@return any
local function converted(value, convert, depth)
    local result = convert(value)
    if result or type(value) ~= "table" or depth == DEEPEST_MESSAGE then return result or value end
    local copy = {}
    for key, each in next, value do copy[key] = converted(each, convert, depth + 1) end
    return copy
end

--- LÖVE would take one of these sources for its own, and crash. So a source crosses to another thread as a table.
---@param value any
---@return any
function M.pack(value)
    return converted(value, function(each)
        local voice = type(each) == "userdata" and voices[each]
        return voice and { [PACKED] = voice.kind, data = voice.data, settings = voice.settings }
    end, 0)
end

---@param value any
---@return any
function M.unpack(value)
    return converted(value, function(each)
        return type(each) == "table" and each[PACKED] and newSource(each[PACKED], each.data, each.settings)
    end, 0)
end

--- Has `require("love.audio")` give this module.
function M.install()
    _G.package.preload["love.audio"] = function()
        _G.love.audio = audio
        return audio
    end
end

function M.reset()
    for _, source in ipairs(playing) do stop(source) end
end

return M
