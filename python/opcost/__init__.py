"""Estimates the FLOPs, memory and time of PyTorch, JAX, ONNX and TensorFlow models.

    report = opcost.estimate(model, example_args, device="h100")
    report.totals.macs
    report.by("scope", depth=2).to_pandas()

Each function runs the command of the same name in this process, and takes its options as keywords.
"""

from . import _library
from ._commands import diff, estimate, fit, generate, score, sweep
from ._errors import Error, ExportError, UsageError
from ._measure import measure
from ._models import Model, export
from ._records import Group, Node, Record, Rows, Totals
from ._report import Explanation, Report
from ._results import Diff, Fit, Generation, Result, Score, Sweep

__version__ = _library.version()

__all__ = [
    "Diff",
    "Error",
    "Explanation",
    "ExportError",
    "Fit",
    "Generation",
    "Group",
    "Model",
    "Node",
    "Record",
    "Report",
    "Result",
    "Rows",
    "Score",
    "Sweep",
    "Totals",
    "UsageError",
    "diff",
    "estimate",
    "export",
    "fit",
    "generate",
    "measure",
    "score",
    "sweep",
]
