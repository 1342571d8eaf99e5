"""2,000 trivial tests in 100 files, from a cold start, beside other runners."""
from pathlib import Path

from chart import Bar, bar_chart
from measure import Command, medians, peaks, target
from rivals import RIVALS, Unavailable
from suites import in_files, orchestrated, standalone, write_trivial

TESTS, PER_FILE, ROUNDS = 2_000, 20, 21
SPEEDUP = 20


def run(build: Path, work: Path, chart: Path | None = None) -> None:
    files, project = in_files(TESTS, PER_FILE), work / "project"
    write_trivial(project, files)
    ours = [orchestrated(build, project), orchestrated(build, project, players=1), standalone(build, project)]
    print("  orkige-testd: a Lua state for each file, with the artifact and a new history written")
    theirs: list[Command] = []
    for rival in RIVALS:
        try:
            theirs += rival(work / rival.__name__, files)
            print(f"  {rival.__doc__}", flush=True)
        except Unavailable as reason:
            print(f"  {rival.__name__}: SKIPPED, as {reason}", flush=True)

    commands = ours + theirs
    # First, so that it also fills each runner's caches.
    memory = [peaks(command, TESTS).largest for command in commands]
    seconds = dict(zip((command.label for command in commands), medians(commands, TESTS, ROUNDS)))
    own = seconds[ours[0].label]
    print(f"  {'':34} {'time':>11} {'against -j2':>12} {'largest process':>16}")
    for (label, each), mb in zip(seconds.items(), memory):
        print(f"  {label:34} {each * 1000:8.1f} ms {each / own:11.1f}x {mb:13.1f} MB")

    single = [command for command in theirs if not command.partner]
    for what, among in {"the fastest peer as one command": single, "the fastest peer, however split": theirs}.items():
        if among:
            best = min((command.label for command in among), key=seconds.__getitem__)
            ratio = seconds[best] / own
            print(f"  {ratio:.1f}x faster than {what} ({best}) {target(f'{SPEEDUP}x', ratio >= SPEEDUP)}")
    write_trivial(work / "one", [range(1)])
    [floor] = medians([orchestrated(build, work / "one")], 1, ROUNDS)
    print(f"  a suite of one test takes us {floor * 1000:.1f} ms")
    if chart:
        bars = [Bar(command.label, seconds[command.label], command is ours[0]) for command in [ours[0], *theirs]]
        chart.write_text(bar_chart(f"{TESTS:,} trivial tests on two cores: seconds from start to exit", bars), "utf-8")
