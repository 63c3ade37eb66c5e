#!/usr/bin/env python3
"""Writes the tables of docs/accuracy.md and draws its plot, from the predictions of bench/refit. Needs matplotlib."""

import argparse
import csv
import gzip
import json
import math
import random
import re
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean, median, quantiles
from typing import NamedTuple

import matplotlib.pyplot as plt
from fits import OUTPUT, ROOT, all_fits
from fits.own import MODEL_WEIGHT

Row = dict[str, str]

PAGE = ROOT / "docs/accuracy.md"
LEAST_GROUP = 150  # op times; smaller groups are pooled
WORST = 3
DISPLACEMENT = 1.5  # the largest factor by which a starting value is moved

# By the page's tables: the label of each kind of data in bench/fits, and its title.
TABLES = {
    "timm": {"eager": "Eager", "channels-last": "Channels last", "compiled": "`torch.compile`", "training": "Training"},
    "serving": {"kernels": "vLLM's kernels", "tokens": "A token", "linears": "Linear layers", "nccl": "NCCL"},
    "own": {"models": "Models", "ops": "Ops"},
}
PLOTTED = {
    "timm's models": TABLES["timm"],
    "vLLM's kernels and NCCL": TABLES["serving"],
    "Our H100 and H200": TABLES["own"],
}


class Cases(NamedTuple):
    label: str
    card: str
    rows: list[Row]


def opcost(*arguments: object) -> str:
    command = [str(ROOT / "build/opcost"), *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=ROOT).stdout


def by_label(predictions: Path) -> dict[str, list[Row]]:
    """A row's label is the name of the file that it came from."""
    rows = defaultdict(list)
    with predictions.open(newline="") as file:
        for row in csv.DictReader(file):
            rows[Path(row["place"]).name.partition(".")[0]].append(row)
    return rows


def shipped_cases(data: Path) -> Iterator[Cases]:
    for fit in all_fits(data):
        for label, rows in by_label(fit.folder / "predictions.csv").items():
            yield Cases(label, fit.card, rows)


def ratio(row: Row, column: str = "held_out_ns") -> float:
    return float(row[column]) / float(row["measured_ns"])


def errors(rows: Iterable[Row], column: str = "held_out_ns") -> list[float]:
    return [abs(ratio(row, column) - 1) for row in rows]


def ninetieth(values: list[float]) -> float:
    return quantiles(values, n=10, method="inclusive")[-1]


def spread(values: list[float]) -> list[str]:
    figures = fmean(values), median(values), ninetieth(values)
    return [f"{len(values):,}", *(f"{figure:.1%}" for figure in figures), f"{max(values):.0%}"]


SPREAD = ["Cases", "Mean", "Median", "90th", "Worst"]


def table(names: list[str], figures: list[str], rows: Iterable[list[str]]) -> str:
    alignments = ["---"] * len(names) + ["--:"] * len(figures)
    return "".join("| " + " | ".join(cells) + " |\n" for cells in (names + figures, alignments, *rows))


def source_table(titles: dict[str, str], cases: list[Cases]) -> str:
    lines = []
    for label, title in titles.items():
        for _, card, rows in (each for each in cases if each.label == label):
            before = errors(rows, "before_ns")
            baselines = f"{fmean(before):.0%}, {ninetieth(before):.0%}", f"{fmean(errors(rows, 'roofline_ns')):.0%}"
            lines.append([title, f"`{card}`", *spread(errors(rows)), *baselines])
    return table(["", "Device"], [*SPREAD, "Before", "Roofline"], lines)


def fit_from_random_start() -> dict[str, list[Row]]:
    """The defaults have seen every H100 measurement, so this cross-validation starts well away from them."""
    generator, starts = random.Random(0), []
    for param in json.loads(opcost("rules", "gpu", "--device", "h100-sxm", "--format", "json"))["params"]:
        value = param["default"] * math.exp(generator.uniform(-1, 1) * math.log(DISPLACEMENT))
        if not param.get("switch"):
            starts.append(f"--set={param['name']}={min(max(value, param['min']), param['max'])}")
    data = "bench/data/h100/ops.jsonl.gz", "bench/data/h100/models.jsonl.gz"
    predictions = OUTPUT / "random-start.csv"
    opcost("fit", *data, "--device", "h100-sxm", "--model-weight", MODEL_WEIGHT, *starts, "--predictions", predictions)
    return by_label(predictions)


def transferred() -> list[float]:
    """The H200's models, from the H100's parameters on the H200's datasheet."""
    with tempfile.TemporaryDirectory() as scratch:
        device = Path(scratch, "transferred.lua")
        device.write_text((ROOT / "rules/devices/h100.lua").read_text().replace('"h100-sxm"', '"h200-sxm"'))
        scores = opcost("score", "bench/data/h200/models.jsonl.gz", "--format", "csv", "--device", device)
    return errors(csv.DictReader(scores.splitlines()), "predicted_ns")


def peak_memory() -> list[float]:
    found = []
    with gzip.open(ROOT / "bench/data/h100/models.jsonl.gz", "rt") as runs:
        for run in map(json.loads, runs):
            dims = [f"--dim={name}={size}" for name, size in run["dims"].items()]
            switches = [f"--set={name}={value}" for name, value in run.get("set", {}).items()]
            report = opcost("estimate", f"bench/data/models/{run['model']}.gz", "--format", "json", *dims, *switches)
            found.append(abs(json.loads(report)["totals"]["peak_activation_bytes"] / run["peak_activation_bytes"] - 1))
    return found


def checks_table() -> str:
    random_start = fit_from_random_start()
    checks = {f"H100 {label}, from random starting values": errors(random_start[label]) for label in TABLES["own"]}
    checks["H200 models, from the H100's parameters"] = transferred()
    checks["Peak activation memory"] = peak_memory()
    return table([""], SPREAD, ([name, *spread(values)] for name, values in checks.items()))


def op_types_table(ops: list[Row]) -> str:
    groups: dict[str, list[Row]] = defaultdict(list)
    for row in ops:
        groups[row["group"]].append(row)
    large = {name: errors(rows) for name, rows in groups.items() if len(rows) >= LEAST_GROUP}
    rest = errors(row for name, rows in groups.items() if name not in large for row in rows)
    ranked = [*sorted(large.items(), key=lambda group: -fmean(group[1])), ("the others", rest)]
    return table(["Op"], SPREAD, ([name, *spread(values)] for name, values in ranked))


def worst_cases(rows: list[Row]) -> Iterator[list[str]]:
    ranked = sorted(rows, key=lambda row: min(ratio(row), 1 / ratio(row)))
    distinct = {row["place"]: row for row in reversed(ranked)}  # an op's worse time of the two
    for row in [row for row in ranked if distinct[row["place"]] is row][:WORST]:
        times = (f"{float(row[column]) / 1000:,.1f}" for column in ("measured_ns", "held_out_ns"))
        yield [f"`{row['case']}`", *times]


def draw(path: Path, cases: list[Cases]) -> None:
    figure, panels = plt.subplots(1, len(PLOTTED), figsize=(12, 4.2), layout="constrained")
    for panel, (name, titles) in zip(panels, PLOTTED.items(), strict=True):
        for label, title in titles.items():
            rows = [row for each in cases if each.label == label for row in each.rows]
            times = ([float(row[column]) / 1000 for row in rows] for column in ("measured_ns", "held_out_ns"))
            size, opacity = (3, 0.3) if rows[0]["kind"] == "op" else (9, 0.7)
            panel.scatter(*times, s=size, alpha=opacity, linewidths=0, label=title.strip("`"), zorder=size)
        panel.set(xscale="log", yscale="log", title=name, xlabel="measured, µs", ylabel="predicted, held out, µs")
        ends = panel.get_xlim()
        panel.plot(ends, ends, color="black", linewidth=0.5)
        panel.set(xlim=ends, ylim=ends, aspect="equal")
        for marker in panel.legend(frameon=False, loc="upper left").legend_handles:
            marker.set(sizes=[20], alpha=1)
    figure.savefig(path, dpi=100)


def write(name: str, text: str) -> None:
    """Replaces the table that follows the page's comment of that name."""
    pattern = rf"(<!-- {name} -->\n)(\|.*\n)*"
    page, found = re.subn(pattern, lambda match: match[1] + text, PAGE.read_text())
    if not found:
        raise SystemExit(f"{PAGE} has no comment <!-- {name} -->")
    PAGE.write_text(page)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of the public measurements, as for bench/refit")
    cases = list(shipped_cases(parser.parse_args().data.resolve()))
    for name, titles in TABLES.items():
        write(name, source_table(titles, cases))
    h100 = {each.label: each.rows for each in cases if each.card == "h100"}
    write("op types", op_types_table(h100["ops"]))
    worst = [*worst_cases(h100["ops"]), *worst_cases(h100["models"])]
    write("worst", table(["Case"], ["Measured, µs", "Predicted, µs"], worst))
    draw(ROOT / "docs/accuracy.png", cases)
    write("checks", checks_table())


if __name__ == "__main__":
    main()
