"""What a running process holds, from /proc."""
import os
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Usage:
    rss_mb: float
    peak_mb: float
    descriptors: int
    threads: int


def usage(pid: int) -> Usage:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    rss, peak = (int(status[key].split()[0]) / 1024 for key in ["VmRSS", "VmHWM"])
    return Usage(rss, peak, len(os.listdir(f"/proc/{pid}/fd")), int(status["Threads"]))


def peak_of_child(parent: int) -> float:
    """In MB so far, of a process's only child. Zero before that has begun, and once it has ended."""
    try:
        return usage(int(Path(f"/proc/{parent}/task/{parent}/children").read_text())).peak_mb
    except (OSError, KeyError, ValueError):
        return 0
