"""Checks what each row of spec/rules/ops/tensorflow/cases `gives` against TensorFlow itself.

    ./dev build && python -P bench/op_cases/tensorflow.py [TOPIC...]

It needs the tensorflow package. -P keeps this file from being imported in its place.

Each row's op is built in a TensorFlow graph. If shape inference gives exactly the row's outputs, the row is confirmed.
If the row says more, such as a value or a dim that inference leaves open, the graph is run. Counts are not checked,
since TensorFlow has none for most ops. The exit status is 1 if any row is wrong.
"""

import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from tensorflow.python.framework import op_def_library, op_def_registry

ROOT = Path(__file__).resolve().parents[2]
RUN_TIMEOUT_MS = 10_000
ANY_TEXT = b"farmhash64"  # a row has no strings, and Fingerprint accepts no other method
ONLY_UNDER_XLA = {"XlaIf"}

INFERRED = "confirmed by shape inference"
RAN = "confirmed by a run"
NO_KERNEL = "not contradicted by shape inference, and with no CPU kernel to run"
NO_OP = "not checked, since this TensorFlow has no such op"
WRONG = "wrong"

Json = dict[str, Any]


class NoSuchOpError(Exception):
    """The op exists only in MLIR, in Grappler or in another version of TensorFlow."""


def read_cases() -> list[Json]:
    build = os.environ.get("OPCOST_BUILD", ROOT / "build")
    paths = {"LUA_PATH": "lua/?.lua;lua/?/init.lua;;", "LUA_CPATH": f"{build}/lib/lua/5.4/?.so;;"}
    command = ["lua5.4", "bench/op_cases/tensorflow_rows.lua"]
    text = subprocess.check_output(command, cwd=ROOT, env=os.environ | paths, text=True)
    return [json.loads(line) for line in text.splitlines()]


def shape_of(tensor: Json) -> tf.TensorShape:
    if "shape" not in tensor:
        return tf.TensorShape(None)
    return tf.TensorShape([None if dim == -1 else dim for dim in tensor["shape"]])


def array_of(tensor: Json) -> np.ndarray:
    """The tensor's value. Without one it is all zeros, which are valid indices too."""
    if tensor["dtype"] == "string":
        return np.full(tensor["shape"], ANY_TEXT, dtype=object)
    dtype = tf.as_dtype(tensor["dtype"]).as_numpy_dtype
    if "value" in tensor:
        return np.array(tensor["value"], dtype).reshape(tensor["shape"])
    return np.zeros(tensor["shape"], dtype)


def stacked(tensor_list: Json) -> Json:
    """The tensor that a list's elements make. A list's value is its length."""
    element = tensor_list["holds"][0]
    return {"dtype": element["dtype"], "shape": tensor_list["value"] + element["shape"]}


def list_lengths(op_def: Any, attrs: Json, input_count: int) -> list[int]:
    """How many inputs each argument takes. Lists whose length no attribute gives share the inputs that are left."""
    lengths: list[int | None] = []
    for argument in op_def.input_arg:
        if argument.number_attr:
            lengths.append(attrs.get(argument.number_attr))
        elif argument.type_list_attr in attrs:
            lengths.append(len(attrs[argument.type_list_attr]))
        elif argument.type_list_attr:
            lengths.append(None)
        else:
            lengths.append(1)
    left = input_count - sum(length or 0 for length in lengths)
    share = left // max(lengths.count(None), 1)
    lengths_given = [share if length is None else length for length in lengths]
    if sum(lengths_given) != input_count:
        raise ValueError(f"{op_def.name} does not take {input_count} inputs")
    return lengths_given


def attribute(kind: str, value: Any) -> Any:
    """An attribute of a row, as TensorFlow's Python API takes it."""
    if kind.startswith("list("):
        return [attribute(kind.removeprefix("list(").removesuffix(")"), item) for item in value]
    if kind == "shape":
        return shape_of(value)
    if kind == "tensor":
        return tf.make_tensor_proto(array_of(value), value["dtype"])
    if kind == "func":
        return function_of(value)
    return value


def function_of(graph: Json) -> Any:
    def body(*arguments: tf.Tensor) -> list[tf.Tensor]:
        names = [tensor["name"] for tensor in graph["inputs"]]
        builder = Builder(tensors=dict(zip(names, arguments)))
        for node in graph["nodes"]:
            builder.add_node(node)
        return [builder.tensors[name] for name in graph["outputs"]]

    signature = [tf.TensorSpec(shape_of(tensor), tensor["dtype"]) for tensor in graph["inputs"]]
    function = tf.function(body, autograph=False).get_concrete_function(*signature)
    function.add_to_graph()
    return function


@dataclass
class Builder:
    """Adds the inputs and nodes of a row to the default graph."""

    tensors: dict[str, tf.Tensor] = field(default_factory=dict)
    placeholders: list[tuple[tf.Tensor, Json]] = field(default_factory=list)
    steps: list[tf.Operation] = field(default_factory=list)  # each node waits for those before it

    def add_input(self, tensor: Json, is_weight: bool) -> None:
        if "holds" in tensor:
            made = self.handle(tensor)
        elif is_weight or "value" in tensor:
            made = tf.constant(array_of(tensor), tensor["dtype"])
        else:
            made = tf.compat.v1.placeholder(tensor["dtype"], shape_of(tensor))
            self.placeholders.append((made, tensor))
        self.tensors[tensor["name"]] = made

    def handle(self, tensor: Json) -> tf.Tensor:
        """A tensor list or a resource variable that holds what the row says."""
        held = tensor["holds"][0]
        if tensor["dtype"] == "variant":
            element_shape = tf.constant(held["shape"], tf.int32)
            return tf.raw_ops.TensorListFromTensor(tensor=array_of(stacked(tensor)), element_shape=element_shape)
        handle = tf.raw_ops.VarHandleOp(dtype=held["dtype"], shape=shape_of(held), shared_name=tensor["name"])
        self.steps.append(tf.raw_ops.AssignVariableOp(resource=handle, value=array_of(held)))
        return handle

    def add_node(self, node: Json) -> tf.Operation:
        op_def = op_def_registry.get(node["op"])
        if op_def is None:
            raise NoSuchOpError(node["op"])
        attrs = dict(node["attrs"])
        remaining = [self.tensors[name] for name in node["inputs"]]
        inputs = []
        for argument, length in zip(op_def.input_arg, list_lengths(op_def, attrs, len(remaining))):
            group, remaining = remaining[:length], remaining[length:]
            if argument.number_attr:
                attrs[argument.number_attr] = length
            if argument.type_list_attr:
                attrs[argument.type_list_attr] = [tensor.dtype for tensor in group]
            inputs += [as_reference(tensor) if argument.is_ref else tensor for tensor in group]

        kinds = {definition.name: definition.type for definition in op_def.attr}
        protos = {
            name: op_def_library.value_to_attr_value(attribute(kinds[name], value), kinds[name], name)
            for name, value in attrs.items()
        }
        with tf.control_dependencies(self.steps):
            op = tf.compat.v1.get_default_graph().create_op(node["op"], inputs, name="node", attrs=protos)
        self.steps.append(op)
        self.tensors.update(zip(node["outputs"], op.outputs))
        return op

    def run(self, outputs: list[tf.Tensor]) -> list[np.ndarray]:
        feeds = {placeholder: array_of(tensor) for placeholder, tensor in self.placeholders}
        config = tf.compat.v1.ConfigProto(operation_timeout_in_ms=RUN_TIMEOUT_MS)
        with tf.compat.v1.Session(config=config) as session:
            return [np.asarray(result) for result in session.run(outputs, feeds)]


def as_reference(tensor: tf.Tensor) -> tf.Tensor:
    """A TensorFlow 1 variable with the tensor's contents. opcost does not tell the two apart."""
    if tensor.dtype != tensor.dtype.base_dtype:
        return tensor
    variable = tf.raw_ops.VariableV2(shape=tensor.shape, dtype=tensor.dtype)
    return tf.raw_ops.Assign(ref=variable, value=tensor)


def contents(output: tf.Tensor, expected: Json) -> tuple[tf.Tensor, Json]:
    """Where the row says what a handle holds: a tensor with those contents, and what is expected of it."""
    if "holds" not in expected:
        return output, expected
    held = expected["holds"][0]
    if expected["dtype"] == "resource":
        return tf.raw_ops.ReadVariableOp(resource=output, dtype=held["dtype"]), held
    whole = tf.raw_ops.TensorListStack(input_handle=output, element_shape=-1, element_dtype=held["dtype"])
    return whole, stacked(expected)


def is_settled_by_inference(output: tf.Tensor, expected: Json) -> bool:
    """Raises an error if the row contradicts shape inference, or says less than it does."""
    shape = shape_of(expected)
    if output.dtype.base_dtype != tf.as_dtype(expected["dtype"]) or not shape.is_subtype_of(output.shape):
        raise ValueError(f"the row has {expected}, and TensorFlow infers {output.dtype.name} {output.shape}")
    return output.shape.is_subtype_of(shape) and "value" not in expected


def check_result(result: np.ndarray, expected: Json) -> None:
    if not shape_of(expected).is_compatible_with(result.shape):
        raise ValueError(f"the row has {expected}, and a run gives the shape {result.shape}")
    if "value" in expected and result.ravel().tolist() != expected["value"]:
        raise ValueError(f"the row has {expected}, and a run gives {result.tolist()}")


def allow_retired_op(name: str) -> None:
    """Dates the default graph to the last version that had the op."""
    op_def = op_def_registry.get(name)
    if op_def and op_def.HasField("deprecation"):
        old_graph = tf.compat.v1.GraphDef(versions={"producer": op_def.deprecation.version - 1})
        tf.import_graph_def(old_graph)


def build(builder: Builder, case: Json) -> tf.Operation:
    """Builds a row's graph, and returns the op that the row is about."""
    allow_retired_op(case["op"])
    graph = case["graph"]
    for tensor in graph["inputs"]:
        builder.add_input(tensor, is_weight=False)
    for tensor in graph["weights"]:
        builder.add_input(tensor, is_weight=True)
    candidates = []
    for node in graph["nodes"]:
        op = builder.add_node(node)
        if node["op"] == case["op"] and case.get("node") in (None, node["name"]):
            candidates.append(op)
    return candidates[-1]


def check(case: Json) -> str:
    builder = Builder()
    try:
        op = build(builder, case)
    except NoSuchOpError:
        return NO_OP
    if len(op.outputs) != len(case["gives"]):
        raise ValueError(f"the row has {len(case['gives'])} outputs, and TensorFlow has {len(op.outputs)}")
    pairs = [contents(output, expected) for output, expected in zip(op.outputs, case["gives"])]
    unsettled = [pair for pair in pairs if not is_settled_by_inference(*pair)]
    if not unsettled:
        return INFERRED
    if case["op"] in ONLY_UNDER_XLA:
        return NO_KERNEL
    try:
        results = builder.run([output for output, _ in unsettled])
    except tf.errors.OpError as error:
        if "No OpKernel was registered" in error.message:
            return NO_KERNEL
        raise
    for result, (_, expected) in zip(results, unsettled):
        check_result(result, expected)
    return RAN


def cause_of(error: Exception) -> str:
    """An error's message on one line, without the indented lines of its stack traces."""
    lines = [line for line in str(error).splitlines() if line and not line.startswith(" ")]
    return " ".join(lines)


def main(topics: list[str]) -> int:
    cases = [case for case in read_cases() if not topics or case["topic"] in topics]
    outcomes: Counter[str] = Counter()
    for case in cases:
        try:
            with tf.Graph().as_default():
                outcome, detail = check(case), ""
        except (ValueError, TypeError, KeyError, tf.errors.OpError) as error:
            outcome, detail = WRONG, ": " + cause_of(error)
        outcomes[outcome] += 1
        if outcome not in (INFERRED, RAN):
            title = ", ".join(filter(None, [case["op"], case.get("when")]))
            print(f"{case['topic']}: {title}: {outcome}{detail}")
    print(f"{len(cases)} rows, against TensorFlow {tf.__version__}:")
    for outcome in (INFERRED, RAN, NO_KERNEL, NO_OP, WRONG):
        print(f"{outcomes[outcome]:6} {outcome}")
    return 1 if outcomes[WRONG] or not cases else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
