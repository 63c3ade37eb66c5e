#!/usr/bin/env python3
"""Checks the outputs that the ONNX cases expect against ONNX's own tools. opcost's rules take no part.

Each case is run in onnxruntime. One that it has no kernel for goes to onnx's reference evaluator, then to onnx's shape
inference, then to onnxruntime's. The script lists the cases that disagree, and those that nothing could check.

Usage, in the project's top folder after ./dev build:  bench/op_cases/onnx_shapes.py [-v]
It needs the Python packages onnx and onnxruntime.
"""

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper
from onnx.reference import ReferenceEvaluator

Description = dict[str, Any]  # a tensor, node or graph, as `engine:graph` takes it

CASES = Path("spec/rules/ops/onnx/cases")
IR_VERSION = 10
UNKNOWN = -1
ML_OPSET = 3  # the last in which the first tree ensembles are current
TREE_ENSEMBLE_OPSET = 5
HANDLES = {"sequence", "optional", "map"}
ONNX_TYPE_NAMES = {"float32": "FLOAT", "float64": "DOUBLE"}
FATAL_ONLY = 4  # onnxruntime's log level


class Output(NamedTuple):
    dtype: str
    shape: list[int] | None
    value: list | None = None
    holds: list["Output"] | None = None


def element_type(dtype: str) -> int:
    return getattr(onnx.TensorProto, ONNX_TYPE_NAMES.get(dtype, dtype.upper()))


def array_of(tensor: Description) -> np.ndarray:
    """A tensor with no value gets zeros if it may be an index, and else random numbers."""
    shape = tensor["shape"]
    if tensor["dtype"] == "string":
        return np.full(shape, "a b", dtype=object)
    dtype = helper.tensor_dtype_to_np_dtype(element_type(tensor["dtype"]))
    if "value" in tensor:
        return np.array(tensor["value"], dtype).reshape(shape)
    if dtype.kind == "f":
        return np.array(np.random.default_rng(0).uniform(0.1, 0.9, shape), dtype)
    return np.zeros(shape, dtype)


def feed_of(tensor: Description) -> Any:
    if tensor["dtype"] not in HANDLES:
        return array_of(tensor)
    held = [array_of(item) for item in tensor["holds"]]
    if tensor["dtype"] == "map":
        return {held[0].item(): held[1].item()}
    if tensor["dtype"] == "optional":
        return held[0]
    return held * (tensor["value"][0] // len(held))


def type_of(tensor: Description) -> onnx.TypeProto:
    if tensor["dtype"] not in HANDLES:
        return helper.make_tensor_type_proto(element_type(tensor["dtype"]), tensor["shape"])
    item = helper.make_tensor_type_proto(element_type(tensor["holds"][-1]["dtype"]), None)
    if tensor["dtype"] == "map":
        return helper.make_map_type_proto(element_type(tensor["holds"][0]["dtype"]), type_of(tensor["holds"][1]))
    if tensor["dtype"] == "optional":
        return helper.make_optional_type_proto(item)
    return helper.make_sequence_type_proto(item)


def attribute_of(value: Any) -> Any:
    if not isinstance(value, dict):
        return value
    if "nodes" in value:
        return graph_of(value)
    return numpy_helper.from_array(array_of(value))


def node_of(node: Description) -> onnx.NodeProto:
    domain, _, op = node["op"].rpartition(":")
    attrs = {name: attribute_of(value) for name, value in dict(node["attrs"]).items()}
    return helper.make_node(op, node["inputs"], node["outputs"], domain=domain, **attrs)


def is_constant(tensor: Description) -> bool:
    return "value" in tensor and tensor["dtype"] not in HANDLES


def graph_of(graph: Description) -> onnx.GraphProto:
    tensors = graph["inputs"] + graph["weights"]
    inputs = [helper.make_value_info(t["name"], type_of(t)) for t in tensors if not is_constant(t)]
    constants = [numpy_helper.from_array(array_of(t), t["name"]) for t in tensors if is_constant(t)]
    outputs = [onnx.ValueInfoProto(name=name) for name in graph["outputs"]]
    return helper.make_graph([node_of(node) for node in graph["nodes"]], "case", inputs, outputs, constants)


def model_of(case: Description) -> onnx.ModelProto:
    graph = graph_of(case["graph"])
    node = graph.node[0]
    opsets = {node.domain: 1, "": case["opset"]}
    if node.domain == "ai.onnx.ml":
        opsets[node.domain] = TREE_ENSEMBLE_OPSET if node.op_type == "TreeEnsemble" else ML_OPSET
    imports = [helper.make_opsetid(domain, version) for domain, version in opsets.items()]
    return helper.make_model(graph, opset_imports=imports, ir_version=IR_VERSION)


def feeds_of(case: Description) -> dict[str, Any]:
    tensors = case["graph"]["inputs"] + case["graph"]["weights"]
    return {tensor["name"]: feed_of(tensor) for tensor in tensors if not is_constant(tensor)}


def output_of_result(result: Any) -> Output:
    if isinstance(result, dict):
        return Output("map", [])
    if isinstance(result, list):
        return Output("sequence", [], [len(result)], [output_of_result(item) for item in result])
    dtype = "string" if result.dtype.kind in "OU" else result.dtype.name
    return Output(dtype, list(result.shape), result.ravel().tolist())


def open_session(model: onnx.ModelProto) -> onnxruntime.InferenceSession:
    return onnxruntime.InferenceSession(model.SerializeToString(), providers=["CPUExecutionProvider"])


def run_in_onnxruntime(case: Description) -> list[Output]:
    session = open_session(model_of(case))
    outputs = [output_of_result(result) for result in session.run(None, feeds_of(case))]
    for i, declared in enumerate(session.get_outputs()):
        if declared.type.startswith("optional"):
            outputs[i] = Output("optional", [], [1], [outputs[i]])
    return outputs


def run_in_reference(case: Description) -> list[Output]:
    results = ReferenceEvaluator(model_of(case)).run(None, feeds_of(case))
    return [output_of_result(result) for result in results]


def output_of_type(inferred: onnx.TypeProto) -> Output:
    tensor = inferred.tensor_type
    if not tensor.HasField("shape"):
        raise ValueError("no shape was inferred")
    shape = [dim.dim_value if dim.HasField("dim_value") else UNKNOWN for dim in tensor.shape.dim]
    return Output(helper.tensor_dtype_to_np_dtype(tensor.elem_type).name, shape)


def infer_with_onnx(case: Description) -> list[Output]:
    model = onnx.shape_inference.infer_shapes(model_of(case), strict_mode=True)
    return [output_of_type(output.type) for output in model.graph.output]


def infer_with_onnxruntime(case: Description) -> list[Output]:
    """A session does not open on an op with no CPU kernel. So the graph returns only each output's shape.
    Where the op's shape inference gives that, it is folded to a constant and the op is dropped."""
    model = model_of(case)
    graph = model.graph
    names = [output.name for output in graph.output]
    del graph.output[:]
    for name in names:
        graph.node.append(helper.make_node("Shape", [name], [f"{name}_shape"]))
        graph.output.append(onnx.ValueInfoProto(name=f"{name}_shape"))
    shapes = open_session(model).run(None, feeds_of(case))
    return [Output(expected["dtype"], shape.tolist()) for expected, shape in zip(case["gives"], shapes)]


CHECKERS = {
    "run in onnxruntime": run_in_onnxruntime,
    "run in onnx's reference evaluator": run_in_reference,
    "inferred by onnx": infer_with_onnx,
    "inferred by onnxruntime, without dtypes": infer_with_onnxruntime,
}


def agrees(expected: Description, output: Output) -> bool:
    if expected["dtype"] != output.dtype or len(expected["shape"]) != len(output.shape):
        return False
    for dim, found in zip(expected["shape"], output.shape):
        if dim != found and UNKNOWN not in (dim, found):
            return False
    if "value" in expected and expected["value"] != output.value:
        return False
    if "holds" not in expected:
        return True
    # One tensor may stand for all of a sequence's.
    held = expected["holds"] * (len(output.holds) // len(expected["holds"]))
    return all_agree(held, output.holds)


def all_agree(expected: list[Description], outputs: list[Output]) -> bool:
    return len(expected) == len(outputs) and all(map(agrees, expected, outputs))


def check(case: Description, verbose: bool) -> str:
    """Returns the name of the checker that confirmed the case, or "wrong" or "not checked"."""
    for name, checker in CHECKERS.items():
        try:
            outputs = checker(case)
        except Exception as refusal:  # noqa: BLE001 (each tool has errors of its own)
            if verbose:
                print(f"{case['title']}: not {name}: {str(refusal).strip()[:300]}")
            continue
        if all_agree(case["gives"], outputs):
            return name
        print(f"{case['title']}: wrong: {name}, it gives {[(out.dtype, out.shape) for out in outputs]}")
        return "wrong"
    print(f"{case['title']}: not checked")
    return "not checked"


def main() -> int:
    onnxruntime.set_default_logger_severity(FATAL_ONLY)
    command = ["lua5.4", Path(__file__).with_name("onnx_rows.lua"), *sorted(CASES.glob("*.lua"))]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    verdicts = Counter(check(json.loads(line), verbose="-v" in sys.argv) for line in lines)
    for verdict, count in verdicts.most_common():
        print(f"{count:4} {verdict}")
    return 1 if verdicts["wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
