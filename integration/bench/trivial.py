"""2,000 trivial tests in 100 files, beside busted on the same tests."""
import re
from pathlib import Path

from measure import Command, medians, passed_in, write

FILES, TESTS = 100, 20


def successes(output: str) -> int:
    found = re.search(r"(\d+) successes", output)
    return int(found[1]) if found else 0


def run(build: Path, work: Path) -> None:
    for file in range(FILES):
        cases = range(file * TESTS, (file + 1) * TESTS)
        write(
            work,
            f"tests/f{file}.test.lua",
            "".join(f'test("case {n}", function(t) t.eq({n} + 1, {n + 1}) end)\n' for n in cases),
        )
        write(
            work,
            f"spec/f{file}_spec.lua",
            "".join(f'it("case {n}", function() assert.are.equal({n + 1}, {n} + 1) end)\n' for n in cases),
        )

    report = work / "report.jsonl"
    ours = ["--project", ".", "--report", str(report)]
    testd, player = str(build / "bin/orkige-testd"), str(build / "bin/orkige_player")
    busted = ["lua5.4", "/usr/bin/busted", "-o", "plainTerminal"]
    commands = [
        Command("busted", busted, work, successes),
        Command("busted --no-auto-insulate", [*busted, "--no-auto-insulate"], work, successes),
        Command("orkige-testd run -j2", [testd, "run", "-j2", *ours], work, passed_in(report)),
        Command("orkige-testd run -j1", [testd, "run", "-j1", *ours], work, passed_in(report)),
        Command("orkige_player --run-tests", [player, "--run-tests", *ours], work, passed_in(report)),
    ]
    seconds = medians(commands, FILES * TESTS, rounds=9)
    for command, own in zip(commands, seconds):
        print(f"  {command.label:28} {own * 1000:8.1f} ms  {min(seconds[:2]) / own:5.1f}x the faster busted")
