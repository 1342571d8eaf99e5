"""What the bridge and the guest rely on in Orkige's player. Each test drives the stand-in and the real one directly."""
import json
import re
import shlex
import signal
import socket
import struct
import zlib

import pytest
from harness import PATIENCE, Running, body, playing, read_records, scene, thing, wait_for, write

# `say` prints a line that Player.said finds. `pause` lets no frame pass until Player.resume.
HELPERS = """function _G.say(...) print(">", ...) end function _G.pause(name) say(name) \
while data.read("go/" .. name) == nil do end end """
SCRIPTED = [thing("Hero", {"TransformComponent": {}, "hero": {}})]


class Player:
    def __init__(self, desk, engine, source, files=None, objects=None, port=0):
        self.project = desk.project({"tests/a.test.lua": HELPERS + playing(source), **(files or {})}, objects)
        self.folder = write(desk.fresh("cwd"), {"out": "", "err": ""})
        flags = ["--project", str(self.project), "scenes/main.oscene", "--run-tests", "--debug-port", str(port)]
        with open(self.folder / "out", "w") as out, open(self.folder / "err", "w") as err:
            running = Running(shlex.split(engine.command) + flags, None, cwd=self.folder, stdout=out, stderr=err)
        desk.started.append(running)
        self.process = running.process

    @property
    def log(self):
        return (self.folder / "err").read_text()

    @property
    def said(self):
        return [line.replace("\t", " ") for line in re.findall(r"^>\t(.*)\n", (self.folder / "out").read_text(), re.M)]

    def wait(self, name):
        wait_for(lambda: name in self.said or self.process.poll() is not None, name)
        assert name in self.said, self.log

    def resume(self, name):
        write(self.project, {"go/" + name: "go"})

    def connect(self):
        port = wait_for(lambda: re.search(r"debug server listening on 127\.0\.0\.1:(\d+)\n", self.log), "the port")[1]
        self.socket = socket.create_connection(("127.0.0.1", int(port)), PATIENCE)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.lines = self.socket.makefile("rb")

    def disconnect(self):
        self.lines.close()
        self.socket.close()

    def send(self, kind, **fields):
        self.socket.sendall(json.dumps({"v": 1, "type": kind, **fields}).encode() + b"\n")

    def send_at(self, name, kind, **fields):
        """Sends a message during a pause, so that the next frame handles it."""
        self.wait(name)
        self.send(kind, **fields)
        self.resume(name)

    def expect(self, kind):
        return next(message for message in map(json.loads, self.lines) if message["type"] == kind)

    def finish(self, code=0):
        assert self.process.wait(PATIENCE) == code, self.log
        return self.said


@pytest.fixture
def start(desk, engine):
    return lambda *arguments, **options: Player(desk, engine, *arguments, **options)


def test_it_logs_its_scene_and_listens_on_loopback_only(start):
    player = start('pause("up")')
    player.wait("up")
    assert f"orkige_player: scene '{player.project}/scenes/main.oscene' loaded (1 GameObjects)\n" in player.log
    port = int(re.search(r"orkige_player: debug server listening on 127\.0\.0\.1:(\d+)\n", player.log)[1])
    with open("/proc/net/tcp") as table:
        assert f" 0100007F:{port:04X} 00000000:0000 0A " in table.read()


def test_it_exits_1_with_no_display(start, monkeypatch):
    monkeypatch.delenv("DISPLAY")
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    player = start('say("ran")')
    assert player.finish(1) == [] and "AppHost: SDL_Init failed: x11 not available" in player.log


def test_it_exits_1_if_its_port_is_in_use(start):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        player = start('say("ran")', port=port)
        assert player.finish(1) == []
    assert f"orkige_player: FAILED - could not listen on debug port {port}\n" in player.log


def test_files_have_their_own_globals_and_play_mode_tests_are_sorted_by_scene(start):
    player = start(
        """mine = 1
        for n, dots in ipairs({ "", "././", "./", "././" }) do
            test("t" .. n, { scene = "scenes/" .. dots .. "main.oscene" }, function() say(n) end)
        end
        test("frameless", function() say("frameless", world.exists("Marker")) end)""",
        {"tests/b.test.lua": "not Lua", "tests/c/d.test.lua": 'say("other", mine, describe, beforeEach)'},
    )
    assert player.finish(1) == ["frameless true", "other nil nil nil", "2", "4", "3", "1"]
    assert "ERROR tests/b.test.lua :: \n    tests/b.test.lua:1:" in player.log


def test_state_leaks_between_tests_but_tasks_timers_and_tweens_do_not(start):
    player = start(
        """play("dirty", function(t)
            shared.left, _G.left = 1, 2
            save.set("left", "3")
            cvar.registerString("left", "4")
            PhysicsWorld.getSingleton():setGravity(Vector3(0, 5, 0))
            world.setTimeScale(0.5)
            InputManager.getSingleton():setTiltAngle(0.25)
            events.subscribe("ping", function() say("subscription") end)
            script.async(function() waitFrames(3) say("task") end)
            timer.after(0.05, function() say("timer") end)
            tween.to(0, 1, 0.05, "linear", nil, function() say("tween") end)
            t.press("SPACE")
        end)
        play("look", function(t)
            say(shared.left, left, save.getString("left"), cvar.get("left"), PhysicsWorld.getSingleton():getGravity().y)
            say(world.getTimeScale(), InputManager.getSingleton():getTiltAngle(), input.keyDown("SPACE"))
            events.emit("ping")
            t.waitFrames(20)
        end)""",
        objects=[body("Ball", [0, 0, 0])],
    )
    assert player.finish() == ["1 2 3 4 5.0", "0.5 0.25 false", "subscription"]


def test_the_scene_and_its_scripts_are_read_again_for_each_test(start):
    player = start(
        """play("a", function() pause("first") end)
        play("b", function() say(world.exists("Hero"), world.exists("New")) pause("second") end)
        play("c", function() say("loaded") end)""",
        {"scripts/hero.component.lua": 'function shutdown() say("old shutdown") end'},
        SCRIPTED,
    )
    player.wait("first")
    renamed = scene(thing("New", SCRIPTED[0]["components"]))
    script = 'function shutdown() say("new shutdown") end'
    write(player.project, {"scenes/main.oscene": renamed, "scripts/hero.component.lua": script})
    player.resume("first")
    player.wait("second")
    write(player.project, {"scenes/main.oscene": "broken"})
    player.resume("second")
    assert player.finish(1) == ["first", "old shutdown", "false true", "second", "new shutdown"]
    assert f"orkige_player: test scene '{player.project}/scenes/main.oscene' could not be loaded\n" in player.log


def test_the_body_runs_after_updates_and_before_tasks(start):
    script = """function init() say("init") script.async(function() while true do say("task") waitFrames(1) end end) end
    function update() say("update", InputActions.getSingleton():down("jump")) end
    function shutdown() say("shutdown") end"""
    source = """play("a", function(t)
        say("body") t.press("jump") pcall(t.waitFrames, 1) say("body") t.release("jump") t.waitFrames(1)
    end)"""
    frames = ["update false", "body", "task", "update true", "body", "task", "update false", "task"]
    assert start(source, {"scripts/hero.component.lua": script}, SCRIPTED).finish() == ["init", *frames, "shutdown"]


def test_a_body_is_dropped_at_frame_600_or_by_a_scene_switch(start):
    script = "function init() shared.frames = 0 end function update() shared.frames = shared.frames + 1 end"
    player = start(
        """local function count(t) while true do shared.steps = shared.frames t.waitFrames(1) end end
        play("long", count)
        play("switch", function(t)
            say(shared.steps) t.waitFrames(2) LevelManager.getSingleton():loadScenePath("scenes/main.oscene") count(t)
        end)
        play("last", function() say(shared.steps) end)""",
        {"scripts/hero.component.lua": script},
        SCRIPTED,
    )
    assert player.finish(1) == ["599", "3"]
    assert ":: long\n    timed out after 600 frames without finishing\n" in player.log
    assert ":: switch\n    the test finished without recording a verdict\n" in player.log


def test_a_switch_to_a_missing_scene_is_only_logged(start):
    player = start('play("a", function(t) world.loadScene("scenes/no.oscene") t.waitFrames(2) say("on") end)')
    assert player.finish() == ["on"]
    assert f"deferred load FAILED - could not load scene '{player.project}/scenes/no.oscene' (keeping" in player.log


def test_a_link_may_lead_out_of_the_project(start, desk):
    player = start('pause("link") say(data.read("linked"))')
    player.wait("link")
    (player.project / "linked").symlink_to(write(desk.folder, {"outside": "found"}) / "outside")
    player.resume("link")
    assert player.finish() == ["link", "found"]


def test_after_escape_each_test_has_one_frame(start):
    player = start(
        """local function count(t) for n = 1, 5 do say(n) t.waitFrames(1) end end
        play("quit", function(t) t.press("ESCAPE") count(t) end) play("next", count)"""
    )
    assert player.finish(1) == ["1", "2", "1"]
    assert ":: next\n    the run ended before the test finished\n" in player.log


def test_files_are_read_at_each_call_and_libraries_are_cached_for_each_environment(start):
    player = start(
        """local function anew(path) return (function(_ENV) return (script.require(path)) end)({ script = script }) end
        say(data.read("note"))
        say(script.require("lib.lua"))
        pause("changed")
        say(data.read("note"), script.require("lib.lua"), anew("lib.lua"), anew("later.lua"))
        say(pcall(function() return script.require("bad.lua") end))""",
        {"lib.lua": "return 1", "bad.lua": '\nerror("no")'},
    )
    player.wait("changed")
    write(player.project, {"note": "here", "lib.lua": "return 2", "later.lua": "return 3"})
    player.resume("changed")
    assert player.finish() == [
        "nil data resource 'note' not found",
        "1",
        "changed",
        "here 1 2 3",
        "false tests/a.test.lua:6: script.require('bad.lua'): bad.lua:2: no",
    ]


def test_the_standard_library_has_what_a_guest_needs_and_no_more(start):
    player = start(
        """say(debug, coroutine, load, io, type(os.clock()), type(collectgarbage("count")))
        say(string.dump(function() end):find("@tests/a.test.lua", 1, true) ~= nil)
        local function blame() error("caller", 2) end
        say(xpcall(function() blame() end, function(message) return message .. "!" end))"""
    )
    assert player.finish() == ["nil nil nil nil number number", "true", "false tests/a.test.lua:4: caller!"]


def test_a_hook_can_be_wrapped_after_its_chunk_has_run(start):
    script = """return (__testd or type)(_ENV, "path", function(_ENV) return function(...) function update() say("own") end
    end end)"""
    source = """function _G.__testd(environment, _, make)
        make(environment)()
        local update = environment.update
        function environment.update() say("wrapped") update() end
    end
    play("a", function() end)"""
    assert start(source, {"scripts/hero.component.lua": script}, SCRIPTED).finish() == ["wrapped", "own"]


def test_hooks_and_properties_are_found_through_the_index_of_a_scripts_environment(start):
    script = """local hooks = { properties = { speed = { type = "number", default = 3 } } }
    function hooks.init(self)
        say("init", self.speed)
        function hooks.update() say("update") function hooks.shutdown() say("shutdown") end end
    end
    local _G = _G
    getmetatable(_ENV).__index = function(_, name) return hooks[name] or _G[name] end"""
    player = start('play("a", function() end)', {"scripts/hero.component.lua": script}, SCRIPTED)
    assert player.finish() == ["init 3.0", "update", "shutdown"]


def test_a_type_has_a_name_and_an_asset_is_read_by_its_bare_name(start):
    source = 'say(rawget(InputManager, "__name"), rawget(world, "__name"), data.read("a.oui"), (data.read("b.oui")))'
    player = start(source, {"assets/ui/a.oui": "found", "other/b.oui": "found"})
    assert player.finish() == ["sol.Orkige::InputManager.user nil found nil"]


def test_a_gui_manager_lasts_until_it_is_collected(start):
    player = start(
        """local function make() GuiManager(GuiFactory(), "gui_default", "General") end
        play("a", function()
            make() say(GuiManager.getSingleton() ~= nil)
            collectgarbage() collectgarbage() say(GuiManager.getSingleton() ~= nil)
        end)"""
    )
    assert player.finish() == ["true", "false"]


def test_the_index_of_a_bound_type_can_be_wrapped(start):
    player = start(
        """play("a", function()
        local factory = GuiFactory()
        local gui = GuiManager(factory, "gui_default", "General")
        local label = factory:createLabel("label", 9, "text", Vector2(0, 0), "", 5, false)
        for _, use in ipairs({
            { world.getTransform("Marker"), "getPosition" }, { Vector3(1, 2, 3), "length" }, { label, "setText", "new" },
            { InputManager.getSingleton(), "getTiltAngle" }, { gui, "findLabel", "label" },
        }) do
            local meta = getmetatable(use[1])
            local index = meta.__index
            meta.__index = function(object, key)
                say(key, type(meta.__name))
                if type(index) == "table" then return index[key] end
                return index(object, key)
            end
            use[1][use[2]](use[1], table.unpack(use, 3))
            meta.__index = index
        end
        say((pcall(function() return label:getText() end)))
        end)"""
    )
    methods = ["getPosition", "length", "setText", "getTiltAngle", "findLabel"]
    assert player.finish() == [method + " string" for method in methods] + ["false"]


def test_a_screenshot_is_a_png_in_the_working_folder(start):
    player = start(
        """play("a", function()
        say(Engine.getSingleton():renderOneFrame()) Engine.getSingleton():getRenderSystem():saveWindowContents("a.png")
        end)"""
    )
    assert player.finish() == ["true"]
    image, at, chunks = (player.folder / "a.png").read_bytes(), 8, []
    assert image.startswith(b"\x89PNG\r\n\x1a\n")
    while at < len(image):
        end = at + 8 + struct.unpack_from(">I", image, at)[0]
        assert zlib.crc32(image[at:end][4:]) == struct.unpack_from(">I", image, end)[0]
        chunks.append(image[at:end][4:8])
        at = end + 4
    assert (chunks[0], chunks[-1]) == (b"IHDR", b"IEND") and b"IDAT" in chunks


def test_a_scripts_error_is_logged_and_fails_nothing(start):
    script = """function init()
        script.async(function() error("a") end)
        timer.after(0.01, function() error("b") end)
        events.subscribe("e", function() error("c") end) events.emit("e")
    end
    function update() say("update") error("d") end
    function shutdown() error("e") end"""
    player = start('play("a", function(t) t.waitFrames(3) end)', {"scripts/hero.component.lua": script}, SCRIPTED)
    assert player.finish() == ["update"]
    path = "scripts/hero.component.lua"
    assert re.findall(r"Error: (.*)\x1b", player.log) == [
        f"ScriptComponent[Hero, '{path}']: SCRIPT ERROR - update: {path}:6: d (instance disabled)",
        f"script task: {path}:2: a",
        f"event handler for 'e': {path}:4: c (unsubscribed)",
        f"timer callback: SCRIPT ERROR - {path}:3: b",
        f"ScriptComponent['{path}']: shutdown: {path}:7: e",
    ]


@pytest.mark.parametrize(
    "call", ['world.getTransform("Marker"):setPosition(1)', "PhysicsWorld.getSingleton():getGravity()"]
)
def test_a_wrong_argument_crashes_it_and_so_does_physics_before_any_scene_has_had_a_body(start, call):
    player = start(f'play("a", function() say("before") pcall(function() {call} end) end)')
    assert player.finish(-signal.SIGSEGV) == ["before"]


def test_set_cvar_takes_effect_at_the_next_frame(start):
    player = start(
        """cvar.registerString("word", "old")
        play("a", function(t) pause("set") say(cvar.get("word")) t.waitFrames(1) say(cvar.get("word")) pause("end") end)"""
    )
    player.connect()
    player.wait("set")
    player.send("set_cvar", cvar="missing", value="1")
    player.send_at("set", "set_cvar", cvar="word", value="new")
    assert player.expect("error")["message"] == "set_cvar: unknown cvar 'missing'"
    player.resume("end")
    assert player.finish() == ["set", "old", "new", "end"]


def test_send_input_moves_an_axis_in_16_bits_and_refuses_another_in_the_next_frame(start):
    player = start(
        """play("a", function(t)
        for n = 1, 3 do pause("at" .. n) t.waitFrames(1) say(("%.7f"):format(input.gamepadAxis("leftx"))) end
        t.waitFrames(1) pause("end")
        end)"""
    )
    player.connect()
    for number, value in enumerate([0.3, 1, -0.5], 1):
        player.send_at(f"at{number}", "send_input", input_steps=[f"gamepad axis leftx {value}"])
    assert [player.expect("input_applied")["value"] for _ in range(3)] == ["0", "1", "1"]
    player.resume("end")
    assert player.finish()[1::2] == ["0.2999969", "0.2999969", "-0.4999847"]


def test_gui_press_clicks_before_the_next_update(start):
    script = """function init(self)
        self.factory = GuiFactory()
        self.gui = GuiManager(self.factory, "gui_default", "General")
        self.gui:enableInputEvents()
        self.factory:loadLayout("menu.oui")
        events.subscribe("gui.clicked", function(event) say("event", event.id) end)
    end
    function update(self) if self.gui:findButton("play"):wasClicked() then say("clicked") end end"""
    layout = "[Button play]\nsprite = button\nfont = 9\ntext = Play\nposition = 100 100\nsize = 200 50\nz = 5\n"
    player = start(
        'play("a", function(t) t.waitFrames(2) pause("press") t.waitFrames(1) say("next") t.waitFrames(1) pause("end") end)',
        {"scripts/hero.component.lua": script, "assets/menu.oui": layout},
        SCRIPTED,
    )
    player.connect()
    player.wait("press")
    player.send("gui_press", id="missing")
    player.send_at("press", "gui_press", id="play")
    assert player.expect("error")["message"] == "gui_press: unknown widget 'missing'"
    player.resume("end")
    assert player.finish() == ["press", "clicked", "next", "event play", "end"]


def record(player, **options):
    """Records from the pause "start" to the frame after the pause "stop"."""
    player.connect()
    player.send_at("start", "record_start", path="trace.jsonl", **options)
    player.send_at("stop", "record_stop")
    saved = player.expect("record_saved")
    assert (saved["path"], saved["value"]) == ("trace.jsonl", "1")
    player.resume("end")
    player.finish()
    return read_records(player.folder / "trace.jsonl")


RECORDED = """play("a", function(t)
    pause("start") t.waitFrames(1) %s t.waitFrames(29) pause("stop") t.waitFrames(2) pause("end")
end)"""


def test_a_recording_has_objects_contacts_and_events(start):
    objects = [body("Ball", [0, 1.2, 0]), body("Floor", [0, 0, 0], bodyType=0)]
    objects.append(thing("Off", {"TransformComponent": {"position": [1.23456789, 2, 3]}}, active=False))
    emit = 'events.emit("scored", { by = "me", points = 2, share = 0.5, won = true, list = {} })'
    lines = record(start(RECORDED % emit, objects=objects), seconds="60", every="1")
    samples = [line for line in lines if "objects" in line]
    assert [line["frame"] for line in samples] == list(range(1, 32))
    assert (samples[0]["t"], samples[0]["dt"], samples[1]["t"]) == (0.0166667, 0.0166667, 0.0333333)
    ball, floor, off = samples[3]["objects"]
    off.pop("visible", None)
    assert off == {"id": "Off", "name": "Off", "pos": [1.23457, 2, 3], "active": 0}
    assert (floor["vel"], floor["active"]) == ([0, 0, 0], 1) and ball["pos"][1] < 1.2 and ball["vel"][1] < 0

    fields = {"by": "me", "points": "2", "share": "0.5", "won": "true"}
    assert lines[1] == {"t": 0.0166667, "frame": 1, "event": "scored", **fields}
    contacts = [(line["event"], {line["a"], line["b"]}) for line in lines if "a" in line]
    assert contacts[:2] == [("physics.contactBegin", {"Ball", "Floor"}), ("contactBegin", {"Ball", "Floor"})]


def test_a_recording_samples_64_objects_and_ends_by_itself(start):
    lines = record(
        start(RECORDED % "", objects=[thing(f"N{n:02}") for n in range(70)][::-1]), seconds="0.19", every="5"
    )
    assert [(line["frame"], line["capped"]) for line in lines] == [(1, 70), (6, 70), (11, 70)]
    assert [each["id"] for each in lines[0]["objects"]] == [f"N{n:02}" for n in range(64)]


BREAKING = """cvar.registerString("word", "old")
play("a", function(t)
    pause("arm") t.waitFrames(1)
    pcall(error, "caught")
    say(pcall(script.require, "raise.lua")) say(cvar.get("word"))
    t.waitFrames(1) say(cvar.get("word"))
    pcall(script.require, "raise.lua") pcall(script.require, "raise.lua")
end)"""


def test_an_error_in_a_library_breaks_until_the_client_resumes_or_goes_away(start):
    player = start(BREAKING, {"raise.lua": 'error("look", 0)'})
    player.connect()
    player.send_at("arm", "debug_break_on_errors", value="1")
    assert player.expect("debug_break")["error"] == "look" and player.said == ["arm"]
    player.send("set_cvar", cvar="word", value="new")
    player.send("debug_resume")
    player.expect("debug_resumed")
    player.expect("debug_break")
    player.disconnect()
    assert player.finish() == ["arm", "false script.require('raise.lua'): look", "old", "new"]


def test_an_error_in_a_hook_or_a_callback_breaks_but_one_in_a_task_does_not(start):
    player = start(
        """play("a", function(t)
        pause("arm") shared.fail = true
        script.async(function() error("task") end) timer.after(0.05, function() error("timer") end) t.waitFrames(9)
        end)""",
        {"scripts/hero.component.lua": 'function update() if shared.fail then error("hook") end end'},
        SCRIPTED,
    )
    player.connect()
    player.send_at("arm", "debug_break_on_errors", value="1")
    for error in ["scripts/hero.component.lua:1: hook", "tests/a.test.lua:3: timer"]:
        assert player.expect("debug_break")["error"] == error
        player.send("debug_resume")
    player.finish()
