"""An NVIDIA card, as PyTorch describes it."""

from __future__ import annotations

import re
from typing import Any

import torch

from . import listings
from .machine import Fields, Machine
from .timer import OpRecord, Timer
from .torch_timers import CudaTimer

MEMORY_TOLERANCE = 0.1  # error correction and the driver take a part

# For a card with no shipped datasheet. Its peaks are taken to be this much above what large ops reach.
PRODUCT_SHARE = 0.8
BANDWIDTH_SHARE = 0.9
PRODUCT_SIDE = 4096
STREAM_BYTES = 256 << 20
AMPERE = 8  # the first compute capability with TF32 and bfloat16

MOST_MB = 512
MEMORY_PER_OP = 16  # cold calls hold several copies of an op's tensors, and unfused attention its scores


def _words(name: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", name.lower())


def _is_same_card(device: Fields, card: Any) -> bool:
    if device.get("multiprocessors") != card.multi_processor_count:
        return False
    if abs(device.get("memory_bytes", 0) / card.total_memory - 1) > MEMORY_TOLERANCE:
        return False
    with_digits = [word for word in _words(device.get("description", "")) if not word.isalpha()]
    return bool(with_digits) and with_digits[0] in _words(card.name)  # the model, such as "l40s" or "4090"


def shipped_device(card: Any) -> str | None:
    """The name of the shipped device that is this card, with fitted parameters if one has them."""

    def fitness(device: Fields) -> tuple[int, bool]:
        common_words = set(_words(device["description"])) & set(_words(card.name))
        return len(common_words), "calibrated" in device

    same = [device for device in listings.devices() if _is_same_card(device, card)]
    return str(max(same, key=fitness)["name"]) if same else None


def _record(op: str, dtype: str, shape: list[int], operands: int) -> OpRecord:
    tensor = {"dtype": dtype, "shape": shape}
    return {"op": op, "inputs": [tensor] * operands, "outputs": [tensor]}


def _peak(timer: Timer, dtype: str, tf32: bool = False) -> float:
    product = _record("MatMul", dtype, [PRODUCT_SIDE, PRODUCT_SIDE], operands=2) | {"tf32": tf32}
    flops = 2 * PRODUCT_SIDE**3
    return float(flops / timer.time(product)["warm_ns"] / PRODUCT_SHARE)


def _bandwidth(timer: Timer) -> float:
    stream = _record("Neg", "float32", [STREAM_BYTES // torch.float32.itemsize], operands=1)
    return float(2 * STREAM_BYTES / timer.time(stream)["cold_ns"] / BANDWIDTH_SHARE)


def datasheet(card: Any, timer: Timer) -> Fields:
    shipped = shipped_device(card)
    if shipped:
        return {"extends": shipped, "memory_bytes": card.total_memory}
    float32 = _peak(timer, "float32")
    matrix = {"float16": _peak(timer, "float16")}
    if card.major >= AMPERE:
        matrix |= {"bfloat16": _peak(timer, "bfloat16"), "tf32": _peak(timer, "float32", tf32=True)}
    clock_khz = getattr(card, "clock_rate", 0)  # older releases of PyTorch lack it
    return {
        "rules": "gpu",
        "compute_capability": card.major + card.minor / 10,
        "multiprocessors": card.multi_processor_count,
        "clock_mhz": clock_khz // 1000 or None,
        "gigaops": float32,
        "peaks": {"vector": {"float32": float32}, "matrix": matrix},
        "gb_per_sec": _bandwidth(timer),
        "memory_bytes": card.total_memory,
        "intermediate_bytes": card.L2_cache_size,
        "overlap": True,
        "extra": {"resident_threads": card.max_threads_per_multi_processor},
        "sources": ["Sizes: PyTorch's device properties", "Peaks and bandwidth: estimated from large ops"],
    }


def machine(name: str) -> Machine:
    device = torch.device(name)
    card = torch.cuda.get_device_properties(device)
    timer = CudaTimer(device)
    max_mb = min(card.total_memory // MEMORY_PER_OP // 10**6, MOST_MB)
    return Machine(
        processor=card.name,
        timer=timer,
        datasheet=lambda: datasheet(card, timer),
        sweep=lambda count: listings.sweep(count, ["float32", "float16"], max_mb),
    )
