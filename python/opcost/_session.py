"""A Lua state that runs a command and keeps its result. The methods are those of lua/opcost/cli/session.lua."""

import json
import os
import threading
import weakref
from ctypes import c_bool
from queue import SimpleQueue
from typing import Any

from . import _library
from ._errors import Error, UsageError
from ._records import Record

_DONE = 0
_BAD_USAGE = 2


class Session:
    """Any thread may call it, and calls take turns. Different sessions run at the same time."""

    def __init__(self) -> None:
        self._handle = _library.open_session()
        self._lock = threading.Lock()
        closer = weakref.finalize(self, _library.close_session, self._handle)
        # At exit, a cancelled call may still be running.
        closer.atexit = False  # type: ignore[misc, unused-ignore]

    def __reduce__(self) -> Any:
        raise TypeError("a result cannot be pickled or copied; its totals and rows can, and so can its text('json')")

    def text(self, method: str, *arguments: str | bytes) -> str:
        status, result = self._call_in_thread([os.fsencode(word) for word in (method, *arguments)])
        text = result.decode(errors="replace")
        if status == _BAD_USAGE:
            raise UsageError(text)
        if status != _DONE:
            raise Error(text)
        return text

    def json(self, method: str, *arguments: str) -> Any:
        return json.loads(self.text(method, *arguments), object_hook=Record)

    def _call_in_thread(self, words: list[bytes]) -> tuple[int, bytes]:
        """Python handles no signal during a C call, so another thread makes it and this one waits."""
        cancelled = c_bool(False)
        outcomes: SimpleQueue[tuple[int, bytes] | Exception] = SimpleQueue()

        def call() -> None:
            try:
                with self._lock:
                    outcomes.put(_library.call(self._handle, words, cancelled))
            except Exception as error:  # noqa: BLE001, since the caller raises it
                outcomes.put(error)

        try:
            threading.Thread(target=call, name="opcost", daemon=True).start()
            outcome = outcomes.get()
        finally:
            cancelled.value = True  # after Ctrl-C, this ends the call
        if isinstance(outcome, Exception):
            raise outcome
        return outcome
