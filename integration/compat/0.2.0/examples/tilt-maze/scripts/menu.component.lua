-- The title screen. "Play" starts at the first level, and "Continue" at the furthest one reached.

---@param levels any the LevelManager
---@param reached integer
---@return string
local function progress(levels, reached)
    if save.getBool("finished") then return "Every level solved" end
    if reached == 0 then return "Lean to roll the marble home" end
    return "Next: " .. levels:levelName(reached)
end

---@param self table
function init(self)
    local levels = LevelManager.getSingleton()
    -- A save may come from a version with more levels.
    local reached = math.max(0, math.min(levels:resumeLevel(), levels:count() - 1))

    self.factory = GuiFactory()
    self.gui = GuiManager(self.factory, "maze_gui", "OrkigeProject")
    self.factory:loadLayout("menu.oui")
    self.gui:findLabel("progress"):setText(progress(levels, reached))
    self.gui:findButton("continue"):setEnabled(reached > 0)

    local starts = { play = 0, continue = reached }
    events.subscribe("gui.clicked", function(click) levels:loadLevel(starts[click.id]) end)
    game.setState("menu")
end

--- Only one GuiManager may be alive, and the next scene makes its own.
---@param self table
function shutdown(self) self.gui, self.factory = nil, nil end
