-- A common mistake gets a hint. The mistakes that stop a file from loading are in load_errors/.
test("error: a verb has another runner's name", function(t) t.equal(1, 1) end)
--> message is "@: attempt to call a nil value (field 'equal')\nhint: there is no t.equal; did you mean t.eq?"

it("error: a verb has another runner's name, with an underscore", function(t) t.is_true(1) end)
--> message has "did you mean t.truthy?"

it("error: a verb is in lower case", function(t) t.waitframes(1) end)
--> message has "did you mean t.waitFrames?"

it("error: a verb is like no other", function(t) t.teleport() end)
--> message has "the verbs are always, axis, budget,"

it("error: a verb is called as a global", function() eq(1, 1) end)
--> message has "did you mean t.eq?"

it("error: the body does not take t", function() t.eq(1, 1) end)
--> message has "as in function(t)"

it("error: a global is misspelt", function() wrold.get("a") end)
--> message has "did you mean world?"

it("error: the field to stub is misspelt", function(t) t.stub(world, "exsits") end)
--> message has "did you mean 'exists'?"

it("error: an assertion is written as in busted", function() assert.are.same(1, 1) end) -- luacheck: ignore 143
--> message has "t.eq(got, want) in place of assert.are.same"

it("error: a spy is written as in busted", function() spy.on(world, "get") end)
--> message has "write t.spy("

it("error: a skip is written as in busted", function() pending("later") end)
--> message has "t.skip(reason)"

test("error: the sandbox has no require", function() require("scripts.sum") end)
--> message is "@: attempt to call a nil value (global 'require')\n"
-->     "hint: load a library by its path from the project's folder, as in script.require(\"scripts/sum.lua\")"

test("error: the sandbox has no coroutine library", function() coroutine.wrap(print) end)
--> message is "@: attempt to index a nil value (global 'coroutine')\n"
-->     "hint: the sandbox has no coroutine library; script.async(fn) starts a task that can wait"
