"""Times many op records within a time limit, and keeps the times in a file as it goes.

A machine can be slow for seconds on end, which all the repeats of one timing then share. So a row that is not yet
confirmed is timed again in a later pass, and keeps its least times.
"""

from __future__ import annotations

import json
from collections import Counter
from pathlib import Path
from time import monotonic

from .files import write_records
from .progress import Progress
from .timer import OpRecord, Timer, Unsupported

NOISY_SPREAD = 0.1
MOST_PASSES = 5
PLANNED_SHARE = 0.8  # of the time is for the passes that every row gets; the rest is for noisy rows
SAVE_SECONDS = 10  # a process that is killed loses no more than this


def is_noisy(row: OpRecord) -> bool:
    return bool(row.get("spread", 0) > NOISY_SPREAD)


def _identity(record: OpRecord) -> str:
    return json.dumps([record["op"], record.get("attrs"), record["inputs"]], sort_keys=True)


def _merged(earlier: OpRecord, later: OpRecord) -> OpRecord:
    """Its spread is the gap between the two best passes."""
    least, other = sorted([earlier["warm_ns"], later["warm_ns"]])
    spread = other / least - 1
    passes = earlier.get("passes", 1)
    if passes > 1 and least == earlier["warm_ns"]:
        spread = min(spread, earlier["spread"])
    cold_ns = min(earlier["cold_ns"], later["cold_ns"])
    return later | {"warm_ns": least, "cold_ns": cold_ns, "spread": round(spread, 4), "passes": passes + 1}


class Campaign:
    """`rows` are the timed records, and start as those of an earlier run."""

    def __init__(self, timer: Timer, path: Path, progress: Progress, rows: list[OpRecord] | None = None) -> None:
        self.rows = rows or []
        self._timer = timer
        self._path = path
        self._progress = progress
        self._skipped = Counter[str]()
        self._saved_at = monotonic()

    def run(self, records: list[OpRecord], seconds: float) -> None:
        """Times the records that have no row yet. Those that disturb others come last, in their share of the time."""
        done = set(map(_identity, self.rows))
        waiting = [record for record in records if _identity(record) not in done]
        disturbing_share = sum(map(self._timer.disturbs, records)) / max(len(records), 1)
        self._progress.start(len(waiting) * self._timer.passes, seconds)
        try:
            self._stage(waiting, seconds * (1 - disturbing_share), disturbs=False)
            self._stage(waiting, seconds * disturbing_share, disturbs=True)
            self._progress.finish()
        finally:
            self._progress.close()
            self._save()
        for reason, count in self._skipped.most_common():
            self._progress.say(f"skipped {count} x {reason}")

    def _stage(self, records: list[OpRecord], seconds: float, disturbs: bool) -> None:
        start = monotonic()
        first_pass_end = start + seconds * PLANNED_SHARE / self._timer.passes
        for record in records:
            if self._timer.disturbs(record) != disturbs or monotonic() >= first_pass_end:
                continue
            if row := self._time(record):
                self.rows.append(row)
        for _ in range(MOST_PASSES - 1):
            for index, row in enumerate(self.rows):
                if self._timer.disturbs(row) != disturbs or self._is_confirmed(row) or monotonic() >= start + seconds:
                    continue
                if again := self._time(row):
                    self.rows[index] = _merged(row, again)

    def _is_confirmed(self, row: OpRecord) -> bool:
        return row.get("passes", 1) >= self._timer.passes and not is_noisy(row)

    def _time(self, record: OpRecord) -> OpRecord | None:
        if monotonic() - self._saved_at > SAVE_SECONDS:
            self._save()
        try:
            row = self._timer.time(record) | {"passes": 1}
        except Unsupported as problem:
            first_line = str(problem).partition("\n")[0]
            self._skipped[f"{record['op']}: {first_line}"] += 1
            row = None
        self._progress.advance()
        return row

    def _save(self) -> None:
        if self.rows:
            write_records(self._path, self.rows)
        self._saved_at = monotonic()
