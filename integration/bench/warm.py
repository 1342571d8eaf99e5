"""The example on a daemon whose two players have it already, beside the standalone player."""
import shutil
import subprocess
import time
from pathlib import Path

from cluster import Cluster
from measure import EXAMPLE, MEMO_SECONDS, Command, medians, passed_in, target

MOST = 1.5


def run(build: Path, work: Path) -> None:
    project, report = shutil.copytree(EXAMPLE, work / "project"), work / "report.jsonl"
    words = [str(build / "bin/orkige_player"), "--run-tests", "--project", ".", "--report", str(report)]
    alone = Command("orkige_player --run-tests", words, project, passed_in(report))
    tests = alone.passed(subprocess.check_output(words, cwd=project, text=True))
    time.sleep(MEMO_SECONDS)

    with Cluster(build, work / "cluster") as cluster:
        cluster.join(2)
        commands = [alone, cluster.client(project)]
        medians(commands, tests, rounds=3)
        standalone, served = medians(commands, tests, rounds=41)
        cluster.require_no_losses()
    ratio = served / standalone
    print(f"  {commands[0].label:28} {standalone * 1000:6.1f} ms for {tests} tests")
    print(f"  {commands[1].label:28} {served * 1000:6.1f} ms  {ratio:.2f}x {target(f'at most {MOST}x', ratio <= MOST)}")
