"""t.budget, t.objects and t.count."""
import re

from harness import playing, thing
from loving import needs_love, play

WORKER = """local names = { a = 1, b = 2, c = 3, d = 4, e = 5, f = 6 }
local frame = 0
function update()
    frame = frame + 1
    for name in pairs(names) do
        if name == "d" then break end
    end
    for i = 1, shared.load or 0 do shared.last = { "item " .. i % 50 } end
    if shared.hang then while true do end end
end
"""
OBJECTS = [thing("Worker", {"worker": {}}), thing("Coin2", tags=["coin"]), thing("Coin1", tags=["coin"])]


def suite(desk, tests, *flags, **options):
    files = {"scripts/worker.component.lua": WORKER}
    return desk.suite(playing(tests), *flags, files=files, objects=OBJECTS, **options)


def cost(record):
    return int(re.search(r"(?:ran|made|had) (\d+)", record["message"])[1])


def test_a_frame_that_has_become_expensive_fails(desk):
    run = suite(
        desk,
        """for _, kind in ipairs({ "instructions", "allocations" }) do
    play(kind, function(t)
        t.budget({ [kind] = 150 }, "idle")
        for _ = 1, 5000 do local _ = {} end
        t.waitFrames(9)
        shared.load = 200
        t.waitFrames(9)
    end)
end
play("within", function(t) t.budget({ instructions = 150, allocations = 0, objects = 3 }) t.wait(1) end)
play("objects", function(t) t.budget({ objects = 2 }) t.wait(1) end)
play("a hang still ends", function(t) t.budget({ instructions = 1e18 }) shared.hang = true t.wait(1) end)
test("by hand", function(t)
    local w = t.privateWorld({ scene = "scenes/main.oscene" })
    w:tick()
    t.budget({ allocations = 249 })
    w:tick()
    w.shared.load = 200
    w:tick()
end)
test("no frame", function(t) t.budget({ objects = 9 }) end)
test("misused", function(t) t.budget({ ms = 1 }) end)
""",
        "--timeout",
        "2",
    )
    assert run["within"]["status"] == "pass" and run["a hang still ends"]["cause"] == "timeout"
    assert run["instructions"]["message"].startswith("tests/a.test.lua:3: idle: frame 10 of the budget ran ")
    assert 1000 < cost(run["instructions"]) < 3000 and cost(run["objects"]) == 3
    assert 250 <= cost(run["allocations"]) == cost(run["by hand"]) <= 450
    assert run.warnings == ["tests/a.test.lua:21: t.budget measured nothing, since no frame followed it"]
    assert "t.budget expects limits on instructions, allocations or objects" in run["misused"]["message"]


def test_the_counts_are_the_same_in_every_run(desk):
    tests = """for _, kind in ipairs({ "instructions", "allocations" }) do
    play(kind, function(t) shared.load = 3000 t.waitFrames(5) t.budget({ [kind] = 0 }) t.waitFrames(1) end)
end"""
    found = set()
    for flags in [["--repeat", "10"], ["--trace", "all"], ["--trace", "off"], ["--coverage", desk.fresh("lcov")]]:
        found |= {(each["name"].split()[0], cost(each)) for each in suite(desk, tests, *flags).tests}
    assert len(found) == 2, found


def test_objects_are_listed_and_counted(desk):
    tests = """play("a", function(t)
    t.eq(t.objects(), { "Coin1", "Coin2", "Worker" })
    t.eq(t.objects({ component = "worker" }), { "Worker" })
    t.eq(t.objects({ tag = "coin", id = "2$" }), { "Coin2" })
    world.despawn("Coin1")
    t.waitFrames(1)
    t.eq(t.count({ tag = "coin", component = "transform" }), 1)
    t.eq(t.count({ tag = "none" }) + t.count({ component = "rigidbody" }), 0)
    t.errors(function() t.count({ component = "RigidBody" }) end, "there is no component 'RigidBody'")
    local peaks = t.budget({ objects = 9 })
    t.waitFrames(1)
    t.eq(peaks, { objects = 2 })
    t.errors(function() t.count("coin") end, 'takes a filter of tag, component and id, such as { tag = "coin" }')
end)"""
    suite(desk, tests).assert_passed(1)


@needs_love
def test_an_engine_that_cannot_measure_skips(desk):
    tests = """play("lua", function(t) t.budget({ instructions = 0 }) t.wait(1) end)
play("objects", function(t) t.budget({ objects = 0 }) t.wait(1) end)
play("count", function(t) t.eq(t.count(), 0) end)"""
    run = play(desk, "", tests)
    assert set(run.statuses.values()) == {"skip"} and run["lua"]["message"] == "this engine cannot count Lua's work"
