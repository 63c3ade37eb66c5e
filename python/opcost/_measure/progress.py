"""Messages and a progress bar on standard error."""

from __future__ import annotations

import sys
from time import monotonic

WIDTH = 30  # characters of the bar
LOG_STEPS = 10  # where the output is no terminal, the bar is a line for each


class Progress:
    def __init__(self, quiet: bool = False) -> None:
        self._quiet = quiet
        self._redraws = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._line_is_open = False
        self.start(0, 0)

    def say(self, text: str) -> None:
        self.close()
        if not self._quiet:
            print(text, file=sys.stderr, flush=True)

    def start(self, timings: int, seconds: float) -> None:
        """The work ends after about so many timings or so much time, whichever comes first."""
        self._timings = timings
        self._seconds = seconds
        self._done = 0
        self._step = 0
        self._started_at = monotonic()

    def advance(self) -> None:
        self._done += 1
        by_count = self._done / self._timings if self._timings else 0
        by_time = (monotonic() - self._started_at) / self._seconds
        self._show(min(max(by_count, by_time), 0.99))

    def finish(self) -> None:
        if self._done:
            self._show(1)

    def close(self) -> None:
        if self._line_is_open:
            print(file=sys.stderr)
            self._line_is_open = False

    def _show(self, share: float) -> None:
        step = int(share * (100 if self._redraws else LOG_STEPS))
        if self._quiet or step <= self._step:
            return
        self._step = step
        bar = "#" * int(share * WIDTH)
        line = f"[{bar:<{WIDTH}}] {share:4.0%}  {self._done:,} timings in {monotonic() - self._started_at:.0f} s"
        if self._redraws:
            print("\r" + line, end="", file=sys.stderr, flush=True)
            self._line_is_open = True
        else:
            self.say(line)
