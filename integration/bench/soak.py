"""1,000 runs of the example on one daemon and two players. Of each ten, one fails, one is cancelled, two are edited."""
import shutil
import signal
import time
from pathlib import Path

from cluster import Cluster, Process, wait_for
from measure import EXAMPLE, target, write
from usage import Usage, usage

RUNS = 1_000
SAMPLES = [100, 400, 700, RUNS]
# Memory is flat if it grows by no more than this share between the first sample and the last.
SLACK = 0.1
EXTRA = "tests/soak.test.lua"


def cancelled(cluster: Cluster, project: Path, by_signal: bool) -> None:
    """A run that is ended while a player is in a test that never would."""
    write(project, EXTRA, 'test("endless", function() while true do end end)')
    client = cluster.submit(project)

    def stuck() -> str | None:
        if client.poll() is not None:
            raise SystemExit(f"an endless run ended:\n{cluster.log('client')}")
        return next((each["run"] for each in cluster.ask("players") if EXTRA in each.get("work", "")), None)

    name = wait_for(stuck, "the endless test")
    if by_signal:
        client.send_signal(signal.SIGTERM)
    else:
        cluster.ask("cancel", name)
    cluster.finish(client, None, code=128 + signal.SIGTERM if by_signal else 3)


def one_run(cluster: Cluster, project: Path, number: int, tests: int) -> None:
    """`tests` is how many the example has of its own."""
    if number % 10 == 3:
        write(project, EXTRA, 'test("wrong", function(t) t.eq(1, 2) end)')
        cluster.finish(cluster.submit(project), tests, failed=1, code=1)
    elif number % 10 == 6:
        cancelled(cluster, project, by_signal=number % 20 == 6)
    elif number % 10 in (4, 8):
        write(project, EXTRA, f'test("edit {number}", function(t) t.eq(1, 1) end)')
        cluster.run(project, tests + 1)
        if all(test["name"] != f"edit {number}" for test in cluster.records("test")):
            raise SystemExit(f"run {number} did not see its edit")
    else:
        cluster.run(project, tests)
    (project / EXTRA).unlink(missing_ok=True)


def at_rest(cluster: Cluster, processes: dict[str, Process]) -> dict[str, Usage]:
    wait_for(lambda: cluster.metrics()["orkige_runs_open"] == 0, "the daemon to put its runs away")
    # The last connections take a moment to close.
    time.sleep(1)
    return {name: usage(process.pid) for name, process in processes.items()}


def run(build: Path, work: Path) -> None:
    project = shutil.copytree(EXAMPLE, work / "project")
    samples = []
    with Cluster(build, work / "cluster") as cluster:
        cluster.join(2)
        processes = {"daemon": cluster.daemon, **cluster.players}
        cluster.finish(cluster.submit(project), None)
        tests = cluster.records("summary")[0]["total"]
        for number in range(2, RUNS + 1):
            one_run(cluster, project, number, tests)
            if number in SAMPLES:
                samples.append(at_rest(cluster, processes))
        cluster.require_no_losses()

    print(f"  {'after this many runs':22}", *(f"{number:7,}" for number in SAMPLES))
    for name in processes:
        own = [sample[name] for sample in samples]
        memory = [each.rss_mb for each in own]
        verdict = target(f"flat, within {SLACK:.0%}", memory[-1] <= memory[0] * (1 + SLACK))
        print(f"  {name + ' RSS, MB':22}", *(f"{mb:7.1f}" for mb in memory), verdict)
        counts = [each.descriptors for each in own]
        print(f"  {name + ' descriptors':22}", *(f"{n:7}" for n in counts), target("flat", counts[-1] <= counts[0]))
        # gRPC grows its own pool to twice the number of cores, so a thread more is no leak.
        print(f"  {name + ' threads':22}", *(f"{each.threads:7}" for each in own))
