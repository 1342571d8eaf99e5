test("the ball lands", { scene = "scenes/fall.oscene" }, function(t)
    t.waitFrames(10)
    t.near(world.getTransform("Ball"):getPosition().y, 0.5, 0.1)
end)
