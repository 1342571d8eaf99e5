"""The same trivial tests for each of the other runners, and its quickest ways to run them on two cores."""
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Callable

from measure import Command, write

# These take seconds, and vary less than the quick ones.
SLOW = 7


class Unavailable(Exception):
    """Says why a runner cannot take part."""


def program(name: str, variable: str = "") -> str:
    """The one that this environment variable names, or else the one on the PATH."""
    named = os.environ.get(variable)
    if found := shutil.which(named or name):
        return os.path.abspath(found)
    if named:
        raise Unavailable(f"{variable} is {named}, which is no program")
    raise Unavailable(f"{name} is not on the PATH" + (f", and {variable} is not set" if variable else ""))


def count(pattern: str) -> Callable[[str], int]:
    return lambda output: int(found[1]) if (found := re.search(pattern, output)) else 0


def busted(folder: Path, files: list[range]) -> list[Command]:
    """busted: the same Lua, but all files share one Lua state, and it keeps no report or history"""
    words = [program("lua5.4"), program("busted"), "-o", "plainTerminal"]
    for file, cases in enumerate(files):
        text = "".join(f'it("case {n}", function() assert.are.equal({n + 1}, {n} + 1) end)\n' for n in cases)
        write(folder, f"spec/half{file % 2}/f{file}_spec.lua", text)
    usual = Command("busted", words, folder, count(r"(\d+) successes"))
    quick = replace(usual, label="busted --no-auto-insulate", words=[*words, "--no-auto-insulate"])
    first, second = (replace(quick, words=[*quick.words, f"spec/half{half}"]) for half in range(2))
    return [usual, quick, replace(first, label="busted, two processes on halves", partner=second)]


def ctest(folder: Path, files: list[range]) -> list[Command]:
    """ctest: a process for each test, which is lua5.4 with one assertion"""
    words, lua = [program("ctest"), "-j2"], program("lua5.4")
    tests = (f'add_test(case{n} "{lua}" -e "assert({n} + 1 == {n + 1})")\n' for cases in files for n in cases)
    write(folder, "CTestTestfile.cmake", "".join(tests))
    return [Command("ctest -j2", words, folder, count(r"100% tests passed.* out of (\d+)"), every=SLOW)]


def pytest(folder: Path, files: list[range]) -> list[Command]:
    """pytest: Python, with its bytecode cached and no other plugin; files share an interpreter"""
    for module in ["pytest", "xdist"]:
        if not find_spec(module):
            raise Unavailable(f"{sys.executable} has no module {module}")
    for file, cases in enumerate(files):
        write(folder, f"test_f{file}.py", "".join(f"def test_{n}(): assert {n} + 1 == {n + 1}\n" for n in cases))
    words = [sys.executable, "-m", "pytest", "-q", "--color=no", "--capture=sys", "-p", "no:cacheprovider"]
    environment = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTHONDONTWRITEBYTECODE": ""}
    alone = Command("pytest, without xdist", words, folder, count(r"(\d+) passed"), environment, every=SLOW)
    spread = [*words, "-p", "xdist.plugin", "-n2", "--dist", "loadfile"]
    return [replace(alone, label="pytest-xdist -n2", words=spread), alone]


def nextest(folder: Path, files: list[range]) -> list[Command]:
    """cargo-nextest: a process for each test, which is Rust; neither the compiler nor cargo is timed"""
    runner, cargo = [program("cargo-nextest", "ORKIGE_NEXTEST"), "nextest"], program("cargo")
    write(folder, "Cargo.toml", '[package]\nname = "trivial"\nversion = "0.1.0"\nedition = "2021"\n')
    write(folder, "src/lib.rs", "".join(f"mod f{file};\n" for file in range(len(files))))
    for file, cases in enumerate(files):
        text = "".join(f"#[test] fn case{n}() {{ assert_eq!({n} + 1, {n + 1}); }}\n" for n in cases)
        write(folder, f"src/f{file}.rs", text)

    words = [*runner, "run", "-j2", "--color", "never", "--status-level", "fail"]
    for option, preparation in {
        "cargo-metadata": [cargo, "metadata", "--format-version", "1"],
        "binaries-metadata": [*runner, "list", "--release", "--list-type", "binaries-only", "--message-format", "json"],
    }.items():
        done = subprocess.run([*preparation, "--offline"], cwd=folder, capture_output=True, text=True)
        if done.returncode != 0:
            raise Unavailable(f"its tests did not build: {done.stderr.strip()[-500:]}")
        write(folder, f"{option}.json", done.stdout)
        words += [f"--{option}", f"{option}.json"]
    return [Command("cargo-nextest -j2", words, folder, count(r"(\d+) passed"), every=SLOW)]


RIVALS = [busted, ctest, pytest, nextest]
