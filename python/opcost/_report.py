"""What `estimate` returns."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _options
from ._errors import UsageError
from ._notebook import Preformatted, framed
from ._records import Group, Node, Record, Rows, Totals
from ._session import Session

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Unpack

    from ._keywords import Listing, Path, Selection


class Explanation(Record, Preformatted):
    """Why a node costs what it does. It prints as `opcost explain` does."""

    node: Record
    record: Record
    layers: list[Record]
    params: list[str]
    kernels: list[Record]
    timing: Record | None
    _table = ""

    def __repr__(self) -> str:
        return self._table.rstrip()


class Report:
    """A model's costs. It prints as the command's table, and a notebook shows it as the HTML report."""

    def __init__(self, session: Session, summary: Record, options: Mapping[str, Any]) -> None:
        self._session = session
        self._listing = {keyword: value for keyword, value in options.items() if _options.takes("listing", keyword)}
        self.summary = summary  # the JSON report without its nodes: model, device, rules, unruled_ops and so on
        self.totals = Totals(summary.totals)

    @functools.cached_property
    def notes(self) -> list[str]:
        """What to know before trusting the figures: guesses, unbound dims, ops with no rule."""
        return list(self._session.json("notes"))

    @functools.cached_property
    def nodes(self) -> Rows[Node]:
        """Every node, in the order in which they run."""
        return self.select()

    def select(self, **selection: Unpack[Selection]) -> Rows[Node]:
        """Some of the nodes: `select(sort="time", top=5)`, `select(filter="attn")`, `select(marked=True)`."""
        nodes = self._session.json("write_report", "--format=json", *_options.words("listing", selection)).nodes
        return Rows(map(Node, nodes), functools.partial(self._session.text, *self._writing({**selection})))

    def by(
        self, key: str = "op", depth: int | None = None, fold: bool = False, **selection: Unpack[Selection]
    ) -> Rows[Group]:
        """Sums by "op", "scope", "class", "function", "family", "rule", "device", "phase" or "stream", slowest first.

        A scope is cut to `depth` parts. With `fold`, repeated blocks are one group, such as layers.*.
        """
        listing = {"group": key, "depth": depth, **selection}
        if key == "scope" or fold:  # a table has other defaults than the rows, and must show the same
            listing.update(depth=1 if depth is None else depth, fold=fold)
        groups = self._session.json("groups", *_options.words("listing", listing))
        return Rows(map(Group, groups), functools.partial(self._session.text, *self._writing(listing)))

    def explain(self, node: Node | str) -> Explanation:
        """Takes a node, its name, the name of one of its outputs, a scope, or "#3" for the third."""
        if not isinstance(node, (str, Record)):
            raise TypeError(f"expected a node, a name or a place such as '#3', got {type(node).__name__}")
        name = node if isinstance(node, str) else node.name
        explanation = Explanation(self._session.json("explain", name, "json"))
        explanation._table = self._session.text("explain", name, "table")
        return explanation

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each node."""
        return self.nodes.to_pandas()

    def text(self, format: str = "table", **listing: Unpack[Listing]) -> str:
        """What the command prints: "table", "json", "csv", "html" or "trace"."""
        if format.lower() == "oplist":
            raise UsageError("an oplist is binary, so it has no text; save(path, 'oplist') writes it")
        return self._session.text(*self._writing({"format": format, **listing}))

    def save(self, path: Path, format: str | None = None, **listing: Unpack[Listing]) -> None:
        """Writes the file whole or not at all. The format is that of its extension, or else "table"."""
        self._session.text(*self._writing({"output": path, "format": format, **listing}))

    @staticmethod
    def _writing(options: Mapping[str, Any]) -> list[str]:
        return ["write_report", *_options.words("listing", options)]

    def __repr__(self) -> str:
        return self.text(**self._listing).rstrip()

    def _repr_html_(self) -> str:
        return framed(self.text("html"))
