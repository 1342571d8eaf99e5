"""Runs the libFuzzer targets, each from seeds that are made afresh. Exits 1 if any has a finding."""
import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from harness import ROOT, scene, thing  # noqa: E402
from showroom import FILES as SHOWROOM  # noqa: E402

LONGEST_INPUT = 16384
NUMBERS = "-1 0.5 nan inf 1e39 -1e308 1e-320 2147483648 4294967296 9223372036854775808 18446744073709551615".split()
XML = ['<String value=""/>', '<int value="0"/>', '<unsigned_int value="1"/>', "<!-- -->", "<![CDATA[", "]]>", "&#x0;"]
JSON = ["null", "true", "[]", "{}", '""', "\\u0000", "\\ud800", "\ufeff", "\r\n"]


def examples(*suffixes):
    """The files of the example games, the conformance projects and the showroom that end in one of these."""
    paths = sorted(path for top in ("projects", "integration/conformance") for path in (ROOT / top).rglob("*"))
    found = [path.read_bytes() for path in paths if path.suffix in suffixes]
    return found + [content for name, content in SHOWROOM.items() if name.endswith(suffixes)]


def scenes():
    """Small, so that a mutation is likely to leave the rest readable."""
    parts = {"TransformComponent": {"position": [1, 2, 3]}, "SpriteComponent": {"texture": "a.png"}, "probe": {}}
    small = [scene(thing("A", {name: values}), thing("B", parent="A")) for name, values in parts.items()]
    return small + examples(".oscene")


def prefabs():
    family = [thing("Root"), thing("Arm", parent="Root"), thing("Hand", {"probe": {}}, parent="Arm")]
    return [scene(*family, root="Root"), *examples(".oprefab")]


def input_targets():
    targets = [b"jump", b"move+x", b"move-Y", b"steer", b"KC_SPACE", b"F1"]
    return targets + [target + b"\n" + actions for target in targets for actions in examples(".oactions")]


def artifacts():
    test = {"file": "tests/a.test.lua", "name": "a"}
    meta = {"record": "meta", "project": "Game", "files": 1}
    hero = {"position": [1, 2.5, None], "shape": "box", "body": "dynamic", "size": [1, 1, 1], "sensor": True}
    frames = [
        {"frame": 0, "whole": True, "objects": {"Hero": hero}, "values": {"shared.a": "1"}, "input": ["A"]},
        {"frame": 1, "objects": {"Hero": None}, "contacts": [{"a": "A", "b": "B", "begins": True}]},
    ]
    records = [
        {**meta, "format": 1, "seed": 7, "timeout": 1.5, "tags": ["x"], "each": {"k": "a,b"}, "shard": 1, "shards": 2},
        {"record": "start", **test, "player": "p1"},
        {"record": "attempt", **test, "status": "error", "cause": "timeout", "ms": 1.5},
        {"record": "test", **test, "status": "pass", "attempts": 2, "flaky": True, "scene": "s", "frames": 3},
        {"record": "trace", **test, "version": 1, "length": 1, "hashes": "0000000a0000000b", "frames": frames},
        {"record": "trace", **test, "version": 1, "matched": False, "hashes": "0000000c", "frames": frames[:1]},
        {"record": "coverage", "file": "a.lua", "lines": [[1, 2]]},
        {"record": "skip", **test, "message": "é"},
        {"record": "warning", **test, "message": "w"},
        {"record": "summary", "passed": 1, "exitCode": 0, "ms": 2, "selectionDigest": "d", "byFile": True},
    ]
    lines = [json.dumps(record, ensure_ascii=False) + "\n" for record in records]
    return ["".join(lines), json.dumps(meta) + "\n" + lines[3] * 3, *lines]


def snapshots():
    """See proto/content/snapshot_codec.h. No two neighbours here share a prefix but a folder and its first child."""
    blob = b"\x05" + bytes(32)
    entries = [b"\0\1ad", b"\1\2/bf" + blob, b"\0\1cl\3a/b", b"\0\1dl\1a", b"\0\1ex" + blob, b"\0\1fO", b"\0\1gn"]
    return [b"orkige-snapshot\n\1" + bytes([count]) + b"".join(entries[:count]) for count in (0, 2, 4, 7)]


LAYOUT = "[Button ok]\nsize = 10 20\nz: 3\nvisible\ttrue\n; note\n"
MEDIA = [".png", ".ogg", ".glb", ".oanim", ".oshape", ".ocatalog"]
ATLAS = "[Font.9]\nlineheight 20\nspacelength 5\nglyph_97 0 0 9 20 10\n[Sprites]\nplate 0 0 64 24\n"
XLIFF = (
    '<xliff><file source-language="en" target-language="de"><body><trans-unit id="1" resname="wins">'
    '<source>Wins: <x id="0"/></source><target state="final"><g>Siege</g></target></trans-unit></body></file></xliff>'
)

# For each target: how many inputs a bounded run tries, its seeds, and the words of its dictionary.
TARGETS = {
    "scene": (100_000, scenes(), XML + ["ParticleComponent", "LineComponent", ' persistent="1"', ' assetId="a"']),
    "prefab": (100_000, prefabs(), XML + ["Root", "Arm", "/"]),
    "config": (60_000, examples(".orkproj", ".olayers", ".olevels"), XML),
    "input": (100_000, input_targets(), XML + ["+x", "-x", "+y", "-y", "KC_"]),
    "layout": (60_000, [LAYOUT, *examples(".oui")], ["[", "]", " = ", "\r\n"]),
    "atlas": (100_000, [ATLAS], ["[Font.", "[Sprites]", "glyph_", "kerning_", "[f=9]", "[[", "€"]),
    "locale": (60_000, [XLIFF], XML + ['<trans-unit id="1"/>', "<g>", "</g>"]),
    "media": (60_000, examples(*MEDIA), JSON + ["OggS", "clip ", "fps ", "contour ", "product ", "simulated "]),
    "artifact": (20_000, artifacts(), JSON + [" [2]", "(unnamed)"]),
    "snapshot": (200_000, snapshots(), ["..", "/", ".git", "builds"]),
}


def fuzz(build, name, seconds):
    runs, seeds, words = TARGETS[name]
    findings = build / "findings"
    findings.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        # A long run adds to what the ones before it reached. A bounded one starts from the seeds alone.
        corpus = build / "corpus" / name if seconds else Path(scratch, "corpus")
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(seeds):
            (corpus / f"seed{number}").write_bytes(seed if isinstance(seed, bytes) else seed.encode())
        dictionary = Path(scratch, "dictionary")
        spelled = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words + NUMBERS)
        dictionary.write_text("".join(f'"{word}"\n' for word in spelled))

        program = [str(build / "bin/orkige_fuzz"), f"--target={name}"]
        bound = [f"-max_total_time={seconds}"] if seconds else [f"-runs={runs}", "-seed=1"]
        flags = [f"-dict={dictionary}", f"-max_len={LONGEST_INPUT}", f"-artifact_prefix={findings}/{name}-"]
        done = subprocess.run([*program, *bound, *flags, "-timeout=30", str(corpus)], stderr=subprocess.PIPE)

    log = done.stderr.decode(errors="replace")
    if done.returncode != 0:
        print(re.split(r"(?m)^#\d+\t.*\n", log)[-1])
        print(f"fuzz: {name} FAILED. To see it again: {' '.join(program)} {findings}/{name}-*", flush=True)
        return False
    inputs, took = re.findall(r"Done (\d+) runs in (\d+) second", log)[-1]
    edges = re.findall(r"cov: (\d+)", log)[-1]
    print(f"fuzz: {name}: {inputs} inputs in {took} s reached {edges} edges", flush=True)
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build-fuzz", help="the folder that has bin/orkige_fuzz")
    parser.add_argument("--seconds", type=int, help="run each this long, from a random seed, and keep its corpus")
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"by default all: {', '.join(TARGETS)}")
    options = parser.parse_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"no such target: {', '.join(sorted(unknown))}")
    clean = [fuzz(options.build, name, options.seconds) for name in options.targets or TARGETS]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
