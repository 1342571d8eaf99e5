"""`explore` wins each level of two examples with only a goal, on ten seeds, beside random play."""
import os
import statistics
from pathlib import Path

from exploring import JUMPER, MAZES, only, records_of, without_tests
from measure import target

SEEDS, MOST_SECONDS, FEWEST_WINS = range(1, 11), 10, 9


def run(build: Path, work: Path) -> None:
    real = os.environ.get("ORKIGE_REAL_PLAYER")
    for level in [JUMPER, *MAZES]:
        project = without_tests(level.project, work / level.project)
        times, frames, wins, random_wins, passes_on_orkige = [], [], 0, 0, 0
        for seed in SEEDS:
            flags = ["--scene", level.scene, "--goal", level.goal, "--seed", seed]
            records, seconds = records_of(build, "explore", project, *flags, "--for", MOST_SECONDS)
            times.append(seconds)
            frames.append(only(records, "search")[0]["frames"])
            won = [each for each in only(records, "finding") if each["kind"] == "goal" and each["confirmed"]]
            wins += bool(won) and seconds <= MOST_SECONDS
            at_random, _ = records_of(build, "explore", project, *flags, "--frames", frames[-1], "--random-play")
            random_wins += any(each["kind"] == "goal" for each in only(at_random, "finding"))
            if real and won and level is JUMPER:
                tested = without_tests(level.project, work / "tested")
                (tested / "tests").mkdir()
                (tested / won[0]["path"]).write_text(won[0]["source"])
                there, _ = records_of(build, "run", tested, "--engine", "orkige", "--engine-command", real, "-j1")
                passes_on_orkige += only(there, "summary")[0]["passed"]
        print(
            f"  {level.project + ' ' + Path(level.scene).stem:22} {wins:2} of {len(SEEDS)} won in time "
            f"{target(f'{FEWEST_WINS}', wins >= FEWEST_WINS)}  median {statistics.median(times):.1f} s, "
            f"longest {max(times):.1f} s, median {statistics.median(frames):,.0f} frames; "
            f"random play won {random_wins} with as many",
            flush=True,
        )
        if level is JUMPER:
            unknown = "ORKIGE_REAL_PLAYER is not set, so its tests were not run on Orkige's player"
            print(f"  {'':22} " + (f"{passes_on_orkige} of its tests pass on Orkige's player" if real else unknown))
