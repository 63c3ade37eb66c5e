"""Exceptions and warnings."""

import sys
import warnings


class Error(Exception):
    """A model, a rule, a device or a file of measurements is at fault. The message is the engine's."""

    __module__ = "opcost"


class UsageError(Error, ValueError):
    """An option has a value that makes no sense."""

    __module__ = "opcost"


class ExportError(Error):
    """PyTorch or JAX could not trace the model. Their own exception is the `__cause__`."""

    __module__ = "opcost"


def warn(message: str) -> None:
    """Warns at the line that called this package."""
    depth = 0
    while sys._getframe(depth).f_globals.get("__name__", "").startswith(f"{__package__}._"):
        depth += 1
    warnings.warn(message, stacklevel=depth + 1)
