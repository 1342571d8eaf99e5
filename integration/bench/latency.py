"""2,000 tests with a 50 ms round trip to the client and to both players, beside the same proxy with no delay."""
import shutil
import statistics
from pathlib import Path

from cluster import Cluster
from delay import delayed
from measure import target, write, write_scene

FILES, TESTS = 100, 20
ROUND_TRIP, ROUNDS = 0.05, 5
SUITES = {
    "frameless": 'test("case {n}", function(t) t.eq({n} + 1, 1 + {n}) end)\n',
    "play-mode": 'test("case {n}", {{ scene = "main.oscene" }}, function(t) t.eq(world.exists("Thing"), true) end)\n',
}


def make(project: Path, test: str) -> None:
    write_scene(project, [{"id": "Thing", "components": {"TransformComponent": {}}}])
    for file in range(FILES):
        cases = range(file * TESTS, (file + 1) * TESTS)
        write(project, f"tests/f{file}.test.lua", "".join(test.format(n=n) for n in cases))


def cold_and_warm(build: Path, folder: Path, project: Path, round_trip: float) -> dict[str, float]:
    """Seconds for the first run on a new daemon, whose players are connected and have nothing, and for the second."""
    with Cluster(build, folder) as cluster, delayed(cluster.address, round_trip) as address:
        cluster.join(2, address)
        if min(player["roundTripMs"] for player in cluster.ask("players")) < round_trip * 1000:
            raise SystemExit("the proxy did not delay a player's link")
        seconds = {state: cluster.run(project, FILES * TESTS, address) for state in ["cold", "warm"]}
        cluster.require_no_losses()
    shutil.rmtree(folder)
    return seconds


def run(build: Path, work: Path) -> None:
    for name, test in SUITES.items():
        make(work / name, test)
        rounds = [
            [cold_and_warm(build, work / "cluster", work / name, round_trip) for round_trip in [0, ROUND_TRIP]]
            for _ in range(ROUNDS)
        ]
        for state in ["cold", "warm"]:
            near, far = (statistics.median(seconds[state] for seconds in link) for link in zip(*rounds))
            print(f"  {name}, {state}  {near * 1000:5.0f} ms with no delay, {far * 1000:5.0f} ms with it:", end=" ")
            print(f"{(far - near) * 1000:5.0f} ms more {target('under a second', far - near < 1)}", flush=True)
