"""Which runtime and processor to measure. Only the chosen runtime is imported."""

from __future__ import annotations

import re
from importlib.util import find_spec

from .._errors import Error, UsageError
from . import cpu
from .machine import Machine

PACKAGES = {"onnxruntime": ["onnxruntime", "onnx"], "pytorch": ["torch"]}  # that each runtime needs


def _is_installed(runtime: str) -> bool:
    return all(map(find_spec, PACKAGES[runtime]))


def _gpu_count() -> int:
    if not _is_installed("pytorch"):
        return 0
    import torch

    return int(torch.cuda.device_count()) if torch.version.cuda else 0  # AMD's cards go by "cuda" too


def _default_processor(runtime: str | None, threads: int | None) -> str:
    if runtime == "onnxruntime" or threads or _gpu_count() == 0:
        return "cpu"
    return "cuda"


def _cpu_runtime(asked: str | None) -> str:
    candidates = [asked] if asked else list(PACKAGES)
    for runtime in candidates:
        if _is_installed(runtime):
            return runtime
    commands = " or ".join(f"`pip install {' '.join(PACKAGES[runtime])}`" for runtime in candidates)
    raise Error(f"measuring needs a runtime: {commands}")


def choose(runtime: str | None, on: str | None, threads: int | None) -> Machine:
    """By default a GPU if PyTorch has one; else the CPU, with onnxruntime if it is installed."""
    if runtime is not None and runtime not in PACKAGES:
        raise UsageError(f"unknown runtime '{runtime}'; there are {', '.join(PACKAGES)}")
    if threads is not None and threads < 1:
        raise UsageError(f"--threads: expected a whole number above 0, got '{threads}'")
    on = on or _default_processor(runtime, threads)
    if on == "cpu":
        return cpu.machine(_cpu_runtime(runtime), threads)

    match = re.fullmatch(r"cuda(?::(\d+))?", on)
    if not match:
        raise UsageError(f"expected cpu, cuda or cuda:N, got '{on}'")
    if runtime == "onnxruntime" or threads:
        raise UsageError("onnxruntime and --threads are for the CPU; a GPU is measured with PyTorch")
    index = int(match[1] or 0)
    if index >= _gpu_count():
        raise Error(f"PyTorch finds no NVIDIA GPU {on} here; try cpu")
    from . import gpu

    return gpu.machine(f"cuda:{index}")
