#!/usr/bin/env python3
"""Times whole models with onnxruntime on this CPU, to judge a device that `opcost measure` fitted to single ops.

    opcost measure --runtime onnxruntime --threads 1 -o mine.lua
    bench/cpu_models.py -o runs.jsonl
    opcost score runs.jsonl --device mine.lua

Models without weights get random ones. A time is the least of several runs, in several passes over the models.
"""

import argparse
import gzip
import json
import math
import sys
import time
from pathlib import Path

import numpy
import onnx
import onnxruntime
from onnx import helper, numpy_helper

MODELS = Path(__file__).resolve().parent / "data" / "models"

# None of these was timed while the `cpu` rules were written.
HELD_OUT = [
    "convnext_tiny", "deeplabv3_resnet50", "efficientnet_b0", "inception_v3", "smollm2_360m", "squeezenet1_1",
    "swin_tiny", "t5_base_encoder", "vgg16", "vit_b16",
]  # fmt: skip
DIMS = {"batch": 1, "sequence": 128, "past": 127}
PASSES = 3
LEAST_RUNS = 3  # in a pass
LEAST_SECONDS = 1


def random_array(shape: list[int], element_type: int) -> numpy.ndarray:
    """Values that keep activations near 1, since infinities and denormal numbers change a CPU's speed."""
    dtype = helper.tensor_dtype_to_np_dtype(element_type)
    if dtype.kind != "f":
        return numpy.zeros(shape, dtype)
    uniform = numpy.random.default_rng(math.prod(shape)).random(shape, numpy.float32)
    if len(shape) < 2:
        return numpy.asarray(0.5 + uniform / 2, dtype)  # It may be a variance.
    return numpy.asarray((2 * uniform - 1) / math.sqrt(math.prod(shape[1:])), dtype)


def with_weights(path: Path) -> onnx.ModelProto:
    contents = path.read_bytes()
    model = onnx.load_from_string(gzip.decompress(contents) if path.suffix == ".gz" else contents)
    for weight in model.graph.initializer:
        if weight.data_location == onnx.TensorProto.EXTERNAL:
            array = random_array(list(weight.dims), weight.data_type)
            weight.CopyFrom(numpy_helper.from_array(array, weight.name))
    return model


def random_inputs(model: onnx.ModelProto) -> tuple[dict[str, numpy.ndarray], dict[str, int]]:
    """The model's inputs by name, and the dims that they bind."""
    weights = {weight.name for weight in model.graph.initializer}
    arrays, dims = {}, {}
    for declared in model.graph.input:
        if declared.name in weights:
            continue
        tensor = declared.type.tensor_type
        dims |= {dim.dim_param: DIMS[dim.dim_param] for dim in tensor.shape.dim if dim.dim_param}
        shape = [dim.dim_value or dims[dim.dim_param] for dim in tensor.shape.dim]
        arrays[declared.name] = random_array(shape, tensor.elem_type)
    return arrays, dims


def time_model(path: Path, threads: int) -> dict[str, object]:
    model = with_weights(path)
    arrays, dims = random_inputs(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    now = time.thread_time_ns if threads == 1 else time.perf_counter_ns
    times: list[int] = []
    while len(times) < LEAST_RUNS or sum(times) < LEAST_SECONDS * 1e9:
        start = now()
        session.run(None, arrays)
        times.append(now() - start)
    return {"model": str(path.resolve()), "dims": dims, "time_ns": min(times)}


def main() -> None:
    held_out = [MODELS / f"{name}_float32.onnx.gz" for name in HELD_OUT]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models", type=Path, nargs="*", default=held_out, help="ONNX files (default: ten held out)")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the runs, for `opcost score`")
    parser.add_argument("--threads", type=int, default=1)
    args = parser.parse_args()
    runs: dict[Path, list[dict]] = {path: [] for path in args.models}
    for _ in range(PASSES):
        for path in args.models:
            runs[path].append(time_model(path, args.threads))
            print(f"{path.name}: {runs[path][-1]['time_ns'] / 1e6:.1f} ms", file=sys.stderr)
    fastest = [min(passes, key=lambda run: run["time_ns"]) for passes in runs.values()]
    args.output.write_text("".join(json.dumps(run) + "\n" for run in fastest))


if __name__ == "__main__":
    main()
