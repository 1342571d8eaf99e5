"""`explore` on Debian's mrrescue, with the goal that someone is rescued."""
import shutil
from pathlib import Path

from exploring import only, records_of
from love import MRRESCUE, mrrescue

SEEDS, SECONDS = 3, 240


def run(build: Path, work: Path) -> None:
    if not MRRESCUE.exists() or not shutil.which("love"):
        print("  SKIPPED, as it needs Debian's love and mrrescue")
        return
    # The suite's own tests rescue people by moving them, so the search gets none of those.
    project = mrrescue(work / "game", "")
    for seed in range(SEEDS):
        records, seconds = records_of(build, "explore", project, "--seed", seed, "--for", SECONDS)
        won = any(each["kind"] == "goal" and each["confirmed"] for each in only(records, "finding"))
        played = only(records, "search")[0]["frames"]
        print(f"  seed {seed}: {'rescued' if won else 'MISSED'} in {seconds:.0f} s and {played:,} frames", flush=True)
