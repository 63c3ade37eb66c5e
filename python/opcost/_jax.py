"""A JAX function, as StableHLO text with its scopes."""

from collections.abc import Callable, Mapping
from typing import Any

import jax
import jax.export

from ._axes import Axes, DynamicShapes, Example
from ._errors import ExportError, UsageError
from ._models import Model

_STATIC = (bool, int, str)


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


def _jitted(function: Callable[..., Any], example: Example) -> Any:
    """An argument such as train=False or heads=8 is fixed, as the function's own `if`s and shapes need."""
    if hasattr(function, "lower"):
        return function
    places = [place for place, value in enumerate(example.args) if isinstance(value, _STATIC)]
    names = [name for name, value in example.kwargs.items() if isinstance(value, _STATIC)]
    return jax.jit(function, static_argnums=places, static_argnames=names)


def _text(jitted: Any, example: Example) -> str:
    """Only jax.export ties an input's dims to their names. Only `lower` leaves out the arrays of a closure."""
    if example.dims:
        return str(jax.export.export(jitted)(*example.args, **example.kwargs).mlir_module())
    return str(jitted.lower(*example.args, **example.kwargs).as_text(debug_info=True))


def from_function(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: Mapping[str, Any], dynamic_shapes: DynamicShapes
) -> Model:
    name = getattr(function, "__name__", type(function).__name__)
    example = Example(function, args, kwargs, dynamic_shapes, jax.tree.map, _StandIns().make)
    try:
        text = _text(_jitted(function, example), example)
    except Exception as error:
        raise ExportError(f"JAX cannot trace {name}: {error}") from error
    return Model(name, text.encode(), example.dims)
