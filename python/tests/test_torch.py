import dataclasses
import io
from concurrent.futures import ThreadPoolExecutor

import pytest
import torch
import transformers
from torch import nn

import opcost

ROW_MACS = 2 * (16 * 64 + 64 * 16) + 16 * 4  # for one row of the input: two blocks and the head


class Block(nn.Module):
    def __init__(self):
        super().__init__()
        self.up = nn.Linear(16, 64, bias=False)
        self.down = nn.Linear(64, 16, bias=False)

    def forward(self, x):
        return x + self.down(self.up(x).relu())


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(Block(), Block())
        self.head = nn.Linear(16, 4, bias=False)

    def forward(self, x, shift=None):
        if shift is not None:
            x = x + shift
        return self.head(self.layers(x))


def test_a_module_is_costed_by_scope():
    report = opcost.estimate(Net(), (torch.ones(3, 16),), device="h100")
    assert report.summary.model == "Net"
    assert report.totals.macs == 3 * ROW_MACS
    assert report.totals.params == ROW_MACS
    assert not report.totals.inaccurate
    macs = report.by("scope", depth=2).to_pandas().set_index("name").macs.to_dict()
    assert macs == {"layers.0": 3 * 2048, "layers.1": 3 * 2048, "head": 3 * 64}


def test_groups_by_class_and_with_repeats_folded():
    report = opcost.estimate(Net(), torch.ones(3, 16))
    assert {group.name: group.params for group in report.by("class")}["Linear"] == ROW_MACS
    layers = report.by("scope", depth=2, fold=True)[0]
    assert (layers.name, layers["class"], layers.repeats, layers.macs) == ("layers.*", "Block", 2, 3 * 4096)


@pytest.mark.parametrize("use_cache", [True, False])
def test_a_transformers_model_has_no_mask_that_a_real_run_skips(use_cache):
    sizes = {"hidden_size": 32, "intermediate_size": 8, "num_attention_heads": 4, "num_key_value_heads": 2}
    llama = transformers.LlamaModel(transformers.LlamaConfig(num_hidden_layers=1, **sizes)).eval()
    report = opcost.estimate(llama, torch.zeros(1, 6, dtype=torch.long), {"use_cache": use_cache})
    (attention,) = report.select(filter="scaled_dot_product")
    shapes = [tensor.shape for tensor in attention.inputs if "shape" in tensor]
    assert shapes == [[1, 4, 6, 8], [1, 2, 6, 8], [1, 2, 6, 8]]
    assert transformers.masking_utils.find_packed_sequence_indices(torch.tensor([[0, 1, 0]])) is not None


def test_one_argument_needs_no_tuple_and_keywords_come_after_it():
    x = torch.ones(3, 16)
    assert len(opcost.estimate(Net(), x, {"shift": x}).nodes) == len(opcost.estimate(Net(), x).nodes) + 1
    assert opcost.estimate(Net(), kwargs={"x": x}).totals.macs == 3 * ROW_MACS


def test_a_module_its_program_and_its_archive_give_the_same():
    net, example = Net(), (torch.ones(3, 16),)
    program = torch.export.export(net, example)
    archive = io.BytesIO()
    torch.export.save(program, archive)
    totals = opcost.estimate(net, example).totals
    assert opcost.estimate(program).totals == totals
    assert opcost.estimate(archive.getvalue()).totals == totals


def test_a_compiled_module_keeps_its_name_and_scopes():
    report = opcost.estimate(torch.compile(Net(), backend="eager"), torch.ones(3, 16))
    assert {group.name for group in report.by("scope")} == {"layers", "head"}


@pytest.mark.parametrize("device", ["meta", "cpu"])
def test_a_module_on_the_meta_device_needs_no_memory(device):
    side = 1 << 20  # the weight would take 4 TiB
    layer = nn.Linear(side, side, bias=False, device="meta")
    assert opcost.estimate(layer, torch.empty(1, side, device=device)).totals.param_bytes == 4 * side * side


def test_the_weights_are_not_in_the_export():
    assert len(opcost.export(nn.Linear(1000, 1000), torch.ones(1, 1000)).contents) < 10_000


@pytest.mark.parametrize("device", ["meta", "cpu"])
def test_a_tied_weight_counts_once(device):
    with torch.device(device):
        net = nn.Sequential(*(nn.Linear(8, 8, bias=False) for _ in range(3)))
    net[2].weight = net[0].weight
    assert opcost.estimate(net, torch.ones(1, 8)).totals.params == 2 * 64


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("fails", [False, True])
def test_the_module_and_the_example_are_left_as_they_were(fails):
    class Forgetful(nn.Module):
        def __init__(self):
            super().__init__()
            self.norm = nn.BatchNorm1d(4)
            self.calls = 0
            self.history = []

        def forward(self, x):
            self.calls += 1
            self.history.append(x)
            self.last = self.norm(x.add_(1))
            assert not fails
            return self.last

    module, x = Forgetful(), torch.zeros(2, 4)
    weight = module.norm.weight
    try:
        opcost.estimate(module, x)
    except opcost.ExportError:
        assert fails
    assert (module.calls, module.history, hasattr(module, "last")) == (0, [], False)
    assert module.training and module.norm.weight is weight and not module._forward_hooks
    assert module.norm.num_batches_tracked == 0 and x.sum() == 0


@pytest.mark.filterwarnings("error:.*training mode")
def test_a_training_step_leaves_out_frozen_parameters_and_gets_no_warning():
    module = torch.nn.Sequential(torch.nn.Linear(3, 4), torch.nn.Dropout(0.5), torch.nn.Linear(4, 5, bias=False))
    module[0].requires_grad_(False)
    totals = opcost.estimate(module, torch.ones(2, 3), train="adamw").totals
    assert totals.macs == 2 * 3 * 4 + 2 * (2 * 4 * 5)
    assert (totals.saved_bytes, totals.gradient_bytes, totals.optimizer_bytes) == (2 * 4 * 4, 20 * 4, 2 * 20 * 4)


def test_training_mode_gets_a_warning_at_the_callers_line():
    with pytest.warns(UserWarning, match=r"Dropout is costed in training mode; .* call \.eval\(\)") as caught:
        opcost.estimate(nn.Sequential(nn.Dropout(0.5)), torch.ones(4))
    assert caught[0].filename == __file__


def test_an_output_of_an_unknown_class_stands_for_its_tensors():
    @dataclasses.dataclass
    class Cache:
        keys: list

    class Caching(Net):
        def forward(self, x):
            return self.head(x), Cache([self.layers(x)])

    outputs = opcost.estimate(Caching(), torch.ones(3, 16)).summary.outputs
    assert [tensor.shape for tensor in outputs] == [[3, 4], [3, 16]]


def test_vmap_is_costed_for_the_whole_batch():
    class Mapped(Net):
        def forward(self, x):
            return torch.vmap(self.head)(x)

    totals = opcost.estimate(Mapped(), torch.ones(7, 3, 16)).totals
    assert (totals.macs, totals.inaccurate) == (7 * 3 * 64, False)


@pytest.mark.parametrize("shapes", [{"x": {0: "batch"}}, [("batch", None)], {"x": {0: torch.export.Dim("batch")}}])
def test_a_named_dim_can_be_swept_even_from_an_example_of_one(shapes):
    points = opcost.sweep(Net(), torch.ones(1, 16), dynamic_shapes=shapes, dims={"batch": [1, 100]}).points
    assert [point.totals.macs for point in points] == [ROW_MACS, 100 * ROW_MACS]


def test_a_named_dim_that_is_not_given_has_the_size_of_the_example():
    model = opcost.export(Net(), torch.ones(1, 1, 16), dynamic_shapes={"x": {0: "batch", 1: "length"}})
    assert opcost.estimate(model).totals.macs == ROW_MACS
    assert opcost.estimate(model, dims={"length": 5}).totals.macs == 5 * ROW_MACS
    assert opcost.estimate(model, inputs={"x": (3, 5, 16)}).totals.macs == 15 * ROW_MACS


def test_a_size_past_the_branch_that_was_traced_gets_a_note():
    class Windowed(Net):
        def forward(self, x):
            return self.head(x) if x.shape[0] <= 8 else self.layers(x)

    model = opcost.export(Windowed(), torch.ones(3, 16), dynamic_shapes={"x": {0: "length"}})
    assert not opcost.estimate(model, dims={"length": 8}).notes
    assert "length" in opcost.estimate(model, dims={"length": 9}).notes[0]


def test_one_name_serves_every_tensor_of_a_list():
    class Step(nn.Module):
        def forward(self, query, caches):
            return [query @ cache for cache in caches]

    example = (torch.ones(1, 8), [torch.ones(8, 5)] * 3)
    report = opcost.estimate(Step(), example, dynamic_shapes={"caches": {-1: "past"}}, dims={"past": 100})
    assert report.totals.macs == 3 * 8 * 100


@pytest.mark.parametrize(
    ("shapes", "message"),
    [
        ({"y": {0: "batch"}}, "no 'y' in the arguments; there are x, shift"),
        ({"x": {2: "batch"}}, "x has rank 2, so it has no axis 2"),
        ({"x": "batch"}, "x: expected axes such as {0: 'batch'}, got 'batch'"),
        ({"x": {0: "n"}, "shift": {0: "n"}}, "'n' is 1 in shift, but 3 before it"),
    ],
)
def test_dynamic_shapes_that_do_not_fit_the_example_are_refused(shapes, message):
    with pytest.raises(opcost.UsageError, match=message):
        opcost.export(Net(), (torch.ones(3, 16), torch.ones(1, 16)), dynamic_shapes=shapes)


def test_a_failed_export_has_pytorchs_error_as_its_cause():
    with pytest.raises(opcost.ExportError, match="torch.export cannot export Net: ") as caught:
        opcost.estimate(Net(), torch.ones(3, 17))
    assert isinstance(caught.value.__cause__, RuntimeError)


def test_diff_gives_the_example_to_both_modules():
    changes = opcost.diff(nn.Linear(16, 4), nn.Linear(16, 8), torch.ones(3, 16)).totals
    assert [(change.old, change.new) for change in changes if change.name == "macs"] == [(3 * 64, 3 * 128)]


def test_threads_can_estimate_one_module():
    net = Net()
    with ThreadPoolExecutor(4) as pool:
        macs = pool.map(lambda rows: opcost.estimate(net, torch.ones(rows, 16)).totals.macs, range(1, 9))
        assert list(macs) == [rows * ROW_MACS for rows in range(1, 9)]


def test_generate_takes_an_exported_module():
    shapes = [{0: "batch", 1: "length"}]
    model = opcost.export(torch.nn.Linear(16, 4), torch.ones(2, 3, 16), dynamic_shapes=shapes)
    generation = opcost.generate(model, prompt=10, tokens=3)
    assert generation.totals.macs == (10 + 11 + 12) * 16 * 4
