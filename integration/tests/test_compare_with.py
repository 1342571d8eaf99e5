"""`run --compare-with orkige`."""
import shlex
from xml.etree import ElementTree

import pytest
from harness import TESTD, playing, thing

A = "tests/a.test.lua"
# From its fourth frame on, the cart moves by STEP in each.
CART = """local STEP, frames = 0.5, 0
function update(self)
    frames = frames + 1
    shared.far = frames > 8 and STEP > 0.6
    if frames >= 4 then self.transform:setPosition(Vector3((frames - 3) * STEP, 0, 0)) end
end"""
AGREEING = playing(
    """play("rolls", function(t) t.waitFrames(2) end)
    test("broken", function(t) t.fail("everywhere") end)
    """
)
DIFFERING = AGREEING + 'play("stays near", function(t) t.waitFrames(12) t.eq(shared.far, false) end)'
TOO_LONG = 'test("long", { scene = "scenes/main.oscene", frames = 900 }, function() end)'


def game(desk, source):
    cart = thing("Cart", {"TransformComponent": {}, "cart": {}})
    return desk.project({A: source, "scripts/cart.component.lua": CART}, [cart])


def compare(desk, project, command, *flags):
    """Also checks that the artifact and JUnit have the verdict of the exit code."""
    junit = desk.fresh("junit")
    run = desk.run(project, "--compare-with", "orkige", "--engine-command", command, "--junit", junit, *flags)
    totals = ElementTree.parse(junit).getroot()
    assert run.summary["exitCode"] == run.code, run.text
    assert (int(totals.get("failures")) + int(totals.get("errors")) == 0) == (run.code == 0)
    return run


@pytest.fixture
def faster(desk, engine):
    """An engine in which the cart is faster, because a wrapper edits the staged copy of its script."""
    return desk.script(
        f"""for word; do
            [ "$last" = --project ] && sed -i 's/= 0.5, 0/= 0.75, 0/' "${{word%/*}}/scripts/cart.component.lua"
            last=$word
        done
        exec {engine.command} "$@" """
    )


def test_verdicts_that_agree_pass_even_if_they_are_failures(desk, engine):
    run = compare(desk, game(desk, AGREEING), engine.command)
    assert run.code == 0 and "verdicts: 2 agree (1 failing on both), 0 differ" in run.out
    assert run["broken"]["message"].startswith("fail on both engines: ")
    runs = sorted((desk.folder / "state/orkige-testd/runs").iterdir())
    assert ['"isolation":"process"' in path.read_text() for path in runs] == [False, True]


def test_a_verdict_that_differs_comes_with_the_frame_at_which_the_traces_part(desk, faster):
    project = game(desk, DIFFERING)
    run = compare(desk, project, faster)
    assert (run.code, run.statuses) == (1, {"rolls": "pass", "broken": "pass", "stays near": "fail"})
    assert f"DIFFERS {A}::stays near\n  pass on headless\n  fail on orkige\n" in run.out
    parting = "at frame 4, the position of the object 'Cart' is (0.5, 0, 0) on headless and (0.75, 0, 0) on orkige"
    assert parting in run.out and parting in run["stays near"]["message"]
    assert [trace["name"] for trace in run.of("trace")] == ["stays near"]
    assert (project / "scripts/cart.component.lua").read_text() == CART

    words = shlex.split(run.out.rpartition("rerun: ")[2].splitlines()[0])
    again = desk.command(*words, "--tolerance", 100)
    assert again.code == 1 and "verdicts: 0 agree, 1 differ" in again.out
    assert "at frame 9, shared.far is false on headless and true on orkige" in again.out


def test_each_engines_failures_are_remembered_as_its_own(desk, faster):
    project = game(desk, DIFFERING)
    compare(desk, project, faster, "--exclude", "broken")
    assert "1 earlier failure (under --engine orkige --isolation process)" in desk.run(project, "--exclude=broken").out
    again = desk.run(project, "--failed", "--engine", "orkige", "--engine-command", faster)
    assert again.statuses == {"stays near": "fail"}


def test_a_test_that_the_engine_cannot_run_is_not_compared(desk, engine):
    project = game(desk, AGREEING + TOO_LONG)
    run = compare(desk, project, engine.command)
    assert (run.code, run.statuses["long"]) == (0, "skip")
    assert f"not compared {A}::long (" in run.out and "0 differ, 1 not compared" in run.out
    strict = compare(desk, project, engine.command, "--strict")
    assert strict.code == 1 and "--strict" in strict.err
    nothing = compare(desk, project, engine.command, "--test-filter", "long")
    assert nothing.code == 4 and "no test ran on both engines" in nothing.err


def test_a_run_with_no_verdict_compares_nothing(desk):
    run = compare(desk, game(desk, AGREEING), "false")
    assert run.code in (2, 3) and "the run on orkige has no verdict" in run.err and "verdicts:" not in run.out


def test_no_engine_is_started_for_an_empty_selection(desk):
    run = compare(desk, game(desk, AGREEING), "false", "--test-filter", "absent")
    assert run.code == 4 and "running on orkige" not in run.out


@pytest.mark.parametrize(
    "flags",
    [
        ["--engine", "orkige"],
        ["--server", "default"],
        ["--stock-player", "true"],
        ["--watch"],
        ["--failed"],
        ["--shard", "1/2"],
        ["--fail-fast"],
        ["--isolation", "reset"],
        ["--memory-limit", "64M"],
        ["--tolerance", "-1"],
        ["--tolerance", "nan"],
    ],
)
def test_flags_that_do_not_fit_are_refused(desk, flags):
    refused = desk.command(TESTD, "run", game(desk, ""), "--compare-with=orkige", "--engine-command=true", *flags)
    assert (refused.code, refused.out) == (2, "") and flags[0] in refused.err


def test_each_flag_needs_the_others(desk):
    project = game(desk, "")
    assert "--tolerance needs --compare-with" in desk.run(project, "--tolerance", 1).err
    assert "--compare-with orkige needs the command" in desk.run(project, "--compare-with", "orkige").err
