"""Reports inline in one page, as a notebook shows them, in Chromium."""

import html
import json
import os
import re
import subprocess
from pathlib import Path

import opcost

HOSTILE = "\"></iframe><script>document.title='broken'</script>"

# Each frame says what it drew, and whether it can reach the notebook.
PROBE = """<script>
let reach = true;
try { parent.document.title; } catch { reach = false; }
parent.postMessage([document.getElementById("model").textContent, document.querySelectorAll(".headline").length > 0,
                    reach], "*");
</script>"""
NOTEBOOK = """<!doctype html><title>notebook</title><script>
const heard = [];
addEventListener("message", (event) => {
  heard.push(event.data);
  document.body.dataset.heard = JSON.stringify([document.title, heard.sort()]);
});
</script><body>"""


def test_reports_draw_side_by_side_and_cannot_reach_the_notebook(proto, folder):
    page = NOTEBOOK
    for name in (HOSTILE, "second"):
        proto.graph.name = proto.graph.node[0].name = name
        frame = opcost.estimate(proto)._repr_html_()
        page += frame.replace(html.escape("</body>"), html.escape(PROBE + "</body>"))
    Path("notebook.html").write_text(page)

    flags = ["--headless", "--disable-background-networking", "--virtual-time-budget=10000", "--user-data-dir=profile"]
    flags.append("--disable-features=IsolateSandboxedIframes")  # in one process, the dump waits for the frames
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    dump = subprocess.check_output(["chromium", *flags, "--dump-dom", f"file://{folder}/notebook.html"], timeout=120)
    heard = json.loads(html.unescape(re.search('data-heard="(.*?)"', dump.decode())[1]))
    assert heard == ["notebook", [[HOSTILE, True, False], ["second", True, False]]]


def test_a_table_keeps_a_name_as_text(proto):
    proto.graph.name = "<b>"
    proto.graph.node[0].name = "<b>/scale"
    for shown in (opcost.estimate(proto).by("scope"), opcost.diff(proto, proto)):
        assert "&lt;b&gt;" in shown._repr_html_()
        assert "<b>" not in shown._repr_html_()
