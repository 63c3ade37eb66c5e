"""timm's published times of PyTorch's eager kernels; see bench/timm_runs.py.

Times of whole models determine few parameters. Those below are free, and the rest keep their defaults, which are the
H100's.
"""

from collections.abc import Iterator
from pathlib import Path

import timm_runs

from . import Fit

ROUNDS = 3  # later ones move the held-out error by less than a tenth of a point

CARD = ["bandwidth_share", "clock_share", "sustained_share"]
LIBRARIES = ["pointwise_share", "matrix_store_bytes", "tuned_speed"]
LOOPS = [
    "index_instructions", "batch_norm_half_instructions", "layer_norm_thread_instructions", "depthwise_instructions",
    "depthwise_tiled_instructions", "depthwise_half_instructions",
]  # fmt: skip
GRADIENTS = ["batch_training_*", "depthwise_gradient_instructions", "filter_gradient_share"]

MODES = {
    "rtx3090": ["eager", "channels-last", "training"],
    "rtx4090": ["eager", "channels-last"],
    "rtx5090": ["eager"],
    "rtx-pro-6000-maxq": ["eager"],
}


def fits(data: Path) -> Iterator[Fit]:
    folder = data / "timm"
    # The data's own rule frees the casts that were no kernels. It lies below gpu, so that the values are saved for gpu.
    layers = ["--rules", "roofline", "--rules", folder / "fused_cast.lua", "--rules", "gpu"]
    for card, modes in MODES.items():
        free = CARD + LIBRARIES + LOOPS + (GRADIENTS if "training" in modes else [])
        yield Fit(
            name="timm",
            card=card,
            datasheet=f"{card}-spec",
            rules="gpu",
            source="timm's benchmarks",
            data={mode: timm_runs.runs(folder, card, timm_runs.MODES[mode]) for mode in modes},
            options=[*layers, "--models", folder / "autocast", "--only", ",".join(free), "--rounds", ROUNDS],
        )
