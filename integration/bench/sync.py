"""A 1 GB project from a client through the daemon to a player over TLS: new, unchanged, and with one line edited."""
import os
import statistics
import time
from pathlib import Path

from cluster import Cluster
from measure import MEMO_SECONDS, target, write
from usage import usage

LARGE, LARGE_MB = 4, 224
SMALL, SMALL_KB = 4_096, 32
MOST_MB, SPEEDUP = 200, 20
TEST = 'test("edition %d", function(t) t.eq(1 + 1, 2) end)\n'


def make(project: Path) -> None:
    write(project, "tests/a.test.lua", TEST % 1)
    for n in range(SMALL):
        path = project / f"assets/{n % 64}/small{n}.bin"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.urandom(SMALL_KB << 10))
    for n in range(LARGE):
        with open(project / f"assets/large{n}.bin", "wb") as large:
            for _ in range(LARGE_MB):
                large.write(os.urandom(1 << 20))
            os.fsync(large.fileno())


def moved(cluster: Cluster, since: dict[str, float], unit: str) -> list[int]:
    """Files or bytes: into the daemon, and out of it. A counter is absent until it has counted something."""
    now = cluster.metrics()
    names = [f'orkige_content_{unit}_total{{direction="{direction}"}}' for direction in ["in", "out"]]
    return [round(now[name] - since.get(name, 0)) for name in names]


def run(build: Path, work: Path) -> None:
    project, peak = work / "project", work / "peak"
    make(project)
    time.sleep(MEMO_SECONDS)

    with Cluster(build, work / "cluster") as cluster:
        cluster.join(1)
        before = cluster.metrics()
        # Through GNU time: a child of this process would start out with our own peak.
        first = cluster.run(project, 1, under=["/usr/bin/time", "-f", "%M", "-o", str(peak)])
        if min(moved(cluster, before, "bytes")) < (LARGE * LARGE_MB << 20) + (SMALL * SMALL_KB << 10):
            raise SystemExit("not all of the project reached the player")
        print(f"  the first run  {first:7.2f} s")

        before = cluster.metrics()
        again = statistics.median(cluster.run(project, 1) for _ in range(5))
        print(f"  unchanged      {again:7.2f} s, 1/{first / again:.0f} of that,", end=" ")
        print(f"{sum(moved(cluster, before, 'bytes')):,} bytes moved", end=" ")
        print(target(f"1/{SPEEDUP}", again * SPEEDUP <= first))

        before = cluster.metrics()
        write(project, "tests/a.test.lua", TEST % 2)
        edited = cluster.run(project, 1)
        if cluster.records("test")[0]["name"] != "edition 2":
            raise SystemExit("the edit did not reach the player")
        (files_in, files_out), (bytes_in, bytes_out) = (moved(cluster, before, unit) for unit in ["files", "bytes"])
        print(f"  one line edited{edited:7.2f} s, {bytes_in:,} bytes to the daemon and {bytes_out:,} to the player")
        print("   ", target("that file and the list of files alone", files_in == files_out == 2))

        cluster.require_no_losses()
        peaks = {
            "client": int(peak.read_text()) / 1024,
            "daemon": usage(cluster.daemon.pid).peak_mb,
            "player": usage(cluster.players["player0"].pid).peak_mb,
        }
    for name, mb in peaks.items():
        print(f"  the {name}'s peak {mb:6.1f} MB {target(f'under {MOST_MB} MB', mb < MOST_MB)}")
