-- The game's states: "title", then "playing", and from there "won" or "over". RETURN moves on from each
-- but "playing". `shared.run` holds the lives left and the time taken.
local tuning = script.require("scripts/tuning.lua").load()

local function onFall()
    shared.run.lives = shared.run.lives - 1
    if shared.run.lives == 0 then game.setState("over") end
end

local function onGoal()
    if game.getState() ~= "playing" then return end
    game.setState("won")
    save.set("bestSeconds", math.min(shared.run.seconds, save.getNumber("bestSeconds", math.huge)))
    save.flush()
end

---@param self table
function init(self)
    PhysicsWorld.getSingleton():setGravity(Vector3(0, -tuning.gravity, 0))
    shared.run = { lives = math.floor(tuning.lives), seconds = 0 }
    -- The RETURN that restarted the game may still be down.
    self.confirming = input.keyDown("RETURN")
    game.setState("title")
    events.subscribe("hero.fell", onFall)
    events.subscribe("goal.reached", onGoal)
end

---@param self table
---@param dt number
function update(self, dt)
    local confirming = input.keyDown("RETURN")
    local confirmed = confirming and not self.confirming
    self.confirming = confirming

    local state = game.getState()
    if state == "playing" then
        shared.run.seconds = shared.run.seconds + dt
    elseif confirmed and state == "title" then
        game.setState("playing")
    elseif confirmed then
        world.loadScene("scenes/main.oscene")
    end
end
