"""The players that `--engine orkige` is tested on: our stand-in, and Orkige's own if ORKIGE_REAL_PLAYER names one."""
import os
import shlex
import subprocess

import pytest
from harness import BUILD

STAND_IN = str(BUILD / "orkige_stand_in")
# This is read on import, because `desk` removes every ORKIGE_ variable.
REAL_PLAYER = os.environ.get("ORKIGE_REAL_PLAYER") and os.path.abspath(os.environ["ORKIGE_REAL_PLAYER"])


class Engine:
    def __init__(self, is_real):
        self.is_real = is_real
        # Both commands are for --engine-command. With Mesa's no-op driver the real player is fast, but draws nothing.
        self.drawing_command = shlex.quote(REAL_PLAYER if is_real else STAND_IN)
        self.command = ("env GALLIUM_NOOP=1 " if is_real else "") + self.drawing_command
        self.flags = ["--engine", "orkige", "--engine-command", self.command]


@pytest.fixture(scope="session")
def display():
    """The name of an X display: DISPLAY if that is set, or else that of a new Xvfb."""
    if os.environ.get("DISPLAY"):
        yield os.environ["DISPLAY"]
        return
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            number = server.stdout.readline().strip()
            assert number, "Xvfb did not start"
            yield ":" + number
        finally:
            server.terminate()


@pytest.fixture(params=["stand-in", "real"])
def engine(request, monkeypatch):
    """Each of the two players. The programs that a test starts inherit DISPLAY."""
    is_real = request.param == "real"
    if is_real and not REAL_PLAYER:
        pytest.skip("ORKIGE_REAL_PLAYER does not name a player")
    # The stand-in only checks that the variable is set.
    monkeypatch.setenv("DISPLAY", request.getfixturevalue("display") if is_real else "unused")
    return Engine(is_real)
