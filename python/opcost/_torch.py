"""A PyTorch module or ExportedProgram, as a .pt2 archive that holds only the graph."""

import contextlib
import io
import json
import re
import threading
import zipfile
from collections import OrderedDict
from collections.abc import Iterator, Mapping
from typing import Any

import torch
from torch._export.serde import schema, serialize
from torch.export import Dim, ExportedProgram, ShapesCollection
from torch.export.graph_signature import InputKind
from torch.utils import _pytree as pytree

from ._axes import Axes, DynamicShapes, Example, name_of
from ._errors import ExportError, warn
from ._models import Model
from ._transformers import as_in_a_real_run

# torch.export keeps its state in globals and puts fake weights into the module while it traces, so threads take turns.
_EXPORTING = threading.RLock()

# torch.export takes a size of 0 or 1 as fixed.
_LEAST_DYNAMIC_SIZE = 2

_PLAIN_OUTPUTS = (torch.Tensor, torch.SymInt, torch.SymFloat, torch.SymBool, int, float, str, type(None))


def _ranges(program: ExportedProgram, names: Mapping[str, str]) -> dict[str, Any]:
    """Where several symbols have one name, it has the part that their ranges share."""
    ranges: dict[str, Any] = {}
    for symbol, bounds in serialize.serialize_range_constraints(program.range_constraints).items():
        shared = ranges.setdefault(names.get(symbol, symbol), bounds)
        shared.min_val = max((end for end in (shared.min_val, bounds.min_val) if end is not None), default=None)
        shared.max_val = min((end for end in (shared.max_val, bounds.max_val) if end is not None), default=None)
    return ranges


def _graph_json(program: ExportedProgram, names: Mapping[str, str]) -> str:
    """torch.export.save would also write the weights and the example, so this calls the part that writes the graph."""
    graph = serialize.GraphModuleSerializer(program.graph_signature, []).serialize(program.graph_module)
    document = schema.ExportedProgram(
        graph_module=graph,
        opset_version={},
        range_constraints=_ranges(program, names),
        schema_version=schema.SchemaVersion(*schema.SCHEMA_VERSION),
        torch_version=torch.__version__,
    )
    text = json.dumps(serialize._dataclass_to_dict(document), cls=serialize.EnumEncoder)
    return re.sub(r"(?<=Symbol\(')\w+", lambda symbol: names.get(symbol[0], symbol[0]), text)


def _without_vmap(program: ExportedProgram) -> ExportedProgram:
    """Under torch.vmap an export has the shapes of one sample. Tracing it again gives those of the batch."""
    graphs = [part.graph for part in program.graph_module.modules() if isinstance(part, torch.fx.GraphModule)]
    targets = {getattr(node.target, "__name__", "") for graph in graphs for node in graph.nodes}
    return program.run_decompositions({}) if "_add_batch_dim" in targets else program


def _weights_json(program: ExportedProgram) -> str:
    """Tied weights share a path, as in a saved archive."""
    places: dict[int, int] = {}
    config = {}
    for name, weight in program.state_dict.items():
        place = places.setdefault(id(weight), len(places))
        config[name] = {"path_name": f"weight_{place}"}
    return json.dumps({"config": config})


def _archive(program: ExportedProgram, names: Mapping[str, str]) -> bytes:
    """`names` replaces the symbols that PyTorch made up."""
    contents = io.BytesIO()
    with zipfile.ZipFile(contents, "w") as archive:
        archive.writestr("model/archive_format", "pt2")
        archive.writestr("model/models/model.json", _graph_json(program, names))
        archive.writestr("model/data/weights/model_weights_config.json", _weights_json(program))
    return contents.getvalue()


@contextlib.contextmanager
def _as_export_error(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise ExportError(f"torch.export cannot export {name}: {error}") from error


def from_program(program: ExportedProgram) -> Model:
    with _EXPORTING, _as_export_error("the program"):
        program = _without_vmap(program)
        return Model("ExportedProgram", _archive(program, {}))


def _restore(container: Any, contents: Any) -> None:
    if isinstance(container, list):
        container[:] = contents
        return
    for key in container.keys() - contents.keys():
        del container[key]
    container.update(contents)


@contextlib.contextmanager
def _restoring(module: torch.nn.Module) -> Iterator[None]:
    """Undoes what tracing leaves in a module, such as a fake tensor in a cache of rotary embeddings."""
    attributes = [vars(part) for part in module.modules()]
    nested = [value for owned in attributes for value in owned.values() if type(value) in (dict, OrderedDict, list)]
    saved = [(container, container.copy()) for container in attributes + nested]
    try:
        yield
    finally:
        for container, contents in saved:
            _restore(container, contents)


def _tensors_in(value: Any, seen: set[int]) -> Iterator[torch.Tensor]:
    for leaf in pytree.tree_leaves(value):
        if id(leaf) in seen:
            continue
        seen.add(id(leaf))
        if isinstance(leaf, torch.Tensor):
            yield leaf
        elif hasattr(leaf, "__dict__") and not callable(leaf):
            yield from _tensors_in(vars(leaf), seen)


def _plain_output(_module: torch.nn.Module, _args: Any, output: Any) -> Any:
    """torch.export refuses an output of a class that it does not know, such as a KV cache. Its tensors stand for it."""
    if all(isinstance(leaf, _PLAIN_OUTPUTS) for leaf in pytree.tree_leaves(output)):
        return output
    return tuple(_tensors_in(output, set()))


def warn_if_training(module: torch.nn.Module) -> None:
    for part in module.modules():
        drops = isinstance(part, torch.nn.modules.dropout._DropoutNd) and part.p > 0
        if part.training and (drops or isinstance(part, torch.nn.modules.batchnorm._BatchNorm)):
            warn(f"{type(part).__name__} is costed in training mode; for inference, call .eval() first")
            return


class _StandIns:
    """Makes the tensors with which a module is traced, and remembers their dynamic axes."""

    def __init__(self, module: torch.nn.Module) -> None:
        weight = next(module.parameters(), None)
        self._weight_device = None if weight is None else weight.device
        self.axes: dict[int, Axes] = {}  # by the tensor's id
        self.shapes = ShapesCollection()

    def _device_for(self, tensor: torch.Tensor) -> torch.device:
        """The example need not be on the meta device because the module is, nor the other way round."""
        if self._weight_device is not None and "meta" in (self._weight_device.type, tensor.device.type):
            return self._weight_device
        return tensor.device

    def make(self, tensor: Any, axes: Axes) -> Any:
        if not isinstance(tensor, torch.Tensor):
            return tensor
        shape = list(tensor.shape)
        for axis in axes:
            shape[axis] = max(shape[axis], _LEAST_DYNAMIC_SIZE)
        device = self._device_for(tensor)
        if shape != list(tensor.shape):
            stand_in = torch.empty_permuted(shape, tensor.dim_order(), dtype=tensor.dtype, device=device)
        elif device != tensor.device:
            stand_in = torch.empty_strided(shape, tensor.stride(), dtype=tensor.dtype, device=device)
        else:
            stand_in = tensor.detach()  # a tensor that is given twice must be two inputs
        stand_in.requires_grad_(tensor.requires_grad)
        self.axes[id(stand_in)] = axes
        if axes:
            self.shapes[stand_in] = {axis: Dim.DYNAMIC if isinstance(dim, str) else dim for axis, dim in axes.items()}
        return stand_in


def _symbol_names(program: ExportedProgram, leaves: list[Any], axes: Mapping[int, Axes]) -> dict[str, str]:
    """The user's name for each of the symbols that PyTorch made up, such as s69."""
    placeholders = [node for node in program.graph.nodes if node.op == "placeholder"]
    specs = program.graph_signature.input_specs
    inputs = [node for node, spec in zip(placeholders, specs) if spec.kind == InputKind.USER_INPUT]
    names = {}
    for node, leaf in zip(inputs, leaves):
        for axis, dim in axes.get(id(leaf), {}).items():
            symbol = str(node.meta["val"].shape[axis])
            name = name_of(dim)
            if name and symbol.isidentifier():
                names[symbol] = name
    return names


def _export(
    module: torch.nn.Module, args: tuple[Any, ...], kwargs: Mapping[str, Any], dynamic_shapes: DynamicShapes
) -> Model:
    name = type(module).__name__
    stand_ins = _StandIns(module)
    example = Example(module.forward, args, kwargs, dynamic_shapes, pytree.tree_map, stand_ins.make)
    shapes = stand_ins.shapes if len(stand_ins.shapes) else None
    with _as_export_error(name):
        with _restoring(module), module.register_forward_hook(_plain_output), as_in_a_real_run():
            program = torch.export.export(module, example.args, example.kwargs, dynamic_shapes=shapes, strict=False)
        program = _without_vmap(program)
        names = _symbol_names(program, pytree.tree_leaves((example.args, example.kwargs)), stand_ins.axes)
        contents = _archive(program, names)
    return Model(name, contents, {dim: size for dim, size in example.dims.items() if dim in names.values()})


def from_module(
    module: torch.nn.Module, args: tuple[Any, ...], kwargs: Mapping[str, Any], dynamic_shapes: DynamicShapes
) -> Model:
    module = getattr(module, "_orig_mod", module)  # the module inside torch.compile's wrapper
    with _EXPORTING:
        return _export(module, args, kwargs, dynamic_shapes)
