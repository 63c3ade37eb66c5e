import json
import pickle
from pathlib import Path

import numpy
import onnx
import pytest

import opcost

NET = "net.onnx --device ten.lua --dim batch=10"


@pytest.fixture
def report():
    return opcost.estimate("net.onnx", device="ten.lua", dims={"batch": 10})


def test_totals_are_attributes_and_items(report):
    assert report.totals.macs == 10 * 100 * 10
    assert report.totals["time_ns"] == 5040
    assert report.totals.params == 1000
    assert report.totals.inaccurate is False


def test_a_misspelt_field_lists_the_real_ones(report):
    with pytest.raises(AttributeError, match="no field 'flop'; there are .*macs"):
        _ = report.totals.flop


def test_nodes_come_in_schedule_order_with_their_tensors(report):
    assert [node.time_ns for node in report.nodes] == [1300, 900, 2840]
    assert report.nodes[2].outputs[0].shape == [10, 10]
    assert report.nodes[2].fused_into is None


def test_select_sorts_filters_and_cuts(report):
    assert [node.name for node in report.select(sort="time", top=1)] == ["head/dense"]
    assert [node.op for node in report.select(filter="block")] == ["Mul", "Relu"]


def test_by_adds_up_the_most_expensive_first(report):
    assert [(group.name, group.time_ns) for group in report.by("scope", depth=1)] == [("head", 2840), ("block", 2200)]
    assert [group.name for group in report.by("op", sort="name", top=2)] == ["MatMul", "Mul"]


def test_to_pandas_has_a_row_for_each_item(report):
    assert report.by("scope").to_pandas().set_index("name").time_ns.to_dict() == {"head": 2840, "block": 2200}
    assert list(report.to_pandas())[:2] == ["name", "op"]
    assert report.to_pandas().time_ns.sum() == 5040


def test_explain_takes_a_node_a_name_or_a_place(report, command):
    assert report.explain(report.nodes[2]).kernels[0].time_ns == 2840
    assert report.explain("#2").node.name == "block/relu"
    assert repr(report.explain("head/dense")) == command(f"explain {NET} head/dense").stdout.rstrip()


@pytest.mark.parametrize("format", ["table", "json", "csv", "html", "trace"])
def test_each_format_is_what_the_command_prints(report, command, format):
    assert report.text(format) == command(f"estimate {NET} --format {format}").stdout


def test_the_repr_is_the_table_with_the_listing_options_given(command):
    report = opcost.estimate("net.onnx", device="ten.lua", dims={"batch": 10}, depth=1, top=1)
    assert repr(report) == command(f"estimate {NET} --depth 1 --top 1").stdout.rstrip()
    assert "<iframe" in report._repr_html_()


def test_save_takes_the_format_from_the_extension(report):
    report.save(Path("saved.json"))
    assert json.loads(Path("saved.json").read_text())["totals"] == report.totals


def test_a_guess_is_marked_and_has_a_note(proto):
    proto.graph.node[1].op_type = "Mystery"
    report = opcost.estimate(proto, device="ten.lua", dims={"batch": 10})
    assert report.totals.inaccurate
    assert report.select(marked=True)[0].name == "block/relu"
    assert report.by("scope", sort="name").to_pandas().inaccurate[0]
    assert any("No cost rule for Mystery" in note for note in report.notes)
    assert "~" in repr(report)


def test_totals_and_rows_can_be_pickled_but_not_the_report(report):
    assert pickle.loads(pickle.dumps(report.totals)).time_ns == 5040
    assert pickle.loads(pickle.dumps(report.nodes))[0].time_ns == 1300
    with pytest.raises(TypeError, match="its totals and rows can"):
        pickle.dumps(report)


def test_a_path_bytes_and_a_proto_give_the_same(proto):
    for model in (Path("net.onnx"), Path("net.onnx").read_bytes(), proto):
        assert opcost.estimate(model, device="ten.lua", dims={"batch": 10}).totals.time_ns == 5040


def test_a_path_may_start_with_a_dash_and_need_not_be_utf8():
    Path("net.onnx").rename("-n\udcffet.onnx")
    assert opcost.estimate("-n\udcffet.onnx", dims={"batch": 1}).totals.macs == 1000


def test_a_proto_loses_its_large_tensors_and_keeps_the_small(proto):
    large = onnx.numpy_helper.from_array(numpy.ones((100, 5000), numpy.float32))
    shape = onnx.numpy_helper.from_array(numpy.array([-1, 50]), "shape")
    proto.graph.initializer.append(shape)
    proto.graph.node.append(onnx.helper.make_node("Constant", [], ["large"], value=large))
    proto.graph.node.append(onnx.helper.make_node("MatMul", ["x", "large"], ["wide"]))
    proto.graph.node.append(onnx.helper.make_node("Reshape", ["wide", "shape"], ["narrow"]))
    proto.graph.output.add(name="narrow")
    before = proto.SerializeToString()

    model = opcost.export(proto)
    assert len(model.contents) < 10_000
    assert opcost.estimate(model, dims={"batch": 1}).summary.outputs[1].shape == [100, 50]
    assert proto.SerializeToString() == before
