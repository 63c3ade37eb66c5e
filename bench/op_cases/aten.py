#!/usr/bin/env python3
"""Checks the ATen cases against PyTorch. opcost's rules take no part.

The arguments of each case must be those of one of the op's schemas. The case is then run on the meta device, or else on
the CPU, and must give the outputs that it expects. A case may leave out outputs at the end, and arguments that do not
matter to its cost, which get a plain value here. The script also lists the core ATen ops that have no case.

Usage, in the project's top folder after ./dev build:  bench/op_cases/aten.py [-v]
It needs the Python packages torch and torchvision.
"""

import importlib
import json
import subprocess
import sys
import warnings
from collections import Counter
from pathlib import Path
from typing import Any

import torch
from torch.utils._pytree import tree_leaves

Description = dict[str, Any]  # a tensor or a node, as `engine:graph` takes it

CASES = Path("spec/rules/ops/aten/cases")
REGISTERING_MODULES = [
    "torchvision",
    "torch.ao.quantization.fx._decomposed",
    "torch.distributed._functional_collectives",
]
SIZE_OPS = {"sym_numel", "sym_size", "sym_storage_offset", "sym_stride"}  # the reader evaluates these
UNKNOWN = -1
REFUSALS = (RuntimeError, AssertionError, TypeError, ValueError, IndexError, AttributeError, ZeroDivisionError)
PLAIN_VALUES = {"bool": False, "int": 1, "SymInt": 1, "float": 0.5, "number": 1, "str": "sum", "List[int]": [1]}


def tensor_of(description: Description, device: str) -> torch.Tensor:
    dtype = getattr(torch, description["dtype"])
    shape = list(description["shape"])
    tensor = torch.empty_strided(shape, description.get("strides") or torch.empty(shape).stride(), dtype=dtype)
    return tensor.fill_(0.5 if dtype.is_floating_point else 0).to(device)


def given_arguments(case: Description, device: str) -> dict[str, Any]:
    node = case["node"]
    by_name = {tensor["name"]: tensor_of(tensor, device) for tensor in case["inputs"] or []}
    inputs = [by_name.get(name) for name in node["inputs"] or []]
    given = dict(node["attrs"] or {})
    for name, places in given.pop("_inputs", {"fields": {}})["fields"].items():
        given[name] = [inputs[place - 1] for place in places] if isinstance(places, list) else inputs[places - 1]
    for name in given.keys() & {"dtype", "out_dtype", "output_dtype", "memory_format"}:
        given[name] = getattr(torch, given[name])
    return {name: [] if isinstance(value, dict) else value for name, value in given.items()}


def completed(given: dict[str, Any], schema: torch.FunctionSchema) -> dict[str, Any]:
    required = [argument for argument in schema.arguments if not argument.has_default_value()]
    return {argument.name: PLAIN_VALUES.get(str(argument.type)) for argument in required} | given


def fits(expected: Description, result: Any) -> bool:
    if not isinstance(result, torch.Tensor):
        return not expected["shape"]
    shape = list(expected["shape"])
    if str(result.dtype) != f"torch.{expected['dtype']}" or result.dim() != len(shape):
        return False
    strides = expected.get("strides") or result.stride()
    return all(
        size == UNKNOWN or (size == real_size and (size == 1 or stride == real_stride))
        for size, real_size, stride, real_stride in zip(shape, result.shape, strides, result.stride(), strict=True)
    )


def verdict(case: Description) -> str:
    node = case["node"]
    packet = getattr(getattr(torch.ops, node.get("domain", "aten")), node["op"], None)
    if packet is None:
        return "not in this PyTorch"
    names = given_arguments(case, "meta").keys()
    overloads = [getattr(packet, name) for name in packet.overloads()]
    overloads = [op for op in overloads if names <= {argument.name for argument in op._schema.arguments}]
    if not overloads:
        return "WRONG arguments"
    outcome = "named rightly, but cannot run here"
    for device in ("meta", "cpu"):
        for op in overloads:
            try:
                with torch.autocast("cpu", enabled=case["title"].endswith("under autocast")):
                    results = op(**completed(given_arguments(case, device), op._schema))
            except REFUSALS:
                continue
            results = [result for result in tree_leaves(results) if result is not None]
            expected = node["outputs"] or []
            if len(results) >= len(expected) and all(map(fits, expected, results)):
                return "agree"
            outcome = "WRONG outputs"
    return outcome


def core_ops() -> set[str]:
    names = {name.removeprefix("aten::").split(".")[0] for name in torch._C._dispatch_get_all_op_names()}
    packets = {name: getattr(torch.ops.aten, name, None) for name in names}
    return {
        name
        for name, packet in packets.items()
        if packet and any(torch.Tag.core in getattr(packet, overload).tags for overload in packet.overloads())
    }


def main() -> int:
    warnings.simplefilter("ignore")
    for module in REGISTERING_MODULES:
        importlib.import_module(module)
    command = ["lua5.4", "bench/op_cases/aten_rows.lua", *sorted(map(str, CASES.glob("*.lua")))]
    cases = [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]
    tally: Counter[str] = Counter()
    for case in cases:
        outcome = verdict(case)
        tally[outcome] += 1
        if outcome.startswith("WRONG") or (outcome != "agree" and "-v" in sys.argv):
            print(f"{case['title']}: {outcome}")
    missing = core_ops() - SIZE_OPS - {case["node"]["op"] for case in cases}
    print(*(f"{count} {outcome}" for outcome, count in tally.most_common()), sep="\n")
    print("core ops with no case:", ", ".join(sorted(missing)) or "none")
    return 1 if missing or any(outcome.startswith("WRONG") for outcome in tally) else 0


if __name__ == "__main__":
    sys.exit(main())
