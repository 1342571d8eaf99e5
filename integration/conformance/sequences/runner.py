"""Runs sequences of Lua calls on an engine, and compares what they returned."""
import json
import math
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
SEQUENCES_PER_FILE = 100
PRELUDE = """local M = script.require("tests/sequence.lua")
local V, Q, T, W, ids = Vector3, Quaternion, world.getTransform, PhysicsWorld.getSingleton(), M.ids
local rect = script.require("tests/probe.lua").rect
local BODIES = { "Ball", "Box", "Lift", "Tile" }
local function revive(id) if world.exists(id) then world.get(id):setActive(true) end end
"""


@dataclass
class Sequence:
    name: str
    scene: str
    steps: list[str]
    #: What each step returned in Orkige, if that has been recorded.
    recorded: list[Any] = field(default_factory=list)


def read(path: Path) -> list[Sequence]:
    """Reads blocks that start with `== SCENE NAME`, and have a line `STEP --> JSON` for each step."""
    sequences = []
    for line in path.read_text().splitlines():
        if line.startswith("== "):
            _, scene, name = line.split(" ", 2)
            sequences.append(Sequence(name, scene, []))
        elif line and not line.startswith("#"):
            step, _, value = line.partition(" --> ")
            sequences[-1].steps.append(step)
            sequences[-1].recorded.append(json.loads(value or "[]"))
    return sequences


def text_of(sequence: Sequence) -> str:
    pairs = zip(sequence.steps, sequence.recorded)
    steps = [step if value == [] else f"{step} --> {json.dumps(value, sort_keys=True)}" for step, value in pairs]
    return "\n".join([f"\n== {sequence.scene} {sequence.name}", *steps, ""])


def write_project(folder: Path, sequences: list[Sequence]) -> None:
    shutil.copytree(HERE.parent / "probes", folder, ignore=shutil.ignore_patterns("*.test.lua", "syntax"))
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    # A file has a process of its own, and one scene, since a camera that has been removed changes later scenes.
    counts: Counter[str] = Counter()
    for sequence in sequences:
        path = folder / f"tests/{sequence.scene}{counts[sequence.scene] // SEQUENCES_PER_FILE}.test.lua"
        counts[sequence.scene] += 1
        with open(path, "a", encoding="utf-8") as file:
            file.write(PRELUDE if file.tell() == 0 else "")
            steps = "".join(f"    function(t, S) {step} end,\n" for step in sequence.steps)
            file.write(f'M.declare(test, {json.dumps(sequence.name)}, "{sequence.scene}", {{\n{steps}}})\n')


def run(sequences: list[Sequence], build: Path, flags: list[str]) -> dict[str, Any]:
    """Returns each sequence's list of results by its name, or the error that ended it."""
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        write_project(work / "project", sequences)
        # Orkige's player writes its save file under these.
        environment = {**os.environ, "HOME": name, "XDG_DATA_HOME": name, "XDG_STATE_HOME": name}
        command = [str(build.resolve() / "bin/orkige-testd"), "run", "project", "--report", "r.jsonl"]
        done = subprocess.run([*command, *flags], cwd=work, env=environment, capture_output=True, check=False)
        if done.returncode != 1:
            raise RuntimeError(f"the run exited {done.returncode}: {done.stderr.decode(errors='replace')}")
        records = [json.loads(line) for line in (work / "r.jsonl").read_text().splitlines()]
    results = {}
    for record in records:
        if record["record"] in ("test", "skip"):
            _, found, values = record["message"].partition("RESULTS ")
            results[record["name"]] = json.JSONDecoder().raw_decode(values)[0] if found else record["message"]
    if any(sequence.name not in results for sequence in sequences):
        raise RuntimeError(f"a file of sequences did not run to its end: {results.get('')}")
    return results


def agree(ours: Any, theirs: Any) -> bool:
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(agree, ours, theirs))
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(agree(ours[key], theirs[key]) for key in ours)
    if type(ours) in (int, float) and type(theirs) in (int, float):
        return math.isclose(ours, theirs, rel_tol=1e-4, abs_tol=1e-3)
    return type(ours) is type(theirs) and bool(ours == theirs)


def first_difference(ours: Any, theirs: Any) -> int | None:
    """Returns the index of the first step that differs. It is the last one if either sequence did not finish."""
    if not isinstance(ours, list) or not isinstance(theirs, list):
        return -1
    return next((index for index, pair in enumerate(zip(ours, theirs)) if not agree(*pair)), None)
