"""Finds which axes of the example arguments `dynamic_shapes` names."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ._errors import UsageError

# By parameter name or by position, and nested like the arguments: {"x": {0: "batch"}} or [("batch", None)].
DynamicShapes = Mapping[str, Any] | Sequence[Any] | None

Axes = dict[int, Any]  # the name of each dynamic axis, or one of PyTorch's Dim objects
TreeMap = Callable[[Callable[[Any], Any], Any], Any]


def _is_array(value: object) -> bool:
    return hasattr(value, "shape") and hasattr(value, "dtype")


def _is_axes(spec: object) -> bool:
    """Whether it is {0: "batch"} or ("batch", None), and not a list or dict of those."""
    if isinstance(spec, Mapping):
        entries = list(spec.values())
        if not all(isinstance(axis, int) for axis in spec):
            return False
    elif isinstance(spec, (tuple, list)):
        entries = list(spec)
    else:
        return False
    return not any(isinstance(entry, (Mapping, tuple, list)) for entry in entries)


def _axes_of(array: Any, spec: Any, place: str) -> Axes:
    rank = len(array.shape)
    entries = spec.items() if isinstance(spec, Mapping) else enumerate(spec)
    axes = {}
    for axis, dim in entries:
        if dim is None or isinstance(dim, int):
            continue
        if not -rank <= axis < rank:
            raise UsageError(f"dynamic_shapes: {place} has rank {rank}, so it has no axis {axis}")
        if isinstance(dim, str) and not dim.isidentifier():
            raise UsageError(f"dynamic_shapes: {place}: expected a name such as 'batch', got '{dim}'")
        axes[axis % rank] = dim
    return axes


class Example:
    """Example arguments in which each array is replaced by `stand_in(array, axes)`.

    `dims` has the size that each name has in the example.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        args: tuple[Any, ...],
        kwargs: Mapping[str, Any],
        shapes: DynamicShapes,
        tree_map: TreeMap,
        stand_in: Callable[[Any, Axes], Any],
    ) -> None:
        self.dims: dict[str, int] = {}
        self._tree_map = tree_map
        self._stand_in = stand_in
        names = [*_positional_names(function, len(args)), *kwargs]
        if shapes is not None and not isinstance(shapes, Mapping):
            if len(shapes) > len(names):
                raise UsageError(f"dynamic_shapes has {len(shapes)} entries, for {len(names)} arguments")
            shapes = dict(zip(names, shapes))
        replaced = self._replace(dict(zip(names, [*args, *kwargs.values()])), shapes or None, "")
        values = [replaced[name] for name in names]
        self.args = tuple(values[: len(args)])
        self.kwargs = dict(zip(kwargs, values[len(args) :]))

    def _replace(self, value: Any, spec: Any, place: str) -> Any:
        """Axes that are given for a whole list or dict hold for each array in it."""
        if spec is None or (place and _is_axes(spec)):
            return self._tree_map(lambda leaf: self._replace_leaf(leaf, spec or {}, place), value)
        if isinstance(spec, Mapping) and isinstance(value, Mapping):
            return self._replace_in_dict(value, spec, place)
        if isinstance(spec, (tuple, list)) and isinstance(value, (tuple, list)) and len(spec) == len(value):
            items = [self._replace(item, spec[i], f"{place}[{i}]") for i, item in enumerate(value)]
            return getattr(value, "_make", type(value))(items)
        raise UsageError(f"dynamic_shapes: {place}: expected axes such as {{0: 'batch'}}, got {spec!r}")

    def _replace_in_dict(self, items: Mapping[Any, Any], specs: Mapping[Any, Any], place: str) -> dict[Any, Any]:
        for key in specs:
            if key not in items:
                known = ", ".join(map(str, items))
                raise UsageError(f"dynamic_shapes: no '{key}' in {place or 'the arguments'}; there are {known}")
        prefix = f"{place}." if place else ""
        return {key: self._replace(item, specs.get(key), f"{prefix}{key}") for key, item in items.items()}

    def _replace_leaf(self, leaf: Any, spec: Any, place: str) -> Any:
        if not _is_array(leaf):
            return leaf
        axes = _axes_of(leaf, spec, place)
        for axis, dim in axes.items():
            name = name_of(dim)
            size = int(leaf.shape[axis])
            if name and self.dims.setdefault(name, size) != size:
                raise UsageError(f"dynamic_shapes: '{name}' is {size} in {place}, but {self.dims[name]} before it")
        return self._stand_in(leaf, axes)


def name_of(dim: Any) -> str | None:
    """None for PyTorch's Dim.AUTO, and for a formula such as 2 * batch."""
    name = dim if isinstance(dim, str) else getattr(dim, "__name__", "")
    return name if name.isidentifier() else None


def _positional_names(function: Callable[..., Any], count: int) -> list[str]:
    """An argument that has no name, such as one of *args, goes by its place."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # a built-in function
        parameters = []
    positional = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    names = [parameter.name for parameter in parameters if parameter.kind in positional][:count]
    return names + [f"args[{place}]" for place in range(len(names), count)]
