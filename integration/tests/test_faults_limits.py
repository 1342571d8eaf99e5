"""Past each limit comes a refusal that names it."""
import os

import pytest
from harness import DEEP, playing
from service import many

MIB = 2**20
deep = pytest.mark.skipif(not DEEP, reason="slow; set ORKIGE_TEST_DEEP=1")


def padded(source, size):
    return source + " " * (size - len(source))


def test_a_script_may_have_16_mib(desk, anywhere):
    files = {"tests/b.test.lua": padded('test("over", print)', 16 * MIB + 1)}
    run = desk.suite(padded('test("at", function() end)', 16 * MIB), files=files, mode=anywhere)
    assert run.statuses == {"at": "pass", "": "error"} and f"{16 * MIB} byte limit" in run[""]["message"]


@pytest.mark.parametrize("mode", ["standalone", "-j2", pytest.param("server", marks=deep)])
def test_a_scene_may_have_256_mib(desk, mode):
    source = 'test("huge", { scene = "scenes/huge.oscene" }, print) test("other", function() end)'
    project = desk.project({"tests/a.test.lua": source, "scenes/huge.oscene": ""})
    os.truncate(project / "scenes/huge.oscene", 256 * MIB + 1)
    run = desk.run(project, mode=mode)
    assert run.statuses == {"huge": "error", "other": "pass"} and f"{256 * MIB} byte limit" in run["huge"]["message"]


def test_data_read_takes_8_mib(desk, anywhere):
    run = desk.suite(
        'test("at", function(t) t.eq(#data.read("at"), 8 << 20) end) test("over", function() assert(data.read("over")) end)',
        files={"at": bytes(8 * MIB), "over": bytes(8 * MIB + 1)},
        mode=anywhere,
    )
    assert run.statuses == {"at": "pass", "over": "error"} and str(8 * MIB) in run["over"]["message"]


def test_a_heap_has_512_mib_unless_the_flag_says_otherwise(desk, anywhere):
    run = desk.suite('test("it", function() local _ = ("x"):rep(513 << 20) end)', mode=anywhere)
    assert run["it"]["cause"] == "memory" and "512 MiB (--memory-limit raises it)" in run["it"]["message"]


def test_a_name_may_have_4_kib(desk, anywhere):
    files = {"tests/b.test.lua": 'test(("n"):rep(4097), print)'}
    run = desk.suite(playing('play(("n"):rep(4096), function() end)'), files=files, mode=anywhere)
    assert run.statuses == {"n" * 4096: "pass", "": "error"} and "4096 byte limit" in run[""]["message"]


@pytest.mark.parametrize(
    "what, make",
    [
        ("timers", "timer.after(9, print)"),
        pytest.param("tasks", "script.async(print)", marks=deep),
        pytest.param("objects", 'GameObjectManager.getSingleton():createGameObject("o" .. n)', marks=deep),
    ],
)
def test_a_world_holds_a_million_of_each_thing(desk, either, what, make):
    source = playing(f'play("fills", function() for n = 1, 1000001 do {make} end end) play("next", function() end)')
    run = desk.suite(source, "--memory-limit", "4G", "--timeout", 9999, mode=either)
    assert run.statuses == {"fills": "error", "next": "pass"}
    assert f"a world cannot hold more than 1000000 {what}" in run["fills"]["message"]


def test_too_many_passes_over_too_many_files_are_refused_at_once(desk, anywhere):
    run = desk.run(desk.project(many(21, 1)), "--repeat", 100_000, mode=anywhere)
    assert (run.code, run.summary["passed"]) == (2, 0) and "more than 2000000 tests" in run.err


@deep
def test_a_run_may_have_two_million_tests(desk, anywhere):
    run = desk.run(desk.project(many(21, 100_000)), "--test-filter", "::f0 t99999", "--timeout", 9999, mode=anywhere)
    assert run.code == 2 and "more than 2000000 tests" in run.err
