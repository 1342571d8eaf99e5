local M = {}

--- Goes through the menus, and waits for the countdown of the first building.
function M.start(t)
    for _ = 1, 3 do
        t.tap("return")
        t.waitFrames(1)
    end
    t.waitUntil(function() return ingame_state == INGAME_ACTIVE end, "the end of the countdown")
end

return M
