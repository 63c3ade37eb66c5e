"""Keeps the models of the transformers library on the path that they take in a real run.

While it is exported, a model builds an attention mask that a real run skips, and then repeats its key and value heads
to match. That suits a graph that must serve any input, but it can double the estimate.
"""

import contextlib
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

# What these functions of transformers.masking_utils return in a real run, on sequences that are not packed together.
_RESULTS_IN_A_REAL_RUN = {"is_torchdynamo_exporting": False, "find_packed_sequence_indices": None}


def _fixed_in_this_thread(function: Callable[..., Any], result: Any) -> Callable[..., Any]:
    """Another thread may be running a model meanwhile."""
    tracing_thread = threading.get_ident()

    def replacement(*args: Any, **kwargs: Any) -> Any:
        return result if threading.get_ident() == tracing_thread else function(*args, **kwargs)

    return replacement


@contextlib.contextmanager
def as_in_a_real_run() -> Iterator[None]:
    masking = sys.modules.get("transformers.masking_utils")
    with contextlib.ExitStack() as patches:
        for name, result in _RESULTS_IN_A_REAL_RUN.items():
            if hasattr(masking, name):
                replacement = _fixed_in_this_thread(getattr(masking, name), result)
                patches.enter_context(mock.patch.object(masking, name, replacement))
        yield
