"""The package as a guest in a Python process: signals, threads, locales and memory."""

import locale
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import opcost
from opcost import _library

# The rule reads a parameter, so it runs again at every point. The whole sweep would take hours.
SLOW_RULES = """
local rules = require("opcost.rules").new {}
rules:param("knob", 1)
rules:cost("Relu", function(op, ctx)
  for _ = 1, 5000000 do end
  return { ops = ctx.params.knob }
end)
return rules"""
PATIENCE_SECONDS = 60


@pytest.fixture(autouse=True)
def ctrl_c_is_heard():
    """A shell starts a job in the background with SIGINT ignored, and its children would inherit that."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


def test_ctrl_c_raises_and_ends_the_work():
    Path("slow.lua").write_text(SLOW_RULES)
    interrupt = threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT])
    with pytest.raises(KeyboardInterrupt):
        interrupt.start()
        opcost.sweep("net.onnx", rules=["roofline", "slow.lua"], params={"knob": "1..100000"})
    for worker in [thread for thread in threading.enumerate() if thread.name == "opcost"]:
        worker.join(PATIENCE_SECONDS)
        assert not worker.is_alive()
    assert opcost.estimate("net.onnx", dims={"batch": 1}).totals.macs == 1000


def test_ctrl_c_ends_the_command():
    os.mkfifo("endless.onnx")
    process = subprocess.Popen([Path(sys.executable).with_name("opcost"), "estimate", "endless.onnx"])
    with open("endless.onnx", "wb"):  # which returns once the command has opened it
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE_SECONDS) == -signal.SIGINT


def test_threads_estimate_side_by_side():
    def macs(batch):
        return opcost.estimate("net.onnx", dims={"batch": batch}).totals.macs

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(macs, range(1, 33))) == [1000 * batch for batch in range(1, 33)]


def test_threads_share_a_report():
    report = opcost.estimate("net.onnx", dims={"batch": 10}, device="ten.lua")
    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(lambda _: report.by("scope")[0].time_ns, range(64))) == {2840}


def test_a_failed_call_leaves_the_report_usable():
    report = opcost.estimate("net.onnx", dims={"batch": 10}, device="ten.lua")
    with pytest.raises(opcost.Error, match="no node 'head/dence'.*did you mean 'head/dense'"):
        report.explain("head/dence")
    assert len(report.nodes) == 3


def test_a_session_is_freed_with_the_last_thing_that_needs_it(monkeypatch):
    opcost.estimate("net.onnx").by("op")  # the command's options are read once, in sessions of their own
    closed = threading.Event()
    close = _library.close_session
    monkeypatch.setattr(_library, "close_session", lambda handle: (close(handle), closed.set()))
    rows = opcost.estimate("net.onnx").nodes
    assert "MatMul" in repr(rows)
    assert not closed.is_set()
    del rows
    assert closed.wait(PATIENCE_SECONDS)


def test_a_locale_with_a_decimal_comma_changes_nothing(monkeypatch, folder):
    expected = repr(opcost.estimate("net.onnx", dims={"batch": 10}, device="ten.lua"))
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE"], check=True)
    monkeypatch.setenv("LOCPATH", str(folder))
    locale.setlocale(locale.LC_NUMERIC, "de_DE")
    try:
        assert repr(opcost.estimate("net.onnx", dims={"batch": 10}, device="ten.lua")) == expected
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")
