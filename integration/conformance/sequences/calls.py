"""What the areas of the Lua API are described with."""
from dataclasses import dataclass


@dataclass(frozen=True)
class Area:
    scene: str
    calls: list[str]
    #: The steps that every sequence of the area starts with.
    start: tuple[str, ...] = ()
    #: Whether it needs our verbs, or a new process for each sequence, and so runs under --engine orkige.
    needs_guest: bool = False


def lines(text: str) -> list[str]:
    return [line.strip() for line in text.strip().splitlines()]


def methods(holder: str, text: str) -> list[str]:
    """Makes a call of each method in `text`, where they are separated by semicolons or lines."""
    return [f"return {holder}:{call.strip()}" for line in lines(text) for call in line.split(";") if call.strip()]


WAIT = ["t.waitFrames(<frames>)"] * 3
