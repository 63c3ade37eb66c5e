"""ONNX op records as calls of PyTorch's ordinary eager kernels."""

import math
from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from .timer import OpRecord, Unsupported, index_limit, is_present, least_value

Call = Callable[..., Any]  # takes the op's input tensors; None for an absent one


def attr(record: OpRecord, name: str, default: Any = None) -> Any:
    return record.get("attrs", {}).get(name, default)


def shape(record: OpRecord, index: int = 0) -> list[int]:
    return list(record["inputs"][index]["shape"])


def constant(record: OpRecord, index: int, name: str = "") -> Any:
    """A small input's value, which older opsets give as an attribute. Reading it from the GPU would stop a capture."""
    inputs = record["inputs"]
    if index >= len(inputs) or not is_present(inputs[index]):
        return attr(record, name)
    if "value" not in inputs[index]:
        raise Unsupported(f"input {index + 1} has no value")
    value = inputs[index]["value"]
    return value if isinstance(value, list) else [value]


def window(record: OpRecord) -> dict[str, Any]:
    rank = len(shape(record)) - 2
    pads = attr(record, "pads", [0] * 2 * rank)
    if pads[:rank] != pads[rank:] or attr(record, "auto_pad", "NOTSET").startswith("SAME"):
        raise Unsupported("uneven or automatic padding")
    return {"stride": attr(record, "strides", [1] * rank), "padding": pads[:rank]}


def convolution(name: str) -> Callable[[OpRecord], Call]:
    def build(record: OpRecord) -> Call:
        function = getattr(F, f"{name}{len(shape(record)) - 2}d")
        options = window(record) | {"dilation": attr(record, "dilations", 1), "groups": attr(record, "group", 1)}
        return lambda x, weight, bias=None: function(x, weight, bias, **options)

    return build


def pool(name: str) -> Callable[[OpRecord], Call]:
    def build(record: OpRecord) -> Call:
        function = getattr(F, f"{name}{len(shape(record)) - 2}d")
        options = window(record) | {"ceil_mode": bool(attr(record, "ceil_mode", 0))}
        return lambda x: function(x, attr(record, "kernel_shape"), **options)

    return build


def gemm(record: OpRecord) -> Call:
    def call(a: Tensor, b: Tensor, bias: Tensor | None = None) -> Tensor:
        if attr(record, "transA"):
            a = a.t()
        if attr(record, "transB"):
            b = b.t()
        return torch.mm(a, b) if bias is None else torch.addmm(bias, a, b)

    return call


def attention(record: OpRecord) -> Call:
    if len(shape(record)) != 4 or len(record["inputs"]) > 4:
        raise Unsupported("packed heads, or a cache")
    options: dict[str, Any] = {"is_causal": bool(attr(record, "is_causal", 0))}
    options["enable_gqa"] = shape(record, 0)[1] != shape(record, 1)[1]
    return lambda q, k, v, mask=None: F.scaled_dot_product_attention(q, k, v, mask, **options)


def binary(function: Call) -> Callable[[OpRecord], Call]:
    def build(record: OpRecord) -> Call:
        if shape(record, 1) == [] and "value" in record["inputs"][1]:
            scalar = constant(record, 1)[0]
            return lambda a, _: function(a, scalar)
        return function

    return build


def reduction(function: Call) -> Callable[[OpRecord], Call]:
    def build(record: OpRecord) -> Call:
        axes = constant(record, 1, "axes") or list(range(len(shape(record))))
        return lambda x, *_: function(x, dim=axes, keepdim=bool(attr(record, "keepdims", 1)))

    return build


def clip(record: OpRecord) -> Call:
    bounds = constant(record, 1, "min"), constant(record, 2, "max")
    low, high = (bound[0] if isinstance(bound, list) else bound for bound in bounds)
    return lambda x, *_: torch.clamp(x, low, high)


def slice_copy(record: OpRecord) -> Call:
    starts, ends = constant(record, 1, "starts"), constant(record, 2, "ends")
    axes = constant(record, 3, "axes") or range(len(starts))
    steps = constant(record, 4) or [1] * len(starts)
    index = [slice(None)] * len(shape(record))
    for axis, start, end, step in zip(axes, starts, ends, steps, strict=True):
        index[axis] = slice(start, end, step)
    return lambda x, *_: x[tuple(index)].clone(memory_format=torch.contiguous_format)


def transpose_copy(record: OpRecord) -> Call:
    order = attr(record, "perm") or list(reversed(range(len(shape(record)))))
    return lambda x: x.permute(order).clone(memory_format=torch.contiguous_format)


def pad(record: OpRecord) -> Call:
    pads, rank = constant(record, 1, "pads"), len(shape(record))
    if len(pads) != 2 * rank or attr(record, "mode", "constant") != "constant":
        raise Unsupported("padding by axes, or not with a constant")
    last_first = [side for axis in reversed(range(rank)) for side in (pads[axis], pads[rank + axis])]
    return lambda x, *_: F.pad(x, last_first)


def resize(record: OpRecord) -> Call:
    mode = {"nearest": "nearest", "linear": "bilinear", "cubic": "bicubic"}[attr(record, "mode", "nearest")]
    return lambda x, *_: F.interpolate(x, size=record["outputs"][0]["shape"][2:], mode=mode)


def layer_norm(record: OpRecord) -> Call:
    return lambda x, scale, bias=None: F.layer_norm(x, x.shape[attr(record, "axis", -1) :], scale, bias)


def plain(function: Call) -> Callable[[OpRecord], Call]:
    return lambda _: function


UNARY: dict[str, Call] = {
    "Abs": torch.abs, "Cos": torch.cos, "Erf": torch.erf, "Exp": torch.exp, "HardSigmoid": F.hardsigmoid,
    "HardSwish": F.hardswish, "LeakyRelu": F.leaky_relu, "Log": torch.log, "Neg": torch.neg,
    "Reciprocal": torch.reciprocal, "Relu": torch.relu, "Sigmoid": torch.sigmoid, "Sin": torch.sin,
    "Sqrt": torch.sqrt, "Tanh": torch.tanh,
}  # fmt: skip
BINARY: dict[str, Call] = {
    "Add": torch.add, "Div": torch.div, "Equal": torch.eq, "Greater": torch.gt, "Less": torch.lt, "Mul": torch.mul,
    "Pow": torch.pow, "Sub": torch.sub,
}  # fmt: skip
BUILDERS: dict[str, Callable[[OpRecord], Call]] = {
    **{op: plain(function) for op, function in UNARY.items()},
    **{op: binary(function) for op, function in BINARY.items()},
    "Attention": attention,
    "AveragePool": pool("avg_pool"),
    "BatchNormalization": plain(lambda x, scale, bias, mean, variance: F.batch_norm(x, mean, variance, scale, bias)),
    "Cast": lambda record: lambda x: x.to(dtype_of(record["outputs"][0]), copy=True),
    "Clip": clip,
    "Concat": lambda record: lambda *parts: torch.cat(parts, attr(record, "axis")),
    "Conv": convolution("conv"),
    "ConvTranspose": convolution("conv_transpose"),
    "Gather": lambda record: lambda table, rows: table.index_select(attr(record, "axis", 0), rows.flatten()),
    "Gelu": lambda record: lambda x: F.gelu(x, approximate=attr(record, "approximate", "none")),
    "Gemm": gemm,
    "GlobalAveragePool": plain(lambda x: x.mean(tuple(range(2, x.dim())), keepdim=True)),
    "GroupNormalization": lambda record: lambda x, *affine: F.group_norm(x, attr(record, "num_groups"), *affine),
    "LayerNormalization": layer_norm,
    "MatMul": plain(torch.matmul),
    "MaxPool": pool("max_pool"),
    "Pad": pad,
    "ReduceMax": reduction(torch.amax),
    "ReduceMean": reduction(torch.mean),
    "ReduceSum": reduction(torch.sum),
    "Resize": resize,
    "Slice": slice_copy,
    "Softmax": lambda record: lambda x: torch.softmax(x, attr(record, "axis", -1)),
    "Transpose": transpose_copy,
    "Where": plain(torch.where),
}


def build(record: OpRecord) -> Call:
    if record.get("dialect", "onnx") != "onnx" or record.get("domain") or record["op"] not in BUILDERS:
        raise Unsupported("no PyTorch call for it")
    return BUILDERS[record["op"]](record)


def dtype_of(tensor: OpRecord) -> torch.dtype:
    dtype = getattr(torch, tensor["dtype"], None)
    if not isinstance(dtype, torch.dtype):
        raise Unsupported(f"PyTorch has no {tensor['dtype']}")
    return dtype


def size_in_bytes(record: OpRecord) -> int:
    tensors = filter(is_present, record["inputs"] + record["outputs"])
    return int(sum(math.prod(tensor["shape"]) * dtype_of(tensor).itemsize for tensor in tensors))


def random_input(record: OpRecord, index: int, device: torch.device) -> Tensor | None:
    tensor = record["inputs"][index]
    if not is_present(tensor):
        return None
    dtype, dims = dtype_of(tensor), tensor["shape"]
    if not dtype.is_floating_point:
        return torch.randint(index_limit(record), dims, device=device).to(dtype)
    # Zeros would draw less power than real data does.
    values = torch.empty(dims, dtype=dtype, device=device).uniform_(least_value(record), 1)
    if record.get("layout") == "NHWC" and len(dims) == 4:
        return values.contiguous(memory_format=torch.channels_last)
    if record.get("layout") == "B_transposed" and index == 1:
        return values.mT.contiguous().mT
    return values


def random_inputs(record: OpRecord, device: torch.device) -> list[Tensor | None]:
    return [random_input(record, index, device) for index in range(len(record["inputs"]))]
