"""A JAX function, as StableHLO text with its scopes."""

from collections.abc import Callable, Mapping
from typing import Any

import jax
import jax.export

from ._axes import Axes, DynamicShapes, Example
from ._errors import ExportError, UsageError
from ._models import Model


class _StandIns:
    """Gives dynamic axes their symbols."""

    def __init__(self) -> None:
        self._scope = jax.export.SymbolicScope()

    def make(self, array: Any, axes: Axes) -> Any:
        if not axes:
            return array
        shape = list(array.shape)
        for axis, name in axes.items():
            if not isinstance(name, str):
                raise UsageError(f"dynamic_shapes: expected a name such as 'batch', got {name!r}")
            (shape[axis],) = jax.export.symbolic_shape(name, scope=self._scope)
        return jax.ShapeDtypeStruct(shape, array.dtype)


def from_function(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], dynamic_shapes: DynamicShapes
) -> Model:
    name = getattr(function, "__name__", type(function).__name__)
    example = Example(function, args, kwargs, dynamic_shapes, jax.tree.map, _StandIns().make)
    jitted: Any = function if hasattr(function, "trace") else jax.jit(function)
    try:
        text = jitted.trace(*example.args, **example.kwargs).lower().as_text(debug_info=True)
    except Exception as error:
        raise ExportError(f"JAX cannot trace {name}: {error}") from error
    return Model(name, text.encode(), example.dims)
