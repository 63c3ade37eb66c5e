"""`opcost measure`: from the machine that it runs on to a fitted device."""

from __future__ import annotations

import math
import os
from pathlib import Path
from typing import TYPE_CHECKING

from .._commands import fit
from .._errors import Error, UsageError, warn
from .._results import Fit
from .campaign import NOISY_SPREAD, Campaign, is_noisy
from .choice import choose
from .files import check_output, read_records, write_whole
from .machine import Machine, device_file, to_lua
from .progress import Progress
from .timer import OpRecord

if TYPE_CHECKING:
    from .. import _keywords

DEFAULT_MINUTES = 5
MOST_MINUTES = 120
OPS_PER_MINUTE = 500  # are listed; a slower machine times fewer
LEAST_ROWS = 20  # for a fit
NOISY_SHARE = 0.05  # of the rows; a few are noisy on any machine


def _earlier_rows(path: Path, machine: Machine) -> list[OpRecord]:
    rows = read_records(path) if path.exists() else []
    for row in rows:
        other = row.get("machine", "another machine")
        if other != machine.description:
            raise Error(f"{path} has times of {other}, not of {machine.description}; delete it, or name another output")
    return rows


def _warn_of_noise(rows: list[OpRecord], path: Path) -> None:
    noisy = sum(map(is_noisy, rows))
    if noisy > NOISY_SHARE * len(rows):
        warn(
            f"{noisy:,} of the {len(rows):,} rows of {path} are noisy: their repeats differ by more than"
            f" {NOISY_SPREAD:.0%}. Run this again when the machine is idle, and it times them again."
        )


def _write_datasheet(path: Path, machine: Machine) -> None:
    """A file that describes this machine already stays, with any corrections that were made to it."""
    if path.is_file() and to_lua(machine.description) in path.read_text("utf-8", "replace"):
        return
    write_whole(path, device_file({"description": machine.description} | machine.datasheet()))


def measure(
    output: _keywords.Path,
    *,
    runtime: str | None = None,
    on: str | None = None,
    threads: int | None = None,
    minutes: float = DEFAULT_MINUTES,
    records: _keywords.Path | None = None,
    quiet: bool = False,
) -> Fit:
    """Times ops on this machine, fits the rules to them, and writes the device `output`, such as "mine.lua".

    `runtime` is "onnxruntime" or "pytorch", and `on` is "cpu", "cuda" or "cuda:N". By default it is a GPU if PyTorch
    has one. `threads` is by default one for each core. `records` is a file of ops to time before the built-in ones.

    The times stay in mine.times.jsonl, also after Ctrl-C, and another call goes on from them.
    """
    if not 0 <= minutes <= MOST_MINUTES:
        raise UsageError(f"--minutes: expected a number from 0 to {MOST_MINUTES}, got '{minutes:g}'")
    device_path = Path(output)
    check_output(device_path)
    times_path = device_path.with_suffix(".times.jsonl")
    datasheet_path = device_path.with_suffix(".machine.lua")
    wanted = read_records(Path(records)) if records else []

    machine = choose(runtime, on, threads)
    progress = Progress(quiet)
    campaign = Campaign(machine.timer, times_path, progress, _earlier_rows(times_path, machine))
    if minutes > 0:
        progress.say(f"Measuring {machine.description}, for up to {minutes:g} min. The times go to {times_path}.")
        wanted += machine.sweep(math.ceil(OPS_PER_MINUTE * minutes))
        campaign.run([record | {"machine": machine.description} for record in wanted], seconds=60 * minutes)
    if len(campaign.rows) < LEAST_ROWS:
        raise Error(f"only {len(campaign.rows)} ops have been timed, and a fit needs {LEAST_ROWS}; give more --minutes")
    _warn_of_noise(campaign.rows, times_path)

    _write_datasheet(datasheet_path, machine)
    progress.say(f"Fitting to {len(campaign.rows):,} ops.")
    start = os.path.relpath(datasheet_path)  # so that the two devices can move together
    return fit(times_path, device=start, output=device_path, quiet=quiet)
