"""Runs that stand still until a test lets them go on, so that a fault always comes in the middle."""
from harness import read_records, wait_for

FILES, TESTS = 4, 10
PER_STAGE = FILES * TESTS


def stage(number, body=""):
    """Test files that wait for a player with the flags `label(number)`."""
    options = f'{{ requires = {{ stage = "{number}" }} }}'
    return {
        f"tests/s{number}f{file}.test.lua": (
            f'for i = 1, {TESTS} do test("s{number} f{file} t" .. i, {options}, function(t) {body} end) end'
        )
        for file in range(FILES)
    }


def label(number):
    return ["--label", f"stage={number}"]


def wait_for_results(artifact, count):
    wait_for(lambda: sum(record["record"] == "test" for record in read_records(artifact)) >= count, f"{count} results")


def servers_artifact(server, report):
    """The server's copy of the artifact that a client has begun to write."""
    meta = wait_for(lambda: read_records(report), "the run's first record")[0]
    return server.state / "server/runs" / meta["run"] / "tests.jsonl"


def assert_each_passed_once(outcome, count):
    outcome.assert_passed(count)
    assert list(outcome.statuses.values()) == ["pass"] * count
    assert len(outcome.of("meta")) == len(outcome.of("summary")) == 1
