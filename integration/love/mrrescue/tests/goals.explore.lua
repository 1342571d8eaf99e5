explore("someone is rescued", {
    play = true,
    goal = function() return saved > 0 end,
    state = function()
        if state ~= STATE_INGAME or ingame_state ~= INGAME_ACTIVE then return { state, ingame_state } end
        return { math.floor(player.x / 32), math.floor(player.y / 40), player.grabbed ~= nil }
    end,
})
