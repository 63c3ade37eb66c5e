"""The objects and lists of the JSON reports. docs/report.md says what each field means."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from ._notebook import Preformatted

if TYPE_CHECKING:
    import pandas


class Record(dict[str, Any]):
    """A dict whose fields are attributes too. A declared field that does not apply is None."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        if any(name in getattr(kind, "__annotations__", ()) for kind in type(self).__mro__):
            return None
        if name == "flops" and "ops" in self:
            raise AttributeError("no field 'flops'; the FLOPs are in 'ops'")
        raise AttributeError(f"no field '{name}'; there are {', '.join(self)}")

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self]


class _Figures(Record):
    time_ns: int
    compute_ns: int
    memory_ns: int
    intermediate_ns: int
    cost: int | None  # in place of the others, with a rule set that is unitless
    ops: int  # FLOPs: two for each MAC, and the other operations
    macs: int
    read_bytes: int
    written_bytes: int
    inaccurate: bool  # the figures are a guess, or a sum that holds one; a table shows ~


class Totals(_Figures):
    """The whole model, with every run of each node."""

    nodes: int
    inaccurate_nodes: int
    inaccurate_ns: int
    time_low_ns: int  # a range that is meant to hold the real time nine times in ten
    time_high_ns: int
    uncalibrated_ns: int  # the part that no measurement supports; the summary's `uncalibrated` says why
    measured_nodes: int
    params: int
    param_bytes: int
    persistent_bytes: int
    peak_bytes: int
    peak_activation_bytes: int
    forward_ns: int  # with train=, these three are the parts of time_ns
    backward_ns: int
    update_ns: int
    saved_bytes: int  # activations that are kept for the backward pass
    gradient_bytes: int
    optimizer_bytes: int
    mfu: float  # the model FLOPs utilisation, from 0 to 1
    devices: int  # that the model is spread over
    overlapped_ns: int  # by which time_ns is less than the sum of the nodes' times


class Node(_Figures):
    """One run of one node."""

    name: str
    op: str
    domain: str | None
    scope: str | None
    function: str | None
    device: str | None
    inputs: list[Record]
    outputs: list[Record]
    runs: int
    start_ns: int
    output_bytes: int
    live_bytes: int
    bound: str
    rule: str | None
    family: str | None
    reason: str | None  # why it is inaccurate
    measured: bool
    fused_into: str | None
    phase: str | None  # with train=: "forward", "recompute", "backward" or "update"
    origin: str | None  # the name of the forward node that it was derived from
    stream: str | None  # the queue that a rewrite put it in, which runs beside the others


class Group(_Figures):
    """The sums of some nodes, with every run of each. A scope's module class is group["class"]."""

    name: str
    nodes: int
    output_bytes: int
    params: int
    param_bytes: int
    bound: str | None
    repeats: int | None  # with fold=True


Row = TypeVar("Row", bound=Record)

# JSON has its fields in no useful order, and pandas shows only the first and last few columns.
_FIRST_COLUMNS = ("name", "op", "scope", "class", "time_ns", "cost", "ops", "macs", "params", "value", "inaccurate")


def frame_of(records: Iterable[Record]) -> pandas.DataFrame:
    import pandas

    frame = pandas.DataFrame(list(records))
    first = [column for column in _FIRST_COLUMNS if column in frame]
    return frame[first + [column for column in frame if column not in first]]


class Rows(list[Row], Preformatted):
    """A list of nodes or groups, which prints as the command's table."""

    def __init__(self, rows: Iterable[Row], table: Callable[[], str]) -> None:
        super().__init__(rows)
        self._table = table

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each item and a column for each field."""
        return frame_of(self)

    def __reduce__(self) -> tuple[type[list[Row]], tuple[list[Row]]]:
        return list, (list(self),)

    def __repr__(self) -> str:
        return self._table().rstrip()
