"""Three projects that pin Orkige's behaviour. The expected values are what Orkige's own player reports.

The two .jsonl files and the values in the probes were recorded from that player at 9768bc3, with the classic renderer,
Lua 5.5 and Jolt 5.5. For the probes its assertions were off, as in a release. Do not edit them to make a test pass.
"""
import sys

import pytest
from harness import BUILD, ROOT, read_records

CONFORMANCE = ROOT / "integration/conformance"
sys.path.append(str(CONFORMANCE / "sequences"))
import runner  # noqa: E402

A, PLAY = "tests/assertions.test.lua", "tests/play.test.lua"

VERDICTS = [
    (A, "passes", "pass", ""),
    (A, "eq numbers", "fail", f"{A}:3: expected -1, got 3"),
    (A, "eq with a note", "fail", f'{A}:4: the label: expected "c", got "a\\"b"'),
    (A, "eq tables", "fail", f'{A}:5: expected {{1, {{2.5}}}}, got {{1, 2, a = true, k = "v"}}'),
    (A, "eq deep tables", "fail", A + ":6: expected {}, got {{{{{...}}}}}"),
    (A, "near", "fail", f"{A}:7: expected 1 +/- 0.25, got 1.5 (off by 0.5)"),
    (A, "near on its edge", "pass", ""),
    (A, "near a string", "fail", f"{A}:9: t.near expects numbers, got string and number"),
    (A, "truthy", "fail", f"{A}:10: expected a truthy value, got nil"),
    (A, "falsy", "fail", f"{A}:11: expected a falsy value, got 0"),
    (A, "isnil", "fail", f"{A}:12: expected nil, got false"),
    (A, "errors without an error", "fail", f"{A}:13: expected the call to raise an error, but it returned normally"),
    (A, "errors with another text", "fail", f'{A}:14: expected an error containing "bang", got "boom"'),
    (A, "fail", "fail", f"{A}:15: t.fail()"),
    (A, "fail with a note", "fail", f"{A}:16: not yet"),
    (A, "a raise is an error", "error", f"{A}:17: boom"),
    (A, "a plain assert is an error", "error", f"{A}:18: boom"),
    (A, "a nil index is an error", "error", f"{A}:19: attempt to index a nil value (local 'gun')"),
    (A, "same name", "pass", ""),
    # From here on, the suffix and the file:line before a wait's message are ours.
    (A, "same name [2]", "fail", f"{A}:21: expected a truthy value, got false"),
    ("tests/broken.test.lua", "", "error", "tests/broken.test.lua:2: cannot declare"),
    ("tests/deep/clash.test.lua", "first in sorted order wins", "pass", ""),
    (PLAY, "frameless, so it runs before them", "pass", ""),
    (PLAY, "fails after a wait", "fail", f"{PLAY}:2: expected 2, got 1"),
    (PLAY, "runs out of frames", "error", f"{PLAY}:3: timed out after 600 frames without finishing"),
    (PLAY, "gives up waiting", "error", f"{PLAY}:4: the condition never became true within 10 frames"),
    (PLAY, "presses nothing", "error", f"{PLAY}:5: 'fly' is neither an action nor a key name"),
    (PLAY, "still runs after all that", "pass", ""),
    (
        PLAY,
        "has no scene",
        "error",
        f"{PLAY}:6: the scene 'scenes/none.oscene' could not be loaded: 'scenes/none.oscene' not found",
    ),
]


def test_behaviour_passes(desk, mode):
    run = desk.run(CONFORMANCE / "behaviour", mode=mode)
    run.assert_passed(44)
    if mode != "-j4":
        files = list(dict.fromkeys(record["file"] for record in run.tests))
        assert files == [f"tests/{name}.test.lua" for name in ["sandbox", "input", "time", "objects", "physics"]]


def test_verdicts_are_orkiges(desk, mode):
    run = desk.run(CONFORMANCE / "verdicts", mode=mode)
    assert sorted(run.verdicts) == sorted(VERDICTS)
    if mode != "-j4":
        assert run.verdicts == VERDICTS
    counts = {key: run.summary[key] for key in ["files", "total", "passed", "failed", "errors", "filtered", "exitCode"]}
    assert counts == {"files": 4, "total": 29, "passed": 6, "failed": 15, "errors": 8, "filtered": 0, "exitCode": 1}
    assert run.code == 1
    assert [run[name]["cause"] for name in ["", "runs out of frames", "a raise is an error"]] == [
        "load",
        "budget",
        "script",
    ]
    [clash] = run.warnings
    assert "tests/other/clash.test.lua" in clash and "tests/deep/clash.test.lua" in clash


@pytest.mark.parametrize("name, count", [("behaviour", 44), ("verdicts", 29)])
def test_each_result_matches_the_one_that_orkiges_player_recorded(desk, name, count):
    """We may add to a message, and we add a suffix to a name that is used twice."""
    theirs = [record for record in read_records(CONFORMANCE / f"{name}.jsonl") if record["record"] == "test"]
    ours = desk.run(CONFORMANCE / name, mode="standalone").verdicts
    assert len(ours) == len(theirs) == count
    for (file, test, status, message), record in zip(ours, theirs):
        assert (file, test.removesuffix(" [2]"), status) == (record["file"], record["name"], record["status"])
        assert record["message"] in message


def test_only_the_listed_probes_differ_from_orkige(desk, either, jolt):
    lines = (CONFORMANCE / "probes-that-differ.txt").read_text().splitlines()
    listed = {line for line in lines if not line.startswith("#")}
    run = desk.run(CONFORMANCE / "probes", mode=either)
    differing = {f"{file}::{name}": message for file, name, status, message in run.verdicts if status != "pass"}
    assert (run.summary["total"], run.summary["errors"]) == (211, 0)
    assert {key: message for key, message in differing.items() if key not in listed} == {}
    assert not listed - set(differing), "these probes now agree, so remove them from probes-that-differ.txt"


def test_each_recorded_sequence_returns_what_it_did_in_orkige(jolt):
    sequences = runner.read(CONFORMANCE / "sequences/recorded.txt")
    results = runner.run(sequences, BUILD, ["--trace", "off"])
    assert len(results) == len(sequences) > 10
    for sequence in sequences:
        ours = results[sequence.name]
        at = runner.first_difference(ours, sequence.recorded)
        assert at is None, f"{sequence.name}: {sequence.steps[at]} gives {ours[at] if at >= 0 else ours}"
