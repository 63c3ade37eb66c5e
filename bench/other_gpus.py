#!/usr/bin/env python3
"""Measures the gpu rules on the eight GPUs of NeuSight's data set, and prints their tables for docs/accuracy.md.

FOLDER holds the extract that the page describes. It is third-party data, so nothing made from it is kept.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import fmean
from typing import Any

Row = dict[str, Any]
Errors = dict[str, list[float]]  # by kind of op

OPCOST = Path(__file__).resolve().parent.parent / "build/opcost"
EAGER = str(Path(__file__).resolve().parent / "eager.lua")
SHIPPED = {
    "a100-40-pcie": "a100-40gb", "a100-80-pcie": "a100-pcie", "h100-sxm": "h100-sxm", "l4": "l4", "t4": "t4",
    "v100-pcie": "v100-pcie",
}  # fmt: skip
FITTED_ROWS = 600  # of each card
P4_MULTIPROCESSORS = 20  # The source's table says 40; its own blocks-per-SM column shows 20.
ELEMENTWISE = {"add": "Add", "mul": "Mul", "div": "Div", "pow": "Pow", "relu": "Relu", "gelu": "Gelu", "tanh": "Tanh"}


def record(op: str, inputs: list[list[int]], output: list[int], **attrs: Any) -> Row:
    def tensors(shapes: list[list[int]]) -> list[Row]:
        return [{"dtype": "float32", "shape": shape} for shape in shapes]

    # The same tensors were used again and again, with TF32 off.
    method = {"cache": "warm", "tf32": False}
    return {"op": op, "attrs": attrs, "inputs": tensors(inputs), "outputs": tensors([output])} | method


def linear(row: Row) -> Row:
    m, n, k = row["batch"] * row["m"], row["n"], row["k"]
    return record("Gemm", [[m, k], [n, k], [n]], [m, n], transB=1)


def bmm(row: Row) -> Row:
    batch, m, n, k = row["batch"], row["m"], row["n"], row["k"]
    return record("MatMul", [[batch, m, k], [batch, k, n]], [batch, m, n])


def elementwise(row: Row) -> Row:
    shape = [row["rows"], row["cols"]]
    name, _, with_scalar = row["op"].partition("_")
    inputs = [shape]
    if with_scalar:
        inputs.append([])
    elif name in ("add", "mul", "div", "pow"):
        inputs.append(shape)
    return record(ELEMENTWISE[name], inputs, shape)


def softmax(row: Row) -> Row:
    shape = [row["rows"], row["cols"]]
    return record("Softmax", [shape], shape, axis=-1)


def layer_norm(row: Row) -> Row:
    shape = [row["rows"], row["cols"]]
    return record("LayerNormalization", [shape, shape[1:], shape[1:]], shape, axis=-1)


def conv2d(row: Row) -> Row:
    side, size, stride, pad = row["input_size"], row["kernel"], row["stride"], row["padding"]
    out = (side + 2 * pad - size) // stride + 1
    x = [row["batch"], row["in_channels"], side, side]
    weight = [row["out_channels"], row["in_channels"], size, size]
    y = [row["batch"], row["out_channels"], out, out]
    return record("Conv", [x, weight], y, kernel_shape=[size] * 2, strides=[stride] * 2, pads=[pad] * 4)


KINDS: dict[str, Callable[[Row], Row]] = {
    f.__name__: f for f in (linear, bmm, elementwise, softmax, layer_norm, conv2d)
}


def read_rows(path: Path) -> list[Row]:
    with path.open(newline="") as file:
        return [{name: int(v) if v.isdigit() else v for name, v in row.items()} for row in csv.DictReader(file)]


def timed_records(folder: Path) -> dict[tuple[str, str], list[Row]]:
    """By card and split. Convolutions have no test rows, so they are a split of their own."""
    records = defaultdict(list)
    for kind, convert in KINDS.items():
        for row in read_rows(folder / f"{kind}.csv"):
            split = kind if kind == "conv2d" else row["split"]
            records[row["device"], split].append(convert(row) | {"kind": kind, "time_us": float(row["time_us"])})
    return records


def datasheet(card: Row, scratch: Path) -> str:
    if card["device"] in SHIPPED:
        return SHIPPED[card["device"]]
    multiprocessors = P4_MULTIPROCESSORS if card["device"] == "p4" else card["sm_count"]
    path = scratch / "datasheet.lua"
    path.write_text(
        f"return {{ gigaops = {card['fp32_gflops']}, gb_per_sec = {card['bandwidth_gb_s']}, overlap = true,"
        f" intermediate_bytes = {card['l2_mb']} << 20, multiprocessors = {multiprocessors},"
        f" clock_mhz = {card['clock_mhz']} }}"
    )
    return str(path)


class Bench:
    def __init__(self, scratch: Path, device: str) -> None:
        self.scratch = scratch
        self.device = device
        self.cases = scratch / "cases.csv"

    def run(self, command: str, records: list[Row], *options: str | Path) -> None:
        data = self.scratch / "times.jsonl"
        data.write_text("".join(json.dumps(each) + "\n" for each in records))
        subprocess.run([OPCOST, command, data, *options], check=True, stdout=subprocess.DEVNULL)

    def errors(self, records: list[Row], column: str) -> Errors:
        errors = defaultdict(list)
        for each, case in zip(records, read_rows(self.cases), strict=True):
            errors[each["kind"]].append(abs(case[column] / case["measured_ns"] - 1))
        return errors

    def score(self, records: list[Row], rules: str) -> Errors:
        self.run("score", records, "--device", self.device, "--rules", rules, "-o", self.cases)
        return self.errors(records, "predicted_ns")

    def cross_validate(self, records: list[Row]) -> Errors:
        options = "--rules", EAGER, "--fix", "*launch_ns", "--quiet", "--folds", "2", "--predictions", self.cases
        self.run("fit", records, "--device", self.device, *options)
        return self.errors(records, "held_out_ns")


def measure(bench: Bench, test: list[Row]) -> dict[str, Errors]:
    return {
        "Roofline": bench.score(test, "roofline"),
        "Datasheet": bench.score(test, "gpu"),
        "Fitted": bench.cross_validate(random.Random(0).sample(test, FITTED_ROWS)),
    }


def print_table(title: str, rows: dict[str, dict[str, list[float]]]) -> None:
    columns = list(max(rows.values(), key=len))
    print(f"| {title} | Rows | {' | '.join(columns)} |\n|---|{'--:|' * (len(columns) + 1)}")
    for name, errors in rows.items():
        means = [f"{fmean(errors[column]):.1%}" if errors[column] else "-" for column in columns]
        print(f"| {name} | {len(errors[columns[0]]):,} | {' | '.join(means)} |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    folder = parser.parse_args().folder
    records = timed_records(folder)
    by_card: dict[str, Errors] = defaultdict(lambda: defaultdict(list))
    by_kind: dict[str, Errors] = defaultdict(lambda: defaultdict(list))
    with tempfile.TemporaryDirectory() as scratch:
        for card in read_rows(folder / "devices.csv"):
            name = card["device"]
            bench = Bench(Path(scratch), datasheet(card, Path(scratch)))
            print(name, file=sys.stderr)
            for method, errors in measure(bench, records[name, "test"]).items():
                for kind in KINDS.keys() - {"conv2d"}:
                    by_card[name][method] += errors.get(kind, [])
                    by_kind[kind][method] += errors.get(kind, [])
            if convolutions := records[name, "conv2d"]:
                for method, rules in (("Roofline", "roofline"), ("Datasheet", "gpu")):
                    by_kind["conv2d"][method] += bench.score(convolutions, rules)["conv2d"]
    print_table("Card", by_card)
    print_table("Op", dict(sorted(by_kind.items())))


if __name__ == "__main__":
    main()
