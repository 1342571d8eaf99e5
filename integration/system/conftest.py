"""Tests that need root: they make network namespaces, mount small disks and act as other users."""
import contextlib
import functools
import os
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1] / "tests"
sys.path.insert(0, str(TESTS))
desk = runpy.run_path(str(TESTS / "conftest.py"))["desk"]

pytest.register_assert_rewrite("machines", "roots", "stages")
from engines import display, engine  # noqa: E402, F401
from harness import BUILD, ROOT  # noqa: E402
from machines import TOOLS, Disk, Network, need  # noqa: E402
from roots import output  # noqa: E402


@functools.cache
def obstacle():
    """Why these tests cannot run here, if they cannot."""
    if os.geteuid() != 0:
        return "needs root: run `./dev test --system` as root, or where sudo works"
    if missing := [tool for tool in TOOLS if not shutil.which(tool)]:
        return f"needs {', '.join(missing)} on the PATH"
    tried = subprocess.run(["unshare", "--net", "--mount", "true"], capture_output=True, text=True)
    return f"root may not make namespaces here: {tried.stderr.strip()}" if tried.returncode else None


@pytest.fixture(autouse=True, scope="session")
def privileges():
    if obstacle():
        pytest.skip(obstacle())


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """What `./dev package` makes of this build."""
    need("dpkg-deb", "dpkg-shlibdeps", "strip")
    made = output(ROOT / "deploy/package/package.sh", BUILD, tmp_path_factory.mktemp("packages"))
    return dict(zip(["tarball", "deb"], map(Path, made.splitlines())))


@pytest.fixture
def network(desk):
    with contextlib.ExitStack() as cleanup:
        yield Network(desk, cleanup)


@pytest.fixture
def disk(desk):
    with contextlib.ExitStack() as cleanup:
        yield Disk(desk.fresh("disk"), cleanup)
