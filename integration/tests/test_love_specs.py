"""busted's specs, with busted itself as the judge."""
import shutil
import subprocess

import pytest
from harness import TESTD, write
from loving import needs_love, run

pytestmark = needs_love

SPECS = {
    "src/counter.lua": "local M = { n = 0 } function M.add() M.n = M.n + 1 return M.n end return M",
    "spec/shared_examples.lua": 'require("busted").it("comes from a module", function() assert(not love) end)',
    "spec/verdicts_spec.lua": """
require("busted.runner")()
describe("verdicts", function()
    it("passes", function() assert.are.same({ 1, { a = 2 } }, { 1, { a = 2 } }) end)
    it("fails", function() assert.are.equal(1, 2) end)
    it("fails plainly", function() assert(false, "no") end)
    it("raises", function() error({ code = 1 }) end)
    it("indexes nil", function() return missing.x end)
    it("expects an error", function() assert.has_error(function() error("a") end, "a") end)
    it("has no body")
    pending("is pending", function() error("never") end)
    it("gives up", function() pending("later") error("never") end)
    it("fails in finally", function() finally(function() assert.is_true(false) end) end)
    it("spies", function()
        local object = { f = function(x) return x end }
        spy.on(object, "f")
        object.f(3)
        assert.spy(object.f).was_called_with(match.is_number())
        stub(object, "f", 7)
        assert.spy(object.f).was_not_called_with(object.f(1))
    end)
    require("spec.shared_examples")
end)""",
    "spec/deep/order_spec.lua": """
local log = {}
local function note(word) return function() log[#log + 1] = word end end
describe("order", function()
    local made
    setup(function() made = { "a" } end)
    lazy_setup(note("lazy"))
    before_each(note("outer"))
    before_each(function() made[2] = "b" end)
    after_each(note("outer done"))
    it("first", note("first"))
    context("inner", function()
        note("declared")()
        before_each(note("inner"))
        after_each(note("inner done"))
        teardown(note("down"))
        for _, name in ipairs(made) do spec(name, note(name)) end
    end)
    test("was as in busted", function()
        assert.are.equal("lazy,outer,first,outer done,declared,outer,inner,a,inner done,outer done,"
            .. "outer,inner,b,inner done,outer done,down,outer", table.concat(log, ","))
    end)
end)""",
    "spec/globals_spec.lua": """
describe("globals", function()
    before_each(function() fromHook = 1 end)
    it("are set", function() fromTest = 1 assert.are.same({ 1 }, { fromHook, _G.fromHook }) end)
    it("are gone", function() assert.is_nil(fromTest) end)
    insulate("insulated", function()
        package.loaded.counter, _G.secret = { add = function() return "mock" end }, 1
        it("has the mock", function() assert.are.equal("mock", require("counter").add()) end)
    end)
    it("has the module", function() assert.are.same({ 1 }, { require("counter").add(), secret }) end)
    describe("outer", function() expose("exposed", function() shown = 1 it("is", function() end) end) end)
    it("sees what was exposed", function() assert.are.equal(1, shown) end)
end)""",
}


def verdicts_of_busted(project):
    if not (shutil.which("luajit") and shutil.which("busted")):
        pytest.skip("busted or luajit is not on the PATH")
    handler = """return function() return { subscribe = function()
        require("busted").subscribe({ "test", "end" }, function(test, block, status)
            local name = test.name
            while block.descriptor ~= "file" do name, block = block.name .. " > " .. name, require("busted").parent(block) end
            print(status, name)
            return nil, true
        end)
    end } end"""
    words = ["luajit", shutil.which("busted"), "-o", write(project.parent, {"handler.lua": handler}) / "handler.lua"]
    lines = subprocess.run(words, cwd=project, capture_output=True, text=True).stdout.splitlines()
    statuses = {"success": "pass", "failure": "fail", "error": "error", "pending": "skip"}
    return {name: statuses[status] for status, name in (line.split("\t") for line in lines)}


def test_specs_get_the_verdicts_that_busted_gives(desk):
    project = write(desk.fresh("library"), SPECS)
    result = run(desk, project, mode="-j2")
    ours = result.statuses
    # busted drops a spec that has no body.
    assert ours.pop("verdicts > has no body") == "skip"
    assert ours == verdicts_of_busted(project)
    assert set(ours.values()) == {"pass", "fail", "error", "skip"} and ours["order > was as in busted"] == "pass"
    assert result["verdicts > fails"]["message"].startswith("spec/verdicts_spec.lua:5: Expected objects to be equal")
    assert not result.warnings


def test_one_spec_can_be_listed_and_chosen(desk):
    project = write(desk.fresh("library"), SPECS)
    assert desk.command(TESTD, "init", project).code == 0
    assert "spec/deep/order_spec.lua::order > inner > b\n" in desk.command(TESTD, "list", project).out
    assert desk.run(project, "--test-filter", "inner > b").statuses == {"order > inner > b": "pass"}
    assert len(desk.run(project / "spec/deep").statuses) == 4
    assert "a table was raised: {code = 1}" in desk.run(project, "--test-filter", "raises").tests[0]["message"]


def test_an_error_outside_a_spec_is_never_lost(desk):
    source = """describe("body", function() it("a", print) error("in the body") end)
    describe("setup", function() setup(function() error("in setup") end) it("b", print) end)
    describe("each", function() before_each(function() assert.is_true(1) end) it("c", print) end)
    describe("teardown", function() teardown(function() error("in teardown") end) it("d #slow", print) end)
    local late it("sets", function() late = "b" end) describe("late", function() it("a", print) it(late or "c", print) end)
    it("hangs", function() while true do end end)
    it("follows", function() io.write("no ", "newline") end)"""
    files = {"spec/a_spec.lua": source, "spec/broken_spec.lua": "it(", "spec/misnamed.lua": 'it("a", function() end)'}
    project = write(desk.fresh("library"), files)
    result = run(desk, project, "--timeout", 2)
    assert result.statuses == {
        **dict.fromkeys(["", "body", "setup > b", "each > c", "teardown > afterAll", "hangs"], "error"),
        **dict.fromkeys(["late > a", "late > c"], "error"),
        **dict.fromkeys(["teardown > d #slow", "follows", "sets"], "pass"),
    }
    assert result["each > c"]["message"].endswith("(in before_each)")
    assert result["hangs"]["message"].startswith("spec/a_spec.lua:6: ")
    assert result["follows"]["output"] == "no newline"
    assert result.warnings[0].startswith("spec/misnamed.lua is not run: a spec is under spec/")
    assert "teardown > d #slow" in run(desk, project, "--tag", "slow").statuses


def test_the_busted_file_names_a_path_and_a_helper(desk):
    files = {
        ".busted": 'return { default = { lpath = "lib/?.lua", helper = "spec/helper.lua" } }',
        "lib/answer.lua": "return 42",
        "spec/helper.lua": "helped = true",
        "spec/a_spec.lua": 'it("a", function() assert.are.same({ 42, true }, { require("answer"), helped }) end)',
    }
    run(desk, write(desk.fresh("library"), files)).assert_passed(1)
