"""This project's own measurements of PyTorch's eager kernels, in bench/data."""

from collections.abc import Iterator
from pathlib import Path

from . import ROOT, Fit

MODEL_WEIGHT = 12  # op times that a run counts as; the default of 50 overfits these few architectures


def fits(_data: Path) -> Iterator[Fit]:
    for card in ("h100", "h200"):
        folder = ROOT / "bench/data" / card
        yield Fit(
            name="own",
            card=card,
            datasheet=f"{card}-sxm",
            rules="gpu",
            source="opcost's own measurements",
            data={"ops": folder / "ops.jsonl.gz", "models": folder / "models.jsonl.gz"},
            options=["--model-weight", MODEL_WEIGHT],
        )
