"""Runs two contenders in turn, and prints the ratio of their figures with its spread."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from statistics import median

QUIET = {**os.environ, "TF_CPP_MIN_LOG_LEVEL": "3"}


@dataclass
class Sample:
    seconds: float
    megabytes: float = 0


Contender = Callable[[], Sample]


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, capture_output=True, text=True, env=QUIET, check=False)
    if done.returncode:
        raise SystemExit(f"{' '.join(words)} failed:\n{done.stderr[-2000:]}")
    return done.stdout


@cache
def peak_megabytes(*command: object) -> float:
    """From a run of its own under GNU time, which adds a millisecond. A child of Python starts with Python's memory."""
    with tempfile.NamedTemporaryFile("r") as usage:
        output_of("time", "-f", "%M", "-o", usage.name, *command)
        return int(usage.read()) * 1024 / 1e6


def run(*command: object) -> Sample:
    """The wall time and the memory of a whole process."""
    start = time.perf_counter()
    output_of(*command)
    seconds = time.perf_counter() - start
    return Sample(seconds, peak_megabytes(*command))


def duration(seconds: float) -> str:
    unit, scale = next(
        (u, s) for u, s in (("s", 1), ("ms", 1e3), ("us", 1e6), ("ns", 1e9)) if seconds * s >= 1 or s == 1e9
    )
    return f"{seconds * scale:.3g} {unit}"


def rounded(ratio: float) -> str:
    """To three significant digits, with no exponent."""
    return f"{float(f'{ratio:.3g}'):,g}"


def summary(samples: list[Sample]) -> str:
    megabytes = median(s.megabytes for s in samples)
    return duration(median(s.seconds for s in samples)) + (f", {megabytes:.0f} MB" if megabytes else "")


def compare(work: str, ours: Contender, peer_name: str, peer: Contender | None, rounds: int) -> None:
    """Prints a row of a Markdown table. The first round warms the file cache and is left out."""
    pairs = [(ours(), peer() if peer else None) for _ in range(rounds + 1)][1:]
    row = [work, summary([own for own, _ in pairs])]
    ratios = sorted(other.seconds / own.seconds for own, other in pairs if other)
    if ratios:
        row += [
            f"{peer_name}: {summary([other for _, other in pairs if other])}",
            f"{rounded(median(ratios))} ({rounded(ratios[0])} to {rounded(ratios[-1])})",
        ]
    else:
        row += [f"{peer_name}: not installed", ""]
    print("|", " | ".join(row), "|", flush=True)
