-- A server that has no player with this label keeps the run open.
local GPU = { gpu = "yes" }

test("needs a label", { requires = GPU }, function(t) t.eq(#"gpu", 3) end)

test("plays with a label", { requires = GPU, scene = "scenes/walk.oscene" }, function(t)
    t.eq(shared.steps, 0)
end)
