"""Times an op record as a model of one node, on onnxruntime's CPU provider with its default optimisations."""

from __future__ import annotations

import math
from typing import Any

import numpy
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from .cpu_clock import PASSES, CpuClock
from .timer import OpRecord, Unsupported, Work, index_limit, is_present, least_value, require_known_shapes

DEFAULT_OPSET = 23  # of an op record
IR_VERSION = 10  # onnx would write its newest, which onnxruntime may not know yet
ONLY_FATAL_ERRORS = 4  # a log level; the others reach us as exceptions

# In a model, all inputs of these but the first are weights, which onnxruntime packs before the first run.
HAVE_WEIGHTS = ("BatchNormalization", "Conv", "ConvTranspose", "Gemm", "GroupNormalization", "LayerNormalization")
OWN_DOMAIN = "com.microsoft"

# A record can ask for these, but onnxruntime chooses for itself.
NOT_HONOURED = ("layout", "tf32")

_TINY_TENSOR = {"dtype": "float32", "shape": [1]}
_TINY_RECORD = {"op": "Neg", "opset": 13, "inputs": [_TINY_TENSOR], "outputs": [_TINY_TENSOR]}


def with_fused_ops(records: list[OpRecord]) -> list[OpRecord]:
    """Adds the op that onnxruntime makes of a residual sum and a layer normalisation. It has a speed of its own."""
    extended = []
    for record in records:
        extended.append(record)
        if record["op"] == "LayerNormalization":
            inputs = record["inputs"][:1] + record["inputs"]
            fused = {"op": "SkipLayerNormalization", "domain": OWN_DOMAIN, "opset": 1}
            extended.append(fused | {"inputs": inputs, "outputs": record["outputs"]})
    return extended


def _is_weight(record: OpRecord, index: int) -> bool:
    tensor = record["inputs"][index]
    if index == 0:
        return False  # An op of weights alone would be folded away.
    if "value" in tensor or 0 in tensor["shape"]:
        return True
    if record["op"] == "MatMul":
        return len(tensor["shape"]) == 2
    return record["op"] in HAVE_WEIGHTS


def _array(record: OpRecord, tensor: OpRecord, random: Any) -> Any:
    dtype = numpy.dtype(tensor["dtype"])
    shape = tensor["shape"]
    if "value" in tensor:
        return numpy.array(tensor["value"], dtype).reshape(shape)
    if dtype.kind == "b":
        size = math.prod(shape)
        return (numpy.arange(size) < size // 2).reshape(shape)  # Real masks have long runs, so branches are predicted.
    if dtype.kind != "f":
        return numpy.asarray(random.integers(index_limit(record), size=shape), dtype)
    low = least_value(record)
    return numpy.asarray(low + (1 - low) * random.random(shape, numpy.float32), dtype)


def _declaration(name: str, tensor: OpRecord) -> Any:
    element_type = helper.np_dtype_to_tensor_dtype(numpy.dtype(tensor["dtype"]))
    return helper.make_tensor_value_info(name, element_type, tensor["shape"])


def _names(prefix: str, tensors: list[OpRecord]) -> list[str]:
    return [f"{prefix}{index}" if is_present(tensor) else "" for index, tensor in enumerate(tensors)]


def model_of(record: OpRecord) -> tuple[Any, dict[str, Any]]:
    """A ModelProto of the one op, and arrays for its inputs."""
    if record.get("dialect", "onnx") != "onnx":
        raise Unsupported("not an ONNX op")
    require_known_shapes(record)
    random = numpy.random.default_rng(0)
    input_names = _names("x", record["inputs"])
    output_names = _names("y", record["outputs"])
    weights, inputs, arrays = [], [], {}
    for index, (name, tensor) in enumerate(zip(input_names, record["inputs"], strict=True)):
        if not name:
            continue
        array = _array(record, tensor, random)
        if _is_weight(record, index):
            weights.append(numpy_helper.from_array(array, name))
        else:
            inputs.append(_declaration(name, tensor))
            arrays[name] = array
    outputs = [_declaration(name, tensor) for name, tensor in zip(output_names, record["outputs"], strict=True) if name]
    domain = record.get("domain", "")
    node = helper.make_node(record["op"], input_names, output_names, domain=domain, **record.get("attrs", {}))
    graph = helper.make_graph([node], record["op"], inputs, outputs, weights)
    versions = {"": DEFAULT_OPSET, OWN_DOMAIN: 1}
    if "opset" in record:
        versions[domain] = record["opset"]
    opsets = [helper.make_opsetid(*entry) for entry in versions.items()]
    return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION), arrays


def runner(model: onnx.ModelProto, arrays: dict[str, Any], threads: int) -> Work:
    """A function that runs the model, with its inputs and outputs bound once."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = ONLY_FATAL_ERRORS
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    binding = session.io_binding()
    for name, array in arrays.items():
        binding.bind_cpu_input(name, array)
    for output in session.get_outputs():
        binding.bind_output(output.name)
    return lambda: session.run_with_iobinding(binding)


class OnnxruntimeTimer:
    passes = PASSES

    def __init__(self, clock: CpuClock, threads: int) -> None:
        self.name = f"onnxruntime {onnxruntime.__version__}"
        self._clock = clock
        self._threads = threads
        self._tiny_call = runner(*model_of(_TINY_RECORD), threads=1)

    def time(self, record: OpRecord) -> OpRecord:
        as_run = {key: value for key, value in record.items() if key not in NOT_HONOURED}
        try:
            call = runner(*model_of(as_run), self._threads)
            call()
        except Exception as problem:  # onnxruntime's exceptions have no base class of their own
            raise Unsupported(problem) from problem
        return self._clock.time(as_run, call, self._tiny_call)

    def disturbs(self, record: OpRecord) -> bool:
        return False
