function love.conf(t)
    t.identity = "orchard"
    t.version = "11.4"
    t.window.title = "Orchard"
    t.window.width, t.window.height = 480, 360
end
