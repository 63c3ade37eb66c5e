"""The shipped fits. Each module here has a function `fits(data)`, which yields those to one source of measurements."""

import importlib
import pkgutil
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
OUTPUT = ROOT / "build/fits"


@dataclass
class Fit:
    """One run of `opcost fit`, which adds to rules/devices/CARD.lua."""

    name: str  # tells a card's fits apart
    card: str
    datasheet: str  # the device that the card's file extends
    rules: str
    source: str  # whose measurements they are, for the device to say
    data: Mapping[str, Path | Iterable[dict]]  # by a label: a file, or its rows, which are read only if the fit runs
    options: Sequence[object] = ()  # more arguments of `opcost fit`
    order: int = 0  # among the fits of one card and set; a later one starts from an earlier one's values

    @property
    def folder(self) -> Path:
        return OUTPUT / f"{self.card}-{self.name}"


def all_fits(data: Path) -> Iterator[Fit]:
    for module in pkgutil.iter_modules(__path__):
        yield from importlib.import_module(f"{__name__}.{module.name}").fits(data)
