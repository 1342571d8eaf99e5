"""Stand-ins for CI services. Each reads a recipe, gives every job a fresh checkout, and runs the recipe's commands.

They know only the keys that the recipes use. A shard in `lost` loses its machine, and so uploads nothing.
"""
import json
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from shipping import DEPLOY, documents, tool

GITHUB, GITLAB, JENKINS = (DEPLOY / "ci" / name for name in ["github.yml", "gitlab.yml", "Jenkinsfile"])


@dataclass
class Verdict:
    """The merge job's exit code, which is None if it did not run; what it printed; and the JUnit that it published."""

    code: int | None = None
    text: str = ""
    junit: Path | None = None


def copy(files, origin, destination):
    for file in files:
        target = destination / file.relative_to(origin)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, target)


def github(desk, game, url, lost):
    [workflow] = documents(GITHUB)
    artifacts = desk.fresh("artifacts")

    def run_job(job, context):
        def expand(value):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: str(context[match[1]]), str(value))

        context = {"vars.ORKIGE_TESTD_URL": url, **context}
        workspace, temp, verdict = desk.fresh("workspace"), desk.fresh("temp"), Verdict(0)
        workspace.mkdir()
        temp.mkdir()
        paths = temp / "paths"
        paths.touch()
        for step in job["steps"]:
            if verdict.code and step.get("if") != "always()":
                continue
            action = step.get("uses", "").partition("@")[0]
            inputs = {key: expand(value) for key, value in step.get("with", {}).items()}
            if action == "actions/checkout":
                shutil.copytree(game, workspace, dirs_exist_ok=True)
            elif action == "actions/upload-artifact":
                if files := [file for pattern in inputs["path"].split() for file in workspace.glob(pattern)]:
                    copy(files, os.path.commonpath([file.parent for file in files]), artifacts / inputs["name"])
            elif action == "actions/download-artifact":
                for found in artifacts.glob(inputs["pattern"]):
                    below = "" if inputs.get("merge-multiple") == "True" else found.name
                    shutil.copytree(found, workspace / inputs["path"] / below, dirs_exist_ok=True)
            else:
                env = {
                    **{key: expand(value) for key, value in {**workflow["env"], **step.get("env", {})}.items()},
                    **{"GITHUB_ACTIONS": "true", "GITHUB_WORKSPACE": workspace, "GITHUB_PATH": paths},
                    **{"HOME": temp, "RUNNER_TEMP": temp, "PATH": ":".join([*paths.read_text().split(), os.defpath])},
                }
                done = desk.command("bash", "-e", "-c", expand(step["run"]), cwd=workspace, env=env)
                verdict = Verdict(done.code, verdict.text + done.text)
        return verdict

    shard, merge = workflow["jobs"]["shard"], workflow["jobs"]["merge"]
    assert merge["needs"] == "shard" and shard["strategy"]["fail-fast"] is False
    numbers = shard["strategy"]["matrix"]["shard"]
    shards = [run_job(shard, {"matrix.shard": k, "strategy.job-total": len(numbers)}) for k in numbers if k not in lost]
    assert not any("::error" in each.text for each in shards), "a shard repeats the annotations of `merge`"
    if (lost or any(each.code for each in shards)) and merge.get("if") != "always()":
        return Verdict()
    verdict = run_job(merge, {})
    verdict.junit = artifacts / "game-tests/junit.xml"
    return verdict


def gitlab(desk, game, url, lost):
    [pipeline] = documents(GITLAB)
    shard, merge = ({**pipeline[pipeline[name]["extends"]], **pipeline[name]} for name in ["shard", "merge"])
    artifacts = desk.fresh("artifacts")
    artifacts.mkdir()

    def run_job(job, **variables):
        workspace = shutil.copytree(game, desk.fresh("workspace"))
        if "shard" in job.get("needs", []):
            shutil.copytree(artifacts, workspace, dirs_exist_ok=True)
        env = {"PATH": os.defpath, "HOME": desk.fresh("home"), "ORKIGE_TESTD_URL": url, **job["variables"], **variables}
        script = "\n".join(job["before_script"] + job["script"])
        done = desk.command("bash", "-eo", "pipefail", "-c", script, cwd=workspace, env=env)
        verdict, kept = Verdict(done.code, done.text), job["artifacts"]
        if not done.code or kept.get("when") == "always":
            copy([file for pattern in kept["paths"] for file in workspace.glob(pattern)], workspace, artifacts)
            if "reports" in kept:
                verdict.junit = workspace / kept["reports"]["junit"]
        return verdict

    count = shard["parallel"]
    numbers = [k for k in range(1, count + 1) if k not in lost]
    shards = [run_job(shard, CI_NODE_INDEX=str(k), CI_NODE_TOTAL=str(count)) for k in numbers]
    if (lost or any(each.code for each in shards)) and merge.get("when") != "always":
        return Verdict()
    return run_job(merge)


def jenkins(desk, game, url, lost):
    """Its jobs share one workspace, as on a Jenkins with one agent, and an earlier build has left shards there."""
    folder = desk.fresh("jenkins")
    workspace = shutil.copytree(game, folder / "workspace")
    for k in lost:
        assert desk.run(game, "--shard", f"{k}/4").code == 0
        (workspace / "builds/tests/shards").mkdir(parents=True, exist_ok=True)
        shutil.copy(desk.started[-1].report, workspace / f"builds/tests/shards/{k}.jsonl")
    steps = Path(__file__).with_name("jenkins.groovy")
    env = {"PATH": os.defpath, "HOME": folder, "ORKIGE_TESTD_URL": url, "JAVA_OPTS": "-XX:TieredStopAtLevel=1"}
    done = desk.command(tool("groovy"), steps, JENKINS, workspace, *lost, env=env)
    assert done.code == 0, done.text
    build = json.loads(done.out)
    assert build["failed"] == bool(build["code"]), done.text
    return Verdict(build["code"], build["text"], build["junit"] and Path(build["junit"]))
