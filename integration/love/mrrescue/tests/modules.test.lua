require("util")
require("TSerial")

test("cap and wrap keep a number in its range", function(t)
    t.eq({ cap(7, 1, 5), cap(-2, 1, 5), cap(3, 1, 5) }, { 5, 1, 3 })
    t.eq({ wrap(7, 1, 6), wrap(0, 1, 6) }, { 1, 6 })
end)

test("settings survive being packed", function(t)
    local settings = { scale = 2, vsync = false, keys = { jump = "s" } }
    t.eq(TSerial.unpack(TSerial.pack(settings)), settings)
end)
