"""timm's published times under torch.compile; see bench/timm_runs.py.

Most kernels keep the values of the card's `gpu` fit. Two parameters are free: the generated kernels' bandwidth, and the
channels-last depthwise kernel, which eager models seldom run. Freeing `sustained_share` too gains under a point, and
takes it past any clock that the cards reach.
"""

from collections.abc import Iterator
from pathlib import Path

import timm_runs

from . import Fit

CARDS = "rtx4090", "rtx5090", "rtx-pro-6000-maxq"
FREE = "triton_bandwidth_share", "depthwise_half_instructions"
ROUNDS = 2
FOLDS = 3


def fits(data: Path) -> Iterator[Fit]:
    folder = data / "timm"
    for card in CARDS:
        yield Fit(
            name="compiled",
            card=card,
            datasheet=f"{card}-spec",
            rules="compiled",
            source="timm's benchmarks",
            data={"compiled": timm_runs.runs(folder, card, timm_runs.MODES["compiled"])},
            options=["--models", folder / "autocast", "--only", ",".join(FREE), "--rounds", ROUNDS, "--folds", FOLDS],
        )
