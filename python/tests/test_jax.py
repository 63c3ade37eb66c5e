import jax
import jax.numpy as jnp
import pytest

import opcost

ROW_MACS = 16 * 64 + 64 * 4


def net(params, x, train=False):
    with jax.named_scope("body"):
        hidden = jnp.tanh(x @ params["up"])
    if train:
        hidden = hidden * 0.9
    with jax.named_scope("head"):
        return hidden @ params["head"]


@pytest.fixture
def params():
    return {"up": jnp.ones((16, 64)), "head": jnp.ones((64, 4))}


def test_a_function_is_costed_by_its_named_scopes(params):
    report = opcost.estimate(net, (params, jnp.ones((3, 16))))
    assert report.summary.model == "net"
    assert not report.totals.inaccurate
    assert {group.name: group.macs for group in report.by("scope")} == {"body": 3 * 16 * 64, "head": 3 * 64 * 4}


def test_shapes_and_dtypes_stand_for_arrays():
    side = 1 << 20  # each array would take 2 TiB
    matrix = jax.ShapeDtypeStruct((side, side), jnp.bfloat16)
    assert opcost.estimate(jnp.matmul, (matrix, matrix)).totals.macs == side**3


def test_a_python_flag_is_fixed_with_or_without_the_users_own_jit(params):
    example = (params, jnp.ones((3, 16)))
    extra_ops = 3 * 64
    inference = opcost.estimate(net, example).totals.ops
    assert opcost.estimate(net, (*example, True)).totals.ops == inference + extra_ops
    jitted = jax.jit(net, static_argnames="train")
    assert opcost.estimate(jitted, example, {"train": True}).totals.ops == inference + extra_ops


def test_a_gradient_step_has_the_backward_products(params):
    step = jax.value_and_grad(lambda params, x: net(params, x).sum())
    no_gradient_of_x = 16 * 64
    assert opcost.estimate(step, (params, jnp.ones((3, 16)))).totals.macs == 3 * (3 * ROW_MACS - no_gradient_of_x)


def test_the_arrays_of_a_closure_are_not_in_the_export():
    weight = jax.random.normal(jax.random.key(0), (500, 500))
    model = opcost.export(lambda x: x @ weight, jnp.ones((1, 500)))
    assert len(model.contents) < 100_000
    assert opcost.estimate(model).totals.macs == 500 * 500


def test_a_named_dim_can_be_swept(params):
    model = opcost.export(net, (params, jnp.ones((3, 16))), dynamic_shapes={"x": {0: "batch"}})
    points = opcost.sweep(model, dims={"batch": [1, 100]}).points
    assert [point.totals.macs for point in points] == [ROW_MACS, 100 * ROW_MACS]
    assert opcost.estimate(model).totals.macs == 3 * ROW_MACS


def test_a_failed_trace_has_jaxs_error_as_its_cause(params):
    with pytest.raises(opcost.ExportError, match="JAX cannot trace net: ") as caught:
        opcost.estimate(net, (params, jnp.ones((3, 17))))
    assert isinstance(caught.value.__cause__, TypeError)
