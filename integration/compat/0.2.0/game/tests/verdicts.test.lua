test("passes", { tags = { "green" } }, function(t) t.eq(1 + 1, 2) end)

test("fails", function(t) t.eq(1 + 1, 3) end)

test("raises", function() error("raised on purpose") end)

test("is skipped", { skip = "skipped on purpose" }, function(t) t.fail() end)

test("leaves an object behind", function(t)
    t.eq(t.sharedWorld():spawn("Litter").id, "Litter")
end)
