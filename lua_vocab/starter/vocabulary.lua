---@meta
-- The test vocabulary, for lua-language-server. Written by `orkige-testd init`, and never run.

--- A test also has the options of its describes.
---@class orkige.Options
---@field scene? string Makes it a play-mode test of this scene.
---@field play? boolean Makes it a play-mode test of the main scene, or of a LÖVE game.
---@field gamepad? boolean In LÖVE, a gamepad is plugged in from the start.
---@field allow? ("network"|"programs")[] In LÖVE, the calls that are not stubbed.
---@field save? table<string, number|boolean|string> Save data, in place before any `init`. In LÖVE, files by name.
---@field cvars? table<string, number|boolean|string> Cvars, in place before any `init`.
---@field level? integer The current level's index, from 0.
---@field seed? integer The seed of math.random, whatever the name of the test and `--seed` are.
---@field window? string The window's size in pixels, as "390x844".
---@field scale? number The screen's content scale.
---@field safeArea? string|table<string, integer> Its insets in pixels, as `{ top = 47, bottom = 34 }`.
---@field language? string The language that the game starts in.
---@field simulate? table<string, number|boolean|string> Outcomes of the simulated store and ads, before any `init`.
---@field frames? integer The budget of a play-mode test, by default 600.
---@field timeout? number Real seconds, in place of `--timeout`.
---@field tags? string[] For `--tag` and `--skip-tag`.
---@field priority? integer Play-mode tests with a higher one start first.
---@field skip? string|boolean A reason not to run it.
---@field xfail? string|boolean A reason why it is known to fail. A pass is then a failure.
---@field retries? integer How many more tries it gets if it fails, in place of `--retries`.
---@field quarantine? string|boolean A reason why its result must not affect the exit code.
---@field requires? table<string, string> Labels that its player must have, as `{ gpu = "yes" }`.
---@field allowScriptErrors? boolean An error in a game script does not end the test.

--- Declares a test. With a `scene` it plays frame by frame; without, its body is a plain call.
---@param name string
---@param options orkige.Options
---@param body fun(t: orkige.Verbs)
---@overload fun(name: string, body: fun(t: orkige.Verbs))
function test(name, options, body) end

--- The same as `test`.
---@param name string
---@param options orkige.Options
---@param body fun(t: orkige.Verbs)
---@overload fun(name: string, body: fun(t: orkige.Verbs))
function it(name, options, body) end

--- Groups tests under a name, with options and hooks for all of them.
---@param name string
---@param options orkige.Options
---@param body fun()
---@overload fun(name: string, body: fun())
function describe(name, options, body) end

---@class orkige.Exploration: orkige.Options
---@field goal? fun(): any The search looks for a state in which this is truthy.
---@field always? fun(): any An invariant, which must hold in every frame.
---@field state? fun(): any Its value tells states apart.

--- In a tests/**/*.explore.lua file, declares a search for `orkige-testd explore`.
---@param name string
---@param fields orkige.Exploration
function explore(name, fields) end

--- Runs before the first test under it, and again for each play-mode test.
---@param hook fun(t: orkige.Verbs)
function beforeAll(hook) end

--- Runs before each test, outermost first.
---@param hook fun(t: orkige.Verbs)
function beforeEach(hook) end

--- Runs after each test, innermost first, also after a failure.
---@param hook fun(t: orkige.Verbs)
function afterEach(hook) end

--- Runs after the last test under it, and again for each play-mode test.
---@param hook fun(t: orkige.Verbs)
function afterAll(hook) end

--- In a task or a play-mode test: waits for game time.
---@param seconds number
function wait(seconds) end

--- In a task or a play-mode test: waits for frames.
---@param frames number
function waitFrames(frames) end

--- In a task or a play-mode test: asks `condition` once a frame until it is truthy, `limit` times at most.
---@param condition fun(): any
---@param limit? number
function waitUntil(condition, limit) end

--- What a test's body and its hooks are given. An assertion shows its `note` first.
---@class orkige.Verbs
local t = {}

--- Holds when they are equal by deep, raw content.
---@param got any
---@param want any
---@param note? any
---@return true
function t.eq(got, want, note) end

--- Holds when two numbers, two vectors, or all of those in two tables, are at most `tolerance` apart.
---@param got any
---@param want any
---@param tolerance? number By default 1e-6.
---@param note? any
---@return true
function t.near(got, want, tolerance, note) end

--- Holds when `got` is greater.
---@param got any
---@param bound any
---@param note? any
---@return true
function t.gt(got, bound, note) end

--- Holds when `got` is less.
---@param got any
---@param bound any
---@param note? any
---@return true
function t.lt(got, bound, note) end

--- Holds when `t.eq` would not.
---@param got any
---@param unwanted any
---@param note? any
---@return true
function t.ne(got, unwanted, note) end

--- Holds when `got` is greater or equal.
---@param got any
---@param bound any
---@param note? any
---@return true
function t.ge(got, bound, note) end

--- Holds when `got` is less or equal.
---@param got any
---@param bound any
---@param note? any
---@return true
function t.le(got, bound, note) end

--- Holds when a string has this text in it, or a table has a value that is equal to `part`.
---@param whole any
---@param part any
---@param note? any
---@return true
function t.contains(whole, part, note) end

--- Holds when the value is like the file tests/snapshots/NAME.txt, which `--update-snapshots` writes.
---@param name string
---@param value any
---@return true
function t.snapshot(name, value) end

--- What the game and the test have printed since the test began.
---@return string
function t.printed() end

--- An object must match each field that is given.
---@class orkige.ObjectFilter
---@field tag? string
---@field component? string A name as `getComponent` takes it, or a script's kind.
---@field id? string A Lua pattern.

--- The sorted ids of the world's objects.
---@param filter? orkige.ObjectFilter
---@return string[]
function t.objects(filter) end

--- How many objects the world has.
---@param filter? orkige.ObjectFilter
---@return integer
function t.count(filter) end

--- Fails at the first later frame that is over one of these limits.
---@param limits { instructions?: number, allocations?: number, objects?: number }
---@param note? any
---@return table<string, integer> peaks The highest counts so far.
function t.budget(limits, note) end

--- Holds for anything but nil and false.
---@param value any
---@param note? any
---@return true
function t.truthy(value, note) end

--- Holds for nil and false.
---@param value any
---@param note? any
---@return true
function t.falsy(value, note) end

--- Holds for nil alone.
---@param value any
---@param note? any
---@return true
function t.isnil(value, note) end

--- Holds when `fn` raises.
---@param fn function|table
---@param contains? string A plain part of the error's text.
---@param note? any
---@return string raised
function t.errors(fn, contains, note) end

--- Fails the test.
---@param note? any
function t.fail(note) end

--- Ends the test as skipped.
---@param reason? any
function t.skip(reason) end

--- Calls `check` in every frame and after every tick from here on, and as the test ends. A falsy result fails
--- the test; none at all does not.
---@param check fun(): any
---@param note? any
function t.always(check, note) end

--- A game script must raise an error with `text` in it, and may.
---@param text string
function t.expectScriptError(text) end

--- What a stub or a spy has seen.
---@class orkige.Double
---@field count integer
---@field calls any[][] The arguments of each call, as they were when it was made.
---@field original any What it stands in for.

--- Replaces a field until the test ends. A function is replaced by `behaviour` if that is one, else by one
--- that returns it and the values after it.
---@param target any A table, a type or an attached script.
---@param key any
---@param behaviour? any
---@param ... any
---@return orkige.Double
---@overload fun(path: string, behaviour?: any, ...: any): orkige.Double
function t.stub(target, key, behaviour, ...) end

--- Records the calls of a function, and lets them through.
---@param target any A table, a type or an attached script.
---@param key any
---@return orkige.Double
---@overload fun(path: string): orkige.Double
function t.spy(target, key) end

--- Resumes after this much game time.
---@param seconds number
function t.wait(seconds) end

--- Resumes after this many frames, and one at least.
---@param frames number
function t.waitFrames(frames) end

--- Asks `condition` once a frame, from the next one on, until it is truthy.
---@param condition fun(): any
---@param limit? number How many falsy answers make the test an error.
---@param note? string What is being waited for.
---@overload fun(condition: (fun(): any), note: string)
function t.waitUntil(condition, limit, note) end

--- Holds a key down. Actions see it in the next frame.
---@param target string An action ("jump"), a direction of one ("move+x") or a key ("RETURN").
function t.press(target) end

--- Lets go of what `t.press` holds.
---@param target string
function t.release(target) end

--- Presses, waits and releases.
---@param target string An action ("jump"), a direction of one ("move+x") or a key ("RETURN").
---@param frames? number By default 1.
function t.tap(target, frames) end

--- Moves the gamepad axis that the action is bound to, or else the tilt.
---@param action string "move+y" is the second axis of "move".
---@param value number From -1 to 1.
function t.axis(action, value) end

--- Tilts the device.
---@param radians number Up to 1.2 either way.
function t.tilt(radians) end

--- Clicks a widget, or refuses one that a player could not click.
---@param id orkige.Place
---@param index? integer The item to pick in a select menu or a slider, from 0.
function t.click(id, index) end

--- The id of a widget, or a position in the window's pixels.
---@alias orkige.Place string|number[]|{ x: number, y: number }

--- Taps the screen with a finger.
---@param place orkige.Place
---@param frames? integer By default 1.
function t.touch(place, frames) end

--- Slides a finger in a straight line.
---@param from orkige.Place
---@param to orkige.Place|{ dx: number?, dy: number? }
---@param frames? integer By default 10.
function t.drag(from, to, frames) end

--- Moves two fingers from one distance apart to another.
---@param centre orkige.Place
---@param from number
---@param to number
---@param frames? integer By default 10.
function t.pinch(centre, from, to, frames) end

--- Puts a finger down, and leaves it there.
---@param place orkige.Place
---@param finger? integer From 1 to 10.
function t.fingerDown(place, finger) end

--- Moves a finger that is down.
---@param place orkige.Place
---@param finger? integer From 1 to 10.
function t.fingerMove(place, finger) end

--- Lifts a finger.
---@param finger? integer From 1 to 10.
function t.fingerUp(finger) end

--- Holds a mouse button down.
---@param place orkige.Place
---@param button? "left"|"right"|"middle"
function t.mouseDown(place, button) end

--- Moves the mouse.
---@param place orkige.Place
function t.mouseMove(place) end

--- Lets go of a mouse button.
---@param button? "left"|"right"|"middle"
function t.mouseUp(button) end

--- Presses and releases a gamepad's button.
---@param target string An action, or a button such as "south".
---@param frames? integer By default 1.
function t.padTap(target, frames) end

--- Holds a gamepad's button down.
---@param target string An action, or a button such as "south".
function t.padDown(target) end

--- Lets go of a gamepad's button.
---@param target string An action, or a button such as "south".
function t.padUp(target) end

--- Clicks a text entry, and types into it. Given only a text, it types where the focus is.
---@param id string
---@param text? string
function t.type(id, text) end

--- Whether a player could see any part of the widget.
---@param id string
---@return boolean
function t.visible(id) end

--- The rectangle that the widget is drawn in.
---@param id string
---@return { x: number, y: number, width: number, height: number }
function t.rect(id) end

--- Fails unless the widgets lie wholly in the safe area.
---@param ... string The ids of widgets. By default, all text and controls.
function t.onScreen(...) end

--- Fails if any two of the widgets overlap.
---@param ... string The ids of widgets. By default, all text and controls.
function t.noOverlap(...) end

--- Fails if a widget's text is cut, or its font lacks a character.
---@param ... string The ids of widgets. By default, all text and controls.
function t.textFits(...) end

--- Calls `round` again and again, and fails if the game keeps more and more of something.
---@param round fun()
---@param rounds? integer By default 128.
function t.noGrowth(round, rounds) end

--- The table that an .explore.lua file gives to `explore` under this name.
---@param file string
---@param name string
---@return orkige.Exploration
function t.exploration(file, name) end

--- Quits the game and starts it again at the test's scene. Only what was flushed to disk survives.
function t.restart() end

--- Chooses what the simulated store and ads answer from now on.
---@param outcomes table<string, number|boolean|string> Such as `{ purchaseState = "cancelled" }`.
function t.simulate(outcomes) end

--- A widget's text.
---@param id string
---@return string
function t.text(id) end

--- Keeps a picture of the window with the test's result. It does nothing on an engine that draws nothing.
--- In LÖVE, `compare` fails the test unless the picture is like tests/snapshots/NAME.png.
---@param name string
---@param options? { compare: boolean?, tolerance: number?, pixels: number? }
function t.screenshot(name, options) end

--- In LÖVE, adds a value to each frame of the test's trace.
---@param name string
---@param read fun(): any
function t.watch(name, read) end

--- In LÖVE, returns a local of the game's that one of its functions uses.
---@param name string
---@return any
function t.upvalue(name) end

---@class orkige.WorldOptions
---@field name? string
---@field scene? string A scene to begin with.

--- A new world, which is destroyed when the test ends.
---@param options? orkige.WorldOptions
---@return orkige.World
---@overload fun(name: string): orkige.World
function t.privateWorld(options) end

--- An empty world that lasts for the file's frameless tests, or for one play-mode test.
---@return orkige.World
function t.sharedWorld() end

--- A world whose time the test moves by hand.
---@class orkige.World
---@field name string
---@field shared table<any, any> What its scripts know as `shared`.
local World = {}

--- One whole frame.
---@param dt? number By default 1/512 s.
function World:tick(dt) end

--- Ticks so far.
---@return integer
function World:frame() end

--- Game time so far, in seconds.
---@return number
function World:time() end

---@class orkige.SpawnOptions
---@field prefab? string
---@field parent? string An object's id.
---@field position? any A Vector3, or a table such as `{ 1, 2, 3 }`.
---@field orientation? any
---@field scale? any
---@field tags? string[]

--- Makes an object with a transform.
---@param id string
---@param options? orkige.SpawnOptions
---@return orkige.TestObject
function World:spawn(id, options) end

--- That object, or nil.
---@param id string
---@return orkige.TestObject
function World:get(id) end

--- As `t.press`, in this world.
---@param target string
function World:press(target) end

--- As `t.release`, in this world.
---@param target string
function World:release(target) end

--- Ends a private world early.
function World:destroy() end

--- A GameObject, with what only tests may do to it.
---@class orkige.TestObject: orkige.GameObject
---@field [string] any
local Object = {}

--- Adds a component and starts it. A script's fields read and write through the result, and its functions are
--- methods.
---@param component string A script kind, a script's path, or a built-in such as "rigidbody".
---@param properties? table<string, any>
---@return any
function Object:attach(component, properties) end

--- What `attach` would have given for a component that is there already.
---@param name string
---@return any
function Object:component(name) end

--- Runs each `shutdown` in its subtree, and removes it at once.
function Object:destroy() end
