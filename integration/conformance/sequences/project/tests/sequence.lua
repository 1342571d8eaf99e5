-- Runs a sequence of steps, and reports what each returned as the message of a failure, which any engine records.
local P = script.require("tests/probe.lua")

local M = {}

local function json(value)
    if type(value) == "number" then return string.format("%.9g", value) end
    if type(value) == "string" then
        return '"' .. value:gsub('[%c"\\]', function(c) return string.format("\\u%04x", c:byte()) end) .. '"'
    end
    if type(value) ~= "table" then return tostring(value) end
    local parts, isList = {}, #value > 0 or next(value) == nil
    for key, each in (isList and ipairs or pairs)(value) do
        parts[#parts + 1] = (isList and "" or json(tostring(key)) .. ":") .. json(each)
    end
    return (isList and "[%s]" or "{%s}"):format(table.concat(parts, ","))
end

--- Orkige keeps these from one test to the next.
local function reset()
    P.reset()
    sound.setMasterVolume(1)
    sound.setGroupVolume("sfx", 1)
    music.stopAll()
    screen.stopShake()
    game.setState("")
    InputManager.getSingleton():clearTiltCalibration()
    InputManager.getSingleton():setTiltAngle(0)
end

--- Returns the ids of a list of objects or of ids.
function M.ids(list)
    local ids = {}
    for index = 1, #list do ids[index] = type(list[index]) == "string" and list[index] or list[index].id end
    return ids
end

--- Returns `id`. Until the frame ends, Orkige's world pose of an object misses a move of its grandparent, unless the
--- parent's has been read since.
function M.settled(id)
    for _ = 1, 4 do
        for _, each in ipairs({ "Root", "Kid", "Leaf", "Other", "Off", "Aunt", "N", "N/Wheel" }) do
            local transform = world.getTransform(each)
            if transform then transform:getWorldPosition() end
        end
    end
    return id
end

--- Jolt's results depend on the order of its body ids, and it reuses the one that was freed last.
function M.removeBodies()
    for _, id in ipairs({ "Cup", "Tile", "Zone", "Lift", "Box", "Ball", "Ground" }) do
        GameObjectManager.getSingleton():delGameObject(id)
    end
end

--- Each step is given the sequence's own table `S`, whose `key` is a name that no other sequence uses.
function M.declare(test, name, scene, steps)
    test(name, { scene = "scenes/" .. scene .. ".oscene" }, function(t)
        sound.setGroupVolume("sfx", 1)
        local S = { key = name, log = {}, jobs = {} }
        function S.note(...) S.log[#S.log + 1] = P.pack(...) end
        function S.keep(job)
            S.job, S.jobs[#S.jobs + 1] = job, job
            return job:isActive()
        end
        local results = {}
        for index, step in ipairs(steps) do
            local result = table.pack(pcall(step, t, S))
            results[index] = result[1] and P.pack(table.unpack(result, 2, result.n)) or "raises"
        end
        for _, job in ipairs(S.jobs) do job:cancel() end
        if S.finish then S.finish() end
        reset()
        -- Orkige would carry a despawn over to the next test.
        t.waitFrames(1)
        -- Orkige aborts on loading a camera again while a script still holds its node.
        for key in pairs(S) do S[key] = nil end
        collectgarbage()
        t.fail("RESULTS " .. json(results))
    end)
end

return M
