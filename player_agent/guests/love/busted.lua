-- The functions that a busted spec calls, and the order in which its blocks run.
--
-- As in busted, the body of a describe runs only when its turn comes, after the setups around it and the tests before
-- it. A global that a spec assigns belongs to the block or the test that is running.
local copyOf = require("common.copy_of")
local places = require("common.places")

--- A describe, the file, or a test. Only the first two have `children` and `hooks`.
---@class Block
---@field kind string the function that declared it
---@field name string
---@field body function?
---@field line integer
---@field parent Block?
---@field globals table
---@field children Block[]?
---@field hooks table<string, function[]>?
---@field passed integer? how many of its children have had their turn
---@field saved { [1]: table, [2]: table, [3]: table? }? `_G`, `package.loaded` and the metatable of `_G`
---@field hasTested boolean?
---@field finally function?

local HOOKS = {
    before_each = "before_each", after_each = "after_each", setup = "setup", teardown = "teardown",
    strict_setup = "setup", strict_teardown = "teardown", lazy_setup = "lazy_setup", lazy_teardown = "lazy_teardown",
}

local M = {}

--- What `pending` raises inside a test, with its `reason`.
M.PENDING = {}
--- What a spec finds among its globals, and in `require("busted")`.
M.api = {}

---@type Block
local current = { kind = "busted", name = "", line = 0, globals = M.api }
local file = ""

local environment = setmetatable({}, {
    __index = function(_, name)
        ---@type Block?
        local block = current
        while block and block.globals[name] == nil do block = block.parent end
        if block then return block.globals[name] end
        return _G[name]
    end,
    __newindex = function(_, name, value) current.globals[name] = value end,
})

---@param kind string
local function requireBlock(kind)
    if not current.children then error("'" .. kind .. "' not supported inside current context block", 3) end
end

for kind, isBlock in next, { describe = true, context = true, insulate = true, expose = true, it = false, spec = false,
    test = false, pending = false } do
    M.api[kind] = function(name, body)
        if kind == "pending" and not current.children then
            M.PENDING.reason = name
            error(M.PENDING)
        end
        requireBlock(kind)
        if body == nil and type(name) == "function" then name, body = "", name end
        table.insert(current.children, {
            kind = kind, name = tostring(name or ""), body = kind ~= "pending" and body or nil,
            line = places.lineIn(file), parent = current, globals = {}, children = isBlock and {} or nil,
        })
    end
end

for name, kind in next, HOOKS do
    M.api[name] = function(first, second)
        requireBlock(name)
        current.hooks[kind] = current.hooks[kind] or {}
        table.insert(current.hooks[kind], second or first)
    end
end

function M.api.finally(fn) current.finally = fn end

--- Tests always run in the order in which they were declared.
function M.api.randomize() end

--- Returns the block of a whole file. `prepare` runs in it first.
---@param path string
---@param chunk function
---@param prepare fun()
---@return Block
function M.fileBlock(path, chunk, prepare)
    file = path
    local function body()
        prepare()
        setfenv(chunk, environment)()
    end
    return { kind = "file", name = path, body = body, line = 0, parent = current, globals = {}, children = {} }
end

---@param block Block
local function insulate(block) block.saved = { copyOf(_G), copyOf(_G.package.loaded), getmetatable(_G) } end

--- Runs a block's body, which declares its children and its hooks.
---@param block Block
function M.open(block)
    block.hooks, block.passed, current = {}, 0, block
    if block.kind == "insulate" then insulate(block) end
    if block.kind == "expose" then block.globals = (block.parent.parent or block.parent).globals end
    if block.body then block.body() end
end

--- Puts back what an `insulate` has changed, or keeps what an `expose` has.
---@param block Block
function M.close(block)
    current = block.parent --[[@as Block]]
    local outer = block.kind == "expose" and block.parent
    while outer and not outer.saved do outer = outer.parent end
    if outer then insulate(outer) end
    if not block.saved then return end
    for index, live in ipairs({ _G, _G.package.loaded }) do
        for key in next, live do rawset(live, key, nil) end
        for key, value in next, block.saved[index] do rawset(live, key, value) end
    end
    setmetatable(_G, block.saved[3])
end

---@param block Block
---@param kind string
function M.runHooks(block, kind)
    current = block
    for _, hook in ipairs(block.hooks[kind] or {}) do hook() end
end

--- Runs a test between its hooks.
---@param test Block
---@param try fun(part: string?, fn: function, ...: any): boolean calls `fn`, and returns whether it went well
function M.runTest(test, try)
    local around = {}
    local block = test.parent
    while block and block.hooks do
        table.insert(around, 1, block)
        block = block.parent
    end
    local isReady, begun = true, 0
    for _, each in ipairs(around) do
        isReady = isReady and (each.hasTested or try("lazy_setup", M.runHooks, each, "lazy_setup"))
        each.hasTested = isReady or each.hasTested
    end
    while isReady and begun < #around do
        begun = begun + 1
        isReady = try("before_each", M.runHooks, around[begun], "before_each")
    end
    current = test
    if isReady then try(nil, test.body) end
    if test.finally then try("finally", test.finally) end
    for index = begun, 1, -1 do try("after_each", M.runHooks, around[index], "after_each") end
    current = test.parent
end

return M
