"""Counts a Llama's FLOPs as a PyTorch user would: on the meta device, with FlopCounterMode. Takes `1b` or `70b_step`."""

import sys

import torch
from torch.utils.flop_counter import FlopCounterMode
from transformers import DynamicCache, LlamaConfig, LlamaForCausalLM

SHARED = {"vocab_size": 128256, "num_key_value_heads": 8}
CONFIGS = {
    "1b": LlamaConfig(
        hidden_size=2048, intermediate_size=8192, num_hidden_layers=16, num_attention_heads=32, **SHARED
    ),
    "70b_step": LlamaConfig(
        hidden_size=8192, intermediate_size=28672, num_hidden_layers=80, num_attention_heads=64, **SHARED
    ),
}
TOKENS = 1024  # of the prompt, or in the cache of a decoding step


def filled_cache(config: LlamaConfig) -> DynamicCache:
    cache = DynamicCache()
    past = torch.empty(1, config.num_key_value_heads, TOKENS, config.head_dim, dtype=torch.bfloat16)
    for layer in range(config.num_hidden_layers):
        cache.update(past, past, layer)
    return cache


def main(name: str) -> None:
    config, is_step = CONFIGS[name], name.endswith("_step")
    with torch.device("meta"):
        model = LlamaForCausalLM(config).to(torch.bfloat16)
        tokens = torch.zeros(1, 1 if is_step else TOKENS, dtype=torch.long)
        cache = filled_cache(config) if is_step else DynamicCache()
        with torch.no_grad(), FlopCounterMode(display=False) as counter:
            model(tokens, past_key_values=cache)
    print(counter.get_total_flops())


main(sys.argv[1])
