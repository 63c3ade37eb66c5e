"""What the commands `records` and `devices` list."""

from __future__ import annotations

import json

from .._session import Session
from .machine import Fields
from .timer import OpRecord


def _output_of(command: str, *words: str) -> str:
    session = Session()
    session.text("run", command, *words)
    return session.text("write")


def sweep(count: int, dtypes: list[str], max_mb: int) -> list[OpRecord]:
    words = [f"--count={count}", f"--max-mb={max_mb}", *(f"--dtype={dtype}" for dtype in dtypes)]
    return [json.loads(line) for line in _output_of("records", *words).splitlines()]


def devices() -> list[Fields]:
    return list(json.loads(_output_of("devices", "--format=json")))
