"""The calls that a sequence is made of, for each area of the Lua API.

A call is Lua with placeholders such as <num>, which values.py fills in. `t` is the test's, `S` is the sequence's own
table, and runner.py declares the other short names.
"""
from calls import WAIT, Area, lines, methods
from gui_areas import GUI_AREAS

MATHS = lines(
    """
    return V(<num>, <num>, <num>), Vector2(<num>, <num>), Q(<num>, <num>, <num>, <num>)
    return <vec>:length(), <vec>:normalisedCopy()
    return <vec>:distance(<vec>), <vec>:squaredDistance(<vec>), <vec>:dotProduct(<vec>), <vec>:crossProduct(<vec>)
    return <vec> == <vec>, <vec> < <vec>, <vec> > <vec>
    return <vec> <= <vec>
    local v = <vec>; v.y = <num>; return v
    return tostring(<vec>), tostring(Vector2(<real>, <real>)), tostring(<quat>)
    """
)

OBJECTS = (
    WAIT
    + methods(
        "T(M.settled(<node>))",
        """
        getPosition(); getScale(); getOrientation(); getWorldPosition(); getWorldScale(); getWorldOrientation()
        setPosition(<vec>); setScale(<scale>); setOrientation(<quat>); setWorldPosition(<vec>)
        setWorldOrientation(<quat>); teleport(<vec>, <quat>); getStaticFlag(); setStaticFlag(<bool>)
        """,
    )
    + methods(
        "world.get(M.settled(<node>))",
        """
        setParent(<node>); setParent(""); getParentId(); setActive(<bool>); isActiveSelf(); isActiveInHierarchy()
        addTag(<tag>); removeTag(<tag>); hasTag(<tag>); getPrefabRef(); setPersistent(<bool>); isPersistent()
        """,
    )
    + lines(
        """
        return ids(world.get(<node>):getChildIds()), ids(world.findByTag(<tag>))
        return type(world.findByTag(<tag>)), world.get(<node>):getChildIds():size()
        return world.exists(<node>), world.despawn(<node>)
        return world.spawn(<prefab>, <node>)
        return world.getComponent(<node>, <component>) ~= nil, world.getScript(<node>) ~= nil
        S.held = world.get(<node>)
        return S.held.id, S.held == world.get(S.held.id)
        return GameObjectManager.getSingleton():delGameObject(<node>)
        GameObjectManager.getSingleton():createGameObject("New"); return world.exists("New"), T("New")
        """
    )
)

SCRIPTS = (
    WAIT
    + methods(
        "world.getScript(<living>)",
        """
        setScriptEnabled(<bool>); isScriptEnabled(); isScriptStarted(); reloadScript(); getScriptFile()
        hasScriptError(); getScriptError(); setScriptFile(<script>); hotReload(); hasReloadError()
        """,
    )
    + lines(
        """
        local life = shared.life; shared.life = {}; return life
        local life = shared.life; shared.life = {}; return life
        world.get(<living>):setActive(<bool>)
        return world.despawn(<living>), world.spawn("assets/cart.oprefab", "N")
        return S.keep(tween.property(<living>, "life", <field>, <text>, <time>))
        local own = shared.selves.M; return own.speed, own.at, own.hue
        """
    )
)

PHYSICS = (
    WAIT * 3
    + methods(
        "world.getRigidBody(<body>)",
        """
        getLinearVelocity(); getAngularVelocity(); setLinearVelocity(<vec>); setAngularVelocity(<vec>)
        applyImpulse(<vec>); applyForce(<vec>); teleport(<high>, <quat>); hasBody(); setPlanarMode(<bool>)
        getPlanarMode(); setMass(2); getLayer(); isSensor()
        """,
    )
    + lines(
        """
        return T(<body>):getPosition(), T(<body>):getOrientation()
        return T("Ball"):getPosition(), T("Box"):getPosition(), T("Tile"):getPosition()
        T(<body>):setPosition(<high>)
        W:setGravity(<vec>); return W:getGravity()
        W:setPaused(<bool>); return W:isPaused()
        W:update(<time>)
        world.setTimeScale(<speed>); return world.getTimeScale()
        return W:isBodyActive(world.getRigidBody(<body>):getBodyId())
        W:setBodyTransform(world.getRigidBody(<body>):getBodyId(), <high>, <quat>)
        local ray = W:castRayHit(<high>, <vec>, <num>); return ray.hit, ray.position
        local ray = W:castRayHit(V(-9 + <real> / 3, 9, 0), V(0, -1, 0), 20); return ray.hit, ray.position
        world.get(<body>):setActive(false); t.waitFrames(1); for _, id in ipairs(BODIES) do revive(id) end
        local touch = table.move(shared.touch, 1, #shared.touch, 1, {}); table.sort(touch); return touch
        return S.keep(tween.property(<body>, "RigidBodyComponent", "linear_velocity", "1 2 0", <time>))
        """
    )
)

TIME = WAIT * 3 + lines(
    """
    return S.keep(tween.to(<num>, <num>, <time>, <ease>, S.note, function() S.note("done") end, <time>))
    return S.keep(tween.to(0, 1, <time>, <ease>, function(v) S.note(v); return v < 0.5 end))
    return S.keep(tween.move(<plain>, <num>, <num>, <num>, <time>, <ease>, <time>))
    return S.keep(tween.scale(<plain>, <num>, <num>, <num>, <time>, <ease>))
    return S.keep(tween.rotate(<plain>, <num>, <time>, <ease>))
    return S.keep(tween.property(<plain>, <component>, <field>, <text>, <time>, <ease>, S.note, <time>))
    return S.keep(timer.after(<time>, <callback>))
    return S.keep(timer.every(<time>, <callback>))
    return S.keep(script.async(function() S.note("a"); wait(<delay>); S.note("b"); waitFrames(2); S.note("c") end))
    return S.keep(events.subscribe(S.key .. <tag!>, <callback>))
    return events.emit(S.key .. <tag!>, <payload>)
    return S.keep(events.subscribe("game.stateChanged", S.note)), t.waitFrames(1), game.setState(<tag>)
    return S.job:cancel(), S.job:isActive()
    return S.job:setLoops(<int>, <bool>)
    return S.job:isActive()
    local log = S.log; S.log = {}; return log
    local log = S.log; S.log = {}; return log
    return T("A"):getPosition(), T("A"):getScale(), T("A"):getOrientation()
    world.setTimeScale(<speed>)
    return world.despawn(<plain>)
    """
)

STATE = (
    lines(
        """
    return save.set(S.key .. <tag!>, <any>)
    return save.get(S.key .. <tag!>, <any>), save.getString(S.key .. <tag!>), save.has(S.key .. <tag!>)
    return save.getNumber(S.key .. <tag!>, <any>), save.getBool(S.key .. <tag!>, <any>)
    return save.remove(S.key .. <tag!>)
    return cvar.registerNumber(S.key .. <tag!>, <num>)
    return cvar.registerString(S.key .. <tag!>, <text>)
    return cvar.set(S.key .. <tag!>, <text>)
    return cvar.get(S.key .. <tag!>), cvar.exists(S.key .. <tag!>)
    return cvar.getNumber(S.key .. <tag!>, <any>), cvar.getBool(S.key .. <tag!>, <any>)
    return cvar.exists(<cvar>), cvar.get(<cvar>)
    return cvar.set("r.maxDecals", <text>), cvar.get("r.maxDecals"), cvar.set("r.maxDecals", "256")
    return cvar.set("r.spriteBatching", <text>), cvar.getBool("r.spriteBatching"), cvar.set("r.spriteBatching", "1")
    game.setState(<text>); return game.getState()
    return locale.set(<language>), locale.get(), locale.getSource(), ids(locale.list())
    return loc(<phrase>, <any>, <any>)
    return data.json(<json>)
    return data.read(<path>) ~= nil, (data.readJson(<path>))
    sound.setMasterVolume(<num>); return sound.getMasterVolume()
    sound.setGroupVolume("sfx", <num>); return sound.getGroupVolume("sfx"), sound.getGroupVolume(S.key)
    local L = LevelManager.getSingleton(); return L:count(), L:levelName(<int>), L:levelPar(<int>), L:hasNext()
    """
    )
    + methods(
        'world.getLevel("Level")',
        """
    getCols(); getRows(); getTileSize(); getSlotCount(); slotForCell(<int>, <int>); slotCol(<int>); slotRow(<int>)
    slotForPosition(<num>, <num>); slotCenterX(<int>); slotCenterY(<int>); starsForMoves(<int>)
    """,
    )
)

SPRITES = WAIT + (
    methods(
        'world.getSprite("Sprite")',
        """
        loadSprite(<texture>); loadSpriteFromAtlas("ui.ogui", <tag>); removeSprite(); hasSprite(); getTextureName()
        setSize(<num>, <num>); getWidth(); getHeight(); getRenderedWidth(); getRenderedHeight()
        setFlip(<bool>, <bool>); getFlipX(); getFlipY(); setZOrder(<int>); getZOrder(); setSpriteVisible(<bool>)
        isSpriteVisible(); setTint(<num>, <num>, <num>, <num>); setUVRect(0, 0, <num>, <num>)
        """,
    )
    + methods(
        'world.getParticles("Sparks")',
        """
        setTexture(<texture>); getTextureName(); burst(<int>); start(); stop(); setEmitting(<bool>); isEmitting()
        getLiveCount(); getLiveCount()
        """,
    )
    + methods(
        'world.getModel("Model")',
        "loadModel(<mesh>); getCurrentModelFileName(); setMaterialReference(<texture>); getMaterialFileName()",
    )
    + lines(
        """
        return S.keep(tween.fade("Sprite", <num>, <time>))
        return S.keep(tween.property("Sprite", "SpriteComponent", <field>, <text>, <time>))
        return S.keep(tween.property("Model", "ModelComponent", <field>, <text>, <time>))
        return S.keep(tween.property("Sparks", "ParticleComponent", <field>, <text>, <time>))
        return S.keep(tween.property("Light", "LightComponent", <field>, <text>, <time>))
        """
    )
)

SHAPES = WAIT + (
    methods(
        'world.getComponent("Shape", "shape")',
        """
        loadShape(<shape>); removeShape(); getShapeName(); hasShape(); setScale(<num>); getScale(); getZOrder()
        setZOrder(<int>); setEdgeSoftness(<num>); getEdgeSoftness(); setShapeVisible(<bool>); isShapeVisible()
        isSoftBodyEnabled(); getMorphTargetCount(); playMorph(<int>, 1, false)
        """,
    )
    + methods(
        'world.getComponent("Rig", "anim")',
        """
        play(<clip>); stop(); setClip(<clip>, 0); crossFade(<clip>, <time>); scrub(<time>); isPlaying(); currentClip()
        currentFrame(); isAtEnd(); getClipCount(); getClipNames(); setSpeed(<speed>); getSpeed(); hasAnimation()
        loadAnimation(<animation>); removeAnimation(); getAnimationName()
        """,
    )
    + methods(
        'world.getComponent("Line", "line")',
        """
        beginPoints(); addPoint(<num>, <num>, <num>); addPoint(1, 2, 3); commitPoints(); clearPoints(); hasMesh()
        getPointCount(); getVertexCount(); getRebuildCount(); setMode(<mode>); getMode(); setDepthTest(<bool>); getDepthTest()
        """,
    )
    + methods(
        'world.getWorldText("Text")',
        "setText(<text>); getText(); setSize(<num>); getSize(); setBillboard(<bool>); getBillboard(); isTextVisible()",
    )
)

EFFECTS = WAIT + (
    methods(
        'world.getAtmosphere("Air")',
        """
        setPreset(<sky>); getPreset(); setSkyPower(<num>); getSkyPower(); getDensity(); getSunPower(); getFogDensity()
        setDensity(<num>); getAmbientPower(); setEnabled(<bool>); getEnabled(); isAtmosphereOwner(); getSky()
        """,
    )
    + methods(
        'world.getSound("Snd")',
        """
        setVolume(S.key, <num>); getVolume(S.key); setGroup(S.key, <tag>); getGroup(S.key); stop(S.key)
        addSound(S.key, <sound>, false, true); stopAllSounds(); setPitchVariation(S.key, <num>)
        """,
    )
    + lines(
        """
        screen.fadeOut(<time>)
        screen.fadeIn(<time>)
        screen.shake(<num>, <time>)
        return screen.isFading(), screen.isShaking()
        return screen.isFading(), screen.isShaking()
        return music.play(<tag>, <music>), music.isPlaying(<tag>)
        return music.stop(<tag>), music.isPlaying(<tag>)
        return music.crossFade(<tag>, <music>, <time>)
        return S.keep(tween.volume("sfx", <num>, <time>)), sound.getGroupVolume("sfx")
        return haptics.isAvailable(), benchmark.isArmed()
        """
    )
)

CAMERA = WAIT + (
    methods(
        'world.getCamera("Cam")',
        """
        setProjectionMode(<mode>); getProjectionMode(); setOrthoSize(<num>); getOrthoSize(); setFitMode(<mode>)
        setDesignWidth(<num>); getDesignWidth(); follow(<plain>, <time>); stopFollow(); getFollowTarget()
        setFollowDamping(<num>); getFollowDamping(); setFollowOffset(<vec>); getFollowOffset()
        """,
    )
    + methods(
        "S.node",
        """
        setPosition(<vec>); setOrientation(<quat>); setScale(<scale>); getWorldPosition(); getWorldOrientation()
        translate(<vec>, <space>); getPosition(); numChildren(); getOrientation()
        """,
    )
    + lines(
        """
        S.held, S.node = { S.node, S.held }, S.node:createChild("")
        local camera = Engine.getSingleton():getCamera(); return camera:getProjectionType(), camera:getNearClip()
        return Engine.getSingleton():getCamera():getNode():getWorldPosition()
        return S.keep(tween.property("Pond", "WaterComponent", <field>, <text>, <time>))
        return S.keep(tween.property("Mark", "DecalComponent", <field>, <text>, <time>))
        return S.keep(tween.property("Cam", "CameraComponent", <field>, <text>, <time>))
        """
    )
)

AREAS = {
    "maths": Area("plain", MATHS),
    "objects": Area("tree", OBJECTS),
    "scripts": Area("life", SCRIPTS, ("shared.life = {}",)),
    "physics": Area("bodies", PHYSICS, ("S.finish = M.removeBodies",)),
    "time": Area("plain", TIME),
    "state": Area("looks", STATE),
    "sprites": Area("looks", SPRITES),
    "shapes": Area("looks", SHAPES),
    "effects": Area("looks", EFFECTS, ("screen.fadeIn(0); t.waitFrames(1)",)),
    "camera": Area("camera", CAMERA, ('S.node = Engine.getSingleton():getRenderSystem():getWorld():createNode("")',)),
    **GUI_AREAS,
}
