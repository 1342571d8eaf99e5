"""The recipes of deploy/ci: each service's own checks where there is a tool for them, and their commands for real."""
import functools
import http.server
import shutil
import threading
from xml.etree import ElementTree

import pytest

import pipelines
from harness import write
from shipping import GAME, count_tests, tool


@pytest.fixture(scope="module")
def url(packages):
    """The tarball's address, on loopback."""
    tarball = packages["tarball"]
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tarball.parent)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{tarball.name}"
        server.shutdown()


@pytest.fixture(params=["github", "gitlab", "jenkins"])
def service(request):
    tool("curl")
    return request.param


@pytest.fixture
def pipeline(desk, service, url):
    return lambda game=GAME, lost=(): getattr(pipelines, service)(desk, game, url, lost)


def cases(verdict, path=""):
    return ElementTree.parse(verdict.junit).findall(".//testcase" + path)


def test_actionlint_accepts_the_workflow(desk):
    checked = desk.command(tool("actionlint"), "-shellcheck", tool("shellcheck"), pipelines.GITHUB)
    assert checked.code == 0, checked.text


def test_gitlabs_schema_accepts_the_pipeline(desk):
    checked = desk.command(tool("check-jsonschema"), "--builtin-schema", "vendor.gitlab-ci", pipelines.GITLAB)
    assert checked.code == 0, checked.text


def test_the_example_game_passes_in_shards(desk, service, pipeline):
    verdict = pipeline()
    assert verdict.code == 0, verdict.text
    assert len(cases(verdict)) == count_tests(desk)
    assert not cases(verdict, "[failure]") + cases(verdict, "[error]")
    if service == "gitlab":
        assert all((GAME / case.get("file")).is_file() for case in cases(verdict))


def test_a_failed_test_fails_the_merge_and_is_in_the_report(desk, service, pipeline):
    broken = {"tests/broken.test.lua": 'test("breaks", function(t) t.eq(1, 2) end)'}
    verdict = pipeline(write(shutil.copytree(GAME, desk.fresh("game")), broken))
    assert verdict.code == 1, verdict.text
    assert [case.get("name") for case in cases(verdict, "[failure]")] == ["breaks"]
    assert len(cases(verdict)) == count_tests(desk) + 1
    if service == "github":
        assert "::error file=tests/broken.test.lua" in verdict.text


@pytest.mark.parametrize(
    "lost, said", [([2], "shard 2/4 is missing"), ([1, 2, 3, 4], "cannot read")], ids=["one", "all"]
)
def test_merge_runs_and_fails_when_shards_have_died(pipeline, lost, said):
    verdict = pipeline(lost=lost)
    assert verdict.code == 3 and said in verdict.text, verdict.text
    assert cases(verdict, "[error]")
