#!/usr/bin/env python3
"""Prints the tables of docs/accuracy.md and draws its plot. Run bench/refit first. Needs matplotlib."""

import csv
import gzip
import json
import math
import random
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean, median, quantiles

import matplotlib.pyplot as plt

Row = dict[str, str]

ROOT = Path(__file__).resolve().parent.parent
CARDS = ("h100", "h200")
KINDS = {"op": "ops", "model": "models"}
LEAST_GROUP = 150  # op times; smaller groups are pooled
WORST = 4
DISPLACEMENT = 1.5  # the largest factor by which a starting value is moved
MODEL_WEIGHT = 12  # as in bench/refit
COLOURS = {"h100": "#1f6fb4", "h200": "#e07b00"}


def opcost(*arguments: object) -> str:
    command = [str(ROOT / "build/opcost"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=ROOT).stdout


def predictions(card: str, kind: str) -> list[Row]:
    with open(ROOT / f"build/fits/{card}-own/predictions.csv", newline="") as file:
        return [row for row in csv.DictReader(file) if row["kind"] == kind]


def ratio(row: Row, column: str = "held_out_ns") -> float:
    return float(row[column]) / float(row["measured_ns"])


def errors(rows: Iterable[Row], column: str = "held_out_ns") -> list[float]:
    return [abs(ratio(row, column) - 1) for row in rows]


def spread(values: list[float]) -> list[str]:
    figures = fmean(values), median(values), quantiles(values, n=10)[-1]
    return [f"{len(values):,}", *(f"{figure:.1%}" for figure in figures), f"{max(values):.0%}"]


def table(header: list[str], rows: Iterable[list[str]]) -> None:
    for cells in (header, ["---"] + ["--:"] * (len(header) - 1), *rows):
        print("| " + " | ".join(cells) + " |")
    print()


def model_errors(card: str, *options: object) -> list[float]:
    scores = opcost("score", f"bench/data/{card}/models.jsonl.gz", "--format", "csv", *options)
    return errors(csv.DictReader(scores.splitlines()), "predicted_ns")


def fit_from_afar() -> None:
    """The defaults have seen every H100 measurement, so this cross-validation starts well away from them."""
    generator, starts = random.Random(0), []
    for param in json.loads(opcost("rules", "gpu", "--device", "h100-sxm", "--format", "json"))["params"]:
        value = param["default"] * math.exp(generator.uniform(-1, 1) * math.log(DISPLACEMENT))
        starts.append(f"--set={param['name']}={min(max(value, param['min']), param['max'])}")
    data = "bench/data/h100/ops.jsonl.gz", "bench/data/h100/models.jsonl.gz"
    outputs = "-o", "build/afar.lua", "--predictions", "build/fits/afar-own/predictions.csv"
    (ROOT / "build/fits/afar-own").mkdir(exist_ok=True)
    opcost("fit", *data, "--device", "h100-sxm", "--model-weight", MODEL_WEIGHT, *starts, *outputs)


def transferred(scratch: Path) -> list[float]:
    """The H200's models, from the H100's parameters on the H200's datasheet."""
    device = scratch / "transferred.lua"
    device.write_text((ROOT / "rules/devices/h100.lua").read_text().replace('"h100-sxm"', '"h200-sxm"'))
    return model_errors("h200", "--device", device)


def peak_memory(scratch: Path) -> list[float]:
    found = []
    with gzip.open(ROOT / "bench/data/h100/models.jsonl.gz", "rt") as runs:
        for run in map(json.loads, runs):
            model = scratch / run["model"]
            model.write_bytes(gzip.decompress((ROOT / f"bench/data/models/{model.name}.gz").read_bytes()))
            dims = [f"--dim={name}={size}" for name, size in run["dims"].items()]
            totals = json.loads(opcost("estimate", model, "--format", "json", *dims))["totals"]
            found.append(abs(totals["peak_activation_bytes"] / run["peak_activation_bytes"] - 1))
    return found


def print_summary(scratch: Path) -> None:
    rows = [
        [f"{card.upper()} {name}, held out", *spread(errors(predictions(card, kind)))]
        for kind, name in KINDS.items()
        for card in CARDS
    ]
    for kind, name in KINDS.items():
        rows.append([f"H100 {name}, fitted from random starting values", *spread(errors(predictions("afar", kind)))])
    rows.append(["H200 models, from the H100's parameters", *spread(transferred(scratch))])
    rows.append(["H100 models, by `roofline`", *spread(model_errors("h100", "--rules", "roofline"))])
    rows.append(["Peak activation memory", *spread(peak_memory(scratch))])
    table(["", "Cases", "Mean", "Median", "90th", "Worst"], rows)


def print_ops() -> None:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in predictions("h100", "op"):
        groups[row["group"]].append(row)
    large = {name: errors(rows) for name, rows in groups.items() if len(rows) >= LEAST_GROUP}
    rest = errors(row for name, rows in groups.items() if name not in large for row in rows)
    ranked = [*sorted(large.items(), key=lambda group: -fmean(group[1])), ("the others", rest)]
    table(["Op", "Cases", "Mean", "Median", "90th", "Worst"], ([name, *spread(values)] for name, values in ranked))


def print_worst() -> None:
    rows = []
    for kind in KINDS:
        ranked = sorted(predictions("h100", kind), key=lambda row: min(ratio(row), 1 / ratio(row)))
        distinct = {row["place"]: row for row in reversed(ranked)}  # an op's worse time of the two
        for row in [row for row in ranked if distinct[row["place"]] is row][:WORST]:
            times = (f"{float(row[column]) / 1000:,.1f}" for column in ("measured_ns", "held_out_ns"))
            rows.append([f"`{row['case']}`", *times])
    table(["Case", "Measured, µs", "Predicted, µs"], rows)


def draw(path: Path) -> None:
    figure, panels = plt.subplots(1, 2, figsize=(9, 4.4), layout="constrained")
    for panel, (kind, name) in zip(panels, KINDS.items(), strict=True):
        size, opacity = (3, 0.3) if kind == "op" else (14, 0.7)
        for card in CARDS:
            rows = predictions(card, kind)
            times = ([float(row[column]) / 1000 for row in rows] for column in ("measured_ns", "held_out_ns"))
            panel.scatter(*times, s=size, alpha=opacity, linewidths=0, color=COLOURS[card], label=card.upper())
        panel.set(xscale="log", yscale="log", title=f"Held-out {name}", xlabel="measured, µs", ylabel="predicted, µs")
        ends = panel.get_xlim()
        panel.plot(ends, ends, color="black", linewidth=0.5)
        panel.set(xlim=ends, ylim=ends, aspect="equal")
    panels[-1].legend(frameon=False)
    figure.savefig(path, dpi=100)


def main() -> None:
    fit_from_afar()
    with tempfile.TemporaryDirectory() as scratch:
        print_summary(Path(scratch))
    print_ops()
    print_worst()
    draw(ROOT / "docs/accuracy.png")


if __name__ == "__main__":
    main()
