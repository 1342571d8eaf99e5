"""Runs the project in lua_vocab/tests/, whose Lua files state the results that they must have.

A test's name starts with its status: `pass:`, `fail:`, `error:` or `skip:`. `warn:` is a pass with a warning, and
`pass:` allows no warning. Comments below a test may say more about its record:

    test("fail: two numbers differ", function(t) t.eq(1, 2) end)
    --> message is "@: expected 2, got 1"
    --> output is nil

Such a comment has one of KEYS, then one of COMPARISONS, then a number, `nil` or a quoted text.
The text may go on in the next comment. In it, `@` is the test's `file:line`, and `@+1` is the line below that.
A result that no test declares has a comment in place of the test, and `@` is then the line of that comment:

    --> expect error for "afterAll"
    --> expect warn for the file

The expectations are read as text, so that a runner that loses a test cannot lose its expectation too. So each `test`,
`it` and `describe` starts a line, and is indented under its describe. Its name is in double quotes, but a describe's
name may also be the variable of a loop such as `for _, tier in ipairs({ "frameless", "play" }) do`.
"""
import ast
import operator
import re
import shutil
from collections import Counter
from dataclasses import dataclass, field
from itertools import product

import pytest
from harness import MODES, ROOT, write
from loving import needs_love

VOCABULARY = ROOT / "lua_vocab/tests"
FILES = sorted(path.relative_to(VOCABULARY).as_posix() for path in VOCABULARY.rglob("*.test.lua"))
STATUS = "pass|warn|fail|error|skip"
KEYS = ["message", "output", "cause", "frames", "warning"]
COMPARISONS = {
    "is shorter than": lambda text, length: len(text) < length,
    "is": operator.eq,
    "has": operator.contains,
    "starts with": str.startswith,
    "ends with": str.endswith,
}
# A guest's `pairs` is a Lua function, so Lua names the guest's line for a bad argument.
DIFFERENT_ON_A_GUEST = {"warn: the game catches a bad argument in the test's listener"}
DIFFERENT_IN_LUA_55 = {"fail: every digit of a large number"}


@dataclass
class Expectation:
    status: str
    line: int
    # Each is a key of the record, a comparison, and the source text of a value.
    checks: list = field(default_factory=list)


def read_expectations(project, file):
    """Returns what one file expects, by the full name of each result."""
    expected, loops, describes, latest = {}, {}, [], None
    for number, line in enumerate((project / file).read_text().splitlines(), 1):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        if text:
            describes = [(depth, names) for depth, names in describes if depth < indent]
        if match := re.match(r'for _, (\w+) in ipairs\(\{ (".*") \}\) do$', text):
            loops[match[1]] = re.findall(r'"(.*?)"', match[2])
        elif match := re.match(r'describe\((?:"(.*?)"|(\w+)),', text):
            describes.append((indent, [match[1]] if match[1] else loops[match[2]]))
        elif match := (
            re.match(rf'(?:test|it)\("(?P<name>(?P<status>{STATUS}): .*?)",', text)
            or re.match(rf'--> expect (?P<status>{STATUS}) for (?:"(?P<name>.*)"|the file)$', text)
        ):
            latest = Expectation(match["status"], number)
            for parts in product(*(names for _, names in describes), [match["name"] or ""]):
                assert " > ".join(parts) not in expected, f"{file}:{number}: this name is used twice"
                expected[" > ".join(parts)] = latest
        elif latest and (match := re.match(rf"--> (\w+) ({'|'.join(COMPARISONS)}) (.+)", text)):
            latest.checks.append(list(match.groups()))
        elif latest and latest.checks and (match := re.match(r"""--> +(["'].*)""", text)):
            latest.checks[-1][2] += " " + match[1]
        else:
            assert not re.search(r"--\s*>|^(test|it)\b *\(", text), f"{file}:{number}: this line is not understood"
    return expected


def read_value(source, file, line):
    value = None if source == "nil" else ast.literal_eval(source)
    if not isinstance(value, str):
        return value
    return re.sub(r"@([+-]\d+)?", lambda match: f"{file}:{line + int(match[1] or 0)}", value)


def read_results(run):
    """Returns each result's record by its file and name, with its warnings joined under `warning`."""
    records = run.tests + run.of("skip")
    results = {(record["file"], record["name"]): {"status": "skip", **record} for record in records}
    assert len(results) == len(records), "a name has two results"
    for warning in run.of("warning"):
        # A warning about a whole file names that file only in its message.
        file = warning["file"] or warning["message"].partition(":")[0]
        result = results.setdefault((file, warning["name"]), {"status": "pass"})
        result["warning"] = "\n".join(filter(None, [result.get("warning"), warning["message"]]))
        if result["status"] == "pass":
            result["status"] = "warn"
    return results


def compare(project, run):
    """Returns what the project's files expect, and each problem with the run as its file, its name and a text."""
    expected = {}
    for path in project.rglob("*.lua"):
        file = path.relative_to(project).as_posix()
        stated = read_expectations(project, file)
        assert stated or not file.endswith(".test.lua"), f"{file} expects nothing"
        expected.update({(file, name): expectation for name, expectation in stated.items()})

    results, problems = read_results(run), []
    for warning in run.of("warning"):
        place = re.match(r"(.+?):\d+: ", warning["message"])
        if not place or warning["file"] not in ("", place[1]):
            problems.append((warning["file"], warning["name"], f"a warning names no line of its file: {warning}"))
    for file, name in sorted(results.keys() - expected.keys()):
        problems.append((file, name, f"{file}: nothing expects '{name}': {results[file, name]}"))
    for (file, name), expectation in expected.items():
        place, result = f"{file}:{expectation.line}: '{name}'", results.get((file, name))
        if result is None:
            problems.append((file, name, f"{place} has no result"))
            continue
        if result["status"] != expectation.status:
            problems.append((file, name, f"{place}: expected the status {expectation.status}, got {result}"))
        for key, comparison, source in expectation.checks:
            got, want = result.get(key), read_value(source, file, expectation.line)
            assert key in KEYS, f"{place}: a record has no key '{key}'"
            if (got is None and want is not None) or not COMPARISONS[comparison](got, want):
                problems.append((file, name, f"{place}: expected that {key} {comparison} {want!r}, got {got!r}"))
    return expected, problems


def check(project, run):
    """Fails unless the run has exactly the results that the project's files state, and a summary to match."""
    expected, problems = compare(project, run)
    assert not problems, "\n".join(text for _, _, text in problems)

    # A warning about a whole file is not a test, so the summary does not count it.
    counts = Counter(each.status for (_, name), each in expected.items() if name or each.status != "warn")
    passed, failed, errors = counts["pass"] + counts["warn"], counts["fail"], counts["error"]
    summary = [run.summary[key] for key in ["passed", "failed", "errors", "total", "skipped"]]
    assert summary == [passed, failed, errors, passed + failed + errors, counts["skip"]]
    assert run.code == (1 if failed or errors else 0), run.text


def test_the_whole_suite_has_the_results_that_it_states(desk, either):
    assert FILES
    check(VOCABULARY, desk.run(VOCABULARY, mode=either))


def test_the_suite_has_the_same_results_under_the_engine_flag_apart_from_what_it_skips(desk, engine):
    run = desk.run(VOCABULARY, *engine.flags)
    expected, problems = compare(VOCABULARY, run)
    limits = [each for each in run.of("warning") if each["message"].endswith("so the test was skipped")]
    skipped = {(each["file"], each["name"]) for each in limits}
    # These files test the afterAll that reports what a skipped test would have left behind.
    skipped |= {(file, "afterAll") for file, _ in skipped if file.startswith("tests/shutdown/")}
    assert len(skipped) < len(expected) / 7
    left = {name: text for file, name, text in problems if (file, name) not in skipped}
    assert left.keys() == DIFFERENT_ON_A_GUEST | (DIFFERENT_IN_LUA_55 if engine.is_real else set()), left


@needs_love
def test_the_files_that_need_nothing_of_orkige_have_the_same_results_on_love(desk):
    names = "empty_describe endless_after_all failed_hooks_frameless failed_hooks_play hook_order relations waits"
    files = {f"tests/{name}.test.lua" for name in [*names.split(), "skip_and_xfail"]}
    texts = {
        file: (VOCABULARY / file).read_text().replace('scene = "scenes/main.oscene"', "play = true") for file in files
    }
    project = write(desk.fresh("game"), {"main.lua": "", **texts})
    check(project, desk.run(project, "--engine", "love"))


@pytest.mark.parametrize("mode", [*MODES, "-j2"])
@pytest.mark.parametrize("file", FILES)
def test_a_file_alone_has_the_results_that_it_states(desk, file, mode):
    project = shutil.copytree(VOCABULARY, desk.fresh("suite"), ignore=shutil.ignore_patterns("*.test.lua"))
    shutil.copy(VOCABULARY / file, project / file)
    check(project, desk.run(project, mode=mode))


FAILING = 'test("fail: a", function(t) t.eq(1, 2) end)\n'


@pytest.mark.parametrize(
    "file, source, problem",
    [
        ("b.test.lua", FAILING.replace("fail:", "pass:"), "expected the status pass"),
        ("b.test.lua", FAILING + '--> message is "@+1: expected 2, got 1"', "expected that message is"),
        ("b.test.lua", FAILING + '--> output has "a"', "expected that output has"),
        ("b.test.lua", FAILING + "--> outptu is nil", "has no key"),
        ("b.test.lua", FAILING + '--> message was "a"', "is not understood"),
        ("b.test.lua", FAILING + 'test("no status", print)', "is not understood"),
        ("b.test.lua", FAILING + "afterAll(error)", "nothing expects 'afterAll'"),
        ("b.test.lua", f"if false then\n{FAILING}end", "has no result"),
        ("b.test.lua", "", "expects nothing"),
        ("b.lua", FAILING, "has no result"),
    ],
)
def test_a_wrong_or_unused_expectation_is_noticed(desk, file, source, problem):
    project = desk.project({"tests/a.test.lua": FAILING, f"tests/{file}": source})
    run = desk.run(project, mode="standalone")
    with pytest.raises(AssertionError, match=problem):
        check(project, run)
