"""The build refuses an include that runs against the folders' dependencies."""
import shutil
import subprocess

import pytest
from harness import ROOT, write


def run(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    return done.returncode, done.stdout


def check(root):
    return run("cmake", f"-DROOT={root}", "-P", ROOT / "layers.cmake")


@pytest.mark.parametrize(
    "file, header, words",
    [
        ("proto/base/a.h", '"orchestrator/players/core.h"', "since orchestrator/players/ depends on it"),
        ("proto/results/a.cpp", "<proto/project/project.h>", "since proto/project/ depends on it"),
        ("player_agent/agent/a.cpp", '"player_agent/engine/world/world.h"', "player_agent/engine/ depends"),
        ("orchestrator/main.cpp", '"player_agent/agent/agent.h"', "orchestrator/ may not include"),
        ("orchestrator/players/launch/a.cpp", '"orchestrator/cli/config.h"', "to the line of orchestrator/players"),
        ("player_agent/agent/a.cpp", '"orchestrator/schedule/plan.h"', "player_agent/agent/ may not include"),
        ("proto/base/a.cpp", '"../wire/link.h"', "a relative path"),
        ("orchestrator/players/a.cpp", "<grpcpp/grpcpp.h>", "only the transport"),
        ("orchestrator/players/a.cpp", '"proto/wire/chunks.h"', "only the transport"),
        ("proto/wire/messages.h", '"orkige/test/v1/agent.pb.h"', "only the transport"),
        ("orchestrator/players/a.cpp", "<lua.hpp>", "includes Lua"),
        ("orchestrator/players/a.cpp", "<btBulletDynamicsCommon.h>", "includes Bullet"),
        ("player_agent/engine/a.cpp", "<Jolt/Jolt.h>", "includes Jolt"),
    ],
)
def test_a_violation_is_named_with_its_line(tmp_path, file, header, words):
    write(tmp_path, {file: f"// One; [two\n#include <string>\n\n#include {header}\n"})
    code, text = check(tmp_path)
    assert code != 0 and f"{file}:4: error: " in text and words in text and "hint: " in text


def test_a_new_folder_needs_a_line(tmp_path):
    write(tmp_path, {"proto/novel/a.h": "#pragma once\n"})
    code, text = check(tmp_path)
    assert code != 0 and "proto/novel/a.h:1: error: proto/novel/ has no line in layers.cmake" in text


def test_a_violation_fails_the_build_of_one_library(tmp_path):
    source, build = tmp_path / "source", tmp_path / "build"
    for folder in ["deploy", "docs", "lua_vocab", "orchestrator", "player_agent", "proto"]:
        shutil.copytree(ROOT / folder, source / folder)
    for file in ["CMakeLists.txt", "layers.cmake", "targets.cmake"]:
        shutil.copy(ROOT / file, source)
    code, text = run("cmake", "-S", source, "-B", build, "-DBUILD_TESTING=OFF", "-DORKIGE_SCRIPTING=OFF")
    assert code == 0, text
    assert run("cmake", "--build", build, "--target", "layers")[0] == 0
    write(source, {"proto/base/upward.h": '#include "player_agent/link/link.h"\n'})
    code, text = run("cmake", "--build", build, "--target", "testd_core")
    assert code != 0 and "proto/base/upward.h:1: error: " in text
