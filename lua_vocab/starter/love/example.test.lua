-- Every file under tests/ whose name ends in .test.lua is run, and so are busted's specs under spec/.

-- A test with { play = true } runs your main.lua, and begins at the end of the game's first frame. It fails if the game
-- raises an error.
test("the game runs for two seconds", { play = true }, function(t)
    t.wait(2)
    t.screenshot("after two seconds")
end)

-- Such a test presses keys, and sees the game's globals:
--
-- test("the player jumps", { play = true }, function(t)
--     local before = player.y
--     t.tap("space")
--     t.wait(0.2)
--     t.lt(player.y, before)
-- end)
--
-- Any other test plays no frames, and requires the modules that it needs:
--
-- test("a coin is worth ten", function(t)
--     t.eq(require("score").worth("coin"), 10)
-- end)
