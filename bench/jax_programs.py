"""Lowers varied JAX programs to StableHLO, and holds opcost to the shapes and MACs of their jaxprs.

usage: python bench/jax_programs.py [--keep FOLDER] [NAME...]

Each program is written in the short form, with locations, and in the generic form, and all three must give the same
totals. It needs JAX on a CPU, and a built opcost.
"""
import argparse
import json
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

os.environ.setdefault("XLA_FLAGS", "--xla_force_host_platform_device_count=4")

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.interpreters.partial_eval import dce_jaxpr
from jax.scipy import linalg, signal, special
from jax.sharding import Mesh, NamedSharding
from jax.sharding import PartitionSpec as P

OPCOST = Path(__file__).parent.parent / "build/opcost"
SAME_IN_EVERY_FORM = ("macs", "ops", "read_bytes", "written_bytes", "peak_bytes")


@dataclass
class Program:
    function: Callable
    arguments: str  # such as "8,16 4,batch:int32"
    dims: dict[str, int] = field(default_factory=dict)  # with these, it is exported with symbolic shapes
    platform: str = "cpu"

    def shapes(self, symbolic: bool) -> list[jax.ShapeDtypeStruct]:
        scope = jax.export.SymbolicScope()
        shapes = []
        for argument in self.arguments.split():
            dims, _, dtype = argument.partition(":")
            if symbolic:
                shape = jax.export.symbolic_shape(dims, scope=scope)
            else:
                shape = [eval(dim, {}, self.dims) for dim in dims.split(",") if dim]
            shapes.append(jax.ShapeDtypeStruct(shape, dtype or "float32"))
        return shapes

    def forms(self) -> dict[str, str]:
        jitted = jax.jit(self.function)
        if self.dims:
            exported = jax.export.export(jitted, platforms=[self.platform])(*self.shapes(symbolic=True))
            return {"export": exported.mlir_module()}
        lowered = jitted.trace(*self.shapes(symbolic=False)).lower(lowering_platforms=(self.platform,))
        generic = lowered.compiler_ir().operation.get_asm(print_generic_op_form=True, enable_debug_info=True)
        return {"lower": lowered.as_text(), "debug_info": lowered.as_text(debug_info=True), "generic": generic}


def convolution_macs(equation) -> int:
    """Along a dilated input, only the pairs with a real element count."""
    source, weights = (variable.aval.shape for variable in equation.invars)
    result = equation.outvars[0].aval.shape
    source_axes, weight_axes, result_axes = equation.params["dimension_numbers"]
    macs = result[result_axes[0]] * result[result_axes[1]] * weights[weight_axes[1]]
    for i, dilation in enumerate(equation.params["lhs_dilation"], 2):
        size, kernel, output = source[source_axes[i]], weights[weight_axes[i]], result[result_axes[i]]
        macs *= size * min(kernel, output) if dilation > 1 else output * kernel
    return macs


def bodies(equation) -> Iterator:
    for value in equation.params.values():
        for item in value if isinstance(value, tuple | list) else [value]:
            if hasattr(item, "eqns"):
                yield item


def macs_of(jaxpr) -> int:
    """A while loop counts once, and a conditional counts its most expensive branch."""
    macs = 0
    for equation in jaxpr.eqns:
        name = equation.primitive.name
        inner = [macs_of(body) for body in bodies(equation)]
        if name == "dot_general":
            contracted = equation.params["dimension_numbers"][0][0]
            macs += equation.outvars[0].aval.size * math.prod(equation.invars[0].aval.shape[i] for i in contracted)
        elif name == "ragged_dot_general":
            macs += equation.invars[0].aval.size * equation.outvars[0].aval.shape[-1]
        elif name == "conv_general_dilated":
            macs += convolution_macs(equation)
        elif name == "cond":
            macs += max(inner)
        elif name not in ("custom_linear_solve", "reduce", "reduce_window"):
            macs += equation.params.get("length", 1) * sum(inner)
    return macs


def gradient(function: Callable) -> Callable:
    def loss(*arguments):
        return sum(jnp.sum(result) for result in jax.tree.leaves(function(*arguments)))

    return lambda *arguments: jax.value_and_grad(loss, range(len(arguments)))(*arguments)


def block(x, attention, up, down):
    with jax.named_scope("attention"):
        heads = (jax.nn.standardize(x) @ attention).reshape(*x.shape[:2], 3, 4, -1)
        mixed = jax.nn.dot_product_attention(heads[:, :, 0], heads[:, :, 1], heads[:, :, 2], is_causal=True)
    with jax.named_scope("mlp"):
        return x + jax.nn.gelu(mixed.reshape(x.shape) @ up, approximate=False) @ down


def transformer(x, *layers):
    return lax.scan(lambda state, layer: (jax.checkpoint(block)(state, *layer), None), x, layers)[0]


def lstm(xs, weights):
    def step(state, x):
        hidden, cell = state
        keep, write, value, show = jnp.split(jnp.concatenate([x, hidden], -1) @ weights, 4, -1)
        cell = jax.nn.sigmoid(keep) * cell + jax.nn.sigmoid(write) * jnp.tanh(value)
        hidden = jax.nn.sigmoid(show) * jnp.tanh(cell)
        return (hidden, cell), hidden

    start = jnp.zeros((xs.shape[1], weights.shape[1] // 4))
    return lax.scan(step, (start, start), xs, reverse=True)[1]


def conv(x, weights, stride=1, padding="SAME", **more):
    return lax.conv_general_dilated(x, weights, [stride] * (x.ndim - 2), padding, **more)


def cnn(x, first, depthwise, up):
    x = jax.nn.relu(conv(x, first, 2))
    x = lax.reduce_window(x, -jnp.inf, lax.max, (1, 1, 3, 3), (1, 1, 2, 2), "SAME")
    x = conv(x, depthwise, feature_group_count=8, rhs_dilation=(2, 2))
    x = lax.reduce_window(x, 0.0, lax.add, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")
    return lax.conv_transpose(x, up, (2, 2), "SAME", dimension_numbers=("NCHW", "OIHW", "NCHW"))


def decode(cache, weights):
    def step(position, cache):
        row = lax.dynamic_slice_in_dim(cache, position, 1, 1) @ weights
        return lax.dynamic_update_slice_in_dim(cache, row, position + 1, 1)

    return lax.fori_loop(0, 7, step, cache)


def powers(x, length, **more):
    def step(state, _):
        return lax.fori_loop(0, 5, lambda _, power: power @ x, state), None

    return lax.scan(step, x, length=length, **more)[0]


def sharded(function: Callable, inputs, outputs) -> Callable:
    mesh = Mesh(np.array(jax.devices()).reshape(2, 2), ("x", "y"))
    return jax.shard_map(function, mesh=mesh, in_specs=inputs, out_specs=outputs, check_vma=False)


def collectives(a, b):
    product = lax.psum(lax.all_gather(a, "x", tiled=True) @ b, "y")
    moved = lax.all_to_all(lax.ppermute(product, "x", [(0, 1), (1, 0)]), "x", 0, 1, tiled=True)
    return lax.psum_scatter(lax.pmax(moved, "x"), "y", tiled=True) + lax.axis_index("x")


def constrained(a, b):
    mesh = Mesh(np.array(jax.devices()), ("x",))
    return lax.with_sharding_constraint(a @ b, NamedSharding(mesh, P("x")))


def each(*functions: Callable) -> Callable:
    return lambda *arguments: [function(*arguments) for function in functions]


def sample(seed, logits, impl="threefry2x32"):
    keys = jax.random.split(jax.random.key(seed, impl=impl), 5)
    draws = jax.random.normal, jax.random.uniform, lambda key, shape: jax.random.bernoulli(key, 0.5, shape)
    noise = [draw(key, logits.shape) for draw, key in zip(draws, keys)]
    return noise, jax.random.categorical(keys[3], logits), jax.random.randint(keys[4], logits.shape, 0, 9)


def talkative(x):
    jax.debug.print("{}", x, ordered=False)
    return jax.pure_callback(np.sin, jax.ShapeDtypeStruct(x.shape, x.dtype), x) @ x


@partial(lax.composite, name="my.dense")
def dense(x, weights):
    return jnp.tanh(x @ weights)


UNARY = each(
    jnp.sin, jnp.cos, jnp.tan, jnp.arcsin, jnp.arccos, jnp.arctan, jnp.sinh, jnp.cosh, jnp.arcsinh, jnp.arccosh,
    jnp.arctanh, jnp.expm1, jnp.log1p, jnp.log2, jnp.exp2, jnp.cbrt, jnp.floor, jnp.ceil, jnp.round, lax.round,
    lax.logistic, jnp.isnan, jnp.isinf, jnp.signbit, special.erf, special.erfc, special.erfinv, special.gammaln,
    special.digamma, special.i0e, special.i1e, lambda x: lax.reduce_precision(x, 5, 10), lax.optimization_barrier)
BINARY = each(jnp.arctan2, jnp.nextafter, jnp.power, jnp.mod, jnp.hypot, lax.zeta, lax.polygamma, lax.igamma,
              lambda a, b: lax.clamp(0.0, a, b), lambda a, b: jnp.angle(jnp.conj(lax.complex(a, b))))
BITS = each(lax.population_count, lax.clz, jnp.invert, lambda x: (x >> 2) ^ (x << 1), lambda x: x // 3,
            lambda x: lax.bitcast_convert_type(x, jnp.int8))
MOVES = each(jnp.flip, jnp.tril, jnp.diag, lambda x: jnp.roll(x, 3), lambda x: jnp.tile(x, (2, 3)), lambda x: x[::2, 1:],
             lambda x: jnp.pad(x, 2, "reflect"), lambda x: jnp.repeat(x, 2, 0), lambda x: jnp.stack([x, x], 1))
ORDER = each(jnp.sort, jnp.argsort, jnp.argmax, jnp.median, lambda x: lax.top_k(x, 3), lambda x: lax.approx_max_k(x, 3),
             lambda x: jnp.searchsorted(x[0], x), lambda x: jnp.unique(x, size=4), lambda x: jnp.histogram(x, 4))
TOTALS = each(jnp.cumsum, jnp.cumprod, lax.cummax, lax.cumlogsumexp, jnp.var, jnp.prod, jnp.all, special.logsumexp,
              lambda x: lax.associative_scan(jnp.add, x), lambda x: lax.cumsum(x, 1, reverse=True))
INDEXING = each(lambda x, i: x[i], lambda x, i: x.at[i].add(1), lambda x, i: x.at[:, i].set(0), lambda x, i: x.at[i].max(2),
                lambda x, i: jnp.take_along_axis(x, i[:, None], 1), lambda x, i: jax.ops.segment_sum(x, i, 3))
FOURIER = each(jnp.fft.fft, jnp.fft.ifft2, jnp.fft.rfft2, jnp.fft.irfft, lambda x: signal.fftconvolve(x, x))
ALGEBRA = each(jnp.linalg.cholesky, jnp.linalg.qr, jnp.linalg.svd, jnp.linalg.eigh, jnp.linalg.inv, jnp.linalg.slogdet,
               lambda a: linalg.solve_triangular(a, a[:, :3]), lambda a: jnp.linalg.svd(a, compute_uv=False))
TRANSFORMER = "2,16,32 3,32,96 3,32,64 3,64,32"
CNN = "8,3,5,5 8,1,3,3 4,8,4,4"

PROGRAMS = {
    "transformer": Program(transformer, TRANSFORMER),
    "transformer_gradient": Program(gradient(transformer), TRANSFORMER),
    "transformer_symbolic": Program(gradient(transformer), "b,s,32 3,32,96 3,32,64 3,64,32", {"b": 3, "s": 10}),
    "lstm_gradient": Program(gradient(lstm), "9,4,8 24,64"),
    "lstm_symbolic": Program(gradient(lstm), "steps,b,8 24,64", {"steps": 300, "b": 2}),
    "cnn": Program(cnn, "2,3,32,32 " + CNN),
    "cnn_gradient": Program(gradient(cnn), "2,3,32,32 " + CNN),
    "cnn_symbolic": Program(cnn, "b,3,8*h,8*w " + CNN, {"b": 2, "h": 4, "w": 5}),
    "cnn_symbolic_gradient": Program(gradient(cnn), "b,3,32,32 " + CNN, {"b": 5}),
    "conv1d_gradient": Program(gradient(partial(conv, stride=3, feature_group_count=2)), "2,4,50 6,2,5"),
    "conv3d_gradient": Program(gradient(partial(conv, padding="VALID")), "1,2,6,6,6 4,2,3,3,3"),
    "einsum": Program(partial(jnp.einsum, "abc,dca,de->eb"), "2,3,4 5,4,2 5,6"),
    "int8": Program(partial(jnp.dot, preferred_element_type=jnp.int32), "4,8:int8 8,5:int8"),
    "algorithm": Program(partial(jnp.dot, precision="TF32_TF32_F32"), "4,8 8,5", platform="cuda"),
    "ragged": Program(lax.ragged_dot, "16,8 4,8,5 4:int32", platform="tpu"),
    "decode": Program(decode, "2,8,16 16,16"),
    "decode_symbolic": Program(decode, "b,s+8,16 16,16", {"b": 2, "s": 3}),
    "window_symbolic": Program(lambda x, i, w: lax.dynamic_slice_in_dim(x, i, x.shape[0] // 2) @ w,
                               "2*b,4 :int32 4,4", {"b": 5}),
    "nested_scans": Program(lambda x: powers(powers(x, 300), 7, unroll=3), "4,4"),
    "switch": Program(lambda i, x: lax.switch(i, [jnp.sin, lambda x: x @ x, lambda x: x @ x @ x], x), ":int32 8,8"),
    "converge": Program(lambda x: lax.while_loop(lambda x: x.sum() > 1, lambda x: x @ x, x), "8,8"),
    "composite": Program(dense, "4,8 8,5"),
    "resize": Program(lambda x: [jax.image.resize(x, (2, 12, 12), how) for how in ("nearest", "cubic")], "2,8,8"),
    "collectives": Program(sharded(collectives, (P("x", "y"), P("y")), P("x", "y")), "16,8 8,12"),
    "sharded_symbolic": Program(sharded(jnp.dot, (P("x"), P()), P("x")), "2*b,8 8,12", {"b": 5}),
    "constrained": Program(constrained, "16,8 8,12"),
    "callbacks": Program(talkative, "4,4"),
    "random": Program(sample, ":uint32 4,10"),
    "random_rbg": Program(partial(sample, impl="rbg"), ":uint32 4,10"),
    "random_cuda": Program(sample, ":uint32 4,10", platform="cuda"),
    "random_symbolic": Program(sample, ":uint32 b,10", {"b": 6}),
    "random_rbg_symbolic": Program(partial(sample, impl="rbg"), ":uint32 b,10", {"b": 6}),
    "unary": Program(UNARY, "4,50"),
    "unary_symbolic": Program(UNARY, "b,50", {"b": 4}),
    "binary": Program(BINARY, "4,50 4,50"),
    "bits": Program(BITS, "4,50:int32"),
    "bits_symbolic": Program(BITS, "b,50:int32", {"b": 4}),
    "moves": Program(MOVES, "8,8"),
    "moves_symbolic": Program(each(jnp.flip, jnp.tril, lambda x: jnp.pad(x, (1, x.shape[0])), lambda x: x[1:, ::2]),
                              "b,n", {"b": 4, "n": 9}),
    "order": Program(ORDER, "4,50"),
    "order_tpu": Program(ORDER, "4,50", platform="tpu"),
    "order_symbolic": Program(each(jnp.sort, jnp.argmax, lambda x: lax.top_k(x, x.shape[0])), "b,b+9", {"b": 4}),
    "totals": Program(TOTALS, "4,50"),
    "totals_symbolic": Program(each(jnp.cumsum, jnp.var, lax.cummax), "b,n", {"b": 4, "n": 50}, platform="tpu"),
    "indexing": Program(INDEXING, "6,10 6:int32"),
    "indexing_symbolic": Program(INDEXING, "b,n b:int32", {"b": 6, "n": 10}),
    "fourier": Program(FOURIER, "8,16"),
    "fourier_symbolic": Program(each(jnp.fft.fft, jnp.fft.rfft, jnp.fft.irfft), "b,16", {"b": 3}),
    "algebra": Program(ALGEBRA, "8,8"),
    "algebra_symbolic": Program(jax.vmap(ALGEBRA), "b,8,8", {"b": 3}),
    "algebra_cuda": Program(ALGEBRA, "8,8", platform="cuda"),
    "algebra_tpu": Program(each(jnp.linalg.cholesky, jnp.linalg.qr, jnp.linalg.inv), "8,8", platform="tpu"),
    "eigenvalues": Program(each(jnp.linalg.eig, linalg.schur, linalg.hessenberg), "8,8"),
}


def write_case(folder: Path, name: str, program: Program) -> None:
    jaxpr = jax.make_jaxpr(program.function)(*program.shapes(symbolic=False))
    forms = program.forms()
    for form, text in forms.items():
        (folder / f"{name}.{form}.mlir").write_text(text)
    outputs = [list(output.shape) for output in jaxpr.out_avals]
    needed, _ = dce_jaxpr(jaxpr.jaxpr, [True] * len(outputs))
    case = {"forms": list(forms), "dims": program.dims, "macs": macs_of(needed), "outputs": outputs}
    (folder / f"{name}.json").write_text(json.dumps(case))


def faults_of(folder: Path, name: str) -> Iterator[str]:
    case = json.loads((folder / f"{name}.json").read_text())
    flags = [f"--dim={dim}={size}" for dim, size in case["dims"].items()]
    first_totals = None
    for form in case["forms"]:
        command = [OPCOST, "estimate", folder / f"{name}.{form}.mlir", "--format=json", *flags]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode:
            yield f"{form}: {run.stderr.strip()}"
            continue
        report = json.loads(run.stdout)
        totals = [report["totals"][figure] for figure in SAME_IN_EVERY_FORM]
        first_totals = first_totals or totals
        open_nodes = [node["name"] for node in report["nodes"] if any(-1 in t["shape"] for t in node["outputs"])]
        for what, found, wanted in [
            ("MACs", report["totals"]["macs"], case["macs"]),
            ("outputs", [output["shape"] for output in report["outputs"]], case["outputs"]),
            ("ops with no rule", report["unruled_ops"], []),
            ("nodes of unknown size", open_nodes[:3], []),
            ("totals", totals, first_totals),
        ]:
            if found != wanted:
                yield f"{form}: {what} {found}, expected {wanted}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="write the programs here, and reuse those that it has")
    parser.add_argument("names", nargs="*", default=list(PROGRAMS))
    options = parser.parse_args()
    failed = 0
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        folder.mkdir(exist_ok=True)
        for name in options.names:
            if not (folder / f"{name}.json").exists():
                write_case(folder, name, PROGRAMS[name])
            faults = list(faults_of(folder, name))
            failed += bool(faults)
            for fault in faults:
                print(f"{name}.{fault}")
    print(f"{len(options.names) - failed} of {len(options.names)} programs hold")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
