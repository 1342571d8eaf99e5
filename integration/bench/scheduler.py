"""The scheduler alone, on simulated players: tests of log-normal length, each estimate 30% too high or too low."""
import json
import statistics
import subprocess
from dataclasses import astuple, dataclass
from pathlib import Path

from measure import at_most, target

TESTS, FEW, MANY, ROUNDS = 1_000_000, 100, 10_000, 3
# The longest test then takes most of what 10,000 players need for all, so it has to start early.
MEDIAN_MS, ROUND_TRIP_MS = 60, 1
SLACK, MOST = 0.05, 2


@dataclass(frozen=True)
class Setup:
    """The arguments of scheduler_bench."""

    tests: int
    players: int
    bystanders: int = 0
    median_ms: float = MEDIAN_MS
    round_trip_ms: float = ROUND_TRIP_MS


def simulate(build: Path, setup: Setup) -> dict[str, float]:
    words = [str(each) for each in [build / "tests/scheduler_bench", *astuple(setup)]]
    outcome: dict[str, float] = json.loads(subprocess.check_output(words))
    if outcome["passed"] != setup.tests:
        raise SystemExit(f"the simulation passed {outcome['passed']:,} tests, not {setup.tests:,}")
    return outcome


def microseconds(outcomes: list[dict[str, float]]) -> float:
    return statistics.median(each["handlingMs"] * 1000 / each["events"] for each in outcomes)


def run(build: Path, work: Path) -> None:
    outcomes: dict[int, list[dict[str, float]]] = {FEW: [], MANY: []}
    for _ in range(ROUNDS):
        for players, own in outcomes.items():
            own.append(simulate(build, Setup(TESTS, players)))
    for players, own in outcomes.items():
        makespan, bound = own[0]["makespanMs"], own[0]["boundMs"]
        over = makespan / bound - 1
        print(f"  {TESTS:,} tests on {players:6,} players: {microseconds(own):.2f} us an event;", end=" ")
        print(
            f"{makespan / 1000:.1f} s, {over:.2%} over the lower bound {target(f'within {SLACK:.0%}', over <= SLACK)}"
        )
    few, many = microseconds(outcomes[FEW]), microseconds(outcomes[MANY])
    print(f"  an event with {MANY:,} players against {FEW}: {at_most(many / few, MOST)}")

    busy = outcomes[MANY][0]
    fed = MANY * busy["makespanMs"] * 1000 / (many * busy["events"])
    print(f"  one core's scheduling, without the transport or the artifact, would feed {fed:,.0f} such players")
    for what, setup in {
        "full windows (0.1 ms tests, a 50 ms round trip)": Setup(TESTS // 10, FEW, median_ms=0.1, round_trip_ms=50),
        f"{MANY:,} players and an idle one that fits no test": Setup(TESTS // 10, MANY, bystanders=1),
    }.items():
        print(f"  {setup.tests:,} tests, {what}: {microseconds([simulate(build, setup)]):.2f} us an event")
