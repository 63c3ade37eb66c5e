"""The commands, as functions."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _options
from ._models import Model, export
from ._report import Report
from ._results import Diff, Fit, Generation, Score, Sweep
from ._session import Session

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from . import _keywords
    from ._axes import DynamicShapes
    from ._keywords import Paths

_Kwargs = Mapping[str, Any] | None


def _is_path(source: object) -> bool:
    return isinstance(source, (str, os.PathLike))


class _Run:
    """A command line in the making, and the session that holds its models."""

    def __init__(self, command: str, options: Mapping[str, Any]) -> None:
        self.command = command
        self.options(dict.fromkeys(options))  # a misspelt keyword should not wait for an export
        self.session = Session()
        self._trains = bool(options.get("train"))
        self._example_dims: dict[str, int] = {}

    def names_of(
        self, sources: list[Any], args: Any = (), kwargs: _Kwargs = None, shapes: DynamicShapes = None
    ) -> list[str]:
        """What the command line calls each model: its path, or a name under which the session holds it."""
        has_example = not (isinstance(args, tuple) and len(args) == 0) or kwargs or shapes is not None
        if has_example and not any(map(callable, sources)):
            raise TypeError("example arguments are for a module or a function; size this model with dims= or inputs=")
        paths = [os.fsdecode(source) for source in sources if _is_path(source)]
        names: list[str] = []
        for source in sources:
            if _is_path(source):
                names.append(os.fsdecode(source))
                continue
            if isinstance(source, Report):
                model = Model("a report", source.text("json").encode())
            else:
                model = export(source, args, kwargs, dynamic_shapes=shapes, training=self._trains)
            name = model.name
            if name in paths + names:
                name += f" ({len(names) + 1})"
            self.session.text("hold", name, model.contents)
            self._example_dims.update(model.dims)
            names.append(name)
        return names

    def options(self, options: Mapping[str, Any]) -> list[str]:
        for keyword in options:
            if _options.is_about_output(self.command, keyword):
                raise TypeError(f"{self.command}() takes no '{keyword}'; the result has text() and save()")
        return _options.words(self.command, options)

    def line(self, arguments: list[str], options: Mapping[str, Any], vs: Mapping[str, Any] | None = None) -> list[str]:
        """A dim that the options leave alone has the size that it had in the example. `inputs` may settle any."""
        given = options.get("dims") or {}
        if self._example_dims and isinstance(given, Mapping) and not options.get("inputs"):
            options = {**options, "dims": {**self._example_dims, **given}}
        changes = [] if vs is None else ["--vs", *self.options(vs)]
        return [*self.options(options), *changes, "--", *arguments]


def estimate(
    model: Any,
    args: Any = (),
    kwargs: _Kwargs = None,
    *,
    dynamic_shapes: DynamicShapes = None,
    **options: Unpack[_keywords.Estimate],
) -> Report:
    """Estimates a model's FLOPs, memory and time.

    `model` is a path, or whatever `export` takes: a torch.nn.Module or a JAX function with its example `args` and
    `kwargs`, an ExportedProgram, an ONNX ModelProto, or a file's bytes. The other keywords are the options of
    `opcost estimate`, such as device="a100", rules="roofline", dims={"batch": 8} and inputs={"x": (8, 3, 224, 224)}.
    """
    run = _Run("estimate", options)
    line = run.line(run.names_of([model], args, kwargs, dynamic_shapes), options)
    return Report(run.session, run.session.json("estimate", *line), options)


def sweep(
    model: Any,
    args: Any = (),
    kwargs: _Kwargs = None,
    *,
    dynamic_shapes: DynamicShapes = None,
    **options: Unpack[_keywords.Sweep],
) -> Sweep:
    """Estimates every combination of some dims, devices and parameters.

    For example, dims={"batch": [1, 8, 64]} and device=["h100", "l4"]. The model is given as to `estimate`.
    """
    run = _Run("sweep", options)
    line = run.line(run.names_of([model], args, kwargs, dynamic_shapes), options)
    return Sweep(run.session, "sweep", line)


def generate(prefill: Any, step: Any = None, **options: Unpack[_keywords.Generate]) -> Generation:
    """Times a language model's first token, from the graph `prefill`, and each later one, from the graph `step`.

    Each is a path, or what `export` gives with `dynamic_shapes`. One graph that takes a cache may serve as both.
    """
    run = _Run("generate", options)
    names = run.names_of([prefill] if step is None else [prefill, step])
    return Generation(run.session, "generate", [*run.options(options), "--", *names])


def diff(
    old: Any,
    new: Any = None,
    args: Any = (),
    kwargs: _Kwargs = None,
    *,
    vs: _keywords.Side | None = None,
    dynamic_shapes: DynamicShapes = None,
    **options: Unpack[_keywords.Diff],
) -> Diff:
    """Compares two models or reports, or one model with itself under other options.

    The options are for both sides, and those in `vs` change the new side: diff(model, vs={"device": "h200"}).
    """
    sides = [old] if new is None else [old, new]
    run = _Run("diff", options)
    line = run.line(run.names_of(sides, args, kwargs, dynamic_shapes), options, vs)
    return Diff(run.session, "diff", line)


def _measurements_line(run: _Run, data: tuple[Paths, ...], options: Mapping[str, Any]) -> list[str]:
    models = options.get("model")
    if models is not None:
        options = {**options, "model": run.names_of(models if isinstance(models, list) else [models])}
    paths: list[Any] = []
    for each in data:
        paths += each if isinstance(each, (list, tuple)) else [each]
    return run.line([os.fsdecode(path) for path in paths], options)


def score(*data: Paths, **options: Unpack[_keywords.Score]) -> Score:
    """Says how far the rules are from the measured times in some files."""
    run = _Run("score", options)
    return Score(run.session, "score", _measurements_line(run, data, options))


def fit(*data: Paths, **options: Unpack[_keywords.Fit]) -> Fit:
    """Fits the rules' parameters to the measured times in some files. output="mine.lua" writes the device."""
    run = _Run("fit", options)
    return Fit(run.session, "fit", _measurements_line(run, data, {"quiet": True, **options}))
