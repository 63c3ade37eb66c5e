#!/usr/bin/env python3
"""Compares the training step that opcost derives from a forward graph with the one that PyTorch's autograd runs.

For each model of architectures.py it compares the multiply-accumulates, the bytes saved for the backward pass, and the
gradients' bytes. PyTorch runs on the meta device in 16 bits, with fused attention, BatchNorm training and dropout off.
It prints the error of each figure, and why any node is marked as a guess.

Usage:  bench/training.py [NAME...]
It needs the Python packages opcost, torch, torchvision, timm and transformers.
"""

from collections.abc import Callable
from typing import Any, NamedTuple
from unittest.mock import patch

import torch
from architectures import FLOPS_PER_MAC, UNCOUNTED, Model, chosen_architectures, silence_warnings
from torch._subclasses import FakeTensorMode
from torch.overrides import TorchFunctionMode
from torch.utils import _pytree as pytree
from torch.utils.flop_counter import FlopCounterMode

import opcost

aten = torch.ops.aten

TOLERANCES = (0.01, 0.05)


class Step(NamedTuple):
    macs: float
    saved_bytes: float
    gradient_bytes: float


def fused_attention(
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attn_mask: torch.Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    **_: Any,
) -> torch.Tensor:
    """The kernel that a GPU would run. Elsewhere PyTorch spells attention out, and saves its scores."""
    if attn_mask is None and query.size(-1) == value.size(-1):
        return aten._scaled_dot_product_flash_attention(query, key, value, dropout_p, is_causal)[0]
    if attn_mask is not None:
        if attn_mask.dtype == torch.bool:
            attn_mask = torch.zeros_like(attn_mask, dtype=query.dtype)
        attn_mask = attn_mask.expand(*query.shape[:-1], key.size(-2))
    return aten._scaled_dot_product_efficient_attention(query, key, value, attn_mask, True, dropout_p, is_causal)[0]


class FusedAttention(TorchFunctionMode):
    def __torch_function__(self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func is torch.nn.functional.scaled_dot_product_attention and args[0].dim() == 4:
            func = fused_attention
        if func is torch.nn.functional.multi_head_attention_forward:  # no mode sees the calls within it
            with patch.object(torch.nn.functional, "scaled_dot_product_attention", fused_attention):
                return func(*args, **(kwargs or {}))
        return func(*args, **(kwargs or {}))


def convolution_backward_flops(
    gradient: torch.Size, image: torch.Size, weights: torch.Size, *rest: Any, **_: Any
) -> int:
    """The stock formula ignores groups in the weights' gradient."""
    transposed, wanted = rest[4], rest[7]
    positions = image if transposed else gradient
    return FLOPS_PER_MAC * sum(wanted[:2]) * weights.numel() * positions.numel() // positions[1]


def prepare(model: Model) -> Model:
    """16 bits, and inference mode but for the batch normalisations, which opcost switches itself."""
    args = tuple(arg.bfloat16() if arg.is_floating_point() else arg for arg in model.args)
    return Model(model.module.bfloat16().eval(), args)


def pytorch_step(model: Model) -> Step:
    for part in model.module.modules():
        if isinstance(part, torch.nn.modules.batchnorm._BatchNorm):
            part.training = True
    counter = FlopCounterMode(
        display=False, custom_mapping={**UNCOUNTED, aten.convolution_backward: convolution_backward_flops}
    )
    with FakeTensorMode(allow_non_fake_inputs=True) as fake:
        named = [*model.module.named_parameters(), *model.module.named_buffers()]
        state = {name: fake.from_tensor(tensor) for name, tensor in named}
        weights = {tensor.untyped_storage() for tensor in state.values()}
        saved = set()

        def save(tensor: torch.Tensor) -> torch.Tensor:
            saved.add(tensor.untyped_storage())
            return tensor

        with counter:
            with FusedAttention(), torch.autograd.graph.saved_tensors_hooks(save, lambda tensor: tensor):
                result = torch.func.functional_call(model.module, state, tuple(map(fake.from_tensor, model.args)))
            loss = sum(leaf.mean() for leaf in pytree.tree_leaves(result) if leaf.requires_grad)
            loss.backward()
    gradient_bytes = sum(tensor.nbytes for tensor in state.values() if tensor.is_leaf and tensor.grad is not None)
    saved_bytes = sum(storage.nbytes() for storage in saved - weights)
    return Step(counter.get_total_flops() // FLOPS_PER_MAC, saved_bytes, gradient_bytes)


def compare(name: str, model: Model) -> Step:
    """The relative error of each figure."""
    report = opcost.estimate(model.module, model.args, device="h100", train="sgd")
    ours = [getattr(report.totals, field) for field in Step._fields]
    errors = Step(*(mine / theirs - 1 for mine, theirs in zip(ours, pytorch_step(model), strict=True)))
    reasons = sorted({node.reason for node in report.nodes if node.reason})
    print(f"{name:30}", *(f"{error:+14.2%}" for error in errors), *reasons, flush=True)
    return errors


def main() -> None:
    silence_warnings()
    builders = chosen_architectures()
    print(f"{'architecture':30}", *(f"{field:>14}" for field in Step._fields))
    errors = []
    for name, build in builders.items():
        try:
            errors.append(compare(name, prepare(build())))
        except (opcost.ExportError, RuntimeError) as failure:  # PyTorch lacks a 16-bit or a meta kernel
            print(f"{name:30} left out: {str(failure).splitlines()[0]}", flush=True)
    for tolerance in TOLERANCES:
        counts = [sum(abs(error) <= tolerance for error in column) for column in zip(*errors, strict=True)]
        print(f"{f'of {len(errors)}, within {tolerance:.0%}':30}", *(f"{count:14}" for count in counts))


if __name__ == "__main__":
    main()
