import json
from pathlib import Path

import pytest

import opcost


def test_sweep_takes_lists_ranges_and_the_text_of_the_command(proto):
    for batches in ([10, 20], range(10, 21, 10), "10..20:x2"):
        points = opcost.sweep(proto, dims={"batch": batches}, device="ten.lua").points
        assert [(point.dims.batch, point.totals.macs) for point in points] == [(10, 10_000), (20, 20_000)]


def test_sweep_prints_and_tabulates_as_the_command(command):
    sweep = opcost.sweep("net.onnx", dims={"batch": 10}, device=["ten.lua", "twenty.lua"])
    assert repr(sweep) == command("sweep net.onnx --dim batch=10 --device ten.lua,twenty.lua").stdout.rstrip()
    assert sweep.to_pandas().time_ns.tolist() == [5040, 2520]
    sweep.save("sweep.csv")
    assert Path("sweep.csv").read_text().startswith("device,dim:batch,")


def test_sweep_warns_of_a_point_that_fails_and_keeps_the_others():
    with pytest.warns(UserWarning, match="batch=4611686018427387904"):
        points = opcost.sweep("net.onnx", dims={"batch": [10, 1 << 62]}, device="ten.lua").points
    assert points[0].totals.time_ns == 5040
    assert "64 bits" in points[1].error


def test_diff_changes_the_new_side_with_vs(proto):
    time = opcost.diff(proto, dims={"batch": 10}, device="ten.lua", vs={"device": "twenty.lua"}).totals[0]
    assert (time.name, time.old, time.new, time.change) == ("time_ns", 5040, 2520, -2520)


def test_precision_train_and_parallel_are_keywords_and_axes(proto):
    point = {"dims": {"batch": 10}, "device": "ten.lua"}
    totals = opcost.estimate(proto, precision="float16", train="adamw", parallel={"data": 4}, **point).totals
    assert (totals.macs, totals.gradient_bytes, totals.devices) == (20_000, 1000 * 2, 4)
    assert opcost.estimate(proto, precision={"mode": "int4", "group": 50}, **point).totals.param_bytes == 500 + 20 * 4
    points = opcost.sweep(proto, precision=["none", "bfloat16"], **point).points
    assert [each.totals.param_bytes for each in points] == [4000, 2000]
    assert opcost.diff(proto, vs={"precision": "float16"}, **point).totals[0].new == 5040 - (1200 + 800 + 840) // 2


def test_diff_keeps_two_models_of_one_name_apart(proto):
    old = opcost.export(proto)
    proto.graph.node[1].op_type = "Identity"
    assert opcost.diff(old, proto, dims={"batch": 10}, device="ten.lua").nodes[0].name == "block/relu"


def test_diff_takes_reports_and_holds_them_to_a_limit():
    old, new = (opcost.estimate("net.onnx", dims={"batch": 10}, device=name) for name in ("twenty.lua", "ten.lua"))
    assert opcost.diff(old, new).totals[0].change == 2520
    with pytest.raises(opcost.Error, match=r"\(\+100.00%\), above the limit of 5%"):
        opcost.diff(old, new, fail_above="5%")


def test_score_takes_the_model_of_a_profile_from_memory(proto):
    Path("times.csv").write_text("name,time_ns\nhead/dense,5680\n")
    score = opcost.score("times.csv", model=proto, dims={"batch": 10}, device="ten.lua")
    assert score.ops.all.mean == pytest.approx(0.5)
    assert score.to_pandas().predicted_ns.tolist() == [2840]


def test_fit_finds_a_parameter_and_writes_the_device(capfd):
    Path("mine.lua").write_text("""
        local rules = require("opcost.rules").new {}
        rules:param("relu_ops", 1, { min = 0, max = 100 })
        rules:cost("Relu", function(op, ctx) return { ops = ctx.params.relu_ops * op.outputs[1].elements } end)
        return rules""")
    with open("times.jsonl", "w") as file:
        for size in range(1000, 11000, 1000):
            tensors = [{"dtype": "float32", "shape": [size]}]
            time_ns = (7 * size + 8 * size) // 10  # 7 operations and 8 bytes for each element
            print(json.dumps({"op": "Relu", "inputs": tensors, "outputs": tensors, "time_ns": time_ns}), file=file)

    rules = ["roofline", "mine.lua"]
    fit = opcost.fit("times.jsonl", device="ten.lua", rules=rules, only="relu_ops", output="fit.lua")
    assert fit.to_pandas().set_index("name").value["relu_ops"] == pytest.approx(7, rel=0.01)
    assert "fitted to 10 measurements" in repr(fit)
    assert opcost.score("times.jsonl", device="fit.lua", rules=rules).ops.all.mean < 0.01
    assert capfd.readouterr() == ("", "")


def test_sweep_plans_and_draws_its_curves(proto):
    sweep = opcost.sweep(proto, device="ten.lua", largest="batch", deadline="5040ns")
    assert sweep.points[0].dims.batch == 10
    assert "&lt;polyline" in sweep._repr_html_()
