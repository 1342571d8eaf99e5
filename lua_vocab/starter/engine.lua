---@meta
-- The engine's API, for lua-language-server. `orkige_player --api-definitions` prints it, `orkige-testd init`
-- writes it, and it is never run. A handle that a function returns may be nil, although its type does not say so.

---@type table<any, any>
shared = {}

--- Fields `x`, `y` and `z` are 32-bit and writable. `==` and `<` go by them; there are no arithmetic operators.
---@class orkige.Vector3
---@field x number
---@field y number
---@field z number
---@field length fun(self: orkige.Vector3): (number)
---@field distance fun(self: orkige.Vector3, other: orkige.Vector3): (number)
---@field squaredDistance fun(self: orkige.Vector3, other: orkige.Vector3): (number)
---@field dotProduct fun(self: orkige.Vector3, other: orkige.Vector3): (number)
---@field crossProduct fun(self: orkige.Vector3, other: orkige.Vector3): (orkige.Vector3)
---@field normalisedCopy fun(self: orkige.Vector3): (orkige.Vector3)
---@overload fun(x: number, y: number, z: number): (orkige.Vector3)
Vector3 = {}

--- Fields `x` and `y`, as a Vector3 has them.
---@class orkige.Vector2
---@field x number
---@field y number
---@overload fun(x: number, y: number): (orkige.Vector2)
Vector2 = {}

--- Fields `w`, `x`, `y` and `z`, as a Vector3 has them.
---@class orkige.Quaternion
---@field w number
---@field x number
---@field y number
---@field z number
---@overload fun(w: number, x: number, y: number, z: number): (orkige.Quaternion)
Quaternion = {}

---@class orkige.script
---@field require fun(path: string): (...: any) # Runs a library once for each environment that asks, and gives its first result.
---@field async fun(fn: function): (any) # Starts a task, which may wait. It ends when its script is removed.
script = {}

---@class orkige.ScriptComponent
---@field getScriptFile fun(self: orkige.ScriptComponent): (string)
---@field setScriptFile fun(self: orkige.ScriptComponent, path: string)
---@field isScriptEnabled fun(self: orkige.ScriptComponent): (boolean)
---@field setScriptEnabled fun(self: orkige.ScriptComponent, enabled: boolean)
---@field isScriptStarted fun(self: orkige.ScriptComponent): (boolean)
---@field hasScriptError fun(self: orkige.ScriptComponent): (boolean)
---@field getScriptError fun(self: orkige.ScriptComponent): (string)
---@field reloadScript fun(self: orkige.ScriptComponent) # Runs `shutdown`; the next update starts the script again.
---@field hotReload fun(self: orkige.ScriptComponent) # Runs a new instance's `init` at once, and then the old one's `shutdown`.
---@field hasReloadError fun(self: orkige.ScriptComponent): (boolean)
---@field getLastReloadError fun(self: orkige.ScriptComponent): (string)
ScriptComponent = {}

--- Each gives a value, or nil and a message. A file may have 8 MiB, and JSON 64 levels.
---@class orkige.data
---@field read fun(path: string): (...: any)
---@field readJson fun(path: string): (...: any)
---@field json fun(text: string): (...: any)
data = {}

---@class orkige.world
---@field exists fun(id: string): (boolean)
---@field get fun(id: string): (orkige.GameObject)
---@field getComponent fun(id: string, name: string): (any)
---@field getTransform fun(id: string): (orkige.TransformComponent)
---@field getRigidBody fun(id: string): (orkige.RigidBodyComponent)
---@field getSprite fun(id: string): (orkige.SpriteComponent)
---@field getLevel fun(id: string): (orkige.LevelComponent)
---@field getModel fun(id: string): (orkige.ModelComponent)
---@field getParticles fun(id: string): (any)
---@field getCamera fun(id: string): (orkige.CameraComponent)
---@field getSound fun(id: string): (orkige.SoundComponent)
---@field getAnimation fun(id: string): (orkige.AnimationComponent)
---@field getBoneAttach fun(id: string): (orkige.BoneAttachComponent)
---@field getAtmosphere fun(id: string): (orkige.AtmosphereComponent)
---@field getWorldText fun(id: string): (orkige.WorldTextComponent)
---@field getScript fun(id: string): (orkige.ScriptComponent) # Its first script of any kind. `getComponent` finds only a plain `ScriptComponent`.
---@field findByTag fun(tag: string): (orkige.GameObject[]) # A list, sorted by id, inactive objects included.
---@field spawn fun(prefabPath: string, id: string): (boolean) # At once. False if the prefab is missing or the id is taken.
---@field despawn fun(id: string): (boolean) # Before the next component updates. Its children move up a level. False if it is already due.
---@field loadScene fun(path: string) # At the end of the frame. Ends all tasks, timers and tweens, but not the test.
---@field setTimeScale fun(scale: number)
---@field getTimeScale fun(): (number)
world = {}

--- The table that a script's hooks get. It has `id`, `gameObject`, `script`, the script's `properties`, and whichever of `transform`, `rigidbody`, `particles`, `sprite`, `model`, `animation`, `boneAttach`, `decal`, `line`, `anim`, `shape` and `worldtext` its object has at `init`.
---@class orkige.self
---@field [string] any
---@field id string
---@field gameObject orkige.GameObject
---@field transform orkige.TransformComponent
---@field rigidbody orkige.RigidBodyComponent
---@field sprite orkige.SpriteComponent
---@field model orkige.ModelComponent
---@field particles orkige.ParticleComponent
---@field animation orkige.AnimationComponent
---@field boneAttach orkige.BoneAttachComponent
---@field line orkige.LineComponent
---@field anim orkige.VectorAnimationComponent
---@field shape orkige.VectorShapeComponent
---@field worldtext orkige.WorldTextComponent
---@field getComponent fun(self: table, name: string): (any)

---@class orkige.GameObject
---@field id string
---@field getObjectID fun(self: orkige.GameObject): (string)
---@field getParentId fun(self: orkige.GameObject): (string)
---@field getParent fun(self: orkige.GameObject): (orkige.GameObject)
---@field getChildIds fun(self: orkige.GameObject): (string[])
---@field getPrefabRef fun(self: orkige.GameObject): (string)
---@field setParent fun(self: orkige.GameObject, id: string): (boolean) # Keeps the world pose; `""` makes a root. False for an unknown id or a cycle.
---@field setActive fun(self: orkige.GameObject, active: boolean)
---@field isActiveSelf fun(self: orkige.GameObject): (boolean)
---@field isActiveInHierarchy fun(self: orkige.GameObject): (boolean)
---@field setPersistent fun(self: orkige.GameObject, persistent: boolean)
---@field isPersistent fun(self: orkige.GameObject): (boolean)
---@field hasTag fun(self: orkige.GameObject, tag: string): (boolean)
---@field addTag fun(self: orkige.GameObject, tag: string)
---@field removeTag fun(self: orkige.GameObject, tag: string)
---@field attach fun(self: orkige.GameObject, component: string, properties?: table): (...: any) # Not Orkige's, and only a test may call it.
---@field component fun(self: orkige.GameObject, name: string): (...: any) # Not Orkige's, and only a test may call it.
---@field destroy fun(self: orkige.GameObject) # Not Orkige's, and only a test may call it.
---@field saveTemplate fun(self: orkige.GameObject, path: string): (boolean) # Keeps its components' properties in the world; no file is written. False for a path outside the project.
---@field loadTemplate fun(self: orkige.GameObject, path: string): (boolean) # Applies what `saveTemplate` has kept. False if nothing is there; a file of the project is refused.
GameObject = {}

---@class orkige.TransformComponent
---@field getPosition fun(self: orkige.TransformComponent): (orkige.Vector3)
---@field setPosition fun(self: orkige.TransformComponent, position: orkige.Vector3)
---@field getOrientation fun(self: orkige.TransformComponent): (orkige.Quaternion)
---@field setOrientation fun(self: orkige.TransformComponent, orientation: orkige.Quaternion)
---@field getScale fun(self: orkige.TransformComponent): (orkige.Vector3)
---@field setScale fun(self: orkige.TransformComponent, scale: orkige.Vector3)
---@field getWorldPosition fun(self: orkige.TransformComponent): (orkige.Vector3)
---@field setWorldPosition fun(self: orkige.TransformComponent, position: orkige.Vector3)
---@field getWorldOrientation fun(self: orkige.TransformComponent): (orkige.Quaternion)
---@field setWorldOrientation fun(self: orkige.TransformComponent, orientation: orkige.Quaternion)
---@field getWorldScale fun(self: orkige.TransformComponent): (orkige.Vector3)
---@field getStaticFlag fun(self: orkige.TransformComponent): (boolean)
---@field setStaticFlag fun(self: orkige.TransformComponent, static: boolean)
---@field teleport fun(self: orkige.TransformComponent, position: orkige.Vector3, orientation: orkige.Quaternion) # Sets the world pose, and moves every body in the subtree there, at rest.
TransformComponent = {}

---@class orkige.events
---@field subscribe fun(name: string, handler: function): (any)
---@field emit fun(name: string, payload?: any) # Queues a copy, for after this frame's tasks. It is dropped if nothing has ever subscribed to that name.
events = {}

---@class orkige.timer
---@field after fun(seconds: number, fn: function): (any)
---@field every fun(seconds: number, fn: function): (any)
---@field cancel fun(handle: any): (boolean)
timer = {}

--- An ease is `linear`, or one of quad, cubic, quart, quint, sine, expo, circ, back, elastic and bounce with `In`, `Out` or `InOut`. With no such object or component, the handle is inactive. A tween outlives its script.
---@class orkige.tween
---@field to fun(from: number, to: number, seconds: number, ease?: string, onUpdate?: any, onDone?: any, delay?: number): (orkige.TweenHandle)
---@field move fun(id: string, x: number, y: number, z: number, seconds: number, ease?: string, delay?: number): (orkige.TweenHandle)
---@field scale fun(id: string, x: number, y: number, z: number, seconds: number, ease?: string, delay?: number): (orkige.TweenHandle)
---@field rotate fun(id: string, degrees: number, seconds: number, ease?: string, delay?: number): (orkige.TweenHandle)
---@field fade fun(id: string, alpha: number, seconds: number, ease?: string, delay?: number): (orkige.TweenHandle)
---@field property fun(id: string, type: string, name: string, valueText: string, seconds: number, ease?: string, onDone?: any, delay?: number): (orkige.TweenHandle)
---@field volume fun(group: string, volume: number, seconds: number, ease?: string, delay?: number): (orkige.TweenHandle)
tween = {}

---@class orkige.TaskHandle
---@field cancel fun(self: orkige.TaskHandle): (boolean)
---@field isActive fun(self: orkige.TaskHandle): (boolean)
TaskHandle = {}

---@class orkige.EventSubscription
---@field cancel fun(self: orkige.EventSubscription): (boolean)
---@field isActive fun(self: orkige.EventSubscription): (boolean)
EventSubscription = {}

---@class orkige.TimerHandle
---@field cancel fun(self: orkige.TimerHandle): (boolean)
---@field isActive fun(self: orkige.TimerHandle): (boolean)
TimerHandle = {}

---@class orkige.TweenHandle
---@field cancel fun(self: orkige.TweenHandle): (boolean)
---@field isActive fun(self: orkige.TweenHandle): (boolean)
---@field setLoops fun(self: orkige.TweenHandle, count: number, pingPong?: boolean) # A negative count never ends.
TweenHandle = {}

--- Each world starts with nothing saved, but for what the test's `save` option gives it.
---@class orkige.save
---@field set fun(key: string, value: any)
---@field getNumber fun(key: string, default?: number): (number)
---@field getBool fun(key: string, default?: boolean): (boolean)
---@field getString fun(key: string, default?: string): (string)
---@field get fun(key: string, default?: string): (string)
---@field has fun(key: string): (boolean)
---@field remove fun(key: string)
---@field flush fun(): (boolean) # No file is written, but only what has been flushed survives `t.restart`.
save = {}

---@class orkige.cvar
---@field registerNumber fun(name: string, default: number)
---@field registerString fun(name: string, default: string)
---@field getNumber fun(name: string, default?: number): (number)
---@field getBool fun(name: string, numericDefault?: number): (boolean)
---@field get fun(name: string): (string)
---@field exists fun(name: string): (boolean)
---@field set fun(name: string, text: string): (boolean)
cvar = {}

---@class orkige.game
---@field getState fun(): (string)
---@field setState fun(state: string) # Always emits `game.stateChanged` with `old` and `new`.
game = {}

--- As the start of the frame found them. An unknown action is at rest.
---@class orkige.InputActions
---@field getSingleton fun(): (orkige.InputActions)
---@field down fun(self: orkige.InputActions, action: string): (boolean)
---@field pressed fun(self: orkige.InputActions, action: string): (boolean)
---@field released fun(self: orkige.InputActions, action: string): (boolean)
---@field value fun(self: orkige.InputActions, action: string): (number)
---@field value2 fun(self: orkige.InputActions, action: string): (orkige.Vector2)
---@field hasAction fun(self: orkige.InputActions, action: string): (boolean)
InputActions = {}

---@class orkige.InputManager
---@field getSingleton fun(): (orkige.InputManager)
---@field isKeyDown fun(self: orkige.InputManager, code: number): (boolean)
---@field getTilt fun(self: orkige.InputManager): (orkige.Vector3) # LEFT or A and RIGHT or D turn it at 1.6 rad/s of simulated time, up to 1.2 rad.
---@field getTiltAngle fun(self: orkige.InputManager): (number)
---@field setTiltAngle fun(self: orkige.InputManager, radians: number)
---@field calibrateTilt fun(self: orkige.InputManager)
---@field clearTiltCalibration fun(self: orkige.InputManager)
---@field getTiltCalibration fun(self: orkige.InputManager): (number)
---@field enable fun(self: orkige.InputManager)
---@field disable fun(self: orkige.InputManager)
---@field isTiltSensorAvailable fun(self: orkige.InputManager): (boolean) # False, as on a desktop.
InputManager = {}

---@class orkige.KeyEventData
---@field KeyCode { KC_A: integer, KC_B: integer, KC_C: integer, KC_D: integer, KC_E: integer, KC_F: integer, KC_G: integer, KC_H: integer, KC_I: integer, KC_J: integer, KC_K: integer, KC_L: integer, KC_M: integer, KC_N: integer, KC_O: integer, KC_P: integer, KC_Q: integer, KC_R: integer, KC_S: integer, KC_T: integer, KC_U: integer, KC_V: integer, KC_W: integer, KC_X: integer, KC_Y: integer, KC_Z: integer, KC_0: integer, KC_1: integer, KC_2: integer, KC_3: integer, KC_4: integer, KC_5: integer, KC_6: integer, KC_7: integer, KC_8: integer, KC_9: integer, KC_LEFT: integer, KC_RIGHT: integer, KC_UP: integer, KC_DOWN: integer, KC_SPACE: integer, KC_ESCAPE: integer, KC_RETURN: integer, KC_TAB: integer, KC_LSHIFT: integer, KC_RSHIFT: integer, KC_LCONTROL: integer, KC_RCONTROL: integer }
KeyEventData = {}

---@class orkige.input
---@field keyDown fun(name: string): (boolean)
---@field gamepadAxis fun(name: string): (number)
---@field gamepadConnected fun(): (boolean)
---@field gamepadCount fun(): (number) # One, from the first verb that moves a stick or presses a button.
---@field gamepadButton fun(name: string): (boolean)
---@field touchCount fun(): (number)
---@field touch fun(index: number): (number, number, number, string)
---@field touchDelta fun(index: number): (number, number)
---@field pointer fun(): (orkige.Vector2)
---@field pointerDown fun(button?: string): (boolean)
---@field pointerPressed fun(button?: string): (boolean)
---@field pointerReleased fun(button?: string): (boolean)
input = {}

--- Jolt 5.5 with Orkige's settings. Under `--physics bullet`, trajectories are only close to Orkige's.
---@class orkige.PhysicsWorld
---@field getSingleton fun(): (orkige.PhysicsWorld)
---@field getGravity fun(self: orkige.PhysicsWorld): (orkige.Vector3)
---@field setGravity fun(self: orkige.PhysicsWorld, gravity: orkige.Vector3) # Wakes no body.
---@field isPaused fun(self: orkige.PhysicsWorld): (boolean)
---@field setPaused fun(self: orkige.PhysicsWorld, paused: boolean)
---@field update fun(self: orkige.PhysicsWorld, dt: number)
---@field castRayHit fun(self: orkige.PhysicsWorld, origin: orkige.Vector3, direction: orkige.Vector3, maxDistance: number): (orkige.RayHit) # The nearest body of any layer, sensors and the caster included.
---@field setBodyTransform fun(self: orkige.PhysicsWorld, bodyId: number, position: orkige.Vector3, orientation: orkige.Quaternion)
---@field isBodyActive fun(self: orkige.PhysicsWorld, bodyId: number): (boolean)
---@field setBodyPlanarMode fun(self: orkige.PhysicsWorld, bodyId: number, planar: boolean)
---@field getLinearVelocity fun(self: orkige.PhysicsWorld, bodyId: number): (orkige.Vector3)
---@field setLinearVelocity fun(self: orkige.PhysicsWorld, bodyId: number, velocity: orkige.Vector3)
---@field getAngularVelocity fun(self: orkige.PhysicsWorld, bodyId: number): (orkige.Vector3)
---@field setAngularVelocity fun(self: orkige.PhysicsWorld, bodyId: number, velocity: orkige.Vector3)
---@field applyImpulse fun(self: orkige.PhysicsWorld, bodyId: number, impulse: orkige.Vector3)
---@field applyForce fun(self: orkige.PhysicsWorld, bodyId: number, force: orkige.Vector3)
PhysicsWorld = {}

---@class orkige.RayHit
---@field hit boolean
---@field position orkige.Vector3
---@field bodyId number # 0xFFFFFFFF for a miss.
RayHit = {}

--- The body is made by the component's first update. Until then velocities are zero and cannot be set.
---@class orkige.RigidBodyComponent
---@field hasBody fun(self: orkige.RigidBodyComponent): (boolean)
---@field getBodyId fun(self: orkige.RigidBodyComponent): (number)
---@field getLinearVelocity fun(self: orkige.RigidBodyComponent): (orkige.Vector3)
---@field setLinearVelocity fun(self: orkige.RigidBodyComponent, velocity: orkige.Vector3)
---@field getAngularVelocity fun(self: orkige.RigidBodyComponent): (orkige.Vector3)
---@field setAngularVelocity fun(self: orkige.RigidBodyComponent, velocity: orkige.Vector3)
---@field applyImpulse fun(self: orkige.RigidBodyComponent, impulse: orkige.Vector3)
---@field applyForce fun(self: orkige.RigidBodyComponent, force: orkige.Vector3)
---@field teleport fun(self: orkige.RigidBodyComponent, position: orkige.Vector3, orientation: orkige.Quaternion)
---@field getPlanarMode fun(self: orkige.RigidBodyComponent): (boolean)
---@field setPlanarMode fun(self: orkige.RigidBodyComponent, planar: boolean)
---@field getLayer fun(self: orkige.RigidBodyComponent): (string)
---@field isSensor fun(self: orkige.RigidBodyComponent): (boolean)
---@field setBodyType fun(self: orkige.RigidBodyComponent, type: number) # 0 static, 1 kinematic, 2 dynamic. This and the setters below are ignored once there is a body.
---@field setBoxShape fun(self: orkige.RigidBodyComponent, halfExtents: orkige.Vector3)
---@field setSphereShape fun(self: orkige.RigidBodyComponent, radius: number)
---@field setCapsuleShape fun(self: orkige.RigidBodyComponent, halfHeight: number, radius: number)
---@field setMass fun(self: orkige.RigidBodyComponent, mass: number)
---@field setFriction fun(self: orkige.RigidBodyComponent, friction: number)
---@field setRestitution fun(self: orkige.RigidBodyComponent, restitution: number)
---@field setLayer fun(self: orkige.RigidBodyComponent, name: string)
---@field setIsSensor fun(self: orkige.RigidBodyComponent, sensor: boolean)
---@field setShapeAsset fun(self: orkige.RigidBodyComponent, name: string) # `""` takes the outline of the object's own vector shape. A dynamic body gets its convex hull.
RigidBodyComponent = {}

--- Nothing is drawn, so a test cannot see a colour, the sky or an effect.
---@class orkige.Engine
---@field getSingleton fun(): (orkige.Engine)
---@field hasUISystem fun(self: orkige.Engine): (boolean) # True, so that a game takes the branch that ships.
---@field getWindowWidth fun(self: orkige.Engine): (number) # From the option `window`, else 1280 by 720.
---@field getWindowHeight fun(self: orkige.Engine): (number)
---@field getContentScale fun(self: orkige.Engine): (number)
---@field getSafeAreaInsets fun(self: orkige.Engine): (orkige.SafeAreaInsets)
---@field supports fun(self: orkige.Engine, name: string): (boolean) # True for each capability that Orkige names, such as `bloom` or `dynamicShadows`.
---@field getLightBudget fun(self: orkige.Engine): (number) # 96, as with Orkige's clustered renderer.
---@field getCamera fun(self: orkige.Engine): (orkige.RenderCamera)
---@field getRenderSystem fun(self: orkige.Engine): (any)
---@field setCameraOrthographic fun(self: orkige.Engine, halfHeight: number)
---@field setCameraOrthographicFit fun(self: orkige.Engine, mode: number, width: number, height: number)
---@field setCameraPerspective fun(self: orkige.Engine)
---@field setWindowBackgroundColour fun(self: orkige.Engine, r: number, g: number, b: number)
---@field setAtmosphere fun(self: orkige.Engine, on: boolean, r: number, g: number, b: number, density: number, fog: number)
---@field setAtmosphereBlend fun(self: orkige.Engine, from: string, to: string, t: number)
---@field setAtmosphereSky fun(self: orkige.Engine, type: string, texture: string)
---@field setAtmosphereParts fun(self: orkige.Engine, sky: boolean, fog: boolean)
---@field setBloom fun(self: orkige.Engine, on: boolean, threshold: number, intensity: number)
---@field setGrade fun(self: orkige.Engine, on: boolean, contrast: number, saturation: number)
---@field setImageLighting fun(self: orkige.Engine, on: boolean, intensity: number)
---@field enableWireframeMode fun(self: orkige.Engine)
---@field disableWireframeMode fun(self: orkige.Engine)
---@field setup fun(self: orkige.Engine, ...: any): (any) # there is no window
---@field renderOneFrame fun(self: orkige.Engine, ...: any): (any) # there is no window
---@field getTopLevelWindowHandle fun(self: orkige.Engine, ...: any): (any) # there is no window
Engine = {}

--- From the option `safeArea`, else 0.
---@class orkige.SafeAreaInsets
---@field mLeft number
---@field mTop number
---@field mRight number
---@field mBottom number
SafeAreaInsets = {}

---@class orkige.RenderSystem
---@field getWindowCamera fun(self: orkige.RenderSystem): (orkige.RenderCamera)
---@field getWorld fun(self: orkige.RenderSystem): (orkige.RenderWorld)
---@field saveWindowContents fun(self: orkige.RenderSystem, ...: any): (any) # nothing is drawn
RenderSystem = {}

---@class orkige.RenderWorld
---@field getRootNode fun(self: orkige.RenderWorld): (orkige.RenderNode)
---@field createNode fun(self: orkige.RenderWorld, name?: string): (orkige.RenderNode)
RenderWorld = {}

--- It starts in perspective, and clips at 1 and 100000.
---@class orkige.RenderCamera
---@field ProjectionType { PT_PERSPECTIVE: integer, PT_ORTHOGRAPHIC: integer }
---@field getNode fun(self: orkige.RenderCamera): (orkige.RenderNode)
---@field setOrthographic fun(self: orkige.RenderCamera, halfHeight: number, near: number, far: number)
---@field getProjectionType fun(self: orkige.RenderCamera): (number)
---@field getNearClip fun(self: orkige.RenderCamera): (number)
---@field getFarClip fun(self: orkige.RenderCamera): (number)
---@field setAspectRatio fun(self: orkige.RenderCamera, ratio: number)
---@field setWireframe fun(self: orkige.RenderCamera, on: boolean)
RenderCamera = {}

--- The camera's starts at 0, 2.5, 9. A node lasts as long as its world, and game objects have none.
---@class orkige.RenderNode
---@field TransformSpace { TS_LOCAL: integer, TS_PARENT: integer, TS_WORLD: integer }
---@field getPosition fun(self: orkige.RenderNode): (orkige.Vector3)
---@field setPosition fun(self: orkige.RenderNode, position: orkige.Vector3)
---@field getOrientation fun(self: orkige.RenderNode): (orkige.Quaternion)
---@field setOrientation fun(self: orkige.RenderNode, orientation: orkige.Quaternion)
---@field getScale fun(self: orkige.RenderNode): (orkige.Vector3)
---@field setScale fun(self: orkige.RenderNode, scale: orkige.Vector3)
---@field getWorldPosition fun(self: orkige.RenderNode): (orkige.Vector3)
---@field getWorldOrientation fun(self: orkige.RenderNode): (orkige.Quaternion)
---@field translate fun(self: orkige.RenderNode, offset: orkige.Vector3, space: number)
---@field lookAt fun(self: orkige.RenderNode, point: orkige.Vector3, space: number, localDirection: orkige.Vector3)
---@field setDirection fun(self: orkige.RenderNode, direction: orkige.Vector3, space: number, localDirection: orkige.Vector3)
---@field setFixedYawAxis fun(self: orkige.RenderNode, fixed: boolean, axis: orkige.Vector3)
---@field setVisible fun(self: orkige.RenderNode, visible: boolean, cascade: boolean)
---@field createChild fun(self: orkige.RenderNode, name: string): (orkige.RenderNode)
---@field getParent fun(self: orkige.RenderNode): (orkige.RenderNode)
---@field numChildren fun(self: orkige.RenderNode): (number)
RenderNode = {}

--- Fades and shakes take their time, which the time scale does not stretch. A shake moves no node.
---@class orkige.screen
---@field fadeOut fun(seconds: number) # The screen then stays dark, which counts as fading, until `fadeIn`.
---@field fadeIn fun(seconds: number)
---@field setFadeColor fun(r: number, g: number, b: number)
---@field isFading fun(): (boolean)
---@field loadScene fun(path: string, outSeconds: number, inSeconds: number) # The scene switches in the frame after the fade out has ended.
---@field shake fun(amplitude: number, seconds: number, hertz?: number)
---@field stopShake fun()
---@field isShaking fun(): (boolean)
screen = {}

--- Volumes are kept within 0 to 1. They start at 1, or at the manifest's `audio.master` and `audio.group.*`.
---@class orkige.sound
---@field getMasterVolume fun(): (number)
---@field setMasterVolume fun(volume: number)
---@field getGroupVolume fun(group: string): (number)
---@field setGroupVolume fun(group: string, volume: number)
sound = {}

--- Tracks run on simulated time that the time scale does not stretch, and survive a switch of scenes. One whose file is not Ogg Vorbis never ends.
---@class orkige.music
---@field play fun(id: string, file: string, loop?: any): (boolean) # False if the file is missing. It loops unless `loop` is the number 0. A known id is not restarted.
---@field crossFade fun(id: string, file: string, seconds: number): (boolean)
---@field stop fun(id: string): (boolean)
---@field stopAll fun()
---@field isPlaying fun(id: string): (boolean)
---@field getPosition fun(id: string): (number)
---@field setVolume fun(id: string, volume: number)
music = {}

--- No file is opened. What acts on a sound returns whether its id is known.
---@class orkige.SoundComponent
---@field addSound fun(self: orkige.SoundComponent, id: string, file: string, loop: boolean, no3D: boolean): (boolean) # False if the id is taken. As in Orkige, a missing file raises.
---@field play fun(self: orkige.SoundComponent, id: string): (boolean)
---@field stop fun(self: orkige.SoundComponent, id: string): (boolean)
---@field stopAllSounds fun(self: orkige.SoundComponent): (boolean)
---@field getVolume fun(self: orkige.SoundComponent, id: string): (number)
---@field setVolume fun(self: orkige.SoundComponent, id: string, volume: number): (boolean)
---@field getGroup fun(self: orkige.SoundComponent, id: string): (string)
---@field setGroup fun(self: orkige.SoundComponent, id: string, group: string): (boolean)
---@field setPitchVariation fun(self: orkige.SoundComponent, id: string, range: number): (boolean)
---@field setVolumeVariation fun(self: orkige.SoundComponent, id: string, range: number): (boolean)
SoundComponent = {}

---@class orkige.haptics
---@field play fun(strength: number, milliseconds: number)
---@field pattern fun(name: string)
---@field setEnabled fun(enabled: boolean)
---@field isAvailable fun(): (boolean) # False, as on a desktop.
haptics = {}

---@class orkige.draw
---@field line fun(x1: number, y1: number, z1: number, x2: number, y2: number, z2: number, r?: number, g?: number, b?: number, seconds?: number)
---@field box fun(x: number, y: number, z: number, halfX: number, halfY: number, halfZ: number, r?: number, g?: number, b?: number, seconds?: number)
---@field sphere fun(x: number, y: number, z: number, radius: number, r?: number, g?: number, b?: number, seconds?: number)
draw = {}

--- It is never armed, and measures nothing.
---@class orkige.benchmark
---@field begin fun(name: string)
---@field endScene fun()
---@field isArmed fun(): (boolean)
benchmark = {}

---@class orkige.SpriteComponent
---@field loadSprite fun(self: orkige.SpriteComponent, texture: string) # With no such file there is no sprite, and a warning.
---@field loadSpriteFromAtlas fun(self: orkige.SpriteComponent, atlas: string, region: string): (boolean) # Takes the atlas's texture. False if the atlas or the region is missing.
---@field removeSprite fun(self: orkige.SpriteComponent)
---@field hasSprite fun(self: orkige.SpriteComponent): (boolean)
---@field getTextureName fun(self: orkige.SpriteComponent): (string)
---@field setSpriteVisible fun(self: orkige.SpriteComponent, visible: boolean)
---@field isSpriteVisible fun(self: orkige.SpriteComponent): (boolean)
---@field setSize fun(self: orkige.SpriteComponent, width: number, height: number)
---@field getWidth fun(self: orkige.SpriteComponent): (number)
---@field getHeight fun(self: orkige.SpriteComponent): (number)
---@field getRenderedWidth fun(self: orkige.SpriteComponent): (number)
---@field getRenderedHeight fun(self: orkige.SpriteComponent): (number) # A side that is not set follows from the shape of the PNG, or of a square for any other texture. With neither set, the height is 1.
---@field setUVRect fun(self: orkige.SpriteComponent, u0: number, v0: number, u1: number, v1: number)
---@field setTint fun(self: orkige.SpriteComponent, r: any, g: any, b: any, a: any)
---@field setFlip fun(self: orkige.SpriteComponent, x: boolean, y: boolean)
---@field getFlipX fun(self: orkige.SpriteComponent): (boolean)
---@field getFlipY fun(self: orkige.SpriteComponent): (boolean)
---@field getZOrder fun(self: orkige.SpriteComponent): (number)
---@field setZOrder fun(self: orkige.SpriteComponent, zOrder: number) # Clamped to -40..40.
SpriteComponent = {}

--- A particle has only a lifetime. An emitter without a texture does not run.
---@class orkige.ParticleComponent
---@field burst fun(self: orkige.ParticleComponent, count?: number): (number) # Gives how many there was room for. 0 means the emitter's own burst count.
---@field start fun(self: orkige.ParticleComponent)
---@field stop fun(self: orkige.ParticleComponent)
---@field setEmitting fun(self: orkige.ParticleComponent, emitting: boolean)
---@field isEmitting fun(self: orkige.ParticleComponent): (boolean)
---@field getLiveCount fun(self: orkige.ParticleComponent): (number)
---@field setTexture fun(self: orkige.ParticleComponent, texture: string)
---@field getTextureName fun(self: orkige.ParticleComponent): (string)
ParticleComponent = {}

--- No outline is tessellated or deformed: it has no triangles or control points, and is always at rest.
---@class orkige.VectorShapeComponent
---@field loadShape fun(self: orkige.VectorShapeComponent, name: string)
---@field removeShape fun(self: orkige.VectorShapeComponent)
---@field getShapeName fun(self: orkige.VectorShapeComponent): (string)
---@field hasShape fun(self: orkige.VectorShapeComponent): (boolean)
---@field setTint fun(self: orkige.VectorShapeComponent, r: any, g: any, b: any, a: any)
---@field getScale fun(self: orkige.VectorShapeComponent): (number)
---@field setScale fun(self: orkige.VectorShapeComponent, scale: number)
---@field getEdgeSoftness fun(self: orkige.VectorShapeComponent): (number)
---@field setEdgeSoftness fun(self: orkige.VectorShapeComponent, edgeSoftness: number)
---@field setShapeVisible fun(self: orkige.VectorShapeComponent, visible: boolean)
---@field isShapeVisible fun(self: orkige.VectorShapeComponent): (boolean)
---@field setSoftBodyEnabled fun(self: orkige.VectorShapeComponent, enabled: boolean)
---@field isSoftBodyEnabled fun(self: orkige.VectorShapeComponent): (boolean)
---@field impulse fun(self: orkige.VectorShapeComponent, x: number, y: number, size: number)
---@field playMorph fun(self: orkige.VectorShapeComponent, index: number, speed: number, loop: boolean)
---@field stopMorph fun(self: orkige.VectorShapeComponent)
---@field getMorphTargetCount fun(self: orkige.VectorShapeComponent): (number)
---@field getTriangleCount fun(self: orkige.VectorShapeComponent): (number)
---@field getControlPointCount fun(self: orkige.VectorShapeComponent): (number)
---@field getDeformDisplacement fun(self: orkige.VectorShapeComponent): (number)
---@field getSquash fun(self: orkige.VectorShapeComponent): (number)
---@field isDeforming fun(self: orkige.VectorShapeComponent): (boolean)
---@field getZOrder fun(self: orkige.VectorShapeComponent): (number)
---@field setZOrder fun(self: orkige.VectorShapeComponent, zOrder: number) # Clamped to -40..40.
VectorShapeComponent = {}

---@class orkige.LineComponent
---@field beginPoints fun(self: orkige.LineComponent)
---@field addPoint fun(self: orkige.LineComponent, x: number, y: number, z: number)
---@field commitPoints fun(self: orkige.LineComponent)
---@field clearPoints fun(self: orkige.LineComponent)
---@field getPointCount fun(self: orkige.LineComponent): (number)
---@field getMode fun(self: orkige.LineComponent): (number)
---@field setMode fun(self: orkige.LineComponent, mode: number)
---@field getDepthTest fun(self: orkige.LineComponent): (boolean)
---@field setDepthTest fun(self: orkige.LineComponent, depthTest: boolean)
---@field setColour fun(self: orkige.LineComponent, r: any, g: any, b: any, a: any)
---@field setLineVisible fun(self: orkige.LineComponent, visible: boolean)
---@field isLineVisible fun(self: orkige.LineComponent): (boolean)
---@field hasMesh fun(self: orkige.LineComponent): (boolean)
---@field getVertexCount fun(self: orkige.LineComponent): (number)
---@field getRebuildCount fun(self: orkige.LineComponent): (number) # Counts the commits that changed the number of vertices.
LineComponent = {}

---@class orkige.CameraComponent
---@field ProjectionMode { PM_PERSPECTIVE: integer, PM_ORTHOGRAPHIC: integer }
---@field FitMode { FM_HEIGHT: integer, FM_WIDTH: integer, FM_EXPAND: integer }
---@field getProjectionMode fun(self: orkige.CameraComponent): (number)
---@field setProjectionMode fun(self: orkige.CameraComponent, projectionMode: number)
---@field getFitMode fun(self: orkige.CameraComponent): (number)
---@field setFitMode fun(self: orkige.CameraComponent, fitMode: number)
---@field getOrthoSize fun(self: orkige.CameraComponent): (number)
---@field setOrthoSize fun(self: orkige.CameraComponent, orthoSize: number)
---@field getDesignWidth fun(self: orkige.CameraComponent): (number)
---@field setDesignWidth fun(self: orkige.CameraComponent, designWidth: number)
---@field getDesignHeight fun(self: orkige.CameraComponent): (number)
---@field setDesignHeight fun(self: orkige.CameraComponent, designHeight: number)
---@field getFollowDamping fun(self: orkige.CameraComponent): (number)
---@field setFollowDamping fun(self: orkige.CameraComponent, followDamping: number)
---@field getFollowTarget fun(self: orkige.CameraComponent): (string)
---@field setFollowTarget fun(self: orkige.CameraComponent, followTarget: string)
---@field getFollowOffset fun(self: orkige.CameraComponent): (orkige.Vector3)
---@field setFollowOffset fun(self: orkige.CameraComponent, followOffset: orkige.Vector3)
---@field follow fun(self: orkige.CameraComponent, id: string, damping: number) # Moves the RenderCamera's node in X and Y, with `damping` as the time constant; 0 snaps. With no target it drifts to a place behind the component's object.
---@field stopFollow fun(self: orkige.CameraComponent)
CameraComponent = {}

--- With no such mesh there is no model, and a warning.
---@class orkige.ModelComponent
---@field loadModel fun(self: orkige.ModelComponent, mesh: string)
---@field getCurrentModelFileName fun(self: orkige.ModelComponent): (string)
---@field setMaterialReference fun(self: orkige.ModelComponent, material: string)
---@field getMaterialFileName fun(self: orkige.ModelComponent): (string)
---@field setTint fun(self: orkige.ModelComponent, r: any, g: any, b: any)
---@field setEmissiveBoost fun(self: orkige.ModelComponent, r: any, g: any, b: any)
ModelComponent = {}

---@class orkige.WorldTextComponent
---@field getText fun(self: orkige.WorldTextComponent): (string)
---@field setText fun(self: orkige.WorldTextComponent, text: string)
---@field getSize fun(self: orkige.WorldTextComponent): (number)
---@field setSize fun(self: orkige.WorldTextComponent, size: number)
---@field getBillboard fun(self: orkige.WorldTextComponent): (boolean)
---@field setBillboard fun(self: orkige.WorldTextComponent, billboard: boolean)
---@field setColour fun(self: orkige.WorldTextComponent, r: any, g: any, b: any, a: any)
---@field setTextVisible fun(self: orkige.WorldTextComponent, visible: boolean)
---@field isTextVisible fun(self: orkige.WorldTextComponent): (boolean)
WorldTextComponent = {}

---@class orkige.AtmosphereComponent
---@field getEnabled fun(self: orkige.AtmosphereComponent): (boolean)
---@field setEnabled fun(self: orkige.AtmosphereComponent, enabled: boolean)
---@field getSky fun(self: orkige.AtmosphereComponent): (boolean)
---@field setSky fun(self: orkige.AtmosphereComponent, sky: boolean)
---@field getFog fun(self: orkige.AtmosphereComponent): (boolean)
---@field setFog fun(self: orkige.AtmosphereComponent, fog: boolean)
---@field getPreset fun(self: orkige.AtmosphereComponent): (string)
---@field setPreset fun(self: orkige.AtmosphereComponent, preset: string)
---@field getSkyPower fun(self: orkige.AtmosphereComponent): (number)
---@field setSkyPower fun(self: orkige.AtmosphereComponent, skyPower: number)
---@field getAmbientPower fun(self: orkige.AtmosphereComponent): (number)
---@field setAmbientPower fun(self: orkige.AtmosphereComponent, ambientPower: number)
---@field getDensity fun(self: orkige.AtmosphereComponent): (number)
---@field setDensity fun(self: orkige.AtmosphereComponent, density: number)
---@field getSunPower fun(self: orkige.AtmosphereComponent): (number)
---@field setSunPower fun(self: orkige.AtmosphereComponent, sunPower: number)
---@field getFogDensity fun(self: orkige.AtmosphereComponent): (number)
---@field setFogDensity fun(self: orkige.AtmosphereComponent, fogDensity: number)
---@field setSkyColour fun(self: orkige.AtmosphereComponent, r: any, g: any, b: any)
---@field setFogColour fun(self: orkige.AtmosphereComponent, r: any, g: any, b: any)
---@field isAtmosphereOwner fun(self: orkige.AtmosphereComponent): (boolean) # True for the oldest one whose object is active.
AtmosphereComponent = {}

--- Clip names and lengths come from the model's `.glb` or `.gltf`; any other mesh has none. No bone moves. What names a clip returns whether the mesh has it.
---@class orkige.AnimationComponent
---@field playAnimation fun(self: orkige.AnimationComponent, clip: string, loop: boolean): (boolean)
---@field stopAnimation fun(self: orkige.AnimationComponent, clip: string): (boolean)
---@field setAnimationTime fun(self: orkige.AnimationComponent, clip: string, seconds: number): (boolean)
---@field crossFadeTo fun(self: orkige.AnimationComponent, clip: string, seconds: number): (boolean)
---@field getSpeed fun(self: orkige.AnimationComponent): (number)
---@field setSpeed fun(self: orkige.AnimationComponent, speed: number)
---@field isCrossFading fun(self: orkige.AnimationComponent): (boolean)
---@field getCrossFadeProgress fun(self: orkige.AnimationComponent): (number)
---@field setDefaultAnimation fun(self: orkige.AnimationComponent, clip: string)
---@field hasAnimations fun(self: orkige.AnimationComponent): (boolean)
---@field hasPlayingAnimations fun(self: orkige.AnimationComponent): (boolean)
AnimationComponent = {}

--- It does not move its object. One that names a bone makes a warning that says so.
---@class orkige.BoneAttachComponent
---@field getTarget fun(self: orkige.BoneAttachComponent): (string)
---@field setTarget fun(self: orkige.BoneAttachComponent, target: string)
---@field getBone fun(self: orkige.BoneAttachComponent): (string)
---@field setBone fun(self: orkige.BoneAttachComponent, bone: string)
---@field setOffsetXYZ fun(self: orkige.BoneAttachComponent, x: number, y: number, z: number)
---@field setFollowRotation fun(self: orkige.BoneAttachComponent, follow: boolean)
---@field setFollowScale fun(self: orkige.BoneAttachComponent, follow: boolean)
---@field applyAttachment fun(self: orkige.BoneAttachComponent, ...: any): (any) # no skeleton is posed
BoneAttachComponent = {}

--- Plays the clips of an `.oanim`, and emits `animation.ended` with `clip` and `object`. Its layers are not read, so it has no triangles, vertices or runs.
---@class orkige.VectorAnimationComponent
---@field play fun(self: orkige.VectorAnimationComponent, clip?: string): (boolean) # `""` resumes the current clip.
---@field setClip fun(self: orkige.VectorAnimationComponent, clip: string, seconds: number): (boolean)
---@field crossFade fun(self: orkige.VectorAnimationComponent, clip: string, seconds: number): (boolean)
---@field stop fun(self: orkige.VectorAnimationComponent)
---@field scrub fun(self: orkige.VectorAnimationComponent, seconds: number)
---@field isPlaying fun(self: orkige.VectorAnimationComponent): (boolean)
---@field currentClip fun(self: orkige.VectorAnimationComponent): (string)
---@field currentFrame fun(self: orkige.VectorAnimationComponent): (number)
---@field isAtEnd fun(self: orkige.VectorAnimationComponent): (boolean)
---@field getClipCount fun(self: orkige.VectorAnimationComponent): (number)
---@field getClipNames fun(self: orkige.VectorAnimationComponent): (string)
---@field getSpeed fun(self: orkige.VectorAnimationComponent): (number)
---@field setSpeed fun(self: orkige.VectorAnimationComponent, speed: number)
---@field loadAnimation fun(self: orkige.VectorAnimationComponent, name: string)
---@field removeAnimation fun(self: orkige.VectorAnimationComponent)
---@field getAnimationName fun(self: orkige.VectorAnimationComponent): (string)
---@field hasAnimation fun(self: orkige.VectorAnimationComponent): (boolean)
---@field getTriangleCount fun(self: orkige.VectorAnimationComponent): (number)
---@field getVertexCount fun(self: orkige.VectorAnimationComponent): (number)
---@field getRunCount fun(self: orkige.VectorAnimationComponent): (number)
---@field getTexturedRunCount fun(self: orkige.VectorAnimationComponent): (number)
---@field getPoseSignature fun(self: orkige.VectorAnimationComponent): (number) # The current frame: it changes as the clip plays, but is not Orkige's number.
VectorAnimationComponent = {}

--- It says that it is not available, so a game that asks first goes on without it.
---@class orkige.http
---@field isAvailable fun(): (boolean)
---@field pending fun(): (number)
---@field get fun(...: any): (any) # a verdict must not depend on a network
---@field post fun(...: any): (any) # a verdict must not depend on a network
---@field download fun(...: any): (any) # a verdict must not depend on a network
---@field request fun(...: any): (any) # a verdict must not depend on a network
---@field cancel fun(...: any): (any) # a verdict must not depend on a network
http = {}

--- It refuses all requests unless the manifest asks for the simulated store. See [Purchases and ads](purchases.md).
---@class orkige.store
---@field isAvailable fun(): (boolean)
---@field pending fun(): (number)
---@field owns fun(product: string): (boolean)
---@field entitlements fun(): (string[])
---@field adFree fun(): (boolean)
---@field products fun(onDone: any): (boolean)
---@field purchase fun(product: any, onDone: any): (boolean)
---@field restore fun(onDone: any): (boolean)
---@field finish fun(transactionId: string): (boolean)
store = {}

--- There are none unless the manifest asks for the simulated ads.
---@class orkige.ads
---@field setConsent fun(status: any, tracking?: any, childDirected?: any): (boolean)
---@field init fun(testMode?: any): (boolean)
---@field isAvailable fun(): (boolean)
---@field load fun(format: any, placement: any, onDone: any): (boolean)
---@field show fun(format: any, placement: any, onDone: any): (boolean)
---@field state fun(format: string, placement: string): (string)
---@field isReady fun(format: string, placement: string): (boolean)
---@field isTakeover fun(): (boolean)
---@field hideBanner fun(): (boolean)
---@field bannerVisible fun(): (boolean)
---@field bannerSize fun(): (orkige.Vector2)
---@field bannerPosition fun(): (string)
---@field adFree fun(): (boolean)
ads = {}

---@class orkige.GameObjectManager
---@field getSingleton fun(): (orkige.GameObjectManager)
---@field objectExists fun(self: orkige.GameObjectManager, id: string): (boolean)
---@field getGameObject fun(self: orkige.GameObjectManager, id: string): (orkige.GameObject)
---@field createGameObject fun(self: orkige.GameObjectManager, id: string): (orkige.GameObject)
---@field delGameObject fun(self: orkige.GameObjectManager, id: string): (boolean)
---@field addGameObject fun(self: orkige.GameObjectManager, ...: any): (any) # no object exists outside a world; createGameObject makes one inside
---@field enableEvent fun(self: orkige.GameObjectManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field disableEvent fun(self: orkige.GameObjectManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
GameObjectManager = {}

---@class orkige.EventManager
---@field getSingleton fun(...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field addListener fun(self: orkige.EventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field delListener fun(self: orkige.EventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field bind fun(self: orkige.EventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field trigger fun(self: orkige.EventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@overload fun(): (any)
EventManager = {}

---@class orkige.GlobalEventManager
---@field getSingleton fun(...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field addListener fun(self: orkige.GlobalEventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field delListener fun(self: orkige.GlobalEventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field bind fun(self: orkige.GlobalEventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field trigger fun(self: orkige.GlobalEventManager, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@overload fun(): (any)
GlobalEventManager = {}

---@class orkige.Event
---@field getType fun(self: orkige.Event, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field getData fun(self: orkige.Event, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@field setData fun(self: orkige.Event, ...: any): (any) # the engine's C++ events do not exist here; scripts have the `events` table
---@overload fun(): (any)
Event = {}

---@class orkige.EventType
---@overload fun(): (any)
EventType = {}

---@class orkige.Object
---@field getObjectID fun(self: orkige.Object, ...: any): (any) # the engine's C++ reflection does not exist here
---@overload fun(): (any)
Object = {}

---@class orkige.TypeInfo
---@overload fun(): (any)
TypeInfo = {}

---@class orkige.XMLArchive
---@overload fun(): (any)
XMLArchive = {}

---@type table
SoundManager = nil
---@type table
SoundSource = nil
---@type table
MusicStream = nil
---@type table
FrameEventData = nil
---@type table
MouseEventData = nil
---@type table
DragEventData = nil
---@type table
TouchEventData = nil
---@type table
GestureEventData = nil
---@type table
AccelerationEventData = nil
---@type table
GameObjectComponent = nil
---@type table
GameObjectHandle = nil
---@type table
DecalComponent = nil
---@type table
LightComponent = nil
---@type table
SpriteAnimationComponent = nil
---@type table
TileComponent = nil
---@type table
WaterComponent = nil
---@type table
ScriptComponentHandle = nil
---@type table
TransformComponentHandle = nil
---@type table
RigidBodyComponentHandle = nil
---@type table
LevelComponentHandle = nil
---@type table
SpriteComponentHandle = nil
---@type table
ModelComponentHandle = nil
---@type table
CameraComponentHandle = nil
---@type table
ParticleComponentHandle = nil
---@type table
AnimationComponentHandle = nil
---@type table
AtmosphereComponentHandle = nil
---@type table
BoneAttachComponentHandle = nil
---@type table
DecalComponentHandle = nil
---@type table
LineComponentHandle = nil
---@type table
SoundComponentHandle = nil
---@type table
VectorAnimationComponentHandle = nil
---@type table
VectorShapeComponentHandle = nil
---@type table
WorldTextComponentHandle = nil
---@type fun(key: any, ...: any): (string)
loc = nil

---@class orkige.LevelManager
---@field getSingleton fun(): (orkige.LevelManager)
---@field count fun(self: orkige.LevelManager): (number)
---@field currentIndex fun(self: orkige.LevelManager): (number) # The test's `level` option, or 0, until a `loadLevel` lands.
---@field hasNext fun(self: orkige.LevelManager): (boolean)
---@field levelName fun(self: orkige.LevelManager, index: number): (string)
---@field levelPar fun(self: orkige.LevelManager, index: number): (number)
---@field levelScene fun(self: orkige.LevelManager, index: number): (string)
---@field loadLevel fun(self: orkige.LevelManager, index: number)
---@field loadScenePath fun(self: orkige.LevelManager, path: string)
---@field resumeLevel fun(self: orkige.LevelManager): (number)
---@field setResumeLevel fun(self: orkige.LevelManager, index: number)
---@field bestMoves fun(self: orkige.LevelManager, index: number): (number)
---@field recordBestMoves fun(self: orkige.LevelManager, index: number, moves: number)
---@field saveProgress fun(self: orkige.LevelManager): (boolean) # The same as `save.flush`.
LevelManager = {}

---@class orkige.LevelComponent
---@field getCols fun(self: orkige.LevelComponent): (number)
---@field getRows fun(self: orkige.LevelComponent): (number)
---@field getOriginX fun(self: orkige.LevelComponent): (number)
---@field getOriginY fun(self: orkige.LevelComponent): (number)
---@field getGoalSlot fun(self: orkige.LevelComponent): (number)
---@field getTileSize fun(self: orkige.LevelComponent): (number)
---@field getPar fun(self: orkige.LevelComponent): (number)
---@field getSlotCount fun(self: orkige.LevelComponent): (number)
---@field slotForCell fun(self: orkige.LevelComponent, col: number, row: number): (number)
---@field slotCol fun(self: orkige.LevelComponent, slot: number): (number)
---@field slotRow fun(self: orkige.LevelComponent, slot: number): (number)
---@field slotForPosition fun(self: orkige.LevelComponent, x: number, y: number): (number)
---@field slotCenterX fun(self: orkige.LevelComponent, slot: number): (number)
---@field slotCenterY fun(self: orkige.LevelComponent, slot: number): (number)
---@field starsForMoves fun(self: orkige.LevelComponent, moves: number): (number)
LevelComponent = {}

--- Builds into the live manager. A taken id gives nil and a warning. See [the GUI](gui.md).
---@class orkige.GuiFactory
---@field createLabel fun(self: orkige.GuiFactory, id: any, font: any, text: any, pos: any, atlas: any, z: any, scaled: any): (orkige.GuiWidget)
---@field createButton fun(self: orkige.GuiFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any, noStateSprites: any, blink: any): (orkige.GuiWidget)
---@field createCheckBox fun(self: orkige.GuiFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any, withSymbol: any): (orkige.GuiWidget)
---@field createProgressBar fun(self: orkige.GuiFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createDropDown fun(self: orkige.GuiFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createSelectMenu fun(self: orkige.GuiFactory, id: any, buttonId: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createSlider fun(self: orkige.GuiFactory, id: any, buttonId: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createDecorWidget fun(self: orkige.GuiFactory, id: string, sprite: string, pos: orkige.Vector2, size: orkige.Vector2, atlas: string, z: number): (orkige.GuiWidget)
---@field createTextEntry fun(self: orkige.GuiFactory, id: string, sprite: string, font: number, placeholder: string, pos: orkige.Vector2, size: orkige.Vector2, atlas: string, z: number, maxLength?: number): (orkige.GuiWidget)
---@field createScrollView fun(self: orkige.GuiFactory, id: any, pos: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field loadLayout fun(self: orkige.GuiFactory, file: string)
---@overload fun(): (orkige.GuiFactory)
GuiFactory = {}

--- What `GuiManager:getFactory()` gives.
---@class orkige.GuiManagerFactory
---@field createLabel fun(self: orkige.GuiManagerFactory, id: any, font: any, text: any, pos: any, atlas: any, z: any, scaled: any): (orkige.GuiWidget)
---@field createButton fun(self: orkige.GuiManagerFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any, noStateSprites: any, blink: any): (orkige.GuiWidget)
---@field createCheckBox fun(self: orkige.GuiManagerFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any, withSymbol: any): (orkige.GuiWidget)
---@field createProgressBar fun(self: orkige.GuiManagerFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createDropDown fun(self: orkige.GuiManagerFactory, id: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createSelectMenu fun(self: orkige.GuiManagerFactory, id: any, buttonId: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createSlider fun(self: orkige.GuiManagerFactory, id: any, buttonId: any, sprite: any, font: any, text: any, pos: any, align: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createDecorWidget fun(self: orkige.GuiManagerFactory, id: string, sprite: string, pos: orkige.Vector2, size: orkige.Vector2, atlas: string, z: number): (orkige.GuiWidget)
---@field createTextEntry fun(self: orkige.GuiManagerFactory, id: string, sprite: string, font: number, placeholder: string, pos: orkige.Vector2, size: orkige.Vector2, atlas: string, z: number, maxLength?: number): (orkige.GuiWidget)
---@field createScrollView fun(self: orkige.GuiManagerFactory, id: any, pos: any, size: any, atlas: any, z: any): (orkige.GuiWidget)
---@field createListView fun(self: orkige.GuiManagerFactory, id: string, pos: orkige.Vector2, size: orkige.Vector2, atlas: string, z: number, font?: number): (orkige.GuiWidget)

--- It lives for as long as a script holds it, and its widgets, modals and screens with it.
---@class orkige.GuiManager
---@field getSingleton fun(): (...: any)
---@field getFactory fun(self: orkige.GuiManager): (any)
---@field widgetExists fun(self: orkige.GuiManager, id: string): (boolean)
---@field findWidget fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findLabel fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findButton fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findCheckBox fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findSlider fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findSelectMenu fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findProgressBar fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findDecor fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findTextEntry fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field findScrollView fun(self: orkige.GuiManager, id: string): (orkige.GuiWidget)
---@field destroyWidget fun(self: orkige.GuiManager, id: string): (boolean)
---@field destroyAllWidgets fun(self: orkige.GuiManager)
---@field createToggleGroup fun(self: orkige.GuiManager, id: string): (any)
---@field getToggleGroup fun(self: orkige.GuiManager, id: string): (any)
---@field destroyToggleGroup fun(self: orkige.GuiManager, id: string)
---@field createTabBar fun(self: orkige.GuiManager, id: string): (any)
---@field getTabBar fun(self: orkige.GuiManager, id: string): (any)
---@field destroyTabBar fun(self: orkige.GuiManager, id: string)
---@field showModal fun(self: orkige.GuiManager, id: string, lightDismiss?: boolean): (string)
---@field getModalContentZ fun(self: orkige.GuiManager, id: string): (number)
---@field registerModalWidget fun(self: orkige.GuiManager, id: string, widgetId: string)
---@field dismissModal fun(self: orkige.GuiManager, id: string): (boolean)
---@field dismissTopModal fun(self: orkige.GuiManager)
---@field dismissAllModals fun(self: orkige.GuiManager)
---@field isModalActive fun(self: orkige.GuiManager): (boolean)
---@field getTopModalId fun(self: orkige.GuiManager): (string)
---@field getModalCount fun(self: orkige.GuiManager): (number)
---@field showConfirm fun(self: orkige.GuiManager, title: string, message: string, yes: string, no: string): (string)
---@field showAlert fun(self: orkige.GuiManager, title: string, message: string, ok: string): (string)
---@field getDialogResult fun(self: orkige.GuiManager, id: string): (number) # 0 for none, 1 for yes or ok, 2 for no. Reading clears it.
---@field showToast fun(self: orkige.GuiManager, text: string, seconds: number)
---@field isToastVisible fun(self: orkige.GuiManager): (boolean)
---@field enableInputEvents fun(self: orkige.GuiManager)
---@field disableInputEvents fun(self: orkige.GuiManager)
---@field cancelCurrentInputUpdate fun(self: orkige.GuiManager)
---@field isPointOverWidget fun(self: orkige.GuiManager, point: orkige.Vector2): (boolean)
---@field hideAllViews fun(self: orkige.GuiManager)
---@field showAllViews fun(self: orkige.GuiManager)
---@field setDesignResolution fun(self: orkige.GuiManager, width: number, height: number, match?: number)
---@field setLayoutMatchMode fun(self: orkige.GuiManager, mode: number) # 0 blends by `match`, 1 shrinks to fit, and 2 expands to fill.
---@field setRootSpace fun(self: orkige.GuiManager, space: string)
---@field getLayoutScale fun(self: orkige.GuiManager): (number)
---@field getUiScale fun(self: orkige.GuiManager): (number)
---@field getLastBatchCount fun(self: orkige.GuiManager): (number) # Always 0.
---@field getRebuildCount fun(self: orkige.GuiManager): (number) # Always 0.
---@field getGeometryRebuildCount fun(self: orkige.GuiManager): (number) # Always 0.
---@field getScratchCapacity fun(self: orkige.GuiManager): (number) # Always 0.
---@overload fun(factory: any, atlas: string, group?: string): (...: any)
GuiManager = {}

---@class orkige.GuiToggleGroup
---@field addMember fun(self: orkige.GuiToggleGroup, checkbox: orkige.GuiWidget)
---@field setAllowNone fun(self: orkige.GuiToggleGroup, allow: boolean)
---@field getMemberCount fun(self: orkige.GuiToggleGroup): (number)
---@field getSelected fun(self: orkige.GuiToggleGroup): (number)
---@field setSelected fun(self: orkige.GuiToggleGroup, index: number)
---@field pollChanged fun(self: orkige.GuiToggleGroup): (boolean)
GuiToggleGroup = {}

---@class orkige.GuiTabBar
---@field addTab fun(self: orkige.GuiTabBar, checkboxId: string, panelId: string)
---@field getTabCount fun(self: orkige.GuiTabBar): (number)
---@field getSelected fun(self: orkige.GuiTabBar): (number)
---@field setSelected fun(self: orkige.GuiTabBar, index: number)
---@field pollChanged fun(self: orkige.GuiTabBar): (boolean)
GuiTabBar = {}

--- Every widget has every method. One that is for another kind raises.
---@class orkige.GuiWidget
---@field setEnabled fun(self: orkige.GuiWidget, enabled: boolean)
---@field isEnabled fun(self: orkige.GuiWidget): (boolean)
---@field getLayer fun(self: orkige.GuiWidget): (orkige.GuiLayer)
---@field setParent fun(self: orkige.GuiWidget, widget?: orkige.GuiWidget)
---@field setGroupAlpha fun(self: orkige.GuiWidget, alpha: number)
---@field getGroupAlpha fun(self: orkige.GuiWidget): (number)
---@field getEffectiveAlpha fun(self: orkige.GuiWidget): (number)
---@field setAlphaBlocksInput fun(self: orkige.GuiWidget, blocks: boolean) # `t.click` refuses a hidden widget either way.
---@field setTransition fun(self: orkige.GuiWidget, text: string)
---@field setEnterTransition fun(self: orkige.GuiWidget, text: string)
---@field setExitTransition fun(self: orkige.GuiWidget, text: string)
---@field setPosition fun(self: orkige.GuiWidget, x: number, y: number)
---@field setSize fun(self: orkige.GuiWidget, width: number, height: number)
---@field getPosition fun(self: orkige.GuiWidget): (orkige.Vector2)
---@field getSize fun(self: orkige.GuiWidget): (orkige.Vector2) # A label's is measured. Any other's is the given size, or its sprite's.
---@field centerHorizontal fun(self: orkige.GuiWidget)
---@field setRenderScale fun(self: orkige.GuiWidget, x: number, y: number)
---@field getRenderScaleX fun(self: orkige.GuiWidget): (number)
---@field getRenderScaleY fun(self: orkige.GuiWidget): (number)
---@field setRenderRotation fun(self: orkige.GuiWidget, degrees: number)
---@field getRenderRotation fun(self: orkige.GuiWidget): (number)
---@field setFontIndex fun(self: orkige.GuiWidget, index: number)
---@field getFontIndex fun(self: orkige.GuiWidget): (number)
---@field setTextScale fun(self: orkige.GuiWidget, scale: number)
---@field getTextScale fun(self: orkige.GuiWidget): (number)
---@field setTextMarkup fun(self: orkige.GuiWidget, on: boolean)
---@field getTextMarkup fun(self: orkige.GuiWidget): (boolean)
---@field setTextColour fun(self: orkige.GuiWidget, r: any, g: any, b: any, a: any)
---@field hasTextStyle fun(self: orkige.GuiWidget): (boolean)
---@field setAnchors fun(self: orkige.GuiWidget, minX: number, minY: number, maxX: number, maxY: number)
---@field setAnchorPreset fun(self: orkige.GuiWidget, name: string)
---@field setPivot fun(self: orkige.GuiWidget, x: number, y: number)
---@field setOffsets fun(self: orkige.GuiWidget, left: number, top: number, right: number, bottom: number)
---@field setAnchoredPosition fun(self: orkige.GuiWidget, x: number, y: number)
---@field setSizeDelta fun(self: orkige.GuiWidget, width: number, height: number)
---@field setUseSafeArea fun(self: orkige.GuiWidget, on: boolean)
---@field setLayoutGroup fun(self: orkige.GuiWidget, type: string)
---@field setGroupPadding fun(self: orkige.GuiWidget, left: number, top: number, right: number, bottom: number)
---@field setGroupSpacing fun(self: orkige.GuiWidget, spacing: number, ofRows?: number)
---@field setChildAlignment fun(self: orkige.GuiWidget, name: string)
---@field setChildForceExpand fun(self: orkige.GuiWidget, on: boolean)
---@field setGridCellSize fun(self: orkige.GuiWidget, width: number, height: number)
---@field setGridConstraint fun(self: orkige.GuiWidget, name: string, count?: number)
---@field setContentSizeFit fun(self: orkige.GuiWidget, horizontal: string, vertical: string)
---@field setText fun(self: orkige.GuiWidget, text: string) # A label has no getter; a test reads it with `t.text`.
---@field setAlignment fun(self: orkige.GuiWidget, alignment: number)
---@field setAlpha fun(self: orkige.GuiWidget, alpha: number)
---@field setWrap fun(self: orkige.GuiWidget, wrap: boolean)
---@field setSprite fun(self: orkige.GuiWidget, name: string)
---@field setColour fun(self: orkige.GuiWidget, r: number, g: number, b: number, a?: number)
---@field setNineSlice fun(self: orkige.GuiWidget, on: any)
---@field setTiled fun(self: orkige.GuiWidget, on: any)
---@field setProgress fun(self: orkige.GuiWidget, percent: number) # Rounded up, and kept from 0 to 100.
---@field addProgress fun(self: orkige.GuiWidget, percent: number)
---@field getProgress fun(self: orkige.GuiWidget): (number)
---@field getCaption fun(self: orkige.GuiWidget): (string)
---@field setCaption fun(self: orkige.GuiWidget, text: string) # A button that was made without a caption never gets one.
---@field wasClicked fun(self: orkige.GuiWidget): (boolean)
---@field getState fun(self: orkige.GuiWidget): (number)
---@field setPressFeedback fun(self: orkige.GuiWidget, on: boolean)
---@field isChecked fun(self: orkige.GuiWidget): (boolean)
---@field setChecked fun(self: orkige.GuiWidget, checked: boolean, notify?: boolean)
---@field toggle fun(self: orkige.GuiWidget, notify?: boolean)
---@field setItems fun(self: orkige.GuiWidget, items: any) # Raises, because Orkige crashes on it.
---@field setItemsString fun(self: orkige.GuiWidget, text: string)
---@field getSelectedItem fun(self: orkige.GuiWidget): (string)
---@field getSelectedIndex fun(self: orkige.GuiWidget): (number)
---@field selectIndex fun(self: orkige.GuiWidget, index: number)
---@field isMenuOpen fun(self: orkige.GuiWidget): (boolean)
---@field getSelectedItemIndex fun(self: orkige.GuiWidget): (...: any)
---@field selectItemIndex fun(self: orkige.GuiWidget, index: number, notify?: boolean)
---@field selectItem fun(self: orkige.GuiWidget, text: string)
---@field getText fun(self: orkige.GuiWidget): (string)
---@field setPlaceholder fun(self: orkige.GuiWidget, text: string)
---@field getMaxLength fun(self: orkige.GuiWidget): (number)
---@field setMaxLength fun(self: orkige.GuiWidget, length: number)
---@field isFocused fun(self: orkige.GuiWidget): (boolean)
---@field wasSubmitted fun(self: orkige.GuiWidget): (boolean)
---@field setMultiline fun(self: orkige.GuiWidget, on: boolean)
---@field isMultiline fun(self: orkige.GuiWidget): (boolean)
---@field getLineCount fun(self: orkige.GuiWidget): (number)
---@field getFirstVisibleLine fun(self: orkige.GuiWidget): (number)
---@field getScroll fun(self: orkige.GuiWidget): (number)
---@field setScroll fun(self: orkige.GuiWidget, offset: number)
---@field getMaxScroll fun(self: orkige.GuiWidget): (number)
---@field addItem fun(self: orkige.GuiWidget, text: string): (string)
---@field removeItem fun(self: orkige.GuiWidget, itemId: string): (boolean)
---@field clear fun(self: orkige.GuiWidget)
---@field getItemCount fun(self: orkige.GuiWidget): (number)
---@field getItemId fun(self: orkige.GuiWidget, index: number): (string)
---@field getItemText fun(self: orkige.GuiWidget, index: number): (string)
---@field setVirtualized fun(self: orkige.GuiWidget, on: boolean)
---@field isVirtualized fun(self: orkige.GuiWidget): (boolean)
---@field getItemHeight fun(self: orkige.GuiWidget): (number)
---@field setItemHeight fun(self: orkige.GuiWidget, height: number)
---@field getMaterializedCount fun(self: orkige.GuiWidget): (number)
---@field getFirstMaterializedIndex fun(self: orkige.GuiWidget): (number)
GuiWidget = {}

--- A kind of GuiWidget.
---@class orkige.GuiLabel
---@field LabelAlignment { LA_TOPLEFT: integer, LA_TOP: integer, LA_TOPRIGHT: integer, LA_LEFT: integer, LA_CENTER: integer, LA_RIGHT: integer, LA_BOTTOMLEFT: integer, LA_BOTTOM: integer, LA_BOTTOMRIGHT: integer }
GuiLabel = {}

--- A kind of GuiWidget.
---@class orkige.GuiTextbox
GuiTextbox = {}

--- A kind of GuiWidget.
---@class orkige.GuiDecorWidget
GuiDecorWidget = {}

--- A kind of GuiWidget.
---@class orkige.GuiProgressBar
GuiProgressBar = {}

--- A kind of GuiWidget.
---@class orkige.GuiButton
---@field ButtonState { BS_DISABLED: integer, BS_UP: integer, BS_OVER: integer, BS_DOWN: integer }
GuiButton = {}

--- A kind of GuiWidget.
---@class orkige.GuiDropDown
GuiDropDown = {}

--- A kind of GuiWidget.
---@class orkige.GuiCheckBox
GuiCheckBox = {}

--- A kind of GuiWidget.
---@class orkige.GuiSelectMenu
GuiSelectMenu = {}

--- A kind of GuiWidget.
---@class orkige.GuiSlider
GuiSlider = {}

--- A kind of GuiWidget.
---@class orkige.GuiTextEntry
GuiTextEntry = {}

--- A kind of GuiWidget.
---@class orkige.GuiScrollView
GuiScrollView = {}

--- A kind of GuiWidget.
---@class orkige.GuiListView
GuiListView = {}

--- Shared by all widgets of one atlas and z.
---@class orkige.GuiLayer
---@field show fun(self: orkige.GuiLayer)
---@field hide fun(self: orkige.GuiLayer)
---@field setVisible fun(self: orkige.GuiLayer, visible: boolean)
---@field isVisible fun(self: orkige.GuiLayer): (boolean)
GuiLayer = {}

--- Inert without a GuiManager. Only the top screen has widgets.
---@class orkige.screens
---@field define fun(name: string, ouiFile: string)
---@field defineBuilder fun(name: string, fn: any)
---@field push fun(name: string)
---@field replace fun(name: string)
---@field pop fun(): (string)
---@field current fun(): (string)
---@field depth fun(): (number)
---@field clear fun()
---@field setBackHandler fun(fn?: any) # Building a screen ends by clearing it.
screens = {}

--- A new tween of a property cancels the one before. With no such widget, the handle is inactive.
---@class orkige.guitween
---@field alpha fun(id: any, alpha: any, seconds: any, ease?: any, delay?: any, onDone?: any): (orkige.TweenHandle)
---@field scale fun(id: any, factor: any, seconds: any, ease?: any, delay?: any, onDone?: any): (orkige.TweenHandle)
---@field rotate fun(id: any, degrees: any, seconds: any, ease?: any, delay?: any, onDone?: any): (orkige.TweenHandle)
---@field move fun(id: any, x: any, y: any, seconds: any, ease?: any, delay?: any, onDone?: any): (orkige.TweenHandle)
---@field size fun(id: any, width: any, height: any, seconds: any, ease?: any, delay?: any, onDone?: any): (orkige.TweenHandle)
---@field color fun(id: any, r: any, g: any, b: any, a: any, seconds: any, ease?: any, delay?: any, onDone?: any): (orkige.TweenHandle)
---@field show fun(id: string): (boolean)
---@field hide fun(id: string): (boolean)
---@field stop fun(id: string)
guitween = {}

---@class orkige.locale
---@field set fun(tag: string): (boolean) # False unless the language is loaded. Widgets keep their text.
---@field get fun(): (string)
---@field getSource fun(): (string)
---@field list fun(): (string[])
locale = {}
