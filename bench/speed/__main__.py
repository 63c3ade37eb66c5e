"""Times opcost beside each installed peer, and prints how many times as long the peer takes."""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
from functools import cached_property, partial
from pathlib import Path

import inputs
from release import build_host, build_release
from timing import Contender, Sample, compare, output_of, run

ROOT = Path(__file__).resolve().parents[2]
ONNX_TOOL = "import sys, onnx_tool; g = onnx_tool.Model(sys.argv[1]).graph; g.shape_infer(); g.profile()"
ONNX = "import sys, onnx; onnx.shape_inference.infer_shapes(onnx.load(sys.argv[1]), data_prop=True)"
TF_DEVICE = (
    'type: "GPU" frequency: 1530 num_cores: 80 bandwidth: 900000000 environment { key: "architecture" value: "7" }'
)
# By the name that flop_counter.py has for the same model and sizes: its file, and its inputs.
EXPORTS = {
    "1b": ("pytorch/llama_1b_bfloat16.pt2.gz", ["inputs_0=1x1024"]),
    "70b_step": ("serving/llama_70b_step.pt2.gz", ["inputs_0=1x1", "inputs_*=1x8x1024x128"]),
}
TF_GRAPHS = {"resnet50": ("image", "Identity"), "bert_train": ("tokens,labels", "train,loss")}


def self_timed(*command: object) -> Sample:
    """A program that prints the nanoseconds that it has measured."""
    return Sample(float(output_of(*command)) * 1e-9)


class Bench:
    def __init__(self, options: argparse.Namespace, folder: Path) -> None:
        self.options, self.folder = options, folder

    def row(self, work: str, ours: Contender, peer_name: str, peer: Contender | None) -> None:
        compare(work, ours, peer_name, peer, self.options.rounds)

    def estimate(self, *words: object) -> Contender:
        return lambda: run(self.options.build / "opcost", "estimate", *words)

    def python(self, module: str, script: str, path: Path) -> Contender | None:
        probe = subprocess.run([self.options.python, "-c", f"import {module}"], capture_output=True, check=False)
        return (lambda: run(self.options.python, "-c", script, path)) if probe.returncode == 0 else None

    def oracle(self, field: str, scale: float, *words: object) -> Contender | None:
        """A figure that TensorFlow's harness measures of itself."""
        if not self.options.oracle:
            return None
        return lambda: Sample(json.loads(output_of(self.options.oracle, *words))[field] * scale)

    @cached_property
    def release(self) -> Path | None:
        """The build folder of release 1.0."""
        return self.options.release or build_release(self.options.build / "release-1.0")

    def host(self, name: str, *words: object) -> Contender:
        """The program NAME.c of this folder."""
        return partial(self_timed, self.options.build / f"bench_{name}", *words)

    def released_host(self, name: str, *words: object) -> Contender | None:
        if not self.release:
            return None
        return partial(self_timed, build_host(name, self.release, self.folder), *words)

    def beside_release(self, work: str, name: str, *words: object) -> None:
        self.row(work, self.host(name, *words), "release 1.0", self.released_host(name, *words))

    def command_beside_release(self, *words: object, work: str = "the same") -> None:
        peer = partial(run, self.release / "opcost", *words) if self.release else None
        self.row(work, partial(run, self.options.build / "opcost", *words), "release 1.0", peer)

    def predict_costs(self, op_list: bytes) -> Contender | None:
        cases = self.folder / "cases.txt"
        infos = [dict(inputs.fields(entry))[1] for _, entry in inputs.fields(op_list)]
        cases.write_text("".join(f"0 15667.2 900 inf inf {info.hex()}\n" for info in infos))
        return self.oracle("ns_per_call", 1e-9, "bench", cases, 20)

    def unpacked(self, file: str) -> Path:
        path = self.folder / Path(file).stem
        path.write_bytes(gzip.decompress((self.options.data / file).read_bytes()))
        return path

    def onnx(self) -> None:
        for name in ("resnet50", "densenet121"):
            path = self.options.data / f"onnx/light/light_{name}.onnx"
            self.row(f"{name}, ONNX", self.estimate(path), "onnx-tool", self.python("onnx_tool", ONNX_TOOL, path))
            self.command_beside_release("estimate", path)

    def pytorch(self) -> None:
        python, script = self.options.torch_python, Path(__file__).with_name("flop_counter.py")
        for name, (file, shapes) in EXPORTS.items():
            path = self.unpacked(file)
            self.row(
                path.name,
                self.estimate(path, *(word for shape in shapes for word in ("--input", shape))),
                "FlopCounterMode",
                partial(run, python, script, name) if python else None,
            )

    def tensorflow(self) -> None:
        device = self.folder / "device.pbtxt"
        device.write_text(TF_DEVICE)
        route = self.options.data / "tensorflow/peer/python_route.py"
        for name, (feeds, fetches) in TF_GRAPHS.items():
            path = self.options.data / f"tensorflow/graphs/{name}.pb"
            words = [path, "--rules", "grappler", *(w for fetch in fetches.split(",") for w in ("--fetch", fetch))]
            python = self.options.tensorflow_python
            self.row(
                f"{name}.pb, grappler",
                self.estimate(*words),
                "TensorFlow from Python",
                partial(run, python, route, path, device, fetches) if python else None,
            )
            self.row(
                "the same",
                self.estimate(*words),
                "its C++ job, less start-up",
                self.oracle("job_ms", 1e-3, "job", path, device, feeds, fetches),
            )
            self.command_beside_release("estimate", *words)

    def again(self) -> None:
        for name in TF_GRAPHS:
            path, op_list = self.options.data / f"tensorflow/graphs/{name}.pb", self.folder / "ops.pb"
            self.estimate(path, "--rules", "grappler", "--format", "oplist", "-o", op_list)()
            self.row(
                f"{name}.pb again after a change of device, a node",
                self.host("api", "again", path),
                "PredictCosts",
                self.predict_costs(op_list.read_bytes()),
            )
            self.beside_release("the same", "api", "again", path)

    def switch(self) -> None:
        path = self.options.data / "onnx/light/light_densenet121.onnx"
        self.beside_release("densenet121 again after switching between `h100` and `xeon-8480`", "api", "switch", path)

    def rebind(self) -> None:
        path = self.options.data / "onnx/light/light_densenet121.onnx"
        self.beside_release("densenet121 again at a batch seen before", "rebind", "seen", path, "data_0")
        self.beside_release("the same at a new batch", "rebind", "new", path, "data_0")

    def edit(self) -> None:
        def row(work: str, edit: str, widths: int) -> None:
            self.row(work, self.host("edit", edit, widths), "built afresh", self.host("edit", "afresh", widths))

        for kind, widths in (("that all differ", 2500), ("in 100 kinds of block", 100), ("in equal blocks", 1)):
            row(f"again after replacing one of 10,000 nodes {kind}", "edit", widths)
            row("the same on a copy, with an op that moves other bytes", "trial", widths)
            row("the same after inserting a node, which takes the whole passes", "insert", widths)

    def ops(self) -> None:
        folder = self.options.data / "tensorflow"
        sound = [not json.loads(line)["expect"]["inaccurate"] for line in (folder / "ops.jsonl").open()]
        entries = [
            inputs.field(1, e) for (_, e), ok in zip(inputs.fields((folder / "ops.pb").read_bytes()), sound) if ok
        ]
        op_list = self.folder / "ops.pb"
        op_list.write_bytes(b"".join(entries))
        peer = self.predict_costs(op_list.read_bytes())
        self.row(f"{len(entries):,} different ops, each", self.host("api", "ops", op_list), "PredictCosts", peer)
        self.beside_release("the same", "api", "ops", op_list)
        self.row("the same, with a rule that does nothing", self.host("api", "bare", op_list), "PredictCosts", peer)
        self.beside_release("the same ops, asked before", "api", "same", op_list)

    def heavy(self) -> None:
        path = inputs.heavy(self.folder)
        self.row("1 GB of inline weights", self.estimate(path), "onnx-tool", self.python("onnx_tool", ONNX_TOOL, path))
        self.command_beside_release("estimate", path)
        path.unlink()

    def chain(self) -> None:
        path = inputs.chain(self.folder, 100_000)
        self.row(
            "a chain of 100,000 nodes", self.estimate(path), "onnx's shape inference", self.python("onnx", ONNX, path)
        )
        self.command_beside_release("estimate", path)

    def scaling(self) -> None:
        for kind, make, nodes in (("in a chain", inputs.chain, 100_000), ("that all differ", inputs.growing, 10_000)):
            small, large = make(self.folder, nodes), make(self.folder, 10 * nodes)
            self.row(f"{nodes:,} nodes {kind}", self.estimate(small), "ten times as many", self.estimate(large))
            self.command_beside_release("estimate", large, work=f"{10 * nodes:,} nodes {kind}")

    def rewrites(self) -> None:
        file, shapes = EXPORTS["70b_step"]
        path = self.unpacked(file)
        plain = [path, *(word for shape in shapes for word in ("--input", shape))]
        what_if = ["--precision", "autocast-bfloat16", "--train", "adamw", "--parallel", "tensor=4,data=2"]
        self.row(f"{path.name}, all three rewrites", self.estimate(*plain, *what_if), "none", self.estimate(*plain))

    def rewrite_scaling(self) -> None:
        small, large = inputs.chain(self.folder, 10_000), inputs.chain(self.folder, 100_000)
        for option in ("--precision=autocast-float16", "--train=adamw"):
            work = f"10,000 nodes with `{option}`"
            self.row(work, self.estimate(small, option), "ten times as many", self.estimate(large, option))

    def sweep(self) -> None:
        model, command = ROOT / "examples/bert_base.onnx", self.options.build / "opcost"
        batches, lengths = range(1, 41), range(20, 501, 20)
        loop = (
            f"for b in {' '.join(map(str, batches))}; do for s in {' '.join(map(str, lengths))}; do "
            '"$0" estimate "$1" --dim batch=$b --dim sequence=$s || exit; done; done'
        )
        dims = ["--dim", "batch=" + ",".join(map(str, batches)), "--dim", "sequence=" + ",".join(map(str, lengths))]
        self.row(
            "a 1,000-point sweep of BERT-base",
            lambda: run(command, "sweep", model, *dims),
            "1,000 runs",
            lambda: run("sh", "-c", loop, command, model),
        )
        self.command_beside_release("sweep", model, *dims)


NEED_DATA = ["onnx", "pytorch", "tensorflow", "again", "switch", "rebind", "ops", "rewrites"]
CASES = [*NEED_DATA, "edit", "heavy", "chain", "scaling", "rewrite_scaling", "sweep"]


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; all by default")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--release", type=Path, help="a build folder of release 1.0; by default one is made from Git")
    parser.add_argument("--data", type=Path, default=ROOT.parent / "shared", help="the reference data")
    parser.add_argument("--python", default=sys.executable, help="a Python with onnx and onnx-tool")
    parser.add_argument("--torch-python", help="a Python with torch and transformers")
    parser.add_argument("--tensorflow-python", help="a Python with TensorFlow")
    parser.add_argument("--oracle", help="the harness built by the reference data's tensorflow/peer/build.sh")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(sorted(unknown))}")
    print("| Work | opcost | Compared with | Ratio (range) |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        for case in options.cases or CASES:
            if case in NEED_DATA and not options.data.is_dir():
                print(f"{case}: left out, since {options.data} is missing", file=sys.stderr)
            else:
                getattr(Bench(options, Path(folder)), case)()


main()
