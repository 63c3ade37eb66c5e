import gzip
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_of_the_manual_run_in_order():
    Path("times.jsonl").write_bytes(gzip.decompress((ROOT / "bench/data/h100/ops.jsonl.gz").read_bytes()))
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)  # noqa: S102
    layer_macs = 4 * 512 * 512 + 2 * 512 * 2048 + 2 * 128 * 512  # for each token: projections, MLP and attention
    assert names["report"].totals.macs == 6 * 8 * 128 * layer_macs
    assert names["report"].by("scope", depth=2).to_pandas().name.tolist() == [f"layers.{i}" for i in range(6)]
    assert len(names["sweep"].points) == 3 * 4 * 2
