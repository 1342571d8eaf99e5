-- The scopes of a session: one for each describe that has been entered, and inside those one for the test. Stubs and
-- t.always last as long as the scope that they were made in.
local places = require("common.places")

local M = {}

local begun = 0

---@param session Session
function M.begin(session)
    begun = begun + 1
    table.insert(session.scopes, { number = begun, atEnd = {}, closingChecks = {}, everyFrame = {}, settled = 0 })
end

--- Adds a function to one of the lists of the innermost scope.
---@param session Session
---@param list "atEnd"|"closingChecks"|"everyFrame"
---@param fn function
function M.add(session, list, fn)
    local scope = session.scopes[#session.scopes] or error(places.where() .. "no test is running", 0)
    table.insert(scope[list], fn)
end

---@param session Session
---@return boolean
function M.hasInvariants(session)
    for _, scope in ipairs(session.scopes) do
        if scope.everyFrame[1] then return true end
    end
    return false
end

--- Runs the checks of t.always: "all" after a frame, "last" when the body ends, and "untried" when a later hook ends.
---@param session Session
---@param which "all"|"last"|"untried"
function M.checkInvariants(session, which)
    for _, scope in ipairs(session.scopes) do
        local index = which == "untried" and scope.settled + 1 or 1
        while scope.everyFrame[index] and not session.decided do
            local returned, raised = session:call(scope.everyFrame[index], which ~= "all")
            if not returned then return session:problem(raised) end
            index = index + 1
        end
        if which ~= "all" then scope.settled = #scope.everyFrame end
    end
end

---@param session Session
---@param fn function
local function callAtEnd(session, fn)
    local returned, raised = session:call(fn)
    if not returned then session:scriptError(raised, "as the test ended") end
end

--- Runs the checks that come before a scope's scene shuts down, unless the test has failed or was skipped.
---@param session Session
---@param scope Scope
function M.runClosingChecks(session, scope)
    local checks = scope.closingChecks
    scope.closingChecks = {}
    for _, check in ipairs(checks) do
        session:review()
        if not session.decided then callAtEnd(session, check) end
    end
end

--- Ends the innermost scope.
---@param session Session
function M.finish(session)
    M.runClosingChecks(session, session.scopes[#session.scopes])
    local atEnd = table.remove(session.scopes).atEnd
    for index = #atEnd, 1, -1 do callAtEnd(session, atEnd[index]) end
end

return M
