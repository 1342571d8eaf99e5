"""Ten minutes of `explore` on the unbroken examples: what it reports, and its memory as it goes."""
import subprocess
import time
from pathlib import Path

from exploring import only, read_report
from measure import PROJECTS
from usage import usage

SECONDS, SAMPLES = 600, 5


def run(build: Path, work: Path) -> None:
    """The three run side by side, with one player each."""
    running = {}
    for name in ["jumper-lua", "tilt-maze", "rifle-range"]:
        words = [build / "bin/orkige-testd", "explore", PROJECTS / name, "-j1", "--for", SECONDS]
        words += ["--report", work / name / "report.jsonl"]
        running[name] = subprocess.Popen([str(word) for word in words], stdout=subprocess.DEVNULL)
    try:
        memory: dict[str, list[str]] = {name: [] for name in running}
        for _ in range(SAMPLES):
            time.sleep((SECONDS - 5) / SAMPLES)
            for name, process in running.items():
                [player] = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                memory[name].append(f"{usage(process.pid).rss_mb:.0f}+{usage(int(player)).rss_mb:.0f}")
        for name, process in running.items():
            code, records = process.wait(), read_report(work / name)
            found = [each["message"] for each in only(records, "test") + only(records, "warning") if each["message"]]
            print(f"  {name:12} exit {code}, {only(records, 'search')[0]['frames']:,} frames; reports {found}")
            print(f"  {'':12} MB of the orchestrator + its player, every two minutes: {', '.join(memory[name])}")
    finally:
        for process in running.values():
            process.terminate()
