"""What `sweep`, `generate`, `diff`, `score` and `fit` return."""

from __future__ import annotations

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _options
from ._errors import warn
from ._notebook import Preformatted, framed
from ._records import Record, frame_of
from ._session import Session

if TYPE_CHECKING:
    import pandas

    from ._keywords import Path


class Result(Preformatted):
    """Its attributes are the fields of the command's JSON, and it prints as the command's table."""

    def __init__(self, session: Session, command: str, line: list[str]) -> None:
        self._session = session
        self._command = command
        outcome = session.json("run", command, *line)
        if "failure" in outcome:
            warn(outcome.failure)
        self.notes: list[str] = outcome.notes
        self._fields: Record = session.json("write", "--format=json")

    def text(self, format: str = "table") -> str:
        """What the command prints: "table", "json" or "csv", and for a sweep "html"."""
        return self._session.text("write", f"--format={format}")

    def to_pandas(self) -> pandas.DataFrame:
        """The rows and columns of the command's CSV."""
        import pandas

        return pandas.read_csv(io.StringIO(self.text("csv")), keep_default_na=False, na_values=[""])

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._fields, name)

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._fields]

    def __repr__(self) -> str:
        return self.text().rstrip()


class _Savable(Result):
    def save(self, path: Path, format: str | None = None) -> None:
        """Writes the file whole or not at all. The format is that of its extension, or else "table"."""
        self._session.text("write", *_options.words(self._command, {"output": path, "format": format}))


class Sweep(_Savable):
    points: list[Record]  # each has device, dims, params, totals and fits; one that failed has error

    def _repr_html_(self) -> str:
        return framed(self.text("html"))


class Generation(_Savable):
    first_token_ns: int
    later_token_ns: float  # the mean
    tokens_per_second: float
    totals: Record


class Diff(_Savable):
    old: Record
    new: Record
    totals: list[Record]  # each change has name, old, new and change
    ops: list[Record]
    nodes: list[Record]


class Score(_Savable):
    """It has `ops`, `models` or both: the errors of each kind of measurement that there was."""


class Fit(Result):
    params: list[Record]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each parameter."""
        return frame_of(self.params)
