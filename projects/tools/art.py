#!/usr/bin/env python3
"""Draws the examples' textures, and tilt-maze's GUI atlas from font.txt.

usage: art.py
"""
import struct
import zlib
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
Pixels = dict[tuple[int, int], bytes]

WHITE = bytes.fromhex("ffffffff")
# The side of the atlas, of a glyph's cell in it, and of one dot of a glyph, in pixels.
ATLAS, CELL, DOT = 256, 24, 4
BUTTONS = {"button": "2f6fd0ff", "button_over": "4b8bf0ff", "button_down": "204c90ff", "button_disabled": "3a3f4aff"}


def png(side: int, pixels: Pixels) -> bytes:
    """A square picture that is transparent wherever `pixels` has nothing."""

    def chunk(kind: bytes, body: bytes) -> bytes:
        return struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))

    rows = b"".join(b"\0" + b"".join(pixels.get((x, y), b"\xff\xff\xff\0") for x in range(side)) for y in range(side))
    header = struct.pack(">IIBBBBB", side, side, 8, 6, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


def square(left: int, top: int, side: int, colour: bytes = WHITE) -> Pixels:
    return {(left + x, top + y): colour for x in range(side) for y in range(side)}


def disc(side: int) -> Pixels:
    middle = (side - 1) / 2
    return {(x, y): WHITE for x, y in square(0, 0, side) if (x - middle) ** 2 + (y - middle) ** 2 < middle**2}


def glyphs() -> dict[str, list[str]]:
    """Each character's rows of dots. A paragraph of font.txt is a line of characters above their pictures."""
    found = {}
    for paragraph in (TOOLS / "font.txt").read_text().split("\n\n"):
        for character, *rows in zip(*(line.split() for line in paragraph.splitlines()), strict=True):
            found[character] = rows
    return found


def atlas(name: str) -> tuple[str, bytes]:
    """The atlas's description and its picture. Small letters look like capitals."""
    pixels = square(ATLAS - 8, ATLAS - 8, 8)
    lines = ["# Written by projects/tools/art.py.", "[Texture]", f"file {name}.png"]
    lines += [f"whitepixel {ATLAS - 4} {ATLAS - 4}", "", "[Font.9]", f"lineheight {CELL}", f"baseline {5 * DOT}"]
    lines += [f"spacelength {3 * DOT}", f"monowidth {CELL}", "range 33 126"]
    for index, (character, rows) in enumerate(glyphs().items()):
        left, top, width = index % 10 * CELL, index // 10 * CELL, len(rows[0]) * DOT
        for x, y in ((x, y) for y, row in enumerate(rows) for x, dot in enumerate(row) if dot == "#"):
            pixels |= square(left + x * DOT, top + y * DOT, DOT)
        for code in sorted({ord(character), ord(character.lower())}):
            lines.append(f"glyph_{code} {left} {top} {width} {5 * DOT} {width + DOT}")
    lines += ["", "[Sprites]"]
    for index, (sprite, colour) in enumerate(BUTTONS.items()):
        pixels |= square(index * CELL, ATLAS - CELL, CELL, bytes.fromhex(colour))
        # The margin keeps a neighbour's colour from bleeding in when the sprite is stretched.
        lines.append(f"{sprite} {index * CELL + 4} {ATLAS - CELL + 4} {CELL - 8} {CELL - 8}")
    return "\n".join(lines) + "\n", png(ATLAS, pixels)


def files() -> dict[str, bytes]:
    """Every file, by its path under projects/."""
    description, picture = atlas("maze_gui")
    block = png(4, square(0, 0, 4))
    return {
        "jumper-lua/assets/jumper_block.png": block,
        "rifle-range/assets/range_block.png": block,
        "tilt-maze/assets/maze_block.png": block,
        "tilt-maze/assets/maze_disc.png": png(64, disc(64)),
        "tilt-maze/assets/maze_gui.ogui": description.encode(),
        "tilt-maze/assets/maze_gui.png": picture,
    }


if __name__ == "__main__":
    for path, content in files().items():
        (TOOLS.parent / path).write_bytes(content)
