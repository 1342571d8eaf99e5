"""What a test of a LÖVE game can do, and how it fails."""
import shutil
import socket

import pytest
from harness import ROOT, TESTD, write
from loving import game, needs_love, pixel, play, run

pytestmark = needs_love


@pytest.mark.parametrize("flags", [["-j2"], ["-j1", "--draw", "--exclude", "more and more"]])
def test_input_time_audio_saves_and_the_window_are_virtual(desk, flags):
    desk.run(ROOT / "integration/love/devices", *flags[1:], mode=flags[0]).assert_passed()


def test_init_then_run_tests_a_game_and_changes_none_of_its_files(desk):
    project = game(desk, "function love.draw() love.graphics.print(#love.filesystem.read('conf.lua')) end")
    write(project, {"conf.lua": "function love.conf(t) t.window.width = 64 end"})
    refused = desk.run(project)
    assert refused.code == 2 and "orkige-testd init" in refused.err
    assert desk.command(TESTD, "init", project).code == 0
    write(project, {"tests/conf.test.lua": 'test("a", { play = true }, function(t) t.truthy(t.visible("45")) end)'})
    before = {path: path.read_bytes() for path in project.rglob("*") if path.is_file()}
    result = desk.run(project)
    result.assert_passed(2)
    assert "this project is not sandboxed" in result.err
    assert "not sandboxed" not in run(desk, project).err
    assert {path: path.read_bytes() for path in project.rglob("*") if path.is_file()} == before
    assert "for LÖVE" in desk.command(TESTD, "check", project).err


def test_random_numbers_and_the_date_follow_the_seed(desk):
    main = "math.randomseed(os.time()) print(math.random(1e9), love.math.random(1e9), os.date())"
    project = game(desk, main, 'play("a", print)')
    first, again, other = (run(desk, project, "--seed", seed)["a"]["output"].split("\t")[:3] for seed in [1, 1, 2])
    assert first[:2] == again[:2] and first[2][:24] == again[2][:24]
    assert all(a != b for a, b in zip(first, other))


FAULTS = """function love.keypressed(key)
    if key == "e" then return nothing.x end
    if key == "l" then while true do end end
    if key == "c" then require("ffi").cast("int*", 0)[0] = 1 end
    if key == "m" then local all = {} while true do all[#all + 1] = {} end end
    if key == "t" then love.thread.newThread("worker.lua"):start() end
    if key == "q" then os.exit() end
    if key == "d" then love.graphics.circle("fill", 1) end
    if key == "i" then jit.off(true) while true do local _ = {} end end
    if key == "p" then while true do print("on") end end
end"""


@pytest.mark.parametrize(
    "key, cause, message",
    [
        ("e", "script", "main.lua:2: attempt to index global 'nothing'"),
        ("c", "crash", "tests/a.test.lua:1: the engine crashed with SIGSEGV"),
        ("m", "memory", "main.lua:5: the engine was ended, since Lua held more than 32 MiB"),
        ("t", "script", "worker.lua:2: no luck (in a thread)"),
        ("q", "script", "tests/a.test.lua:1: the game quit"),
        ("d", "script", "main.lua:8: bad argument #3 to 'circle'"),
    ],
)
def test_a_fault_of_the_game_costs_one_test_and_names_its_line(desk, key, cause, message):
    tests = f'play("a", function(t) t.waitFrames(4) t.tap("{key}", 9) end) play("b", print)'
    result = play(desk, FAULTS, tests, "--memory-limit", "32M", files={"worker.lua": "\nerror('no luck')"})
    assert result.statuses == {"a": "error", "b": "pass"}
    assert result["a"]["cause"] == cause and result["a"]["message"].startswith(message)
    assert len(result["a"]["screenshots"]) == 1
    [trace] = result.of("trace")
    assert trace["matched"] and [frame["input"] for frame in trace["frames"] if frame["frame"] == 5] == [[key]]


@pytest.mark.parametrize("key, line", [("l", 3), ("i", 9), ("p", 10)])
def test_an_endless_loop_costs_one_test_and_nearly_always_names_its_line(desk, key, line):
    hang = f'test(name, {{ play = true, timeout = 1 }}, function(t) t.waitFrames(4) t.tap("{key}", 9) end)'
    tests = f'for _, name in ipairs({{ "a", "b", "c" }}) do {hang} end play("d", print)'
    result = run(desk, game(desk, FAULTS, tests), mode="-j2")
    assert result.statuses == {"a": "error", "b": "error", "c": "error", "d": "pass"}
    hangs = [result[name] for name in "abc"]
    assert [(each["cause"], each["frames"], len(each["screenshots"])) for each in hangs] == [("timeout", 5, 1)] * 3
    assert any(each["message"].startswith(f"main.lua:{line}: ") for each in hangs)
    assert [(trace["matched"], trace["frames"][-1]["input"]) for trace in result.of("trace")] == [(True, [key])] * 3


def test_an_endless_loop_in_a_frameless_test_costs_only_that_test(desk):
    tests = 'test("a", print)\ntest("b", { timeout = 1 }, function()\nwhile true do end end) test("c", print)'
    result = play(desk, "", tests)
    assert result.statuses == {"a": "pass", "b": "error", "c": "pass"}
    assert result["b"]["message"].startswith("tests/a.test.lua:3: ")


def test_a_threads_result_arrives_in_the_next_frame(desk):
    worker = """local jobs, results = ...
    while true do
        local sum = 0
        for i = 1, jobs:demand() do sum = sum + i % 7 end
        results:push({ sum, os.execute("true") })
    end"""
    main = """jobs, results = love.thread.newChannel(), love.thread.newChannel()
    love.thread.newThread("worker.lua"):start(jobs, results)"""
    tests = 'play("a", function(t) jobs:push(7e6) t.waitFrames(1) t.eq(results:pop(), { 21e6, 127 * 256 }) end)'
    play(desk, main, tests, files={"worker.lua": worker}).assert_passed()


@pytest.mark.parametrize(
    "main, frames",
    [
        ("function love.run() while true do n = (n or 0) + 1 love.graphics.present() end end", 11),
        ("function love.draw() n = (n or 0) + 1 coroutine.wrap(love.graphics.present)() end", 6),
        ("love.graphics = nil function love.update() n = math.floor(love.timer.getTime() * 60) end", 12),
    ],
)
def test_frames_pass_in_any_kind_of_loop(desk, main, frames):
    play(desk, main, f'play("a", function(t) t.waitFrames(10) t.near(n, {frames}, 1) end)').assert_passed()


def test_the_network_and_other_programs_are_stubbed_unless_a_test_allows_them(desk):
    mark = desk.fresh("mark")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        tests = f"""play("stubbed", function(t)
            t.isnil((require("socket.http").request("http://127.0.0.1:{port}/")))
            t.isnil(require("enet").host_create():service())
            t.eq(io.popen("echo a"):read("*a"), "")
            os.execute("touch {mark}")
            t.isnil(io.open("{mark}"))
        end)
        test("allowed", {{ play = true, allow = {{ "network", "programs" }} }}, function(t)
            t.truthy(require("socket").connect("127.0.0.1", {port}))
            t.eq(io.popen("echo a"):read("*a"), "a\\n")
        end)"""
        result = play(desk, "", tests)
        result.assert_passed(2)
        listener.setblocking(False)
        listener.accept()[0].close()
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert (
        'tests/a.test.lua:5: os.execute was stubbed; the option allow = { "programs" }' in result["stubbed"]["output"]
    )


@pytest.mark.parametrize(
    "files, flags, words",
    [
        (
            {"conf.lua": 'function love.conf(t) t.version = "0.10.2" end'},
            [],
            "made for LÖVE 0.10.2, and this is LÖVE 11",
        ),
        ({"conf.lua": "function love.conf(t) t.screen.width = 1 end"}, [], "made for LÖVE 0.8 or older"),
        ({"conf.lua": "\nerror('no')"}, [], "conf.lua:2: no"),
        (
            {"main.lua": '\nrequire("luasteam")'},
            [],
            "main.lua:2: the game needs the module 'luasteam', which is neither",
        ),
        ({"main.lua": 'require("broken")', "broken.so": "text"}, [], "the module 'broken', which cannot be loaded"),
        ({}, ["--trace-value", "a +"], "a + is not a Lua expression"),
        ({}, ["--engine-command", "no-such-love"], "there is no program at 'no-such-love'"),
        ({}, ["--engine-port", "1"], "only for Orkige's player"),
    ],
)
def test_a_game_that_cannot_start_gets_one_error(desk, files, flags, words):
    result = play(desk, "", 'play("a", print) play("b", print)', *flags, files=files)
    assert result.code == 2 and result.text.count(words) == 1, result.text
    assert not [each for each in result.tests if each["name"]]


def test_a_machine_without_love_gets_one_error(desk):
    result = run(desk, game(desk, "", 'play("a", print)'), env={"PATH": "/nowhere"})
    assert result.code == 2 and "there is no `love` on the PATH" in result.err


def test_a_native_module_can_be_stood_in_for(desk):
    tests = 'package.loaded.luasteam = { init = print } play("a", print)'
    play(desk, 'require("luasteam").init()', tests).assert_passed()


def test_what_love_lacks_is_a_skip_with_a_warning(desk):
    tests = 'play("a", function(t) t.click("Start") end) test("b", { play = true, level = 1 }, print)'
    result = play(desk, "", tests, "--strict")
    assert result.code == 1 and result.statuses == {"a": "skip", "b": "skip"}
    assert "LÖVE has no widgets" in result["a"]["message"]


def test_a_global_that_is_not_there_gets_a_hint(desk):
    main = "local hero = { x = 3 } function love.update() hero.x = 4 end boss = {}"
    tests = """play("local", function(t) t.eq(t.upvalue("hero").x, 4) return hero.x end)
    test("frameless", function() return boss.x end)"""
    result = play(desk, main, tests)
    assert 'write t.upvalue("hero")' in result["local"]["message"]
    assert "main.lua has not run here" in result["frameless"]["message"]


@pytest.mark.parametrize("start, encoding", [("\ufeff", "utf-8"), ("#!love\r\n", "utf-8"), ("\ufeff", "utf-16-le")])
def test_files_as_people_save_them(desk, start, encoding):
    files = {"main.lua": (start + "name = 'Zoë'\r\n").encode(encoding)}
    files["tests/é b.test.lua"] = "\ufefftest('a', { play = true }, function(t) t.eq(name, 'Zoë') end)\r\n"
    result = play(desk, "", None, files=files)
    if encoding == "utf-8":
        result.assert_passed()
    else:
        assert "main.lua:1: the file is saved as UTF-16" in result["a"]["message"]


SMALL = {"conf.lua": "function love.conf(t) t.window.width, t.window.height = 40, 30 end"}
# The left of the canvas is painted as the game loads, and its right in frame 5.
PAINTER = """local canvas, frame = love.graphics.newCanvas(), 0
local function paint(x, ...)
    love.graphics.setColor(...)
    canvas:renderTo(function() love.graphics.rectangle("fill", x, 0, 10, 10) end)
end
paint(0, 1, 0, 0)
function love.draw()
    frame = frame + 1
    if frame == 5 then paint(10, 0, 1, 0) end
    love.graphics.setColor(1, 1, 1)
    love.graphics.draw(canvas)
    love.graphics.rectangle("fill", frame, 20, 1, 10)
end
function red() return canvas:newImageData():getPixel(0, 0) end"""


def test_a_picture_is_the_same_whether_or_not_every_frame_was_drawn(desk):
    tests = """play("shot", function(t) t.waitFrames(8) t.screenshot("ten") end)
    play("fails", function(t) t.watch("one", function() return { x = 1 } end) t.waitFrames(9) t.fail() end)
    play("reads pixels", function(t) t.eq(red(), 1) end)"""
    stubbed, drawn = (
        play(desk, PAINTER, tests, "--trace-value", "1 + 1", *more, files=SMALL) for more in [[], ["--draw"]]
    )
    assert stubbed.statuses == {"shot": "pass", "fails": "fail", "reads pixels": "pass"}
    for name in ["shot", "fails"]:
        [shot] = stubbed[name]["screenshots"]
        assert [pixel(shot, *at) for at in [(5, 5), (15, 5), (10, 25), (9, 25)]] == [
            (255, 0, 0),
            (0, 255, 0),
            (255, 255, 255),
            (0, 0, 0),
        ]
        assert (drawn[name]["screenshots"], drawn[name]["state"]) == ([shot], stubbed[name]["state"])
    values = stubbed.of("trace")[0]["frames"][0]["values"]
    assert (values["one.x"], values["1 + 1"]) == ("1", "2")


SPRITES = """local graphics = love.graphics
local array = "uniform ArrayImage MainTex; void effect() { love_PixelColor = Texel(MainTex, vec3(0.0)); }"
function love.load()
    image, quad = graphics.newImage(love.image.newImageData(2, 2)), graphics.newQuad(0, 0, 1, 1, 2, 2)
    shader, scale, before = graphics.newShader(array), 1, function() end
end
function love.draw()
    before()
    graphics.draw(image, quad, 1, 2, 0, scale)
end"""


@pytest.mark.parametrize("flags", [[], ["--draw"]])
def test_a_stubbed_frame_refuses_the_sprites_that_a_drawn_one_does(desk, flags):
    changes = {
        "nothing": "",
        "a released image": "image:release()",
        "a released quad": "quad:release()",
        "no quad": "quad = nil",
        "a table": "scale = {}",
        "a shader from now on": "love.graphics.setShader(shader)",
        "a shader in the frame": "before = function() love.graphics.setShader(shader) end",
    }
    tests = " ".join(f'play("{k}", function(t) t.waitFrames(2) {v} t.waitFrames(1) end)' for k, v in changes.items())
    result = play(desk, SPRITES, tests, *flags, files=SMALL)
    assert result.statuses == {**dict.fromkeys(changes, "error"), "nothing": "pass"}
    assert all(result[name]["message"].startswith("main.lua:9: ") for name in changes if name != "nothing")


def test_a_game_that_counts_its_draw_calls_gets_them_all(desk):
    main = SPRITES.replace("0, scale)", "0, scale) calls = graphics.getStats().drawcalls")
    play(desk, main, 'play("a", function(t) t.waitFrames(2) t.eq(calls, 1) end)', files=SMALL).assert_passed(1)


def test_a_screenshot_is_compared_with_a_stored_one(desk):
    tests = 'play("a", function(t) t.screenshot("menu/first", { compare = true, pixels = allowed }) end)'
    project = game(desk, 'function love.draw() love.graphics.rectangle("fill", 0, 0, 4, 4) end', tests, SMALL)
    stored = project / "tests/snapshots/menu/first.png"
    assert "there is no such file; if that is right, run with --update" in run(desk, project)["a"]["message"]
    assert not stored.exists()
    assert "updated tests/snapshots/menu/first.png" in run(desk, project, "--update-snapshots").text
    run(desk, project).assert_passed()

    wider = 'function love.draw() love.graphics.rectangle("fill", 0, 0, 5, 4) end '
    write(project, {"main.lua": wider + "allowed = 3"})
    result = run(desk, project)["a"]
    assert result["status"] == "fail" and "4 of 1200 pixels differ" in result["message"]
    shots = {each.get("name"): each for each in result["screenshots"]}
    assert pixel(shots["menu/first (stored)"], 4, 0) == (0, 0, 0)
    assert pixel(shots["menu/first (difference)"], 4, 0) == (255, 0, 0) != pixel(shots["menu/first (difference)"], 3, 0)
    write(project, {"main.lua": wider + "allowed = 4"})
    run(desk, project).assert_passed()


def test_a_snapshot_is_written_nowhere_but_in_its_folder(desk):
    project = game(desk, "", 'play("a", function(t) t.screenshot("x", { compare = true }) end)', SMALL)
    outside = write(desk.fresh("outside"), {"other": ""})
    (project / "tests/snapshots").symlink_to(outside)
    result = run(desk, project, "--update-snapshots")
    assert result.code == 3 and "was not updated" in result.err and not (outside / "x.png").exists()
    (project / "tests/snapshots").unlink()
    write(project, {"tests/a.test.lua": 'test("a", function(t) t.screenshot("../x", { compare = true }) end)'})
    assert "cannot be the name of a file" in run(desk, project, "--update-snapshots")["a"]["message"]
    shutil.rmtree(outside)


def test_a_sound_can_come_from_a_thread(desk):
    main = """love.thread.newThread([[require("love.sound") require("love.audio")
local source = love.audio.newSource(love.sound.newSoundData(44100))
source:setVolume(0.5)
love.thread.getChannel("sounds"):push({ beep = source })]]):start()
function love.update() sounds = sounds or love.thread.getChannel("sounds"):pop() end"""
    tests = """play("a", function(t)
    t.waitUntil(function() return sounds end, 5)
    t.eq({ sounds.beep:getVolume(), sounds.beep:getDuration(), sounds.beep:play() }, { 0.5, 1, true })
end)"""
    play(desk, main, tests).assert_passed(1)
