-- What the guest needs from the operating system: its channel to the bridge, `fork`, and a watch for endless loops.
local channel = require("common.channel")
local places = require("common.places")

local ffi, profile = _G.require("ffi"), _G.require("jit.profile")
local C = ffi.C

-- The names are our own, since a game may declare the same functions differently.
ffi.cdef([[
int testd_fork(void) __asm__("fork");
int testd_waitpid(int, int*, int) __asm__("waitpid");
void testd_exit(int) __asm__("_exit");
int testd_prctl(int, unsigned long) __asm__("prctl");
void* testd_mmap(void*, size_t, int, int, int, long) __asm__("mmap");
int testd_siginterrupt(int, int) __asm__("siginterrupt");
int testd_open(const char*, int) __asm__("open");
int testd_dup(int) __asm__("dup");
int testd_dup2(int, int) __asm__("dup2");
int testd_close(int) __asm__("close");
int testd_poll(int*, unsigned long, int) __asm__("poll");
long testd_read(int, void*, size_t) __asm__("read");
long testd_write(int, const char*, size_t) __asm__("write");
]])

local PR_SET_PDEATHSIG, SIGKILL, SIGPROF, EINTR, O_RDWR = 1, 9, 27, 4, 2
local READ_AND_WRITE, SHARED_AND_ANONYMOUS = 3, 0x21
local BUFFER_BYTES = 65536
--- With "l", compiled loops check whether the profiler wants to call back. Its own timer must never fire, since now and
--- then that signal hangs LuaJIT.
local PROFILE_MODE = "li2000000000"

local M = {}

--- The number of the last whole frame is at index 0. It is in memory that the first process can read after a crash.
M.frame = ffi.cast("int*", C.testd_mmap(nil, ffi.sizeof("int"), READ_AND_WRITE, SHARED_AND_ANONYMOUS, -1, 0))

local input, output, isWriting = -1, -1, false
--- Where the profiler found Lua while a line was half written.
---@type table?
local stuck

---@param code integer?
function M.exit(code)
    io.stdout:flush()
    C.testd_exit(code or 0)
end

--- Has each of these descriptors read nothing and write nowhere.
---@param ... integer
function M.silence(...)
    local nothing = C.testd_open("/dev/null", O_RDWR)
    for _, descriptor in ipairs({ ... }) do C.testd_dup2(nothing, descriptor) end
    C.testd_close(nothing)
end

---@param line string
local function write(line)
    local bytes, done = line .. "\n", 0
    isWriting = true
    while done < #bytes do
        local written = tonumber(C.testd_write(output, ffi.cast("const char*", bytes) + done, #bytes - done)) or -1
        if written < 0 and ffi.errno() ~= EINTR then M.exit(1) end
        done = done + math.max(written, 0)
    end
    isWriting = false
    local report = stuck
    stuck = nil
    if report then channel.send("stuck", report) end
end

local buffer = ffi.new("char[?]", BUFFER_BYTES)

--- The bridge answers each question with one line, so nothing is read ahead that another process would need.
---@return table
local function receive()
    local parts = { "return " }
    while string.sub(parts[#parts], -1) ~= "\n" do
        local got = tonumber(C.testd_read(input, buffer, BUFFER_BYTES))
        if got == 0 or got < 0 and ffi.errno() ~= EINTR then M.exit(1) end
        if got > 0 then parts[#parts + 1] = ffi.string(buffer, got) end
    end
    return assert(loadstring(table.concat(parts)))()
end

--- Takes stdin and stdout for the channel. The game can still print, but it reads nothing.
function M.connect()
    input, output = C.testd_dup(0), C.testd_dup(1)
    M.silence(0)
    io.stdout:setvbuf("no")
    channel.write, channel.receive = write, receive
end

--- Whether the bridge has closed the channel. Two ints make a `struct pollfd` that asks for no event but a hang-up.
---@return boolean
function M.isDisconnected() return C.testd_poll(ffi.new("int[2]", input, 0), 1, 0) > 0 end

--- Ends the whole run with one error.
---@param problem string
---@param hint string
---@param isMachinesFault boolean?
function M.refuse(problem, hint, isMachinesFault)
    channel.send("refusal", { problem = problem, hint = hint, isMachinesFault = isMachinesFault })
    M.exit(1)
end

--- Nothing but ending the process stops a compiled loop. Before the bridge does that, it sends the profiler's signal,
--- to learn where Lua is. This also reports a heap that is over the limit after a collection.
---@param limit number in bytes
function M.watch(limit)
    profile.start(PROFILE_MODE, function(thread)
        local report = { stack = places.known(profile.dumpstack(thread, "pl\n", 100)), frame = M.frame[0] }
        if isWriting then stuck = report else channel.send("stuck", report) end
    end)
    -- So that a process which is waiting for its child reports too.
    C.testd_siginterrupt(SIGPROF, 1)
    local function afterCollection()
        if collectgarbage("count") * 1024 > limit and not isWriting then
            channel.send("stuck", { stack = places.stack(20), frame = M.frame[0], isFull = true })
            M.exit(1)
        end
        getmetatable(newproxy(true)).__gc = afterCollection
    end
    afterCollection()
end

--- Calls `fn` in a copy of this process, and waits for that to end.
---@param fn fun()
---@return integer code
---@return integer signal
function M.inChild(fn)
    local child = C.testd_fork()
    if child < 0 then M.refuse("LÖVE cannot start another process", "try fewer players with -j", true) end
    if child == 0 then
        C.testd_prctl(PR_SET_PDEATHSIG, SIGKILL)
        M.guard(fn)
        M.exit()
    end
    local status = ffi.new("int[1]")
    repeat until C.testd_waitpid(child, status, 0) == child or ffi.errno() ~= EINTR
    return math.floor(status[0] / 256) % 256, status[0] % 128
end

--- An error that gets this far is a fault of the guest's.
---@param fn function
---@param ... any
function M.guard(fn, ...)
    local returned, problem = xpcall(fn, debug.traceback, ...)
    if returned then return end
    channel.send("fatal", { message = tostring(problem) })
    M.exit(1)
end

return M
