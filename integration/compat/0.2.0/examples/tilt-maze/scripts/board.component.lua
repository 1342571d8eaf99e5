-- Runs one level: turns a lean into gravity, keeps the HUD, and saves and moves on when the marble is home.
local rules = script.require("scripts/rules.lua")

local MENU = "scenes/menu.oscene"

---@param self table
local function finish(self)
    local levels, following = LevelManager.getSingleton(), self.level + 1
    levels:recordBestMoves(self.level, self.tally.moves)
    if levels:hasNext() then
        levels:setResumeLevel(math.max(following, levels:resumeLevel()))
        levels:loadLevel(following)
    else
        save.set("finished", true)
        world.loadScene(MENU)
    end
    levels:saveProgress()
end

---@param self table
local function restart(self) LevelManager.getSingleton():loadLevel(self.level) end

---@param self table
local function showStatus(self)
    local levels = LevelManager.getSingleton()
    local text = rules.status(levels:levelName(self.level), self.tally.moves, levels:levelPar(self.level))
    self.gui:findLabel("status"):setText(text)
end

--- A finger on the screen leans the cabinet to its side, unless it is on a widget.
---@param self table
---@return number?
local function leanByTouch(self)
    local _, x, y, phase = input.touch(1)
    if phase == "none" or phase == "ended" or self.gui:isPointOverWidget(Vector2(x, y)) then return nil end
    return x < Engine.getSingleton():getWindowWidth() / 2 and -1 or 1
end

---@param self table
function init(self)
    cvar.registerNumber("maze.gravity", 10)
    cvar.registerNumber("maze.maxAngle", 0.5)
    self.level = LevelManager.getSingleton():currentIndex()
    self.tally = rules.newTally()

    self.factory = GuiFactory()
    self.gui = GuiManager(self.factory, "maze_gui", "OrkigeProject")
    self.factory:loadLayout("hud.oui")

    events.subscribe("marble.home", function() finish(self) end)
    events.subscribe("marble.lost", function() restart(self) end)
    game.setState("playing")
end

---@param self table
function update(self)
    local actions = InputActions.getSingleton()
    -- The lean that ended the last level must not start this one, so wait until the cabinet has been level.
    local wanted = leanByTouch(self) or actions:value("lean")
    self.ready = self.ready or rules.isLevel(wanted)
    local lean = self.ready and wanted or 0
    local x, y = rules.gravity(lean, cvar.getNumber("maze.gravity"), cvar.getNumber("maze.maxAngle"))
    PhysicsWorld.getSingleton():setGravity(Vector3(x, y, 0))
    rules.count(self.tally, lean)
    showStatus(self)

    if actions:pressed("restart") then restart(self) end
    if actions:pressed("leave") or self.gui:findButton("leave"):wasClicked() then world.loadScene(MENU) end
end

--- Only one GuiManager may be alive, and the next scene makes its own.
---@param self table
function shutdown(self) self.gui, self.factory = nil, nil end
