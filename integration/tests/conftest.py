import os
import resource

import pytest

pytest.register_assert_rewrite("harness")
from engines import display, engine  # noqa: E402, F401
from harness import MODES, Desk  # noqa: E402


@pytest.fixture
def desk(tmp_path, monkeypatch):
    for name in list(os.environ):
        if name.startswith(("ORKIGE_", "GITHUB_", "CTEST_")) or name in ("NO_COLOR", "CI_PROJECT_DIR"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    # A sanitizer's finding must not look like a verdict, and a signal that a test sends must do its usual work.
    monkeypatch.setenv("ASAN_OPTIONS", "exitcode=99:handle_segv=0:handle_abort=0:allocator_may_return_null=1")
    monkeypatch.setenv("UBSAN_OPTIONS", "exitcode=99:print_stacktrace=1")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    made = Desk(tmp_path)
    yield made
    for running in made.started:
        running.process.kill()
        running.process.wait()


@pytest.fixture
def jolt(desk):
    if desk.suite('test("a", print)').records[0]["physics"] != "jolt":
        pytest.skip("this build or this processor has no Jolt")


@pytest.fixture(params=MODES)
def mode(request):
    return request.param


@pytest.fixture(params=["standalone", "-j2"])
def either(request):
    """Each of the two programs."""
    return request.param


@pytest.fixture(params=["standalone", "-j2", "server"])
def anywhere(request):
    """Each of the two programs, and a server."""
    return request.param
