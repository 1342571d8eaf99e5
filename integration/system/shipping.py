"""What the tests of deploy/ share: its files, the tools that check them, and a tarball to install."""
import os
import shutil
import tarfile

import pytest

from harness import PLAYER, ROOT, TESTD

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


def pack(folder):
    """Puts a tarball in `folder`: the one that ORKIGE_TARBALL names, or else this build's programs in its layout."""
    path = folder / "orkige-testd-test.tar.gz"
    if real := SETTINGS.get("ORKIGE_TARBALL"):
        shutil.copy(real, path)
        return path
    with tarfile.open(path, "w:gz", compresslevel=0) as archive:
        for program in TESTD, PLAYER:
            archive.add(program, f"orkige-testd-test/bin/{os.path.basename(program)}")
    return path


def count_tests(desk):
    """How many tests the example game has."""
    whole = desk.run(GAME)
    whole.assert_passed()
    return len(whole.tests)
