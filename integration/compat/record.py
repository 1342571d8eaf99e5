#!/usr/bin/python3 -B
"""Records what a release offers and stores, in a new folder beside this script that is named for its version.

usage: integration/compat/record.py BUILD

BUILD is a finished build of the release. The examples are copied from the source tree that it was made from.
integration/tests/test_compat*.py then hold every later commit to the recording.
"""
import getpass
import re
import shutil
import socket
import sys
from collections.abc import Iterable
from pathlib import Path

import cpp_names
import offers
from programs import Programs, json_lines, wait_for

HERE = Path(__file__).resolve().parent
# Stored data names the project's folder, so this path must say nothing about the machine.
SCRATCH = Path("/tmp/orkige-recording")
# Every build has Bullet, so every build can replay or finish a stored run.
STORED_RUN = "orkige-testd", "run", "game", "--physics", "bullet", "--skip-tag", "extra"

# Values to try in a config file, by the name that the help gives to a flag's value. Any other takes a plain word.
SAMPLES = {
    "": ["true", "false"],
    "[=N]": ["true", "2"],
    "N": ["2"],
    "SECONDS": ["1.5"],
    "DAYS": ["2"],
    "SIZE": ['"64M"', '"2G"'],
    "KEY=VALUE": ['{ a = "b" }'],
    "NAME=VALUE": ['{ a = "b" }', '["a=b", "c=d"]'],
    "KEY=A,B": ['"a=b,c"'],
    "ADDR": ['"127.0.0.1:0"'],
    "HOST:PORT": ['"127.0.0.1:0"'],
    "LEVEL": ['"debug"', '"info"', '"warn"', '"off"'],
    "WHEN": ['"auto"', '"always"', '"never"'],
    "WHICH": ['"off"', '"failed"', '"all"'],
    "NAME": ['"local"'],
    "LIBRARY": ['"bullet"', '"jolt"'],
    "WxH": ['"390x844"'],
    "L:T:R:B": ['"0:9:0:9"'],
    "NAME=A,B": ['"window=390x844,1024x768"'],
}

# Prints the names that can be found by walking a test's environment.
WALK = """
for name, value in pairs(_G) do
    print(name)
    for member in pairs(type(value) == "table" and value or {}) do print(name .. "." .. tostring(member)) end
end
for verb in pairs(t) do print("t." .. verb) end
"""


def write_lines(path: Path, lines: Iterable[str]) -> None:
    text = "".join(line + "\n" for line in lines)
    if not text:
        raise RuntimeError(f"nothing was found for {path.name}")
    path.write_text(text)


def flags_in_help(programs: Programs) -> dict[str, dict[str, str]]:
    """Returns each command's flags, in every spelling, with the name of each one's value."""
    listed = programs.output("orkige-testd", "--help").partition("Subcommands:")[2].partition("\n\n")[0]
    commands = ["orkige_player", *(f"orkige-testd {name}" for name in re.findall(r"(?m)^  (\w+)", listed))]
    found: dict[str, dict[str, str]] = {}
    for command in commands:
        rows = re.findall(r"(?m)^  (-[\w,-]+)(?: (\S+))?", programs.output(*command.split(), "--help"))
        found[command] = {flag: value for names, value in rows for flag in names.split(",")}
        # These end the program at once, so commands.txt tries them.
        for flag in "-h", "--help", "--version":
            found[command].pop(flag, None)
    return found


def record_flags(programs: Programs, out: Path) -> None:
    flags = flags_in_help(programs)
    arities = {(command, flag): offers.arity(programs, command, flag) for command in flags for flag in flags[command]}
    if unknown := [where for where, arity in arities.items() if arity is None]:
        raise RuntimeError(f"the help names flags that are not accepted: {unknown}")
    write_lines(out / "flags.txt", (f"{arity} {command} {flag}" for (command, flag), arity in arities.items()))

    def accepted(command: str, entries: Iterable[str]) -> list[str]:
        return [entry for entry in entries if offers.accepts_config(programs, command, [entry])]

    def candidates(command: str) -> list[str]:
        named = {flag[2:]: value for flag, value in flags[command].items() if flag.startswith("--")}
        return [f"{key} = {sample}" for key, value in named.items() for sample in SAMPLES.get(value, ['"word"'])]

    commands = "orkige-testd run", "orkige-testd serve", "orkige-testd worker"
    config = {command: accepted(command, candidates(command)) for command in commands}
    # These two read the same file as `run`, so a key that `run` refuses is of no use to a project.
    for command in "orkige-testd list", "orkige_player --run-tests":
        config[command] = accepted(command, config["orkige-testd run"])
    write_lines(out / "config.txt", (f"{command}: {entry}" for command in config for entry in config[command]))


def record_commands(programs: Programs, out: Path) -> None:
    commands = [line for line in (HERE / "commands.txt").read_text().splitlines() if not line.startswith("#")]
    write_lines(out / "exit-codes.txt", (f"{programs.run('sh', '-c', line).returncode} {line}" for line in commands))
    write_lines(out / "record-keys.txt", sorted(offers.keys_in_files(programs.folder)))
    write_lines(out / "server.txt", sorted(offers.served(programs)))


def record_lua(programs: Programs, out: Path) -> None:
    reference = offers.api_names(programs)
    write_lines(out / "lua-reference.txt", sorted(reference))
    # The editor's definitions and the reference also have names that are made on first use, which no walk finds.
    programs.output("orkige-testd", "init", ".")
    definitions = (programs.folder / "tests/definitions/vocabulary.lua").read_text()
    words = set(re.findall(r"(?m)^function (?:\w+[.:])?(\w+)", definitions))
    names = reference | words | {f"t.{word}" for word in words} | offers.printed_by_a_test(programs, WALK)
    plain = (name for name in names if re.fullmatch(r"(?!_G\.|shared\.)\w+(\.[a-zA-Z]\w*)?", name))
    write_lines(out / "lua-names.txt", sorted(offers.visible_names(programs, plain)))


def record_examples(programs: Programs, out: Path) -> None:
    cache = (programs.build / "CMakeCache.txt").read_text()
    source = Path(re.findall(r"(?m)^CMAKE_HOME_DIRECTORY:INTERNAL=(.*)$", cache)[0])
    for manifest in sorted(source.glob("projects/*/project.orkproj")):
        example = shutil.copytree(manifest.parent, out / "examples" / manifest.parent.name)
        write_lines(example.with_suffix(".txt"), offers.run_suite(programs, example))

    shutil.copytree(HERE / "cpp", out / "cpp")
    for name in "embedding", "worlds":
        shutil.copytree(source / "integration" / name, out / "cpp" / name)
    prefix = offers.install(programs)
    write_lines(out / "headers.txt", sorted(offers.headers(prefix)))
    names = cpp_names.declared(prefix / "include/orkige-testd", cpp_names.usable(offers.headers(prefix)))
    write_lines(out / "cpp-names.txt", sorted(names))
    write_lines(out / "cpp.txt", offers.run_example_programs(programs, out / "cpp", prefix))


def record_local_runs(programs: Programs, stored: Path) -> None:
    """Stores an artifact and two shards, with the history and the list of failures that those runs leave."""
    run = *STORED_RUN, "-j1", "--label", "gpu=yes", "--state-dir", "local"
    for shard in "1", "2":
        programs.run(*run, "--shard", f"{shard}/2", "--report", f"shard-{shard}.jsonl")
    programs.output(*run, "--retries", "1", "--coverage", "run.info", "--report", "run.jsonl", code=1)
    programs.output(*run, "--test-filter", "walks", "--trace", "all", "--report", "traced.jsonl")
    for name in "shard-1.jsonl", "shard-2.jsonl", "run.jsonl", "traced.jsonl", "run.info":
        shutil.copy(programs.folder / name, stored)
    history = programs.output("orkige-testd", "history", "--json", "--state-dir", "local")
    write_lines(stored / "history.jsonl", history.splitlines())
    shutil.copytree(programs.folder / "local", stored / "local", ignore=shutil.ignore_patterns("*-shm"))


def record_open_run(programs: Programs, stored: Path) -> None:
    """Kills a server whose run has finished all but the tests that need a label, and stores its state folder."""
    report = programs.folder / "open.jsonl"

    def is_waiting() -> bool:
        results = offers.statuses(json_lines(report.read_text())) if report.exists() else []
        return len(results) == unlabelled and "waitingFor" in programs.ask(address, "status")[0]["runs"][0]

    whole = offers.statuses(json_lines((stored / "run.jsonl").read_text()))
    unlabelled = len([result for result in whole if "labels.test.lua" not in result])
    with programs.server("-j1", "--state-dir", "served") as address:
        with programs.background(*STORED_RUN, "--server", address, "--report", report):
            wait_for(is_waiting, "the run to wait for a player with the label")
    shutil.copytree(
        programs.folder / "served/server", stored / "served/server", ignore=shutil.ignore_patterns("*.sock")
    )


def check_neutral(out: Path, build: Path) -> None:
    """Raises an error if a file that the programs wrote names this machine, its user or its folders."""
    words = socket.gethostname(), getpass.getuser(), str(Path.home()), str(build), str(HERE)
    pattern = re.compile(rb"(?<![\w.])(%s)(?!\w)" % b"|".join(re.escape(word.encode()) for word in words))
    # The C++ names come from the headers alone, and include words such as "root".
    for path in {*out.glob("*.txt"), *out.glob("stored/**/*")} - {out / "cpp-names.txt"}:
        if path.is_file() and (found := pattern.search(path.read_bytes())):
            raise RuntimeError(f"{path} holds {found[1].decode()!r}; record under another name, as with `unshare -ru`")


def record(build: Path) -> Path:
    programs = Programs(build, SCRATCH)
    SCRATCH.mkdir()
    try:
        final = HERE / programs.output("orkige-testd", "--version").split()[1]
        if final.exists():
            raise RuntimeError(f"{final} exists, and a recording is never made again")
        out = SCRATCH / "recording"
        (out / "stored").mkdir(parents=True)
        for folder in SCRATCH, out:
            shutil.copytree(HERE / "game", folder / "game")
        for step in record_flags, record_commands, record_lua, record_examples:
            step(programs, out)
        record_local_runs(programs, out / "stored")
        record_open_run(programs, out / "stored")
        check_neutral(out, programs.build)
        return Path(shutil.copytree(out, final))
    finally:
        shutil.rmtree(SCRATCH)


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    try:
        print(f"recorded {record(Path(sys.argv[1]))}")
    except (OSError, RuntimeError) as error:
        sys.exit(f"error: {error}")
