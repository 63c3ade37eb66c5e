#!/usr/bin/env python3
"""Prints timm's published times as model runs, which `opcost fit` and `opcost score` read.

The times are results/benchmark-*.csv of github.com/huggingface/pytorch-image-models, by Ross Wightman, under the Apache
2.0 licence. FOLDER holds them as times.csv.gz, with the graphs of some architectures in autocast/ and their list in
models.jsonl. Only those architectures are printed. A run's `architecture` is its family, so that cross-validation holds
whole families out.
"""

import argparse
import csv
import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

Row = dict[str, Any]


class Mode(NamedTuple):
    """The values of the table's columns that select a benchmark."""

    mode: str = "infer"
    layout: str = "nchw"
    runtime: str = "eager"
    precision: str = "autocast_float16"


MODES = {
    "eager": Mode(),
    "channels-last": Mode(layout="nhwc"),
    "compiled": Mode(runtime="compiled"),
    "training": Mode(mode="train"),
    "training-channels-last": Mode(mode="train", layout="nhwc"),
}
CARDS = "rtx3090", "rtx4090", "rtx5090", "rtx-pro-6000-maxq"

# The graphs show today's timm and PyTorch. Attention ran differently before these versions, whether it is spelt out
# with a softmax or is one op, so older times of such models are left out.
FIRST_VERSION_OF_OP = {b"Softmax": (2, 9), b"Attention": (2, 0)}


def version(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.split("."))


def benchmark_rows(folder: Path, card: str, mode: Mode) -> list[Row]:
    wanted = mode._asdict() | {"card": card.replace("-", "")}
    with gzip.open(folder / "times.csv.gz", "rt", newline="") as lines:
        return [row for row in csv.DictReader(lines) if wanted.items() <= row.items()]


def ran_as_drawn(graph: Path, torch: str) -> bool:
    content = gzip.decompress(graph.read_bytes())
    return all(version(torch) >= first or op not in content for op, first in FIRST_VERSION_OF_OP.items())


def settings(mode: Mode) -> Row:
    """timm's benchmark always lets cuDNN autotune, and trains with plain SGD."""
    switches = {"autotune": 1, "channels_last": int(mode.layout == "nhwc")}
    if mode.mode == "train":
        return {"set": switches, "train": "sgd"}
    return {"set": switches}


def runs(folder: Path, card: str, mode: Mode, torch: str | None = None) -> Iterator[Row]:
    """The runs under one version of PyTorch, by default the latest that was timed."""
    rows = benchmark_rows(folder, card, mode)
    torch = torch or max((row["torch"] for row in rows), key=version, default="0")
    by_model = {(row["model"], int(row["img_size"])): row for row in rows if row["torch"] == torch}
    for line in (folder / "models.jsonl").read_text().splitlines():
        model = json.loads(line)
        row = by_model.get((model["name"], model["img_size"]))
        if row and torch in model["torch"] and ran_as_drawn(folder / "autocast" / model["file"], torch):
            yield {
                "model": model["file"],
                "architecture": model["family"],
                "dims": {"batch": int(row["batch"])},
                "time_ms": float(row["step_ms"]),
            } | settings(mode)


def main() -> None:
    usage = "Give the graphs' folder to opcost with --models FOLDER/autocast."
    parser = argparse.ArgumentParser(description=__doc__, epilog=usage)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("card", choices=CARDS)
    parser.add_argument("mode", choices=MODES)
    parser.add_argument("--torch", metavar="VERSION", help="by default, the latest that was timed")
    arguments = parser.parse_args()

    found = list(runs(arguments.folder, arguments.card, MODES[arguments.mode], arguments.torch))
    if not found:
        parser.error(f"there are no such times of the {arguments.card}")
    for run in found:
        print(json.dumps(run))


if __name__ == "__main__":
    main()
