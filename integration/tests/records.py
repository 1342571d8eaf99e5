"""Artifacts that a test writes itself, for the commands that read them."""
import json

FILE = "tests/a.test.lua"


def result(name, status="pass", message="", **more):
    return {"record": "test", "file": FILE, "name": name, "status": status, "message": message, "ms": 1, **more}


def summary(passed=0, failed=0, errors=0, **more):
    counts = {"passed": passed, "failed": failed, "errors": errors}
    return {"record": "summary", **counts, "exitCode": int(failed + errors > 0), **more}


def artifact(desk, *lines, start="", newline="\n", end=""):
    path = desk.fresh("artifact")
    text = "".join((line if isinstance(line, str) else json.dumps(line)) + newline for line in lines)
    path.write_bytes((start + text + end).encode())
    return path
