"""`opcost measure` on the command line. Its options and its help are in lua/opcost/cli/commands/measure.lua."""

from __future__ import annotations

import sys
import warnings

from .._errors import Error, UsageError
from .._session import Session
from . import measure

BAD_INPUT, BAD_USAGE, INTERRUPTED = 1, 2, 130  # exit statuses


def _complain(message: object, *_: object) -> None:
    print(f"opcost: {message}", file=sys.stderr)


def main(words: list[str]) -> int:
    warnings.showwarning = _complain  # type: ignore[assignment]
    try:
        options = dict(Session().json("arguments", "measure", *words))
        if "output" not in options:
            raise UsageError("name the device to write, as in: opcost measure -o mine.lua")
        print(measure(**options))
    except Error as problem:
        _complain(problem)
        return BAD_USAGE if isinstance(problem, UsageError) else BAD_INPUT
    except KeyboardInterrupt:
        _complain("stopped; the times so far are kept, and the same command goes on from them")
        return INTERRUPTED
    return 0
