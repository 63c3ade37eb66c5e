"""The CUDA path's logic, with PyTorch's CPU kernels behind a stand-in for torch.cuda."""

import contextlib
from pathlib import Path
from types import SimpleNamespace

import pytest
import torch
from torch.overrides import TorchFunctionMode

import opcost
from opcost._measure import gpu, machine, torch_timers

REPLAY_NS, KERNEL_NS = 5000, 10000


class Graph(TorchFunctionMode):
    """Counts the ops that it captures. A replay moves the GPU's clock on."""

    clock_ns = 0
    kernels = 0

    def __torch_function__(self, function, types, args=(), kwargs=None):
        self.kernels += 1
        return function(*args, **(kwargs or {}))

    def replay(self):
        Graph.clock_ns += REPLAY_NS + self.kernels * KERNEL_NS


class Event(SimpleNamespace):
    def record(self):
        self.ns = Graph.clock_ns

    def synchronize(self):
        pass

    def elapsed_time(self, end):
        return (end.ns - self.ns) / 1e6


@pytest.fixture
def timer(monkeypatch):
    stand_ins = dict.fromkeys(["set_device", "current_stream", "synchronize", "_sleep"], lambda *_: None)
    stand_ins["Stream"] = lambda: SimpleNamespace(wait_stream=lambda _: None)
    stand_ins["stream"] = contextlib.nullcontext
    stand_ins |= {"CUDAGraph": Graph, "graph": lambda graph, stream: graph, "Event": Event}
    for name, stand_in in stand_ins.items():
        monkeypatch.setattr(torch.cuda, name, stand_in)
    monkeypatch.setattr(torch_timers, "FLUSH_BYTES", 64)
    return torch_timers.CudaTimer(torch.device("cpu"))


def card(name, multiprocessors, gigabytes):
    return SimpleNamespace(
        name=name,
        multi_processor_count=multiprocessors,
        total_memory=gigabytes * 10**9,
        major=8,
        minor=9,
        L2_cache_size=1 << 25,
        max_threads_per_multi_processor=1536,
    )


def test_a_time_is_one_calls_share_of_a_replay_less_its_fixed_cost(timer):
    tensor = {"dtype": "float32", "shape": [8]}
    row = timer.time({"op": "Neg", "inputs": [tensor], "outputs": [tensor], "tf32": True})
    assert (row["warm_ns"], row["cold_ns"], row["calls"]) == (KERNEL_NS, KERNEL_NS, 30)
    assert not torch.backends.cuda.matmul.allow_tf32  # as it was before


def test_only_grouped_convolutions_disturb(timer):
    assert timer.disturbs({"op": "Conv", "attrs": {"group": 4}})
    assert not timer.disturbs({"op": "Conv", "attrs": {"group": 1}})


@pytest.mark.parametrize(
    ("found", "shipped"),
    [
        (card("NVIDIA H100 80GB HBM3", 132, 85), "h100"),
        (card("NVIDIA A100 80GB PCIe", 108, 85), "a100-pcie"),
        (card("NVIDIA A100-SXM4-40GB", 108, 42), "a100-40gb"),
        (card("NVIDIA L40", 142, 48), None),  # an L40S's sizes, with half its peaks
    ],
)
def test_it_knows_a_shipped_card(found, shipped):
    assert gpu.shipped_device(found) == shipped


def test_another_card_gets_its_peaks_from_large_ops():
    millisecond = SimpleNamespace(time=lambda record: {"warm_ns": 1e6, "cold_ns": 1e6})
    fields = gpu.datasheet(card("NVIDIA X1", 50, 16), millisecond)
    assert fields["peaks"]["matrix"]["float16"] == pytest.approx(2 * 4096**3 / 1e6 / 0.8)
    assert fields["gb_per_sec"] == pytest.approx(2 * 2**28 / 1e6 / 0.9)
    Path("x1.lua").write_text(machine.device_file(fields))
    assert opcost.estimate("net.onnx", device="x1.lua", dims={"batch": 10}).summary.rules == ["gpu"]
