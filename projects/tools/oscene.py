#!/usr/bin/env python3
"""Writes an Orkige scene or prefab from a short JSON description.

usage: oscene.py DESCRIPTION.json > NAME.oscene

{"objects": [{"id": "Ball", "tags": ["prop"], "components": {
    "TransformComponent": {"position": [0, 2, 0]},
    "RigidBodyComponent": {"shapeType": 1, "radius": 0.5},
    "spinner": {"speed": 2}}}]}

An object may also have "parent", "active", "persistent", "prefab", "suppress"
(local ids) and "overrides" ({local id: {component: {property: value}}}).
A description with a "root" id is a prefab. See docs/projects.md.
"""
import json
import sys
from typing import Any
from xml.sax.saxutils import quoteattr

NAMED_KINDS = {
    **dict.fromkeys(["cols", "rows", "goalSlot", "par", "zOrder", "openEdges"], 0),
    **dict.fromkeys(["bodyType", "shapeType", "projectionMode", "fitMode"], 4),
    **dict.fromkeys(["script", "mesh", "material", "texture"], 8),
    **dict.fromkeys(["tint", "colour"], 7),
}

# A particle block holds bare values in this order, and all of them. These are the defaults.
# fmt: off
PARTICLES: dict[str, Any] = {
    "texture": "", "emitOnStart": True, "rate": 20.0, "burstCount": 24, "duration": 0.0, "looping": True,
    "lifetimeMin": 0.6, "lifetimeMax": 1.0, "spawnOffset": [0.0, 0.0], "directionAngle": 90.0, "spreadAngle": 45.0,
    "speedMin": 2.0, "speedMax": 4.0, "gravity": [0.0, -3.0], "damping": 0.0, "spinMin": 0.0, "spinMax": 0.0,
    "startSize": 0.4, "endSize": 0.0, "startColor": [1.0, 0.9, 0.4, 1.0], "endColor": [1.0, 0.4, 0.1, 0.0],
    "sizeEase": "linear", "colorEase": "linear", "atlasColumns": 1, "atlasRows": 1, "atlasFrameMin": 0,
    "atlasFrameMax": 0, "maxParticles": 256, "zOrder": 10, "blendMode": 1, "space3D": False, "worldSpace": True,
    "emissionVolume": 0, "volumeExtents": [0.0, 0.0, 0.0], "spawnOffset3D": [0.0, 0.0, 0.0],
    "direction3D": [0.0, 1.0, 0.0], "gravity3D": [0.0, -9.8, 0.0], "wind": [0.0, 0.0, 0.0], "stretch": 0.0,
    "flutterAmplitude": 0.0, "flutterFrequency": 0.0,
}
# fmt: on


def element(name: str, value: object, extra: str = "") -> list[str]:
    return [f"<{name} value={quoteattr(str(value))}{extra}/>"]


def string(value: str, extra: str = "") -> list[str]:
    return element("String", value, extra)


def counted(items: list[list[str]]) -> list[str]:
    return element("unsigned_int", len(items)) + [line for item in items for line in item]


def record(name: str, value: object) -> list[str]:
    if isinstance(value, bool):
        kind, text = 2, str(int(value))
    elif isinstance(value, list):
        kind, text = {3: 5, 4: 6}[len(value)], " ".join(f"{part:.9g}" for part in value)
    elif isinstance(value, str):
        kind, text = 3, value
    else:
        kind, text = 1, f"{value:.9g}"
    return string(name) + element("int", NAMED_KINDS.get(name, kind)) + string(text) + string("")


def records(values: dict[str, Any]) -> list[str]:
    return counted([record(name, value) for name, value in values.items()])


def bare(value: Any, like: object) -> list[str]:
    """Writes a value with no name, as the type of `like`."""
    if isinstance(like, list):
        return [line for part, each in zip(value, like, strict=True) for line in bare(part, each)]
    if isinstance(like, str):
        return string(value)
    if isinstance(like, float):
        return element("float", f"{value:.9g}")
    return element("bool" if isinstance(like, bool) else "int", int(value))


def contents(kind: str, values: dict[str, Any]) -> list[str]:
    """Most components are a list of records. These three have a form of their own."""
    if kind == "ParticleComponent":
        if unknown := sorted(values.keys() - PARTICLES.keys()):
            raise ValueError(f"particles have no '{unknown[0]}'; they have {', '.join(PARTICLES)}")
        return [line for name, default in PARTICLES.items() for line in bare(values.get(name, default), default)]
    if kind == "LineComponent":
        points = counted([bare(point, [0.0] * 3) for point in values.get("points", [])])
        return records({name: value for name, value in values.items() if name != "points"}) + points
    if kind == "SpriteAnimationComponent":
        return records(values) + counted([])  # It has no clips.
    return records(values)


def component(kind: str, values: dict[str, Any]) -> list[str]:
    block = kind if kind.endswith("Component") else "ScriptComponent"
    body = element("unsigned_int", 0) + string("") + contents(kind, values)
    return string(kind) + [f'<{block} create="0">', *("    " + line for line in body), f"</{block}>"]


def override(child: str, components: dict[str, Any]) -> list[str]:
    return string(child) + counted([string(kind) + records(values) for kind, values in components.items()])


def game_object(item: dict[str, Any], in_prefab: bool) -> list[str]:
    lines = string(item["id"], ' persistent="1"' if item.get("persistent") else "")
    lines += string(item.get("parent", "")) + element("bool", int(item.get("active", True)))
    if not in_prefab:
        lines += counted([string(tag) for tag in item.get("tags", [])])
    lines += string(item.get("prefab", ""))
    if item.get("prefab"):
        lines += counted([string(child) for child in item.get("suppress", [])])
        lines += counted([override(*entry) for entry in item.get("overrides", {}).items()])
    return lines + counted([component(*entry) for entry in item.get("components", {}).items()])


def archive(description: dict[str, Any]) -> str:
    is_prefab = "root" in description
    if is_prefab:
        lines = string("orkige.oprefab") + element("int", 1) + string(description["root"])
    else:
        lines = string("orkige.oscene") + element("int", 7)
    lines += counted([game_object(item, is_prefab) for item in description["objects"]])
    body = "".join(f"    {line}\n" for line in lines)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<XMLArchive Version="0">\n{body}</XMLArchive>\n'


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with open(sys.argv[1], encoding="utf-8") as source:
        try:
            sys.stdout.write(archive(json.load(source)))
        except ValueError as problem:
            sys.exit(f"{sys.argv[1]}: {problem}")
