"""timm's published times of PyTorch's eager kernels; see bench/timm_runs.py.

Times of whole models determine few parameters. Those below are free, and the rest keep their defaults, which are the
H100's.
"""

from collections.abc import Iterator
from pathlib import Path

import timm_runs

from . import Fit

CARD = ["bandwidth_share", "clock_share", "sustained_share", "l2_reach"]
LIBRARIES = ["matrix_store_bytes", "implicit_store_bytes", "pointwise_share", "conversion_elements", "tuned_speed"]
LOOPS = ["batch_norm_mixed_instructions", "depthwise_instructions", "depthwise_half_instructions"]
GRADIENTS = ["batch_training_*", "depthwise_gradient_instructions", "filter_gradient_share"]

# These cards share older kernels than the H100's, which store their results more slowly and add a bias for nothing. The
# search is local and each step is costly, so it starts from values that are rounded from earlier fits to the same data.
START = {
    "matrix_store_bytes": 14,
    "implicit_store_bytes": 18,
    "pointwise_share": 0.8,
    "conversion_elements": 4.5,
    "depthwise_instructions": 30,
    "bandwidth_share": 0.93,
    "l2_reach": 1.8,
    "clock_share": 1.1,
}
# If the overlap is free, the fit trades it for more bandwidth than the memory has, and predicts no better.
FIXED = {"bias_store": 1, "overlap_exponent": 2.5}
BY_CARD = {
    "rtx3090": {"overlap_exponent": 4, "matrix_store_bytes": 18, "pointwise_share": 1, "l2_reach": 1.1},
    "rtx-pro-6000-maxq": {"clock_share": 0.7},
}
SEARCH = ["--rounds", 2, "--folds", 3]

MODES = {
    "rtx3090": ["eager", "channels-last", "training"],
    "rtx4090": ["eager", "channels-last"],
    "rtx5090": ["eager"],
    "rtx-pro-6000-maxq": ["eager"],
}


def options(folder: Path, card: str) -> list[object]:
    # The data's own rule frees the casts that were no kernels. It lies below gpu, so that the values are saved for gpu.
    words: list[object] = ["--rules", "roofline", "--rules", folder / "fused_cast.lua", "--rules", "gpu"]
    for name, value in (START | FIXED | BY_CARD.get(card, {})).items():
        words += ["--set", f"{name}={value}"]
    free = CARD + LIBRARIES + LOOPS + (GRADIENTS if "training" in MODES[card] else [])
    return [*words, "--models", folder / "autocast", "--only", ",".join(free), *SEARCH]


def fits(data: Path) -> Iterator[Fit]:
    folder = data / "timm"
    for card, modes in MODES.items():
        yield Fit(
            name="timm",
            card=card,
            datasheet=f"{card}-spec",
            rules="gpu",
            source="timm's benchmarks",
            data={mode: timm_runs.runs(folder, card, timm_runs.MODES[mode]) for mode in modes},
            options=options(folder, card),
        )
