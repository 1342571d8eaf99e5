-- The game's threads. They are real, so each frame waits until they have nothing to do. A result then arrives in the
-- same frame every time.
local audio = require("love.audio")
local files = require("love.files")
local outside = require("love.outside")

--- A thread that works for this long is taken to work for ever, and is not waited for again.
local PATIENCE_SECONDS, POLL_SECONDS = 2, 0.001

local M = {}

---@class GameThread
---@field thread any
---@field channel any holds the thread's id in the system, once it has started
---@field isEndless boolean?
---@field reported string?

---@type GameThread[]
local threads = {}
---@type fun(): number, fun(seconds: number)
local realTime, realSleep

--- Lets the channels of this Lua state carry virtual sources.
local function carrySources()
    local Channel = debug.getregistry().Channel
    for _, name in ipairs({ "push", "supply" }) do
        local send = Channel[name]
        Channel[name] = function(self, value, ...) return send(self, audio.pack(value), ...) end
    end
    for _, name in ipairs({ "pop", "peek", "demand" }) do
        local receive = Channel[name]
        Channel[name] = function(...) return audio.unpack(receive(...)) end
    end
end

--- Runs in a new thread's own Lua state, before the game's code.
---@param allowed table<string, boolean>
---@param name string
function M.enter(allowed, name)
    outside.allowed = allowed
    outside.install(true)
    audio.install()
    local channel = _G.require("love.thread").getChannel(name)
    carrySources()
    channel:clear()
    channel:push(string.match(files.read("/proc/thread-self/stat") --[[@as string]], "%d+"))
end

--- Call this before love.timer is made virtual.
---@param guest string the path of the bundle
function M.install(guest)
    local module, filesystem = _G.love.thread, _G.love.filesystem
    local newThread, getChannel, newFileData = module.newThread, module.getChannel, filesystem.newFileData
    realTime, realSleep = _G.love.timer.getTime, _G.love.timer.sleep
    _G.love.threaderror = nil
    carrySources()

    function module.newThread(source)
        -- This is how LÖVE tells code from a path.
        local isCode = type(source) == "string" and (#source >= 1024 or string.find(source, "\n"))
        local isData = type(source) == "userdata" and source:typeOf("FileData")
        local data = isCode and newFileData(source, "string") or isData and source or newFileData(source)
        local name = "orkige-testd thread " .. #threads
        -- All of ours is on the first line, so that the game's lines keep their numbers.
        local start = string.format("dofile(%q).enterThread({ network = %s, programs = %s }, %q); ", guest,
            outside.allowed.network or false, outside.allowed.programs or false, name)
        local code = string.gsub(string.gsub(data:getString(), "^\239\187\191", ""), "^#", "--")
        local thread = newThread(newFileData(start .. code, data:getFilename()))
        threads[#threads + 1] = { thread = thread, channel = getChannel(name) }
        return thread
    end
end

---@param each GameThread
---@return boolean
local function isWorking(each)
    local returned, isRunning = pcall(each.thread.isRunning, each.thread)
    if not returned or not isRunning then return false end
    local id = each.channel:peek()
    return not string.find(id and files.read("/proc/self/task/" .. id .. "/stat") or "", "%) S [^)]*$")
end

--- Waits for the threads, and reports their errors.
---@param session Session
function M.settle(session)
    for _, each in ipairs(threads) do
        local deadline = realTime() + PATIENCE_SECONDS
        while not each.isEndless and isWorking(each) do
            realSleep(POLL_SECONDS)
            each.isEndless = realTime() > deadline
        end
        -- The game may have released it.
        local returned, problem = pcall(each.thread.getError, each.thread)
        if returned and problem and problem ~= each.reported then
            local message = string.gsub(problem, "\nstack traceback:.*", "")
            session:scriptError({ message = message, stack = "" }, "in a thread")
        end
        each.reported = problem
    end
end

return M
