"""This machine's CPU, as Linux describes it."""

from __future__ import annotations

import math
import os
import platform
from dataclasses import dataclass
from pathlib import Path

from . import listings
from .cpu_clock import CpuClock
from .machine import Fields, Machine
from .timer import OpRecord

# Used where the system does not say, as on many ARM servers. The fit corrects the clock.
ASSUMED_MHZ = 2500
ASSUMED_CORE_CACHE_BYTES = 1 << 20

VECTOR_BYTES = {"avx512f": 64, "avx": 32}  # by CPU flag, widest first
LEAST_VECTOR_BYTES = 16  # SSE and NEON
FLOPS_PER_LANE = 4  # in a cycle: two units that each do a multiply-add
FLOAT32_BYTES = 4

MB_PER_THREAD = 16  # the sweep's largest op then takes about a tenth of a second
MOST_MB = 256


@dataclass
class Cpu:
    model: str
    cores: int  # that this process may use; two hardware threads of a core are one
    mhz: int
    vector_bytes: int
    core_cache_bytes: int  # one core's L2
    last_cache_bytes: int  # one instance of the last level
    last_caches: int  # how many instances the cores have


def _read(path: Path) -> str:
    return path.read_text().strip() if path.is_file() else ""


def _first_processor(cpuinfo: str) -> dict[str, str]:
    first = cpuinfo.partition("\n\n")[0]
    pairs = (line.partition(":") for line in first.splitlines())
    return {key.strip(): value.strip() for key, _, value in pairs}


def _caches(folder: Path) -> dict[int, Path]:
    """The folders that describe a processor's data caches, by level."""
    caches = (cache for cache in folder.glob("cache/index*") if _read(cache / "size"))
    return {int(_read(cache / "level")): cache for cache in caches if _read(cache / "type") != "Instruction"}


def _size_in_bytes(cache: Path | None) -> int:
    if cache is None:
        return ASSUMED_CORE_CACHE_BYTES
    return int(_read(cache / "size").removesuffix("K")) << 10


def _mhz(folder: Path, info: dict[str, str]) -> int:
    khz = _read(folder / "cpufreq/cpuinfo_max_freq")
    if khz.isdigit():
        return int(khz) // 1000
    return round(float(info.get("cpu MHz", 0))) or ASSUMED_MHZ


def detect(root: Path = Path("/"), processors: set[int] | None = None) -> Cpu:
    """`processors` are the numbers of those that may be used; by default, this process's."""
    numbers = sorted(processors or os.sched_getaffinity(0))
    folders = [root / f"sys/devices/system/cpu/cpu{number}" for number in numbers]
    info = _first_processor(_read(root / "proc/cpuinfo"))
    flags = info.get("flags", "").split()
    caches = _caches(folders[0])
    last_cache = caches.get(max(caches, default=0))

    def distinct(file: str) -> int:
        return len({_read(folder / file) or folder.name for folder in folders})

    return Cpu(
        model=info.get("model name") or f"{platform.machine()} CPU",
        cores=distinct("topology/thread_siblings_list"),
        mhz=_mhz(folders[0], info),
        vector_bytes=next((size for flag, size in VECTOR_BYTES.items() if flag in flags), LEAST_VECTOR_BYTES),
        core_cache_bytes=_size_in_bytes(caches.get(2)),
        last_cache_bytes=_size_in_bytes(last_cache),
        last_caches=distinct(f"cache/{last_cache.name}/shared_cpu_list") if last_cache else 1,
    )


def cache_bytes(cpu: Cpu, threads: int) -> int:
    """How much of the last level so many threads reach."""
    instances = math.ceil(cpu.last_caches * min(threads / cpu.cores, 1))
    return instances * cpu.last_cache_bytes


def datasheet(cpu: Cpu, threads: int, gb_per_sec: float) -> Fields:
    """A device of only the cores that the threads use."""
    cores = min(threads, cpu.cores)
    lanes = cpu.vector_bytes // FLOAT32_BYTES
    gigaops = cores * cpu.mhz / 1000 * lanes * FLOPS_PER_LANE
    return {
        "rules": "cpu",
        "multiprocessors": cores,
        "clock_mhz": cpu.mhz,
        "gigaops": gigaops,
        "peaks": {"vector": {"float64": gigaops / 2, "float32": gigaops}},
        "gb_per_sec": gb_per_sec,
        "memory_bytes": os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"),
        "intermediate_bytes": cache_bytes(cpu, threads),
        "overlap": True,
        "extra": {"vector_bytes": cpu.vector_bytes, "core_cache_bytes": cpu.core_cache_bytes},
        "sources": ["Cores, clock and caches: Linux", "Peaks: two multiply-add units a core", "Bandwidth: measured"],
    }


def machine(runtime: str, threads: int | None) -> Machine:
    cpu = detect()
    used = threads or cpu.cores
    processor = f"{cpu.model}, {used} thread{'' if used == 1 else 's'}"
    clock = CpuClock(used, cache_bytes(cpu, used))

    def figures() -> Fields:
        return datasheet(cpu, used, clock.gb_per_sec())

    def sweep(count: int) -> list[OpRecord]:
        return listings.sweep(count, ["float32"], max_mb=min(MB_PER_THREAD * used, MOST_MB))

    if runtime == "onnxruntime":
        from .onnxruntime_timer import OnnxruntimeTimer, with_fused_ops

        return Machine(processor, OnnxruntimeTimer(clock, used), figures, lambda count: with_fused_ops(sweep(count)))

    from .torch_timers import TorchCpuTimer

    each_op_by_itself = {"params": {"optimize": 0}}
    return Machine(processor, TorchCpuTimer(clock, used), lambda: figures() | each_op_by_itself, sweep)
