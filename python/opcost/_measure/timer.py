"""What the runtimes' timers have in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol

OpRecord = dict[str, Any]  # see docs/formats.md
Work = Callable[[], Any]

BATCH_NS = 300_000  # calls are timed together for about this long, to dwarf the clock's resolution
MOST_CALLS = 64


class Unsupported(Exception):
    """The runtime cannot run this op record."""


@dataclass
class Timing:
    ns: float
    spread: float  # how far the repeats disagree, as a share of the time


class Timer(Protocol):
    name: str  # the runtime and its version
    passes: int  # how often every record is timed, at different moments

    def time(self, record: OpRecord) -> OpRecord:
        """Returns the record with its times, or raises Unsupported."""

    def disturbs(self, record: OpRecord) -> bool:
        """Whether ops that are timed after this one come out slower."""


def calls_per_batch(once_ns: float) -> int:
    wanted = round(BATCH_NS / max(once_ns, 1))
    return min(max(wanted, 1), MOST_CALLS)


def with_times(record: OpRecord, warm: Timing, cold: Timing, calls: int) -> OpRecord:
    return record | {
        "warm_ns": max(round(warm.ns), 1),
        "cold_ns": max(round(cold.ns), 1),
        "spread": round(max(warm.spread, cold.spread), 4),
        "calls": calls,
    }


def is_present(tensor: OpRecord | None) -> bool:
    return bool(tensor and "dtype" in tensor)


def require_known_shapes(record: OpRecord) -> None:
    for tensor in filter(is_present, record["inputs"] + record["outputs"]):
        shape = tensor.get("shape")
        if shape is None or any(dim is None or dim < 0 for dim in shape):
            raise Unsupported("an unknown dim")


def index_limit(record: OpRecord) -> int:
    """Random integer inputs stay below this."""
    if record["op"] != "Gather":
        return 2
    axis = record.get("attrs", {}).get("axis", 0)
    return int(record["inputs"][0]["shape"][axis])


def least_value(record: OpRecord) -> float:
    """Random float inputs lie between this and 1. Log, Sqrt and a variance want positive numbers."""
    if record["op"] in ("Attention", "Conv", "ConvTranspose", "Gemm", "MatMul"):
        return -1
    return 0.5
