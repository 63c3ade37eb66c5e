"""The exceptions."""


class Error(Exception):
    """A model, a rule, a device or a file of measurements is at fault. The message is the engine's."""

    __module__ = "opcost"


class UsageError(Error, ValueError):
    """An option has a value that makes no sense."""

    __module__ = "opcost"


class ExportError(Error):
    """PyTorch or JAX could not trace the model. Their own exception is the `__cause__`."""

    __module__ = "opcost"
