-- Frameless tests: no scene, so each is a plain function call.
local movement = script.require("scripts/movement.lua")

local FRAME = 1 / 60
local tuning = { jumpBuffer = 0.1, coyoteTime = 0.05, jumpSpeed = 8, gravity = 16, walkSpeed = 5 }

--- Plays frames given as a string: "p" a press in the air, "_" on the ground, "P" a press on the ground,
--- "." neither. Returns the frames in which the hero jumps.
local function jumpsIn(frames)
    local jump, jumps = movement.newJump(), {}
    for frame = 1, #frames do
        local now = frames:sub(frame, frame)
        if movement.shouldJump(jump, now:lower() == "p", now == "_" or now == "P", FRAME, tuning) then
            jumps[#jumps + 1] = frame
        end
    end
    return jumps
end

test("speed approaches its target from either side", function(t)
    t.eq(movement.approach(0, 5, 2), 2)
    t.eq(movement.approach(0, -5, 2), -2)
end)

test("speed never overshoots", function(t)
    t.eq(movement.approach(4, 5, 2), 5)
    t.eq(movement.approach(1, 0, 2), 0)
end)

test("a press on the ground jumps at once", function(t) t.eq(jumpsIn("__P.."), { 3 }) end)

test("a press just before landing is buffered", function(t) t.eq(jumpsIn("..p...__"), { 7 }) end)

test("a press long before landing is forgotten", function(t) t.eq(jumpsIn("p........__"), {}) end)

test("a press just past an edge is forgiven", function(t)
    t.eq(jumpsIn("__.p"), { 4 })
    t.eq(jumpsIn("__....p"), {})
end)

test("there is no second jump in the air", function(t) t.eq(jumpsIn("Ppp"), { 1 }) end)

test("a jump's reach follows from its speed and gravity", function(t)
    local height, distance = movement.reach(tuning)
    t.near(height, 2)
    t.near(distance, 5)
end)
