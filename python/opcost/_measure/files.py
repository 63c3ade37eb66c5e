"""Files of op records, with times or without."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from pathlib import Path

from .._errors import Error
from .timer import OpRecord


def check_output(path: Path) -> None:
    """Fails before the long part."""
    if path.is_dir():
        raise Error(f"{path}: is a folder")
    if not os.access(path.parent, os.W_OK):
        raise Error(f"{path}: its folder is missing or cannot be written")


def write_whole(path: Path, text: str) -> None:
    """Replaces the file whole or not at all."""
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        partial.write_text(text, "utf-8")
        partial.replace(path)
    except OSError as problem:
        raise Error(f"{path}: cannot be written: {problem.strerror}") from problem
    finally:
        if partial.exists():
            partial.unlink()


def write_records(path: Path, records: Iterable[OpRecord]) -> None:
    write_whole(path, "".join(json.dumps(record, separators=(",", ":")) + "\n" for record in records))


def _parse(line: bytes) -> OpRecord:
    record = json.loads(line)
    if not (isinstance(record, dict) and {"op", "inputs", "outputs"} <= record.keys()):
        raise ValueError("expected op, inputs and outputs")
    return record


def read_records(path: Path) -> list[OpRecord]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as problem:
        raise Error(f"{path}: {problem.strerror}") from problem
    records = []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                records.append(_parse(line))
        except ValueError as problem:
            raise Error(f"{path}:{number}: not an op record: {problem}") from problem
    return records
