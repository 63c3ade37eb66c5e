"""What is measured: a processor, and the runtime that runs ops on it."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .timer import OpRecord, Timer

Fields = dict[str, Any]  # of a device; see docs/devices.md


@dataclass
class Machine:
    processor: str  # such as "AMD EPYC 9654, 8 threads"
    timer: Timer
    datasheet: Callable[[], Fields]  # the device that the fit starts from; it may take a few seconds to measure
    sweep: Callable[[int], list[OpRecord]]  # lists about so many ops, of sizes that suit it

    @property
    def description(self) -> str:
        return f"{self.processor}, {self.timer.name}"


def to_lua(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key} = {to_lua(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list):
        return "{ " + ", ".join(map(to_lua, value)) + " }"
    if isinstance(value, float):
        return f"{value:.6g}"
    return json.dumps(value, ensure_ascii=False)


def device_file(fields: Fields) -> str:
    lines = [f"  {name} = {to_lua(value)},\n" for name, value in fields.items() if value is not None]
    return "-- The machine as `opcost measure` found it, before any fit.\nreturn {\n" + "".join(lines) + "}\n"
