#!/usr/bin/env python3
"""Runs varied architectures through opcost, and compares its multiply-accumulates with PyTorch's FlopCounterMode.

Each model is built from its config on the meta device, so nothing is downloaded. The script fails if an op lacks a
rule, or if the counts differ by anything but the work that FlopCounterMode is known to miss.

Usage:  bench/architectures.py [NAME...]
It needs the Python packages opcost, torch, torchvision, timm and transformers.
"""

import sys
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import timm
import torch
import torchvision
import transformers
from torch._subclasses import FakeTensorMode
from torch.utils.flop_counter import FlopCounterMode

import opcost

Inputs = dict[str, Any]  # keyword arguments

BATCH = 2
TOKENS = 64
FLOPS_PER_MAC = 2

TORCHVISION = """
    alexnet convnext_tiny densenet121 efficientnet_v2_s googlenet inception_v3 maxvit_t mnasnet1_0 mobilenet_v3_large
    regnet_y_400mf resnext50_32x4d shufflenet_v2_x1_0 squeezenet1_1 swin_v2_t vgg11_bn vit_b_32
    deeplabv3_mobilenet_v3_large fcn_resnet50 lraspp_mobilenet_v3_large
"""
TORCHVISION_VIDEO = "mc3_18 mvit_v2_s r2plus1d_18 s3d swin3d_t"

TIMM = """
    beit_base_patch16_224 botnet26t_256 cait_xxs24_224 coat_lite_tiny coatnet_nano_rw_224 convit_tiny
    convmixer_768_32 convnextv2_atto crossvit_tiny_240 davit_tiny dla34 dm_nfnet_f0 eca_resnet33ts edgenext_xx_small
    efficientformerv2_s0 efficientvit_b0 eva02_tiny_patch14_224 fastvit_t8 focalnet_tiny_srf gcvit_xxtiny
    ghostnetv2_100 gmlp_ti16_224 halonet26t hiera_tiny_224 lambda_resnet26t levit_128s mambaout_femto mobilevitv2_050
    nest_tiny pit_ti_224 poolformer_s12 pvt_v2_b0 resnest14d sequencer2d_s skresnet18 tf_mixnet_s tnt_s_patch16_224
    volo_d1_224 xcit_nano_12_p16_224
"""

# By the model types of transformers. Each has two layers where its config can say so.
DECODERS = """
    bloom falcon gemma2 gemma3_text gpt_neox gpt_oss gptj llama mamba mixtral mpt olmo2 opt phi3 qwen3 qwen3_moe
    deepseek_v3 rwkv
"""
ENCODERS = "albert bert convbert deberta-v2 fnet mobilebert modernbert mpnet roformer squeezebert xlnet"
ENCODER_DECODERS = "bart pegasus t5"
IMAGE_MODELS = "clip_vision_model dinov2 dpt segformer siglip_vision_model swinv2 yolos"
AUDIO_MODELS = "hubert wav2vec2-conformer wavlm"

LAYERS = 2
LAYER_COUNTS = ["num_hidden_layers", "num_layers", "num_decoder_layers", "encoder_layers", "decoder_layers"]


@dataclass
class Model:
    module: torch.nn.Module
    args: tuple[torch.Tensor, ...]


class ByKeyword(torch.nn.Module):
    """Calls a model of transformers with named inputs, and returns its first output."""

    def __init__(self, net: torch.nn.Module, names: list[str]) -> None:
        super().__init__()
        self.net = net
        self.names = names

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        return self.net(**dict(zip(self.names, inputs, strict=True)))[0]


def from_torchvision(name: str, shape: tuple[int, ...]) -> Model:
    options: dict[str, Any] = {}
    if name in torchvision.models.list_models(torchvision.models.segmentation):
        options["weights_backbone"] = None
    if name in ("googlenet", "inception_v3"):
        options["init_weights"] = False
    with torch.device("cpu" if name.startswith("regnet") else "meta"):  # RegNet computes its widths with tensors
        module = torchvision.models.get_model(name, **options)
    return Model(module.to("meta"), (torch.empty(BATCH, *shape, device="meta"),))


def from_timm(name: str) -> Model:
    with torch.device("meta"):
        module = timm.create_model(name)
        return Model(module.to("meta"), (torch.empty(BATCH, *module.default_cfg["input_size"]),))


def text(_: Any) -> Inputs:
    return {"input_ids": torch.zeros(BATCH, TOKENS, dtype=torch.long)}


def two_texts(config: Any) -> Inputs:
    return text(config) | {"decoder_input_ids": torch.zeros(BATCH, TOKENS // 2, dtype=torch.long)}


def image(config: Any) -> Inputs:
    size = getattr(config, "image_size", 224)
    height, width = (size, size) if isinstance(size, int) else size
    return {"pixel_values": torch.empty(BATCH, 3, height, width)}


def audio(_: Any) -> Inputs:
    return {"input_values": torch.empty(BATCH, 16000)}


def from_transformers(name: str, auto_class: Any, make_inputs: Callable[[Any], Inputs]) -> Model:
    defaults = transformers.AutoConfig.for_model(name).to_dict()
    options = {count: LAYERS for count in LAYER_COUNTS if count in defaults and make_inputs is not image}
    if "first_k_dense_replace" in defaults:
        options["first_k_dense_replace"] = 1
    config = transformers.AutoConfig.for_model(name, **options)
    config.use_cache = False
    has_experts = any("experts" in key for key in defaults)  # their grouped products take only bfloat16
    with torch.device("meta"):
        net = auto_class.from_config(config, dtype=torch.bfloat16 if has_experts else torch.float32)
        inputs = make_inputs(config)
    return Model(ByKeyword(net.to("meta"), list(inputs)), tuple(inputs.values()))


def architectures() -> Iterator[tuple[str, Callable[[], Model]]]:
    for name in TORCHVISION.split():
        size = 299 if name == "inception_v3" else 224
        yield name, partial(from_torchvision, name, (3, size, size))
    for name in TORCHVISION_VIDEO.split():
        yield name, partial(from_torchvision, name, (3, 16, 224, 224))
    for name in TIMM.split():
        yield name, partial(from_timm, name)
    for names, auto_class, make_inputs in [
        (DECODERS, transformers.AutoModelForCausalLM, text),
        (ENCODERS, transformers.AutoModel, text),
        (ENCODER_DECODERS, transformers.AutoModelForSeq2SeqLM, two_texts),
        (IMAGE_MODELS, transformers.AutoModel, image),
        (AUDIO_MODELS, transformers.AutoModel, audio),
    ]:
        for name in names.split():
            yield name, partial(from_transformers, name, auto_class, make_inputs)


def chosen_architectures() -> dict[str, Callable[[], Model]]:
    """Those that the command line names, or else all."""
    builders = dict(architectures())
    names = sys.argv[1:] or list(builders)
    if unknown := [name for name in names if name not in builders]:
        sys.exit(f"no such architecture: {', '.join(unknown)}")
    return {name: builders[name] for name in names}


def silence_warnings() -> None:
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()


def grouped_product_flops(a: torch.Size, b: torch.Size, *_: Any, **__: Any) -> int:
    """Each row of `a` meets the matrix of one expert."""
    return FLOPS_PER_MAC * a.numel() * b[-1]


# The ops that FlopCounterMode has no formula for, and counts as nothing.
UNCOUNTED = {torch.ops.aten._grouped_mm: grouped_product_flops}


def pytorch_macs(model: Model) -> tuple[int, int]:
    """The stock counter's figure, and what it misses. Fake tensors keep transformers from reading any data."""
    counter = FlopCounterMode(display=False, custom_mapping=UNCOUNTED)
    with FakeTensorMode(allow_non_fake_inputs=True) as fake, counter:
        model.module(*map(fake.from_tensor, model.args))
    by_op = counter.get_flop_counts()["Global"]
    missed = sum(flops for op, flops in by_op.items() if op in UNCOUNTED)
    return (sum(by_op.values()) - missed) // FLOPS_PER_MAC, missed // FLOPS_PER_MAC


def compare(name: str, model: Model) -> bool:
    model.module.eval()
    report = opcost.estimate(model.module, model.args, device="h100")
    counted, missed = pytorch_macs(model)
    faults = [f"no rule for {op['op']}" for op in report.summary.unruled_ops]
    if report.totals.macs != counted + missed:
        faults.append("the counts differ")
    print(f"{name:30} {report.totals.macs:16,} {counted:16,} {missed:16,}  {'; '.join(faults)}".rstrip(), flush=True)
    return not faults


def main() -> int:
    silence_warnings()
    builders = chosen_architectures()
    print(f"{'architecture':30} {'opcost':>16} {'FlopCounterMode':>16} {'which misses':>16}")
    agreeing = sum(compare(name, build()) for name, build in builders.items())
    print(f"{agreeing} of {len(builders)} agree")
    return 0 if agreeing == len(builders) else 1


if __name__ == "__main__":
    sys.exit(main())
