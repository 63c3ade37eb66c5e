"""A small ONNX model and a device, whose figures can be worked by hand.

With batch=10 on ten.lua:   compute  memory   time
  block/scale  Mul              100    1200   1300
  block/relu   Relu             100     800    900
  head/dense   MatMul          2000     840   2840   5040 in all
"""

import subprocess
import sys
from pathlib import Path

import numpy
import onnx
import pytest
from onnx import helper, numpy_helper


@pytest.fixture
def proto():
    def tensor(name, width):
        return helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["batch", width])

    nodes = [
        helper.make_node("Mul", ["x", "y"], ["a"], "block/scale"),
        helper.make_node("Relu", ["a"], ["b"], "block/relu"),
        helper.make_node("MatMul", ["b", "w"], ["c"], "head/dense"),
    ]
    weight = numpy_helper.from_array(numpy.ones((100, 10), numpy.float32), "w")
    graph = helper.make_graph(nodes, "net", [tensor("x", 100), tensor("y", 100)], [tensor("c", 10)], [weight])
    return helper.make_model(graph)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, proto):
    """Each test runs in a folder with net.onnx, ten.lua and twenty.lua."""
    monkeypatch.chdir(tmp_path)
    onnx.save(proto, "net.onnx")
    Path("ten.lua").write_text("return { gigaops = 10, gb_per_sec = 10, memory_bytes = 100000 }")
    Path("twenty.lua").write_text("return { gigaops = 20, gb_per_sec = 20 }")
    return tmp_path


@pytest.fixture
def command():
    """Runs the installed command."""

    def run(line):
        program = Path(sys.executable).with_name("opcost")
        return subprocess.run([program, *line.split()], capture_output=True, text=True, check=False)

    return run
