"""The keywords of each function, for type checkers and editors.

An option that the command gains works as a keyword at once. Its line here gives it a type.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict

Path = str | os.PathLike[str]
Paths = Path | Sequence[Path]
Names = str | Sequence[str]
WhatIf = Names | Mapping[str, Any]  # "adamw", or {"optimizer": "adamw", ...}; lists are for a sweep


class _Shared(TypedDict, total=False):
    rules: Paths | None
    overlap: bool | None
    inputs: Mapping[str, str | Sequence[int | str]] | None
    values: Mapping[str, float | Sequence[float]] | None
    fetch: Names | None
    donate: Names | None
    rewrites: Paths | None
    precision: WhatIf | None
    train: WhatIf | None
    parallel: WhatIf | None
    signature: str | None
    tag: Names | None


class _OnePoint(_Shared, total=False):
    device: Path | None
    params: Mapping[str, float] | None
    dims: Mapping[str, int | str] | None


class Selection(TypedDict, total=False):
    sort: str | None
    top: int | None
    filter: Names | None
    marked: bool
    critical_path: bool


class Listing(Selection, total=False):
    group: str | None
    depth: int | None
    fold: bool | None
    verbose: bool
    live_at_peak: bool


class Side(_OnePoint, total=False):
    measured: Paths | None


class Estimate(Side, Listing, total=False):
    pass


class Sweep(_Shared, total=False):
    device: Paths | None
    params: Mapping[str, float | str | Iterable[float]] | None
    dims: Mapping[str, int | str | Iterable[int]] | None
    per: Names | None
    sum: str | None
    largest: str | None
    deadline: str | None
    quiet: bool


class Generate(_OnePoint, total=False):
    prompt: int | None
    tokens: int | None
    batch: int | None
    quiet: bool


class Diff(Side, total=False):
    fail_above: Names | Mapping[str, str] | None
    top: int | None
    verbose: bool


class _Measurements(_OnePoint, total=False):
    model: Any  # whatever `estimate` takes without arguments, or a list of those
    models: Paths | None


class Score(_Measurements, total=False):
    worst: int | None


class Fit(_Measurements, total=False):
    only: Names | None
    fix: Names | None
    folds: int | None
    rounds: int | None
    model_weight: float | None
    output: Path | None
    source: str | None
    predictions: Path | None
    quiet: bool
