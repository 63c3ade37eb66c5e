"""NVIDIA's measurements of vLLM and NCCL, from github.com/ai-dynamo/aiconfigurator, in the folder `serving`."""

import gzip
import json
import math
from collections.abc import Iterator
from pathlib import Path

from . import Fit

SOURCE = "NVIDIA's aiconfigurator tables"
DATASHEETS = {
    "a100": "a100-sxm",
    "l40s": "l40s-spec",
    "h100": "h100-sxm",
    "h200": "h200-sxm",
    "b200": "b200-sxm",
    "rtx-pro-6000": "rtx-pro-6000-spec",
}

NCCL = "collective_start_ns,link_*,low_latency_share,bulk_start_ns,all_reduce_scaling,all_to_all_scaling"
MEMORY = "bandwidth_share,l2_*,overlap_exponent"
CUBLAS = f"{MEMORY},matrix_*,split_*,tile_counter_cycles,crowding_exponent"
VLLM = f"{CUBLAS},scaled_*,quantize_*,paged_*,append_loads,record_attention_ns,peer_*"
SERVER = "step_ns,sequence_ns"

OWN_CARDS = "h100", "h200"  # whose `gpu` is fitted to bench/data
WEIGHT_SETS = 6  # that the measuring loop takes in turn
SMALLEST_L2 = 40 << 20  # bytes, among these cards
LARGEST_L2 = 128 << 20

SERVED_CARD = "h200"  # the one with token times. The defaults of SERVER are rounded from its fit
CACHES = 160  # inputs of the model after its tokens: the keys and values of 80 layers
CACHE_HEADS = 8
HEAD_SIZE = 128


def ops(path: Path, *kinds: str) -> Iterator[dict]:
    with gzip.open(path, "rt") as lines:
        for row in map(json.loads, lines):
            if row.pop("kind") in kinds:
                yield row


def linears(path: Path) -> Iterator[dict]:
    """PyTorch's own products, for `gpu`. Those whose weights may have been partly in L2 are left out."""
    for row in ops(path, "linear_bfloat16"):
        weight_bytes = WEIGHT_SETS * 2 * math.prod(row["inputs"][1]["shape"])
        if weight_bytes < SMALLEST_L2 / 2:
            yield row | {"cache": "warm"}
        elif weight_bytes > LARGEST_L2:
            yield row | {"cache": "cold"}


def tokens(folder: Path, card: str) -> Iterator[dict]:
    """The runs on one number of devices are held out together."""
    for run in map(json.loads, (folder / "llama_70b.jsonl").read_text().splitlines()):
        if run["device"] != card:
            continue
        cache = [run["batch"], CACHE_HEADS, run["past"], HEAD_SIZE]
        caches = {f"inputs_{i}": cache for i in range(1, CACHES + 1)}
        yield {
            "model": str(folder / "llama_70b_step.pt2.gz"),
            "inputs": {"inputs_0": [run["batch"], 1]} | caches,
            "precision": "fp8",
            "parallel": {"tensor": run["devices"]},
            "architecture": f"{run['devices']} devices",
            "time_ns": run["time_ns"],
        }


def fits(data: Path) -> Iterator[Fit]:
    folder = data / "serving"
    for card, datasheet in DATASHEETS.items():
        path = folder / f"{card}.jsonl.gz"
        if card not in OWN_CARDS:
            yield Fit("linears", card, datasheet, "gpu", SOURCE, {"linears": linears(path)}, ["--only", CUBLAS])
        yield Fit("nccl", card, datasheet, "gpu", SOURCE, {"nccl": ops(path, "nccl")}, ["--only", NCCL], order=9)
        kernels = ops(path, "linear_bfloat16", "linear_fp8", "prefill", "decode", "all_reduce")
        yield Fit("vllm", card, datasheet, "vllm", SOURCE, {"kernels": kernels}, ["--only", VLLM])
    runs = {"tokens": tokens(folder, SERVED_CARD)}
    yield Fit("tokens", SERVED_CARD, DATASHEETS[SERVED_CARD], "vllm", SOURCE, runs, ["--only", SERVER], order=1)
