-- Lesson 5: `orkige-testd explore` plays the game by itself. It reports any error that it meets, and writes a test that
-- reaches the goal. `state` tells it which moments differ, so that it can go on from each new one.
explore("three apples can be caught", {
    play = true,
    goal = function() return game.round.score >= 3 end,
    state = function() return { game.screen, game.round and { game.round.score, game.round.lives } } end,
    always = function() return not game.round or game.round.lives >= 0 end,
})
