"""What the tests of deploy/ share: its files, and the tools that check them."""
import os
import shutil

import pytest

from harness import ROOT

yaml = pytest.importorskip("yaml", reason="needs Debian's python3-yaml")

DEPLOY = ROOT / "deploy"
GAME = ROOT / "projects/jumper-lua"
# The `desk` fixture removes every ORKIGE_ variable.
SETTINGS = dict(os.environ)


def tool(name):
    """A program's path. Without the program, the test is skipped."""
    found = SETTINGS.get("ORKIGE_" + name.upper().replace("-", "_")) or shutil.which(name)
    return found or pytest.skip(f"needs {name}: put it on the PATH, or let `./dev test --system` fetch it")


def documents(path):
    return list(yaml.safe_load_all(path.read_text()))


def count_tests(desk):
    """How many tests the example game has."""
    whole = desk.run(GAME)
    whole.assert_passed()
    return len(whole.tests)
