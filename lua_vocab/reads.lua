-- Finds the values that a piece of source reads, such as `shared.hero.coins` or `hero:getPosition().y`, by evaluating
-- its names again. It calls none of the project's functions, and of the others only those that change nothing.
local native = require("native")

local ipairs, pcall, tonumber, type = ipairs, pcall, tonumber, type
local unpack = table.unpack
local find, match, sub = string.find, string.match, string.sub

local MOST_READS, MOST_FUNCTIONS = 12, 8

local TOKEN_PATTERNS = { "^[%a_][%w_]*", "^%d[%w.]*", '^"[^"\n]*"', "^'[^'\n]*'", "^[=~<>]=", "^%.%.+", "^." }
local GETTER_PATTERNS = {
    "^get$", "^get%u", "^is%u", "^has%u", "^current%u", "^exists$", "^text$", "^visible$", "^count$", "^length$",
    "^distance$", "^component$",
}
local NESTING = { ["function"] = 1, ["if"] = 1, ["do"] = 1, ["repeat"] = 1, ["end"] = -1, ["until"] = -1 }
local KEYWORDS = {}
for word in string.gmatch("and break do else elseif end false for function goto if in local nil not or repeat return "
    .. "then true until while", "%a+") do KEYWORDS[word] = true end

--- A name and its value, which may be nil.
---@alias Variable [string, any]

---@class Reader
---@field tokens string[]
---@field scope table<string, Variable|false> `false` is for a local whose value cannot be seen
---@field callsGetters boolean

---@type table<function, string[]>
local tokensByFunction = setmetatable({}, { __mode = "k" })

local M = {}

---@param token string?
---@return boolean
local function isName(token) return token ~= nil and find(token, "^[%a_]") ~= nil and not KEYWORDS[token] end

--- Leaves out comments and long strings.
---@param source string
---@return string[]
local function tokensOf(source)
    local tokens, at = {}, find(source, "%S")
    while at do
        local level, last = match(source, "^%-%-%[(=*)%[", at) or match(source, "^%[(=*)%[", at), nil
        if level or find(source, "^%-%-", at) then
            last = select(2, find(source, level and "]" .. level .. "]" or "\n", at, true))
        else
            for _, pattern in ipairs(TOKEN_PATTERNS) do last = last or select(2, find(source, pattern, at)) end
            tokens[#tokens + 1] = sub(source, at, last)
        end
        at = last and find(source, "%S", last + 1)
    end
    return tokens
end

---@param holder any
---@param key any
---@return any
local function plainIndex(holder, key) return holder[key] end

--- Indexes a value, unless that would raise an error or call an `__index` of the project's.
---@param holder any
---@param key any
---@return boolean succeeded
---@return any
local function index(holder, key)
    local each = holder
    for _ = 1, MOST_FUNCTIONS do
        if type(each) == "table" and rawget(each, key) ~= nil then return true, rawget(each, key) end
        local meta = getmetatable(each)
        if type(each) == "table" and meta ~= nil and type(meta) ~= "table" then return false end
        each = type(meta) == "table" and rawget(meta, "__index") or nil
        if type(each) ~= "table" then
            if type(each) == "function" and native.definedAt(each) then return false end
            return pcall(plainIndex, holder, key)
        end
    end
    return false
end

---@param fn any
---@param name string
---@return boolean
local function isGetter(fn, name)
    for _, pattern in ipairs(GETTER_PATTERNS) do
        if find(name, pattern) then return type(fn) == "function" and not native.definedAt(fn) end
    end
    return false
end

---@type fun(reader: Reader, at: integer): integer?, any
local chain

--- Evaluates a literal or a chain. Returns the place of its last token and its value, or nothing.
---@param reader Reader
---@param at integer
---@return integer?, any
local function operand(reader, at)
    local token = reader.tokens[at] or ""
    if find(token, "^[\"'][^\\]*.$") then return at, sub(token, 2, -2) end
    if token == "true" or token == "false" then return at, token == "true" end
    if find(token, "^%d") then return at, tonumber(token) end
    if isName(token) then return chain(reader, at) end
end

--- Calls a getter with the arguments after the "(" at `at`.
---@param reader Reader
---@param at integer
---@param fn any
---@param arguments any[] those that come first
---@return integer?, any
local function call(reader, at, fn, arguments)
    local tokens = reader.tokens
    if not reader.callsGetters or not isGetter(fn, tokens[at - 1]) then return nil end
    if tokens[at + 1] == ")" then at = at + 1 end
    while tokens[at] ~= ")" do
        local last, value = operand(reader, at + 1)
        if not last or value == nil or tokens[last + 1] ~= "," and tokens[last + 1] ~= ")" then return nil end
        arguments[#arguments + 1], at = value, last + 1
    end
    local returned, result = pcall(fn, unpack(arguments))
    return returned and at or nil, result
end

--- Evaluates the one field, index or call that follows the token at `last`.
---@param reader Reader
---@param last integer
---@param value any
---@return integer?, any
local function step(reader, last, value)
    local tokens = reader.tokens
    local mark, finish, key = tokens[last + 1], last + 2, tokens[last + 2]
    if mark == "(" then return call(reader, last + 1, value, {}) end
    if mark == "[" then
        local keyEnd, found = operand(reader, last + 2)
        if not keyEnd or tokens[keyEnd + 1] ~= "]" then return nil end
        finish, key = keyEnd + 1, found
    elseif mark ~= "." and mark ~= ":" or not isName(key) then
        return nil
    end
    local returned, field = index(value, key)
    if not returned then return nil end
    if mark ~= ":" then return finish, field end
    if tokens[finish + 1] == "(" then return call(reader, finish + 1, field, { value }) end
end

--- Evaluates as much as it can of the chain that starts with the name at `at`.
function chain(reader, at)
    local name, globals = reader.tokens[at], reader.scope._ENV
    local known, last = reader.scope[name], at
    ---@type any, any
    local isFound, value = known, known and known[2]
    if known == nil and globals then isFound, value = index(globals[2], name) end
    if not isFound then return nil end
    while value ~= nil do
        local finish, following = step(reader, last, value)
        if not finish then break end
        last, value = finish, following
    end
    return last, value
end

--- Hides the names that the source declares by itself.
---@param reader Reader
local function hideDeclared(reader)
    local declares, inHeader = false, false
    for at, token in ipairs(reader.tokens) do
        local before = reader.tokens[at - 1]
        if declares and isName(token) and not isName(before) then
            reader.scope[token] = false
        else
            declares = token == "local" or token == "for" or inHeader and token == "(" or declares and token == ","
        end
        inHeader = token == "function" or inHeader and token ~= "("
    end
end

--- Adds to `found` what the tokens read, and to `functions` the project's functions that they name.
---@param reader Reader
---@param found Variable[]
---@param functions function[]
---@param place string? tells a value from one of the same name in another function
local function collect(reader, found, functions, place)
    local tokens, at, isOwn, earlier = reader.tokens, 1, {}, {}
    for _, each in ipairs(found) do earlier[each[1]] = each end
    while tokens[at] and #found < MOST_READS do
        local before, last, value = tokens[at - 1], nil, nil
        if isName(tokens[at]) and before ~= "." and before ~= ":" and tokens[at + 1] ~= "=" then
            last, value = chain(reader, at)
        end
        local text = ""
        for each = at, last or 0 do text = text .. (tokens[each] == "," and ", " or tokens[each]) end
        if type(value) == "function" then
            functions[#functions + 1] = native.definedAt(value) and value or nil
        elseif last and not isOwn[text] and not rawequal(value, native.verbs) then
            local other = earlier[text]
            -- Each call of a getter may give a new userdata.
            local differs = other and type(value) ~= "userdata" and not rawequal(other[2], value)
            if differs or not other then found[#found + 1] = { differs and text .. " at " .. place or text, value } end
            isOwn[text] = true
        end
        at = at + 1
    end
end

---@param tokens string[]
---@param upvalues Variable[]
---@param callsGetters boolean
---@return Reader
local function readerOf(tokens, upvalues, callsGetters)
    local reader = { tokens = tokens, scope = {}, callsGetters = callsGetters }
    for _, each in ipairs(upvalues) do reader.scope[each[1]] = each end
    hideDeclared(reader)
    return reader
end

--- What a statement of a running function reads.
---@param source string
---@param fn function
---@param locals Variable[]
---@param callsGetters boolean
---@return Variable[]
function M.ofStatement(source, fn, locals, callsGetters)
    local found, reader = {}, readerOf(tokensOf(source), native.upvalues(fn), callsGetters)
    for _, each in ipairs(locals) do reader.scope[each[1]] = each end
    collect(reader, found, {})
    -- Such a name may belong to another function on the same line.
    for place = #found, 1, -1 do
        local name, value = found[place][1], found[place][2]
        if value == nil and not find(name, "[^%w_]") and not reader.scope[name] then table.remove(found, place) end
    end
    return found
end

--- Returns the tokens of the function that starts at `first`, less its name, and the set of them.
---@param tokens string[]
---@param first integer
---@return string[], table<string, true>
local function functionAt(tokens, first)
    local own, has, depth = { "function" }, { _ENV = true }, 1
    while tokens[first] and tokens[first] ~= "(" do first = first + 1 end
    for at = first, #tokens do
        own[#own + 1], has[tokens[at]], depth = tokens[at], true, depth + (NESTING[tokens[at]] or 0)
        if depth == 0 then break end
    end
    return own, has
end

--- Lua tells only the lines of a function. Of those that start on the first, this takes the one whose names are the
--- most like those in the function's bytecode.
---@param fn function
---@param upvalues Variable[]
---@return string[]
local function tokensOfFunction(fn, upvalues)
    local source, bytecode, best, fewest = native.sourceOf(fn) or "", select(2, pcall(string.dump, fn)), {}, math.huge
    local tokens = tokensOf(source)
    for first = #tokensOf(match(source, "[^\n]*")), 1, -1 do
        if tokens[first] == "function" then
            local own, has = functionAt(tokens, first)
            local misses = 0
            for _, each in ipairs(upvalues) do misses = misses + (has[each[1]] and 0 or math.huge) end
            for _, token in ipairs(own) do
                if isName(token) and not find(bytecode, token, 1, true) then misses = misses + 1 end
            end
            if misses < fewest then best, fewest = own, misses end
        end
    end
    return best
end

--- What a function reads when it is called, and what the project's functions that it names read.
---@param fn function
---@return Variable[]
function M.ofFunction(fn)
    local found, functions, isRead = {}, { fn }, {}
    for place = 1, MOST_FUNCTIONS do
        local each = functions[place]
        if each and not isRead[each] then
            local upvalues = native.upvalues(each)
            tokensByFunction[each] = tokensByFunction[each] or tokensOfFunction(each, upvalues)
            collect(readerOf(tokensByFunction[each], upvalues, true), found, functions, native.definedAt(each))
            isRead[each] = true
        end
    end
    return found
end

return M
