"""`--precision autocast-*` against PyTorch's own autocast for CUDA, which fake tensors run without a GPU."""

import contextlib

import pytest
import torch
from torch import nn
from torch._subclasses.fake_tensor import FakeTensorMode
from torch.nn import functional
from torch.utils._python_dispatch import TorchDispatchMode

import opcost

SHAPE = (2, 4, 8, 8)

UNARY = """
    abs acos asin atan cos cosh erf erfinv exp expm1 log log10 log1p log2 neg reciprocal relu rsqrt sigmoid sin sinh sqrt
    square tan tanh sum prod mean amax var std
"""
ACTIVATIONS = "gelu silu mish softplus hardswish leaky_relu elu normalize"
LOSSES = "mse_loss l1_loss smooth_l1_loss binary_cross_entropy_with_logits cosine_similarity"


def each_of(module, names, call):
    return {name: lambda h, x, net, name=name: call(getattr(module, name), h) for name in names.split()}


# Each gets a 16-bit activation `h`, a float32 one `x` and the module.
FUNCTIONS = {
    **each_of(torch, UNARY, lambda function, h: function(h)),
    **each_of(torch, "softmax log_softmax cumsum cumprod logsumexp", lambda function, h: function(h, -1)),
    **each_of(functional, ACTIVATIONS, lambda function, h: function(h)),
    **each_of(functional, LOSSES, lambda function, h: function(h, h)),
    "pow": lambda h, x, net: h**3,
    "norm": lambda h, x, net: torch.linalg.vector_norm(h, dim=-1),
    "add": lambda h, x, net: h + h,
    "residual": lambda h, x, net: h + x,
    "scale": lambda h, x, net: h * net.scale,
    "scalar": lambda h, x, net: h * x.mean(),
    "in place": lambda h, x, net: h.add_(x),
    "cat": lambda h, x, net: torch.cat([h, x]),
    "transpose": lambda h, x, net: h.transpose(1, 2),
    "matmul": lambda h, x, net: h @ x,
    "einsum": lambda h, x, net: torch.einsum("abij,abjk->abik", h, x),
    "linear": lambda h, x, net: net.linear(x),
    "conv": lambda h, x, net: net.conv(h),
    "prelu": lambda h, x, net: net.prelu(x),
    "layer_norm": lambda h, x, net: net.layer_norm(h),
    "rms_norm": lambda h, x, net: functional.rms_norm(h, [8]),
    "group_norm": lambda h, x, net: functional.group_norm(h, 2),
    "batch_norm": lambda h, x, net: net.batch_norm(h),
    "instance_norm": lambda h, x, net: functional.instance_norm(h),
    "max_pool": lambda h, x, net: functional.max_pool2d(h, 2),
    "avg_pool": lambda h, x, net: functional.avg_pool2d(h, 2),
    "global_pool": lambda h, x, net: functional.adaptive_avg_pool2d(h, 1),
    "resize": lambda h, x, net: functional.interpolate(h, scale_factor=2, mode="bilinear"),
    "attention": lambda h, x, net: functional.scaled_dot_product_attention(h, x, x),
    "cross_entropy": lambda h, x, net: functional.cross_entropy(h, x),
}

# The dispatcher does not show these ops' casts as a GPU runs them, or the op's parts differ from its family's.
DTYPE_ONLY = {"cumsum", "cumprod", "attention", "cosine_similarity", "cross_entropy"}


class Net(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function
        self.first = nn.Linear(8, 8)
        self.linear = nn.Linear(8, 8)
        self.conv = nn.Conv2d(4, 4, 3)
        self.prelu = nn.PReLU()
        self.layer_norm = nn.LayerNorm(8)
        self.batch_norm = nn.BatchNorm2d(4)
        self.scale = nn.Parameter(torch.ones(8))

    def forward(self, x):
        return self.function(self.first(x), x, self)


class CastCounter(TorchDispatchMode):
    elements = 0

    def __torch_dispatch__(self, function, types, args=(), kwargs=None):
        if function is torch.ops.aten._to_copy.default:
            self.elements += args[0].numel()
        return function(*args, **(kwargs or {}))


@contextlib.contextmanager
def cuda_autocast(dtype):
    """`torch.autocast` turns itself off where there is no GPU."""
    before = torch.get_autocast_dtype("cuda")
    torch.set_autocast_dtype("cuda", dtype)
    torch.set_autocast_enabled("cuda", True)
    try:
        yield
    finally:
        torch.set_autocast_enabled("cuda", False)
        torch.set_autocast_dtype("cuda", before)
        torch.clear_autocast_cache()


def run_in_pytorch(function, dtype):
    """Returns the result's dtype, and the elements that were cast."""
    with FakeTensorMode(), torch.no_grad():
        net = Net(function).eval()
        weights = {name: torch.empty(w.shape, dtype=w.dtype, device="cuda") for name, w in net.state_dict().items()}
        x = torch.empty(SHAPE, device="cuda")
        with cuda_autocast(getattr(torch, dtype)), CastCounter() as casts:
            result = torch.func.functional_call(net, weights, x)
    return str(result.dtype).removeprefix("torch."), casts.elements


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_dtypes_and_casts_are_those_of_pytorch(name, dtype):
    report = opcost.estimate(Net(FUNCTIONS[name]).eval(), torch.ones(SHAPE), precision=f"autocast-{dtype}")
    casts = [node.outputs[0].shape for node in report.nodes if node.op == "Cast"]
    cast_elements = sum(torch.Size(shape).numel() for shape in casts)
    expected_dtype, expected_elements = run_in_pytorch(FUNCTIONS[name], dtype)
    assert report.nodes[-1].outputs[0].dtype == expected_dtype
    assert name in DTYPE_ONLY or cast_elements == expected_elements
