"""Lists the names that installed headers declare, and makes a C++ file that uses each of them."""
import json
import subprocess
from collections.abc import Iterable
from pathlib import Path

# These need Protobuf's generated headers, which are not installed, so no program could include them.
UNUSABLE = "proto/wire/chunks.h", "proto/wire/codec_base.h"


def usable(headers: Iterable[str]) -> list[str]:
    """Returns the paths by which a program includes the headers of a recording."""
    paths = (header.removeprefix("include/orkige-testd/") for header in headers)
    return sorted(path for path in paths if path not in UNUSABLE)


def declared(folder: Path, headers: list[str]) -> set[str]:
    """Returns a line for each public name, such as `member testd::Verdict::status`. It needs Universal Ctags."""
    command = ["ctags", "--output-format=json", "--language-force=C++", "--kinds-C++=+p-d", "--fields=+aK"]
    command += ["--fields-C++=+{template}", *headers]
    found = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    tags = [tag for tag in map(json.loads, found.splitlines()) if tag.get("scope", "").startswith("testd")]
    # Ctags takes the requirements of a concept, such as `value.size();` and `typename T::key;`, for declarations.
    tags = [tag for tag in tags if not tag.get("typeref", "").endswith((".", "meta:typename"))]
    paths = [f"{tag['scope']}::{tag['name']}" for tag in tags]
    is_type = [tag["kind"] in ("class", "struct", "enum") for tag in tags]
    private = {path for path, tag, kind in zip(paths, tags, is_type) if kind and tag.get("access") == "private"}
    templates = {path for path, tag, kind in zip(paths, tags, is_type) if kind and "template" in tag}
    lines = set()
    for path, tag in zip(paths, tags):
        name, scope = tag["name"], tag["scope"]
        is_special = name.startswith(("operator", "~", "__anon")) or scope.endswith(f"::{name}") or "__anon" in scope
        is_hidden = tag.get("access") == "private" or any(path.startswith(f"{each}::") for each in private | templates)
        if not is_special and not is_hidden and tag["kind"] != "namespace" and tag["scopeKind"] != "function":
            lines.add(f"{'member' if tag['scopeKind'] in ('class', 'struct') else 'name'} {path}")
    return lines


def probe(headers: list[str], names: list[str]) -> str:
    """Returns C++ that compiles, with -fno-access-control, only if the headers still declare all the names."""
    # A class has to be derived from in order to name a member that may be overloaded.
    lines = ["#include <bits/stdc++.h>", "#include <fmt/format.h>", "#include <nlohmann/json.hpp>", "#define final"]
    lines += [f'#include "{header}"' for header in headers]
    for number, line in enumerate(names):
        kind, _, path = line.partition(" ")
        holder = f"struct p{number} : {path.rpartition('::')[0]}" if kind == "member" else f"namespace p{number}"
        lines.append(f"{holder} {{ using {path}; }};")
    return "\n".join(lines) + "\n"
