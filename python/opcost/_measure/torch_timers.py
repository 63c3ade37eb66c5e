"""Times op records with PyTorch's eager kernels, on a CPU or in a CUDA graph."""

from __future__ import annotations

import contextlib
import statistics
from collections.abc import Callable, Iterator
from typing import Any

import torch

from . import torch_ops
from .cpu_clock import PASSES, CpuClock
from .timer import OpRecord, Timing, Unsupported, Work, calls_per_batch, require_known_shapes, with_times

REPLAYS = 7
LEAST_CALLS = 2  # in a graph
COLD_BYTES = 2 << 30  # the most that the cold calls' buffers may take together
FLUSH_BYTES = 256 << 20  # twice the largest L2 cache of today's GPUs
HEAD_START_CYCLES = 400_000  # the GPU waits so long before a replay, while the host queues it
LONG_GRAPH = 33  # tiny kernels
BASELINE_REPLAYS = 51

Replay = Callable[[], float]  # runs a captured graph, and returns its nanoseconds


@contextlib.contextmanager
def _running(record: OpRecord) -> Iterator[None]:
    """Whatever PyTorch refuses in here is an unsupported record."""
    try:
        require_known_shapes(record)
        with torch.inference_mode():
            yield
    except (RuntimeError, TypeError, ValueError, LookupError) as problem:
        raise Unsupported(problem) from problem


@contextlib.contextmanager
def _changed(settings: Any, name: str, value: Any) -> Iterator[None]:
    original = getattr(settings, name)
    setattr(settings, name, value)
    try:
        yield
    finally:
        setattr(settings, name, original)


class TorchCpuTimer:
    """Its times include PyTorch's dispatch, as a model's do."""

    passes = PASSES

    def __init__(self, clock: CpuClock, threads: int) -> None:
        self.name = f"PyTorch {torch.__version__}"
        self._clock = clock
        self._threads = threads
        self._tiny = torch.zeros(1)

    def time(self, record: OpRecord) -> OpRecord:
        users_threads = torch.get_num_threads()
        torch.set_num_threads(self._threads)
        try:
            with _running(record):
                call = torch_ops.build(record)
                inputs = torch_ops.random_inputs(record, torch.device("cpu"))
                return self._clock.time(record, lambda: call(*inputs), self._tiny.neg)
        finally:
            torch.set_num_threads(users_threads)

    def disturbs(self, record: OpRecord) -> bool:
        return False


def _median_of(replay: Replay, calls: int, before: Work = lambda: None) -> Timing:
    times = []
    for _ in range(REPLAYS):
        before()
        times.append(max(replay() / calls, 1))
    low, median, high = statistics.quantiles(times, n=4)
    return Timing(median, (high - low) / median)


class CudaTimer:
    """A time is the median for one call, over replays of a CUDA graph of many calls, less the cost of a replay.

    Warm calls reuse their buffers. Cold calls each have their own, and the cache is flushed before each replay.
    """

    passes = 1

    def __init__(self, device: torch.device) -> None:
        self.name = f"PyTorch {torch.__version__}"
        self._device = device
        torch.cuda.set_device(device.index or 0)
        self._stream = torch.cuda.Stream()
        self._ballast = torch.zeros(FLUSH_BYTES // torch.float32.itemsize, dtype=torch.float32, device=device)
        self._replay_ns = 0.0
        self._replay_ns = self._cost_of_a_replay()

    def time(self, record: OpRecord) -> OpRecord:
        with (
            _running(record),
            _changed(torch.backends.cudnn, "benchmark", False),
            _changed(torch.backends.cudnn, "allow_tf32", record.get("tf32", True)),
            _changed(torch.backends.cuda.matmul, "allow_tf32", record.get("tf32", False)),
        ):
            return self._time(record)

    def disturbs(self, record: OpRecord) -> bool:
        """After a graph with a grouped convolution has been replayed, every later kernel of the process is slower."""
        return bool(record["op"].startswith("Conv") and torch_ops.attr(record, "group", 1) > 1)

    def _time(self, record: OpRecord) -> OpRecord:
        call = torch_ops.build(record)
        inputs = torch_ops.random_inputs(record, self._device)
        once_ns = self._capture(lambda: call(*inputs))()
        most_calls = COLD_BYTES // max(torch_ops.size_in_bytes(record), 1)
        calls = max(min(calls_per_batch(once_ns), most_calls), LEAST_CALLS)
        rotation = [inputs] + [torch_ops.random_inputs(record, self._device) for _ in range(calls - 1)]

        def warm_calls() -> None:
            for _ in range(calls):
                call(*inputs)  # The result is dropped, so the next call gets its buffer.

        def cold_calls() -> list[Any]:
            return [call(*fresh) for fresh in rotation]

        warm = _median_of(self._capture(warm_calls), calls)
        # Reading the ballast leaves no dirty lines for the timed calls to write back.
        cold = _median_of(self._capture(cold_calls), calls, before=self._ballast.sum)
        return with_times(record, warm, cold, calls)

    def _cost_of_a_replay(self) -> float:
        """Where the line through a graph of one tiny kernel and a graph of many meets 0."""
        tiny = torch.zeros(1, device=self._device)

        def graph_ns(kernels: int) -> float:
            replay = self._capture(lambda: [tiny.add_(1) for _ in range(kernels)])
            return statistics.median(replay() for _ in range(BASELINE_REPLAYS))

        short_ns = graph_ns(1)
        kernel_ns = (graph_ns(LONG_GRAPH) - short_ns) / (LONG_GRAPH - 1)
        return max(short_ns - kernel_ns, 0.0)

    def _capture(self, work: Work) -> Replay:
        # Libraries choose kernels and allocate workspaces on first use, which a capture forbids.
        self._stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._stream):
            work()
        torch.cuda.synchronize()
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph, stream=self._stream):
            work()
        graph.replay()
        start = torch.cuda.Event(enable_timing=True)
        end = torch.cuda.Event(enable_timing=True)

        def replay() -> float:
            torch.cuda._sleep(HEAD_START_CYCLES)
            start.record()
            graph.replay()
            end.record()
            end.synchronize()
            return float(start.elapsed_time(end)) * 1e6 - self._replay_ns

        return replay
