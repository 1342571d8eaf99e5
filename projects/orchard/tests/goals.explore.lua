-- Lesson 5: `orkige-testd explore` plays the game by itself. It reports any error that it meets, and writes a test that
-- reaches the goal. `state` tells it which moments differ, so that it can go on from each new one.
explore("three apples can be caught", {
    play = true,
    goal = function() return game.round.score >= 3 end,
    state = function()
        local round = game.round
        local isUnderApple = round and round.apples[1] and math.abs(round.apples[1].x - round.basket) < 30
        return { game.screen, round and { round.score, round.lives, isUnderApple } }
    end,
    always = function() return not game.round or game.round.lives >= 0 end,
})
