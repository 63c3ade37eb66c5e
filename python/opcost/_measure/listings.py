"""What the commands `records` and `devices` list."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path

from .._session import Session
from .machine import Fields
from .timer import OpRecord


def _output_of(command: str, *words: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "listing")
        Session().text("run", command, *words, f"--output={path}")
        return path.read_text()


def sweep(count: int, dtypes: list[str], max_mb: int) -> list[OpRecord]:
    words = [f"--count={count}", f"--max-mb={max_mb}", *(f"--dtype={dtype}" for dtype in dtypes)]
    return [json.loads(line) for line in _output_of("records", *words).splitlines()]


def devices() -> list[Fields]:
    return list(json.loads(_output_of("devices", "--format=json")))
