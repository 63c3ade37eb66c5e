import subprocess
import sys
import typing
from pathlib import Path

import numpy
import pytest

import opcost
from opcost import _keywords, _options


def time_ns(**options):
    return opcost.estimate("net.onnx", device="ten.lua", **options).totals.time_ns


def test_inputs_take_sizes_names_or_the_text_of_the_command():
    assert time_ns(inputs={"x": (10, 100), "y": "10x100"}) == 5040
    assert time_ns(inputs={"x": ("n", 100), "y": numpy.array([10, 100])}, dims={"n": numpy.int64(10)}) == 5040


def test_a_flag_takes_true_false_or_none():
    assert time_ns(dims={"batch": 10}, overlap=True) == 1200 + 800 + 2000
    assert time_ns(dims={"batch": 10}, overlap=False) == 5040
    assert time_ns(dims={"batch": 10}, overlap=None) == 5040


def test_rules_and_their_params():
    Path("mine.lua").write_text("""
        local rules = require("opcost.rules").new {}
        rules:param("relu_ops", 1)
        rules:cost("Relu", function(op, ctx) return { ops = ctx.params.relu_ops * op.outputs[1].elements } end)
        return rules""")
    assert time_ns(dims={"batch": 10}, rules=["roofline", Path("mine.lua")], params={"relu_ops": 3}) == 5040 + 200


def test_a_dict_for_an_option_that_comes_once_is_joined_by_commas():
    assert _options.words("estimate", {"signature": {"tensor": 4, "data": 2}}) == ["--signature=tensor=4,data=2"]


@pytest.mark.parametrize("command", ["estimate", "sweep", "generate", "diff", "score", "fit"])
def test_each_typed_keyword_is_an_option(command):
    typed = typing.get_type_hints(getattr(_keywords, command.title()))
    assert set(typed) <= set(_options.keywords(command))


def test_a_misspelt_keyword_gets_a_hint():
    with pytest.raises(TypeError, match="unknown estimate option 'devise'; did you mean 'device'"):
        opcost.estimate("net.onnx", devise="h100")


def test_options_for_output_point_to_the_methods():
    with pytest.raises(TypeError, match=r"takes no 'output'; the result has text\(\) and save\(\)"):
        opcost.estimate("net.onnx", output="report.html")


def test_a_bad_value_is_a_usage_error():
    with pytest.raises(opcost.UsageError, match="--dim: expected a form such as batch=8, got 'batch=-1'"):
        opcost.estimate("net.onnx", dims={"batch": -1})


def test_an_error_has_the_message_of_the_command(command):
    with pytest.raises(opcost.Error) as caught:
        opcost.estimate("net.onnx", device="h1000")
    refused = command("estimate net.onnx --device h1000")
    assert (refused.returncode, refused.stderr) == (1, f"opcost: {caught.value}\n")


def test_what_is_no_model_is_refused():
    with pytest.raises(TypeError, match="expected a path, .* got int"):
        opcost.estimate(3)
    with pytest.raises(opcost.Error, match="^model: "):
        opcost.estimate(b"\x00not a model")
    with pytest.raises(TypeError, match="size this model with dims= or inputs="):
        opcost.estimate("net.onnx", numpy.ones((10, 100)))


def test_a_file_needs_no_other_package():
    script = """
import sys
before = set(sys.modules)
import opcost
print(opcost.estimate("net.onnx"), file=sys.stderr)
print({name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "{'opcost'}\n"


def test_the_version_is_the_commands(command):
    assert command("--version").stdout == f"opcost {opcost.__version__}\n"


def test_false_turns_training_off():
    changes = opcost.diff("net.onnx", dims={"batch": 10}, device="ten.lua", train="sgd", vs={"train": False})
    assert changes.new.totals.time_ns == 5040 < changes.old.totals.time_ns


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: opcost.estimate("net.onnx", overlap="false"), "overlap: expected True or False, got 'false'"),
        (lambda: opcost.estimate("net.onnx", batch=8), "unknown estimate option 'batch'; there are .*dims"),
        (lambda: opcost.export("net.onnx"), "a file needs no export"),
        (lambda: opcost.estimate("net.onnx").explain(3), "a place such as '#3', got int"),
        (lambda: opcost.estimate("net.onnx").text("oplist"), "an oplist is binary"),
        (lambda: opcost.estimate("net.onnx").save("net.onnx"), "net.onnx is an input"),
        (lambda: opcost.estimate("net.onnx").totals.flops, "the FLOPs are in 'ops'"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises((TypeError, AttributeError, opcost.UsageError), match=message):
        mistake()


def test_measurements_may_be_one_list_of_files():
    Path("a.csv").write_text("op,inputs,time_ns\nRelu,f32[10],5\n")
    assert opcost.score(["a.csv", Path("a.csv")]).ops.all.count == 2
