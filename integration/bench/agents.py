"""500 players on one daemon over TLS, each with an empty cache, and each given work by two runs."""
import os
from pathlib import Path

from cluster import Cluster
from measure import target, write
from usage import usage

PLAYERS, FILES, TESTS = 500, 1_000, 2
# The players share the daemon's CPUs, so they start a few at a time.
AT_ONCE = 50
ASSET_MB, MOST_MB = 16, 300


def show(cluster: Cluster, when: str) -> None:
    held = usage(cluster.daemon.pid)
    print(f"  {when:44} daemon's peak {held.peak_mb:6.1f} MB, now {held.rss_mb:6.1f} MB,", end=" ")
    print(f"{held.threads:3} threads {target(f'under {MOST_MB} MB', held.peak_mb < MOST_MB)}", flush=True)


def run_on_all(cluster: Cluster, project: Path, what: str) -> None:
    seconds = cluster.run(project, FILES * TESTS)
    cluster.require_no_losses()
    if idle := cluster.players.keys() - {test["player"] for test in cluster.records("test")}:
        raise SystemExit(f"{len(idle)} of the {PLAYERS} players ran no test")
    show(cluster, f"{what}, in {seconds:.1f} s")


def run(build: Path, work: Path) -> None:
    project = work / "project"
    # The files are alike, so that each cache holds one of them and the disk is spared half a million.
    tests = "".join(f'test("case {n}", function(t) t.eq({n} + 1, {n + 1}) end)\n' for n in range(TESTS))
    for file in range(FILES):
        write(project, f"tests/f{file}.test.lua", tests)

    with Cluster(build, work / "cluster") as cluster:
        for _ in range(PLAYERS // AT_ONCE):
            cluster.join(AT_ONCE)
        show(cluster, f"{PLAYERS} connected")
        run_on_all(cluster, project, f"{FILES * TESTS:,} tests")
        (project / "asset.bin").write_bytes(os.urandom(ASSET_MB << 20))
        run_on_all(cluster, project, f"again, as all fetch {ASSET_MB} MB at once")
