"""A project with one of each component and tiny assets for them, for the tests of the Lua API."""
import json
import struct

from harness import scene, thing


def png(width, height):
    return b"\x89PNG\r\n\x1a\n" + struct.pack(">I4sII", 13, b"IHDR", width, height)


def ogg(samples, rate=48000):
    def page(granule, body):
        return struct.pack("<4sBBqIIIBB", b"OggS", 0, 0, granule, 7, 0, 0, 1, len(body)) + body

    # The sound holds what looks like a page, and the last page ends no packet.
    header = page(0, b"\x01vorbis" + struct.pack("<IBI", 0, 2, rate))
    return header + page(samples, page(1, b"")) + page(-1, b"rest")


def glb(**clips):
    animations = [{"name": name, "samplers": [{"input": index}]} for index, name in enumerate(clips)]
    chunk = json.dumps({"animations": animations, "accessors": [{"max": [s]} for s in clips.values()]}).encode()
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(chunk), len(chunk), b"JSON") + chunk


def showroom():
    """Its emitter bursts 24 of at most 48 particles, which live 0.5 to 0.9 s; or emits 10 a second."""
    show = {
        "SpriteComponent": {"texture": "wide.png", "zOrder": 99},
        "ModelComponent": {"mesh": "hero.glb"},
        "VectorAnimationComponent": {"animation": "blob.oanim"},
        "VectorShapeComponent": {"shape": "blob.oshape"},
        "RigidBodyComponent": {"bodyType": 0},
        "ScriptComponent": {"script": "scripts/idle.lua"},
    }
    for name in "Animation Particle Sound Line WorldText Atmosphere BoneAttach Decal Light Level Camera".split():
        show[name + "Component"] = {}
    show["ParticleComponent"] = {"texture": "spark.png", "rate": 10, "lifetimeMin": 0.5, "lifetimeMax": 0.9}
    show["ParticleComponent"] |= {"emitOnStart": False, "burstCount": 24, "maxParticles": 48}
    show["LineComponent"] = {"points": [[0, 1, 2], [3, 4, 5], [6, 7, 8]]}
    return scene(
        thing("Show", show),
        thing("Target", {"TransformComponent": {"position": [4, 2, -3]}}),
        thing("Ball", {"RigidBodyComponent": {"shapeType": 1}, "ScriptComponent": {"script": "scripts/idle.lua"}}),
        thing("Child", parent="Ball"),
    )


TRIANGLE = "fill 1 1 1 1\ncontour 3\nv 0 0\nv 1 0\nv 0 1\n"

FILES = {
    "scenes/main.oscene": showroom(),
    "scenes/other.oscene": scene(thing("Other")),
    "scripts/idle.lua": "function init(self) shared.self = self end\nfunction update(self, dt) end",
    "assets/box.oprefab": scene(thing("Root", {"RigidBodyComponent": {}, "SpriteComponent": {}}), root="Root"),
    "assets/wide.png": png(64, 16),
    "assets/spark.png": png(4, 4),
    "assets/jingle.ogg": ogg(24000),
    "assets/hero.glb": glb(idle=1, wave=0.25),
    "assets/blob.oanim": "fps 30\nduration 60\nclip idle 0 30 loop\nclip hop 30 36 once\nlayer body\nclip late 0 1 once\n",
    "assets/blob.oshape": f"version 1\n{TRIANGLE}morph squat\n{TRIANGLE}morph tall\n{TRIANGLE}",
    "assets/sheet.oatlas": "texture wide.png\n[Sprites]\ncoin 0 0 16 16\n",
}
