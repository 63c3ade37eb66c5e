"""Turns what a user has into the bytes of a file that the engine reads. No framework is imported here."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._axes import DynamicShapes


class Model:
    """A graph without its weights. `contents` is a file that the command reads too."""

    def __init__(self, name: str, contents: bytes, dims: Mapping[str, int] | None = None) -> None:
        self.name = name
        self.contents = contents
        self.dims = dict(dims or {})  # the size of each named dim in the example arguments

    def __repr__(self) -> str:
        return f"<opcost.Model {self.name}, {len(self.contents):,} bytes, dims {self.dims}>"


def _is_instance(value: object, module: str, kind: str) -> bool:
    """A framework that was never imported cannot have made the value."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind, ()))


def export(
    model: Any,
    args: Any = (),
    kwargs: Mapping[str, Any] | None = None,
    *,
    dynamic_shapes: DynamicShapes = None,
    training: bool = False,
) -> Model:
    """Traces a model once, for many estimates. Its weights are neither copied nor read.

    `args` is a tuple of example arguments, or the only one. `dynamic_shapes` names the dims that `dims=` can change
    later, as in {"x": {0: "batch"}}. With `training`, a module in training mode gets no warning.
    """
    if not isinstance(args, tuple) or hasattr(args, "_fields"):
        args = (args,)
    kwargs = dict(kwargs or {})

    if isinstance(model, Model):
        return model
    if isinstance(model, (str, os.PathLike)):
        raise TypeError("a file needs no export; give its path to estimate() as it is")
    if isinstance(model, (bytes, bytearray, memoryview)):
        return Model("model", bytes(model))
    if _is_instance(model, "onnx", "ModelProto"):
        from . import _onnx

        return _onnx.from_proto(model)
    if _is_instance(model, "torch.export", "ExportedProgram"):
        from . import _torch

        return _torch.from_program(model)
    if _is_instance(model, "torch.nn", "Module"):
        from . import _torch

        if not training:
            _torch.warn_if_training(model)
        return _torch.from_module(model, args, kwargs, dynamic_shapes)
    if callable(model) and _holds_torch_tensor([*args, *kwargs.values()]):
        raise TypeError("a PyTorch function must be the forward of a torch.nn.Module")
    if callable(model) and "jax" in sys.modules:
        from . import _jax

        return _jax.from_function(model, args, kwargs, dynamic_shapes)
    raise TypeError(
        "expected a path, bytes, an ONNX ModelProto, an ExportedProgram, a torch.nn.Module or a JAX function, "
        f"got {type(model).__name__}"
    )


def _holds_torch_tensor(values: list[Any]) -> bool:
    return any(_is_instance(value, "torch", "Tensor") for value in values)
