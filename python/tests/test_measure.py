"""`opcost measure` on this machine's CPU, and its parts with a stand-in for the runtime."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import opcost
from opcost._measure import campaign, cpu, cpu_clock, files, progress
from opcost._measure.timer import Unsupported


def record(op, size=8, **attrs):
    tensor = {"dtype": "float32", "shape": [size]}
    return {"op": op, "attrs": attrs, "inputs": [tensor], "outputs": [tensor]}


class StandIn:
    """Each op takes a second of a clock of its own. `results` are the times and spreads of the timings, in turn."""

    def __init__(self, monkeypatch, results=(), passes=1):
        self.timed = []
        self.results = list(results)
        self.passes = passes
        monkeypatch.setattr(campaign, "monotonic", lambda: len(self.timed))

    def time(self, record):
        self.timed.append(record["op"])
        if record["op"] == "Interrupted":
            raise KeyboardInterrupt
        if record["op"] == "Unknown":
            raise Unsupported("no call for it")
        ns, spread = self.results.pop(0) if self.results else (len(self.timed), 0)
        return record | {"warm_ns": ns, "cold_ns": ns, "spread": spread}

    def disturbs(self, record):
        return record["op"] == "Grouped"

    def run(self, records, seconds=100, earlier=None):
        campaign.Campaign(self, Path("times.jsonl"), progress.Progress(), earlier).run(records, seconds)
        return files.read_records(Path("times.jsonl"))


def test_ops_that_disturb_come_last_and_keep_their_share_of_the_time(monkeypatch):
    timer = StandIn(monkeypatch)
    timer.run([record("Grouped")] * 10 + [record("Neg")] * 30, seconds=10)
    assert timer.timed == ["Neg"] * 6 + ["Grouped"] * 2


def test_a_noisy_row_is_timed_again_before_any_op_that_disturbs(monkeypatch):
    timer = StandIn(monkeypatch, results=[(105, 0.5), (7, 0), (100, 0.5)])
    rows = timer.run([record("Neg"), record("Grouped"), record("Abs")])
    assert timer.timed == ["Neg", "Abs", "Neg", "Grouped"]
    assert [row["warm_ns"] for row in rows] == [100, 7, 4]


def test_passes_go_on_until_two_agree_on_the_least_time(monkeypatch):
    timer = StandIn(monkeypatch, results=[(150, 0), (100, 0), (200, 0), (104, 0)], passes=2)
    (row,) = timer.run([record("Neg")])
    assert (row["warm_ns"], row["spread"], row["passes"]) == (100, 0.04, 4)


def test_ctrl_c_keeps_the_times_and_the_next_run_goes_on(monkeypatch):
    timer = StandIn(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        timer.run([record("Neg"), record("Interrupted"), record("Abs")])
    rows = timer.run([record("Neg"), record("Abs")], earlier=files.read_records(Path("times.jsonl")))
    assert [(row["op"], row["warm_ns"]) for row in rows] == [("Neg", 1), ("Abs", 3)]


def test_it_shows_progress_and_names_what_it_skipped(monkeypatch, capsys):
    StandIn(monkeypatch).run([record("Unknown"), record("Unknown", 4), record("Neg"), record("Abs")])
    shown = capsys.readouterr().err
    assert "[###############               ]  50%  2 timings" in shown
    assert "skipped 2 x Unknown: no call for it" in shown


def test_a_cpu_time_is_the_least_and_its_spread_is_the_gap_to_the_next():
    timing = cpu_clock.least_of([900, 125, 100])
    assert (timing.ns, timing.spread) == (100, 0.25)


def test_it_reads_cores_vectors_and_caches_from_linux():
    described = {"proc/cpuinfo": "model name\t: Chip 9\ncpu MHz\t: 1200.5\nflags\t: sse2 avx avx2\n\nmodel name\t: x"}
    for number in range(8):  # four cores of two threads, and an L3 cache for each pair of cores
        folder = f"sys/devices/system/cpu/cpu{number}"
        described[f"{folder}/topology/thread_siblings_list"] = f"core {number // 2}"
        described[f"{folder}/cpufreq/cpuinfo_max_freq"] = "3000000"
        for index, level, size in [(2, "2", "512K"), (3, "3", "16384K")]:
            cache = {"level": level, "size": size, "type": "Unified", "shared_cpu_list": f"group {number // 4}"}
            described |= {f"{folder}/cache/index{index}/{name}": text for name, text in cache.items()}
    for name, text in described.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text + "\n")

    found = cpu.detect(Path(), set(range(8)))
    assert found == cpu.Cpu("Chip 9", 4, 3000, 32, 512 << 10, 16 << 20, 2)
    two_threads = cpu.datasheet(found, 2, gb_per_sec=20)
    assert two_threads["gigaops"] == 2 * 3 * 8 * 4  # cores, GHz, lanes, and FLOPs a lane
    assert two_threads["intermediate_bytes"] == 16 << 20


def test_it_assumes_what_linux_does_not_say():
    found = cpu.detect(Path(), {0, 1})
    assert (found.cores, found.mhz, found.vector_bytes) == (2, 2500, 16)


@pytest.mark.filterwarnings("ignore:.*are noisy")
@pytest.mark.parametrize(("runtime", "optimize"), [("onnxruntime", None), ("pytorch", 0)])
def test_it_writes_a_device_that_estimates(runtime, optimize, command, monkeypatch):
    monkeypatch.setattr(opcost._measure, "OPS_PER_MINUTE", 4)
    monkeypatch.setattr(cpu, "MB_PER_THREAD", 2)
    files.write_records(Path("ops.jsonl"), [record("Relu", 1000 * size) for size in range(1, 31)])
    fit = opcost.measure("mine.lua", runtime=runtime, threads=1, records="ops.jsonl", quiet=True)
    rows = files.read_records(Path("mine.times.jsonl"))
    assert fit.ops.after.all.count == 2 * len(rows) >= 2 * (30 + 15)  # warm and cold

    device = json.loads(command("devices ./mine.lua --format json").stdout)
    assert (device["rules"], device["multiprocessors"], device["params"].get("optimize")) == ("cpu", 1, optimize)
    assert 'extends = "mine.machine.lua"' in Path("mine.lua").read_text()
    assert opcost.estimate("net.onnx", device="mine.lua", dims={"batch": 10}).totals.macs == 10 * 100 * 10

    noisy = [row | {"spread": 0.5} for row in rows]
    files.write_records(Path("mine.times.jsonl"), noisy)
    again = command(f"measure -o mine.lua --runtime {runtime} --threads 1 --minutes 0")
    assert again.returncode == 0
    assert f"opcost: {len(rows)} of the {len(rows)} rows of mine.times.jsonl are noisy" in again.stderr


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("", 2, "name the device to write"),
        ("-o no/mine.lua", 1, "no/mine.lua: its folder is missing"),
        ("-o mine.lua --runtime tvm", 2, "unknown runtime 'tvm'"),
        ("-o mine.lua --on cuda:99", 1, "no NVIDIA GPU cuda:99"),
        ("-o mine.lua --minutes 500", 2, "--minutes: expected"),
        ("-o mine.lua --records ten.lua", 1, "ten.lua:1: not an op record"),
        ("-o mine.lua --threads 1 --minutes 0", 1, "only 0 ops have been timed"),
        ("-o other.lua --threads 1", 1, "other.times.jsonl has times of a Z80"),
    ],
)
def test_it_refuses_and_writes_nothing(command, line, status, message):
    files.write_records(Path("other.times.jsonl"), [record("Neg") | {"machine": "a Z80"}])
    before = set(Path().iterdir())
    outcome = command("measure " + line)
    assert outcome.returncode == status
    assert message in outcome.stderr
    assert set(Path().iterdir()) == before


def test_the_script_of_release_1_0_still_times_records():
    files.write_records(Path("records.jsonl"), [record("Neg"), record("Einsum")])
    script = Path(__file__).parents[2] / "bench/measure.py"
    subprocess.run([sys.executable, script, "records.jsonl", "-o", "times.jsonl", "--device", "cpu"], check=True)
    (row,) = files.read_records(Path("times.jsonl"))
    assert row.keys() - record("Neg").keys() == {"warm_ns", "cold_ns", "spread", "calls", "passes"}
