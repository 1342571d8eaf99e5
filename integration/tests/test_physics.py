"""Each stated fact of Orkige's physics, worked out by hand."""
from harness import archive, body, playing, scene, thing

FLOOR = body("Floor", [0, -0.5, 0], bodyType=0, halfExtents=[100, 0.5, 100])
HELPERS = """local function at(id) return world.getTransform(id):getWorldPosition() end
local function rigid(id) return world.getRigidBody(id) end
local function awake(id) return PhysicsWorld.getSingleton():isBodyActive(rigid(id):getBodyId()) end
local UPRIGHT = Quaternion(1, 0, 0, 0)
"""
TOUCHER = """function init() shared.touches = {} end
function onContactBegin(self, other) table.insert(shared.touches, self.id .. "+" .. other.id) end
function onContactEnd(self, other) table.insert(shared.touches, self.id .. "-" .. other.id) end"""


def check(desk, objects, source, files=None, **more):
    files = {"scripts/toucher.component.lua": TOUCHER, **(files or {})}
    run = desk.suite(playing(HELPERS + source), objects=objects, files=files, **more)
    run.assert_passed(source.count('play("'))
    return run


def test_free_bodies(desk):
    check(
        desk,
        [
            body("Ball", [0, 0, 0], shapeType=1, mass=2),
            body("Dense", [9, 0, 0], mass=0, halfExtents=[0.1, 0.1, 0.1]),
            body("Flat", [20, 0, 0], planar=True),
        ],
        """
    play("damping takes 5% a second of speed and of spin", function(t)
        PhysicsWorld.getSingleton():setGravity(Vector3(0, 0, 0))
        rigid("Ball"):setLinearVelocity(Vector3(0, 10, 0))
        rigid("Ball"):setAngularVelocity(Vector3(0, 0, 10))
        t.waitFrames(60)
        t.near(rigid("Ball"):getLinearVelocity().y, 10 * (1 - 0.05 / 60) ^ 60, 1e-3)
        t.near(rigid("Ball"):getAngularVelocity().z, 10 * (1 - 0.05 / 60) ^ 60, 1e-3)
    end)
    play("speeds are capped", function(t)
        rigid("Ball"):setLinearVelocity(Vector3(9000, 0, 0))
        rigid("Ball"):setAngularVelocity(Vector3(9000, 0, 0))
        t.near(rigid("Ball"):getLinearVelocity().x, 500, 1e-2)
        t.near(rigid("Ball"):getAngularVelocity().x, 47.1, 0.05)
    end)
    play("a force lasts for one step", function(t)
        rigid("Ball"):applyForce(Vector3(120, 0, 0))
        t.waitFrames(3)
        t.near(rigid("Ball"):getLinearVelocity().x, 1, 0.01)
    end)
    play("no mass means the density of water", function(t)
        rigid("Dense"):applyImpulse(Vector3(8, 0, 0))
        t.near(rigid("Dense"):getLinearVelocity().x, 1, 1e-4)
    end)
    play("a planar body turns about Z alone, until it is freed", function(t)
        rigid("Flat"):setAngularVelocity(Vector3(1, 2, 3))
        t.eq(rigid("Flat"):getAngularVelocity(), Vector3(0, 0, 3))
        rigid("Flat"):setPlanarMode(false)
        rigid("Flat"):setLinearVelocity(Vector3(0, 0, 1))
        t.eq(rigid("Flat"):getLinearVelocity().z, 1)
    end)
    play("a frame takes four steps at most", function(t)
        world.setTimeScale(10)
        t.waitFrames(1)
        local before = rigid("Ball"):getLinearVelocity().y
        t.waitFrames(1)
        t.near(rigid("Ball"):getLinearVelocity().y - before, -4 * 9.81 / 60, 0.01)
    end)
    play("the body overwrites the transform, and its shape is settled", function(t)
        world.getTransform("Ball"):setPosition(Vector3(50, 50, 50))
        rigid("Ball"):setIsSensor(true)
        t.waitFrames(1)
        t.eq({ at("Ball").x, rigid("Ball"):isSensor() }, { 0, false })
    end)
    play("setBodyTransform keeps the velocity and teleport does not", function(t)
        rigid("Ball"):setLinearVelocity(Vector3(3, 0, 0))
        PhysicsWorld.getSingleton():setBodyTransform(rigid("Ball"):getBodyId(), Vector3(0, 70, 0), UPRIGHT)
        t.waitFrames(1)
        t.near(at("Ball").x, 0.05, 1e-3)
        rigid("Ball"):teleport(Vector3(0, 80, 0), UPRIGHT)
        t.eq({ at("Ball").y, rigid("Ball"):getLinearVelocity() }, { 80, Vector3(0, 0, 0) })
    end)
    play("an inactive body leaves, and returns at its transform, at rest", function(t)
        t.waitFrames(30)
        world.get("Ball"):setActive(false)
        t.falsy(PhysicsWorld.getSingleton():castRayHit(Vector3(0, 9, 0), Vector3(0, -1, 0), 99).hit)
        world.getTransform("Ball"):setPosition(Vector3(0, 40, 0))
        t.waitFrames(10)
        world.get("Ball"):setActive(true)
        t.waitFrames(1)
        t.near(at("Ball").y, 40, 0.01)
    end)
    play("what is not a number is refused", function(t)
        t.errors(function() rigid("Ball"):setLinearVelocity(Vector3(0 / 0, 0, 0)) end, "physics cannot take a velocity")
    end)""",
    )


def test_bouncing_and_sleeping(desk):
    check(
        desk,
        [
            FLOOR,
            body("Bouncy", [0, 2.5, 0], shapeType=1, restitution=0.8),
            body("Dull", [5, 2.5, 0], shapeType=1),
            body("Low", [10, 0.54, 0], shapeType=1, restitution=0.9),
            body("Crate", [20, 0.5, 0], ["toucher"]),
            body("Top", [20, 1.5, 0]),
            body("Roller", [40, 0.5, 0], shapeType=1),
        ],
        """
    local function topAfterTheFirstBounce(t, id, frames)
        local top, falling = 0, true
        for _ = 1, frames do
            t.waitFrames(1)
            falling = falling and at(id).y > 0.51 and rigid(id):getLinearVelocity().y <= 0
            if not falling then top = math.max(top, at(id).y - 0.5) end
        end
        return top
    end
    play("restitution is the greater of the two", function(t) t.near(topAfterTheFirstBounce(t, "Bouncy", 100), 2 * 0.64, 0.12) end)
    play("with none there is no bounce", function(t) t.near(topAfterTheFirstBounce(t, "Dull", 100), 0, 0.011) end)
    play("below 1 m/s there is none either", function(t) t.near(topAfterTheFirstBounce(t, "Low", 40), 0, 0.011) end)
    play("a stack stands, and sleeps after half a second", function(t)
        t.waitFrames(25)
        t.truthy(awake("Top"))
        t.waitFrames(20)
        t.falsy(awake("Top") or awake("Crate"))
        t.near(at("Top"):distance(Vector3(20, 1.5, 0)), 0, 0.03)
    end)
    play("falling asleep ends contacts", function(t)
        t.wait(1)
        table.sort(shared.touches)
        t.eq(shared.touches, { "Crate+Floor", "Crate+Top", "Crate-Floor", "Crate-Top" })
    end)
    play("a change of gravity wakes nothing, and a velocity does", function(t)
        t.wait(1)
        PhysicsWorld.getSingleton():setGravity(Vector3(0, 9, 0))
        rigid("Top"):setLinearVelocity(Vector3(0, 0, 0))
        t.wait(0.5)
        t.near(at("Top").y, 1.5, 0.03)
        rigid("Top"):setLinearVelocity(Vector3(0, 0.01, 0))
        t.wait(0.5)
        t.truthy(at("Top").y > 2)
    end)
    play("a sliding ball ends up rolling at five sevenths of its speed", function(t)
        t.waitFrames(2)
        rigid("Roller"):setLinearVelocity(Vector3(3.5, 0, 0))
        t.wait(0.5)
        t.near(rigid("Roller"):getLinearVelocity().x, 2.5 * 0.975, 0.05)
    end)""",
    )


def test_kinematic_and_static_bodies(desk):
    check(
        desk,
        [
            body("Lift", [0, 0, 0], ["toucher"], bodyType=1, halfExtents=[2, 0.5, 2]),
            body("Cargo", [0, 1, 0]),
            body("Gate", [0, 3, 1.8], bodyType=0, isSensor=True),
            body("Wall", [2, 3, 0], bodyType=0),
            thing("Group"),
            body("Post", [30, 0, 0], parent="Group", bodyType=0),
        ],
        """
    local function ray(x) return PhysicsWorld.getSingleton():castRayHit(Vector3(x, 9, 0), Vector3(0, -1, 0), 99) end
    play("a kinematic body follows its transform, wakes its load, and meets sensors but not walls", function(t)
        t.wait(1)
        shared.touches = {}
        for frame = 1, 120 do
            world.getTransform("Lift"):setPosition(Vector3(0, frame / 40, 0))
            t.waitFrames(1)
        end
        t.near(rigid("Lift"):getLinearVelocity().y, 1.5, 1e-3)
        t.wait(1)
        t.near(at("Cargo").y, 4, 0.03)
        t.eq(rigid("Lift"):getLinearVelocity(), Vector3(0, 0, 0))
        local seen = table.concat(shared.touches, " ")
        t.truthy(seen:find("Lift+Gate", 1, true) and not seen:find("Wall"), seen)
    end)
    play("friction carries a load sideways", function(t)
        for frame = 1, 120 do
            world.getTransform("Lift"):setPosition(Vector3(-frame / 60, 0, 0))
            t.waitFrames(1)
        end
        t.near(at("Cargo").x, -2, 0.2)
    end)
    play("setPosition leaves a static body behind, and a teleport of its parent takes it along", function(t)
        world.getTransform("Group"):setPosition(Vector3(10, 0, 0))
        t.waitFrames(2)
        t.eq({ ray(30).hit, ray(40).hit }, { true, false })
        world.getTransform("Group"):teleport(Vector3(10, 0, 0), UPRIGHT)
        t.eq({ ray(30).hit, ray(40).hit }, { false, true })
    end)""",
    )


def test_rays_contacts_and_layers(desk):
    layers = archive("orkige.olayers", 1, ["Default", "a", "b"], *map(bool, [1, 0, 0, 0, 0, 1, 0, 0, 0]))
    check(
        desk,
        [
            body("Ball", [0, 0, 0], bodyType=0, shapeType=1),
            body("Pill", [5, 0, 0], bodyType=0, shapeType=2, halfHeight=1),
            body("Sensor", [10, 0, 0], bodyType=0, isSensor=True, layer="a"),
            body("Stranger", [10, 2, 0], ["toucher"]),
            body("Shelf", [20, 0, 0], ["toucher"], bodyType=0, layer="a"),
            body("Friend", [20, 2, 0], ["toucher"], layer="b"),
        ],
        """
    local function cast(x, y, dx, dy, most)
        return PhysicsWorld.getSingleton():castRayHit(Vector3(x, y, 0), Vector3(dx, dy, 0), most or 1000)
    end
    play("a ray meets each shape exactly", function(t)
        t.near(cast(0.3, 9, 0, -5).position.y, 0.4, 1e-3)
        t.near(cast(5, 9, 0, -1).position.y, 1.5, 1e-5)
        t.near(cast(3, 0.9, 1, 0).position.x, 4.5, 1e-5)
        t.eq(cast(10, -9, 0, 1).bodyId, rigid("Sensor"):getBodyId())
    end)
    play("a ray from inside hits at its origin, and a miss is empty", function(t)
        t.eq(cast(5, 0.25, 1, 0).position, Vector3(5, 0.25, 0))
        local miss = cast(0, 9, 0, 1)
        t.eq({ miss.hit, miss.position, miss.bodyId }, { false, Vector3(0, 0, 0), 0xFFFFFFFF })
    end)
    play("either cell of the matrix lets layers meet, both sides hear, and the event follows a frame later", function(t)
        local event
        events.subscribe("physics.contactBegin", function(payload) event = payload end)
        t.waitUntil(function() return #shared.touches > 0 end, 60)
        t.isnil(event)
        t.waitFrames(1)
        t.eq(event, { a = "Shelf", b = "Friend" })
        t.wait(0.3)
        t.eq(shared.touches, { "Shelf+Friend", "Friend+Shelf" }, "the sensor's layer does not meet the stranger's")
    end)
    play("a contact with a body that is gone is dropped", function(t)
        t.waitUntil(function() return #shared.touches > 0 end, 60)
        world.despawn("Friend")
        t.waitFrames(5)
        t.eq(#shared.touches, 2)
    end)""",
        files={"physics.olayers": layers},
        settings={"physics.layers": "physics.olayers"},
    )


def test_a_scene_without_a_body_never_steps_and_the_1025th_body_is_not_made(desk):
    prefab = {"assets/ball.oprefab": scene(body("Ball", [0, 5, 0]), root="Ball")}
    check(
        desk,
        [thing("Marker")],
        """play("it", function(t)
        world.spawn("assets/ball.oprefab", "Ball") t.wait(0.5) t.eq(at("Ball").y, 5) end)""",
        files=prefab,
    )
    run = check(
        desk,
        [body(f"B{n}", [2 * n, 0, 0], bodyType=0) for n in range(1025)],
        """play("it", function(t)
        t.eq({ rigid("B1023"):hasBody(), rigid("B1024"):hasBody() }, { true, false }) end)""",
    )
    assert "1024 bodies" in run.warnings[0]
