"""Small LÖVE games, and runs of them on Debian's `love`."""
import base64
import shutil
import struct
import zlib

import pytest
from harness import write

needs_love = pytest.mark.skipif(not shutil.which("love"), reason="there is no `love` on the PATH")


def game(desk, main="", tests=None, files=None):
    """In the tests, `play(name, fn)` declares a play-mode test. Lines keep their numbers."""
    own = {"main.lua": main, **(files or {})}
    if tests is not None:
        own["tests/a.test.lua"] = "local function play(name, fn) test(name, { play = true }, fn) end " + tests
    return write(desk.fresh("game"), own)


def run(desk, project, *flags, mode="-j1", **options):
    return desk.run(project, "--engine", "love", *flags, mode=mode, **options)


def play(desk, main, tests, *flags, files=None):
    return run(desk, game(desk, main, tests, files), *flags)


def pixel(screenshot, x, y):
    """The red, green and blue of one pixel of a screenshot, which LÖVE may have stored with a palette."""
    png, chunks, at = base64.b64decode(screenshot["png"]), {}, 8
    while at < len(png):
        size, kind = struct.unpack_from(">I4s", png, at)
        chunks[kind] = chunks.get(kind, b"") + png[at + 8 : at + 8 + size]
        at += size + 12
    width, _, depth, colour = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    bits = depth * {0: 1, 2: 3, 3: 1, 6: 4}[colour]
    data, length, step = zlib.decompress(chunks[b"IDAT"]), (width * bits + 7) // 8, max(bits // 8, 1)
    row = bytearray(length)
    for start in range(0, (y + 1) * (length + 1), length + 1):
        above, row = row, bytearray(data[start + 1 : start + 1 + length])
        for i in range(length):
            a, b, c = row[i - step] if i >= step else 0, above[i], above[i - step] if i >= step else 0
            paeth = min((a, b, c), key=lambda each: abs(a + b - c - each))
            row[i] = (row[i] + (0, a, b, (a + b) // 2, paeth)[data[start]]) % 256
    if bits > 8:
        return tuple(row[x * step : x * step + 3])
    value = row[x * bits // 8] >> (8 - bits - x * bits % 8) & (2**bits - 1)
    return tuple(chunks[b"PLTE"][3 * value : 3 * value + 3]) if colour == 3 else (value * 255 // (2**bits - 1),) * 3
