"""Times calls on a CPU. Other programs can only add to a time, so it is the least of several."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from .timer import OpRecord, Timing, Work, calls_per_batch, with_times

PASSES = 2
WARM_REPEATS = 3
COLD_REPEATS = 2
BANDWIDTH_REPEATS = 20
FLUSH_CACHE_SIZES = 3  # reading this many times a cache's size leaves nothing else in it
LEAST_BALLAST_BYTES = 64 << 20

_memchr = ctypes.CDLL(None).memchr  # reads at the memory's full speed, and without the GIL
_memchr.argtypes = [ctypes.c_void_p, ctypes.c_int, ctypes.c_size_t]


def least_of(times: list[float]) -> Timing:
    """A minimum can be trusted as far as another repeat came close to it."""
    least, second, *_ = sorted(max(ns, 1) for ns in times)
    return Timing(least, second / least - 1)


class CpuClock:
    def __init__(self, threads: int, cache_bytes: int) -> None:
        # One thread's processor time leaves out its waits for a core. The wall clock is the only one for several.
        self.now: Callable[[], int] = time.thread_time_ns if threads == 1 else time.perf_counter_ns
        ballast_bytes = max(FLUSH_CACHE_SIZES * cache_bytes, LEAST_BALLAST_BYTES)
        self._ballast = [b"\1" * (ballast_bytes // threads) for _ in range(threads)]
        self._readers = ThreadPoolExecutor(threads) if threads > 1 else None

    def flush(self) -> None:
        """Empties the caches. Reading leaves no dirty lines for the timed call to write back."""
        each = self._readers.map if self._readers else map
        list(each(lambda part: _memchr(part, 0, len(part)), self._ballast))

    def gb_per_sec(self) -> float:
        """How fast the threads read main memory."""
        ns = min(self.once(self.flush) for _ in range(BANDWIDTH_REPEATS))
        return sum(map(len, self._ballast)) / ns

    def once(self, work: Work, calls: int = 1) -> float:
        """The nanoseconds of one call, as the mean of a batch."""
        start = self.now()
        for _ in range(calls):
            work()
        return (self.now() - start) / calls

    def time(self, record: OpRecord, call: Work, tiny_call: Work) -> OpRecord:
        """`tiny_call` runs a tiny op. After a flush, it brings the runtime's own code back into the cache."""
        call()  # The first call chooses kernels and allocates.
        calls = calls_per_batch(self.once(call))
        warm = [self.once(call, calls) for _ in range(WARM_REPEATS)]
        cold = []
        for _ in range(COLD_REPEATS):
            self.flush()
            self.once(tiny_call)
            cold.append(self.once(call))
        return with_times(record, least_of(warm), least_of(cold), calls)
