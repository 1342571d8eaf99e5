"""The models of what Orkige draws and plays, and the refusals of what it cannot stand in for."""
import random

from harness import PLAY
from showroom import FILES

PRELUDE = """
local function of(name) return world.getComponent("Show", name) end
local function near3(t, v, x, y, z) t.near(v.x, x, 1e-4) t.near(v.y, y, 1e-4) t.near(v.z, z, 1e-4) end
local TS = RenderNode.TransformSpace
"""

CASES = {
    "engine": """
        local engine = Engine.getSingleton()
        t.truthy(engine:hasUISystem())
        t.eq({ engine:getWindowWidth(), engine:getWindowHeight(), engine:getSafeAreaInsets().mTop }, { 1280, 720, 0 })
        t.eq({ engine:supports("bloom"), engine:supports("magic") }, { true, false })
        local camera = engine:getCamera()
        t.truthy(camera == engine:getRenderSystem():getWindowCamera())
        t.eq(camera:getProjectionType(), RenderCamera.ProjectionType.PT_PERSPECTIVE)
        engine:setCameraOrthographic(5)
        t.eq(camera:getProjectionType(), 1)
        t.eq({ camera:getNearClip(), camera:getFarClip() }, { 1, 100000 })""",
    "nodes": """
        local node = Engine.getSingleton():getRenderSystem():getWorld():createNode("rig")
        local child = node:createChild("arm")
        node:setPosition(Vector3(1, 0, 0))
        child:setPosition(Vector3(0, 0, -2))
        node:lookAt(Vector3(5, 0, 0), TS.TS_WORLD, Vector3(0, 0, -1))
        near3(t, child:getWorldPosition(), 3, 0, 0)
        child:translate(Vector3(0, 0, 1), TS.TS_WORLD)
        near3(t, child:getWorldPosition(), 3, 0, 1)
        t.truthy(child:getParent() == node and node:numChildren() == 1)""",
    "the camera turns without roll": """
        local node = Engine.getSingleton():getCamera():getNode()
        node:setPosition(Vector3(0, 2.5, 9))
        node:lookAt(Vector3(3, 6.5, 9), TS.TS_WORLD, Vector3(0, 0, -1))
        node:translate(Vector3(1, 0, -5), TS.TS_LOCAL)
        near3(t, node:getPosition(), 3, 6.5, 10)""",
    "fades and shakes ignore the time scale": """
        world.setTimeScale(0)
        screen.fadeIn(0.1) screen.shake(1, 0.2)
        t.waitFrames(5) t.truthy(screen.isFading())
        t.waitFrames(1) t.falsy(screen.isFading()) t.truthy(screen.isShaking())
        t.waitFrames(6) t.falsy(screen.isShaking())""",
    "a transition keeps the music": """
        t.truthy(music.play("theme", "jingle.ogg"))
        screen.loadScene("scenes/other.oscene", 0.1, 0.1)
        t.waitFrames(6) t.truthy(world.exists("Show"))
        t.waitFrames(1) t.truthy(world.exists("Other") and screen.isFading())
        t.waitFrames(29) t.falsy(screen.isFading())
        t.truthy(music.isPlaying("theme")) t.near(music.getPosition("theme"), 0.1, 1e-4)""",
    "music ends": """
        music.play("once", "jingle.ogg", 0) music.play("loop", "jingle.ogg")
        t.waitFrames(29) t.truthy(music.isPlaying("once"))
        t.waitFrames(1) t.falsy(music.isPlaying("once")) t.truthy(music.isPlaying("loop"))
        music.crossFade("next", "jingle.ogg", 0.1) t.truthy(music.isPlaying("loop"))
        t.waitFrames(6) t.eq({ music.isPlaying("loop"), music.stop("next"), music.stop("next") }, { false, true, false })""",
    "volumes": """
        t.eq({ sound.getMasterVolume(), sound.getGroupVolume("music"), sound.getGroupVolume("sfx") }, { 0.5, 0.25, 1 })
        sound.setMasterVolume(7) t.eq(sound.getMasterVolume(), 1)
        tween.volume("music", 0.75, 0.1) t.wait(0.2) t.eq(sound.getGroupVolume("music"), 0.75)
        local s = of("sound")
        t.eq({ s:addSound("a", "jingle.ogg", false, true), s:addSound("a", "jingle.ogg", false, true) }, { true, false })
        t.eq({ s:play("a"), s:play("b"), s:getGroup("a"), s:setVolume("a", 0.5), s:getVolume("a") },
             { true, false, "sfx", true, 0.5 })""",
    "sprite": """
        local s = of("sprite")
        t.eq({ s:getZOrder(), s:getWidth(), s:getRenderedWidth(), s:getRenderedHeight() }, { 40, 0, 4, 1 })
        s:setSize(2, 0) t.eq(s:getRenderedHeight(), 0.5)
        s:setSpriteVisible(false) s:setFlip(true, false) s:removeSprite()
        t.eq({ s:isSpriteVisible(), s:getFlipX(), s:hasSprite() }, { false, true, false })
        t.truthy(s:loadSpriteFromAtlas("sheet.oatlas", "coin")) t.eq(s:getTextureName(), "wide.png")""",
    "particles": """
        local p = of("particles")
        t.eq({ p:isEmitting(), p:burst(0), p:burst(30), p:burst(1), p:getLiveCount() }, { false, 24, 24, 0, 48 })
        t.waitFrames(29) t.eq(p:getLiveCount(), 48)
        t.waitFrames(13) t.near(p:getLiveCount(), 24, 2)
        t.waitFrames(13) t.eq(p:getLiveCount(), 0)
        p:start() t.waitFrames(25) t.eq(p:getLiveCount(), 4)""",
    "skeletal clips": """
        local a = of("animation")
        t.truthy(a:hasAnimations() and a:hasPlayingAnimations()) t.falsy(a:playAnimation("run", true))
        t.truthy(a:stopAnimation("idle") and a:playAnimation("wave", false))
        t.waitFrames(14) t.truthy(a:hasPlayingAnimations())
        t.waitUntil(function() return not a:hasPlayingAnimations() end, 3)
        t.waitFrames(1) t.truthy(a:hasPlayingAnimations())
        a:crossFadeTo("wave", 0.5) t.waitFrames(15) t.near(a:getCrossFadeProgress(), 0.5, 1e-4)
        t.waitFrames(16) t.falsy(a:isCrossFading())
        of("model"):loadModel("") t.falsy(a:hasAnimations())""",
    "vector clips": """
        local a, ended = of("anim"), {}
        events.subscribe("animation.ended", function(e) ended[#ended + 1] = e end)
        t.eq({ a:getClipNames(), a:currentClip(), a:isPlaying(), a:play("late") }, { "idle,hop", "idle", true, false })
        a:setSpeed(2) a:crossFade("hop", 0.1) t.eq(a:currentFrame(), 30)
        t.waitFrames(5) t.falsy(a:isAtEnd())
        t.waitFrames(20) t.eq(ended, { { clip = "hop", object = "Show" } })
        t.eq({ a:isAtEnd(), a:isPlaying() }, { true, false }) t.near(a:currentFrame(), 36, 1e-4)""",
    "camera": """
        local c, node = of("camera"), Engine.getSingleton():getCamera():getNode()
        t.eq({ c:getOrthoSize(), c:getFitMode() }, { 5, CameraComponent.FitMode.FM_HEIGHT })
        local z = node:getPosition().z
        c:follow("Target", 0.5) t.waitFrames(30) t.near(node:getWorldPosition().x, 4 * (1 - math.exp(-1)), 1e-3)
        c:follow("Target", 0) t.waitFrames(1) near3(t, node:getWorldPosition(), 4, 2, z)
        near3(t, of("transform"):getPosition(), 0, 0, 0)
        c:stopFollow() t.eq(c:getFollowTarget(), "")""",
    "line, shape, text and sky": """
        local line, shape, text, sky = of("line"), of("shape"), of("worldtext"), of("atmosphere")
        t.eq({ line:getPointCount(), line:hasMesh(), line:getDepthTest() }, { 3, true, true })
        line:beginPoints() line:addPoint(1, 2, 3) t.eq(line:getPointCount(), 3)
        line:commitPoints() t.eq({ line:getPointCount(), line:getVertexCount() }, { 1, 3 })
        t.waitFrames(2) t.eq(line:getVertexCount(), 0)
        t.eq({ shape:getScale(), shape:getMorphTargetCount() }, { 1, 0 })
        shape:setSoftBodyEnabled(true) t.eq(shape:getMorphTargetCount(), 2)
        text:setText("hi") t.eq({ text:getText(), text:getSize(), text:getBillboard() }, { "hi", 1, true })
        t.eq({ sky:getPreset(), sky:isAtmosphereOwner() }, { "day", true }) t.near(sky:getDensity(), 0.47)
        world.get("Show"):setActive(false) t.falsy(sky:isAtmosphereOwner())""",
    "templates": """
        local made = GameObjectManager.getSingleton():createGameObject("Copy")
        t.falsy(world.get("Target"):saveTemplate("../out.xml")) t.falsy(made:loadTemplate("kept.xml"))
        t.truthy(world.get("Target"):saveTemplate("kept.xml") and made:loadTemplate("kept.xml"))
        near3(t, world.getTransform("Copy"):getPosition(), 4, 2, -3)
        t.isnil((data.read("kept.xml")))
        t.errors(function() made:loadTemplate("assets/box.oprefab") end, "not available in the headless player")""",
    "refusals": """
        t.eq({ http.isAvailable(), http.pending(), store.owns("gem"), ads.isAvailable(), haptics.isAvailable() },
             { false, 0, false, false, false })
        t.errors(function() http.get("page") end, "http.get is not available in the headless player: a verdict must "
          .. "not depend on a network. Replace it for the test with t.stub, or run on Orkige's own player with --stock-player")
        t.errors(function() of("boneAttach"):applyAttachment() end, "no skeleton is posed")
        t.errors(function() return XMLArchive() end, "XMLArchive() is not available")""",
}


def suite(cases):
    return PRELUDE + "".join(f'test("{name}", {PLAY}, function(t) {body}\nend)\n' for name, body in cases.items())


def test_models_keep_what_scripts_read_back(desk):
    outcome = desk.suite(suite(CASES), files=FILES, settings={"audio.master": "0.5", "audio.group.music": "0.25"})
    assert [verdict for verdict in outcome.verdicts if verdict[2] != "pass"] == []
    outcome.assert_passed(len(CASES))
    assert outcome.warnings == []


def test_the_window_size_travels_with_the_run(desk, monkeypatch):
    monkeypatch.setenv("ORKIGE_WINDOW_SIZE", "390x844")
    desk.suite('test("size", function(t) t.eq(Engine.getSingleton():getWindowHeight(), 844) end)').assert_passed(1)


def test_an_attachment_to_a_bone_warns(desk):
    outcome = desk.suite(suite({"bone": 'of("boneAttach"):setBone("hand") t.waitFrames(3)'}), files=FILES)
    outcome.assert_passed(1)
    [warning] = outcome.warnings
    assert "'Show' is attached to a bone, but stays where it is" in warning


def test_damaged_assets_stop_nothing(desk):
    rng = random.Random(1)
    damaged = []
    for name in ["wide.png", "jingle.ogg", "hero.glb", "blob.oanim"]:
        whole = FILES[f"assets/{name}"]
        whole = whole if isinstance(whole, bytes) else whole.encode()
        for at in range(len(whole)):
            damaged += [whole[:at], whole[:at] + bytes([rng.choice(b"\0\xff9-")]) + whole[at + 1 :]]
    body = f"""
        for i = 0, {len(damaged) - 1} do
          local name = "bad" .. i
          of("sprite"):loadSprite(name) t.truthy(of("sprite"):getRenderedWidth() > 0)
          music.play(name, name, 0) t.eq(music.getPosition(name), 0)
          of("model"):loadModel(name) of("animation"):playAnimation("wave", true)
          of("anim"):loadAnimation(name) of("anim"):scrub(1)
          if i % 4 == 0 then t.waitFrames(1) end
        end"""
    files = {**FILES, **{f"assets/bad{index}": content for index, content in enumerate(damaged)}}
    desk.suite(suite({"damaged": body}), files=files).assert_passed(1)
