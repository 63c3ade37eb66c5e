"""Export the example models again, with their modules' names and without their weights.

    pip install torch torchvision transformers onnxscript
    python examples/export.py [NAME...]
"""

import io
import sys
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import onnx_ir as ir
import onnxscript.optimizer
import torch
import torchvision
import transformers
from torch.export import Dim
from transformers.integrations.sdpa_attention import sdpa_attention_forward

FOLDER = Path(__file__).parent
OPSET = 23  # the first with Attention and RMSNormalization
MODULE_METADATA = ("pkg.torch.onnx.name_scopes", "pkg.torch.onnx.class_hierarchy")

# While it is traced, transformers makes a mask that it skips in a real run. It makes none for a name that it lacks.
ATTENTION = "unmasked"
transformers.AttentionInterface.register(ATTENTION, sdpa_attention_forward)

BERT_BASE = transformers.BertConfig(attn_implementation=ATTENTION)
LLAMA_1B = transformers.LlamaConfig(  # the sizes of Llama 3.2 1B
    vocab_size=128256,
    hidden_size=2048,
    intermediate_size=8192,
    num_hidden_layers=16,
    num_attention_heads=32,
    num_key_value_heads=8,
    max_position_embeddings=131072,
    tie_word_embeddings=True,
    attn_implementation=ATTENTION,
)


class Bert(transformers.BertModel):
    """The encoder, with one tensor in and one out."""

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        return super().forward(input_ids).last_hidden_state


class Llama(transformers.LlamaForCausalLM):
    """A pass over a whole prompt, with no cache."""

    def forward(self, input_ids: torch.Tensor) -> torch.Tensor:
        return super().forward(input_ids, use_cache=False).logits


class LlamaStep(transformers.LlamaForCausalLM):
    """One token. `past` has each layer's keys and then its values."""

    def forward(self, input_ids: torch.Tensor, past: list[torch.Tensor]) -> tuple[torch.Tensor, ...]:
        cache = transformers.DynamicCache()
        for layer, (keys, values) in enumerate(zip(past[0::2], past[1::2])):
            cache.update(keys, values, layer)
            cache.layers[layer].keys, cache.layers[layer].values = keys, values
        logits = super().forward(input_ids, past_key_values=cache, use_cache=True).logits
        return logits, *(tensor for layer in cache.layers for tensor in (layer.keys, layer.values))


def without_memory(make: Callable[[], torch.nn.Module], dtype: torch.dtype) -> torch.nn.Module:
    with torch.device("meta"):
        return make().to(dtype).eval()


def strip(model: ir.Model, weights: set[str]) -> None:
    """Keep each node's modules, and point the weights at a file that does not exist."""
    graph = model.graph
    graph.metadata_props.clear()
    for node in graph:
        for key in set(node.metadata_props) - set(MODULE_METADATA):
            del node.metadata_props[key]
        for value in node.outputs:
            if not value.is_graph_output():
                value.shape = value.type = None
    for value in (*graph.inputs, *graph.outputs, *graph.initializers.values()):
        value.metadata_props.clear()
    for name in weights & set(graph.initializers):
        value = graph.initializers[name]
        value.const_value = ir.ExternalTensor("weights.bin", None, None, value.dtype, shape=value.shape, name=name)


def save_onnx(name: str, module: torch.nn.Module, args: tuple[Any, ...], **options: Any) -> None:
    """The weights go before the optimiser runs, or it would merge BatchNormalization into Conv, unlike PyTorch."""
    model = torch.onnx.export(module, args, opset_version=OPSET, optimize=False, verbose=False, **options).model
    weights = set(module.state_dict()) | {key for key, _ in module.named_buffers()}
    for key in weights & set(model.graph.initializers):
        model.graph.initializers[key].const_value = None
    onnxscript.optimizer.optimize(model)
    strip(model, weights)
    ir.save(model, FOLDER / name)


def save_pt2(name: str, module: torch.nn.Module, args: tuple[Any, ...], **options: Any) -> None:
    """Stack traces hold the paths of local files, so they are left out."""
    program = torch.export.export(module, args, **options)
    for part in program.graph_module.modules():
        for node in part.graph.nodes:
            node.meta.pop("stack_trace", None)
    stored = io.BytesIO()
    torch.export.save(program, stored)
    with zipfile.ZipFile(stored) as source, zipfile.ZipFile(FOLDER / name, "w", zipfile.ZIP_DEFLATED) as target:
        for entry in source.namelist():
            target.writestr(entry, source.read(entry))


def tokens(batch: int, length: int) -> torch.Tensor:
    return torch.zeros(batch, length, dtype=torch.int64, device="meta")


def resnet50(name: str) -> None:
    module = without_memory(torchvision.models.resnet50, torch.float16)
    image = torch.zeros(2, 3, 224, 224, dtype=torch.float16, device="meta")
    save_onnx(name, module, (image,), input_names=["image"], output_names=["logits"], dynamic_shapes=({0: "batch"},))


def bert_base(name: str) -> None:
    module = without_memory(lambda: Bert(BERT_BASE, add_pooling_layer=False), torch.float16)
    shapes = ({0: "batch", 1: "sequence"},)
    save_onnx(name, module, (tokens(2, 16),), output_names=["hidden_states"], dynamic_shapes=shapes)


def llama_1b_step(name: str) -> None:
    module = without_memory(lambda: LlamaStep(LLAMA_1B), torch.bfloat16)
    caches = [f"{part}_{layer}" for layer in range(LLAMA_1B.num_hidden_layers) for part in ("key", "value")]
    shape = (2, LLAMA_1B.num_key_value_heads, 16, LLAMA_1B.head_dim)
    past = [torch.zeros(shape, dtype=torch.bfloat16, device="meta") for _ in caches]
    save_onnx(
        name,
        module,
        (tokens(2, 1), past),
        input_names=["input_ids", *(f"past_{cache}" for cache in caches)],
        output_names=["logits", *(f"present_{cache}" for cache in caches)],
        dynamic_shapes=({0: "batch"}, [{0: "batch", 2: "past"} for _ in caches]),
    )


def llama_1b(name: str) -> None:
    module = without_memory(lambda: Llama(LLAMA_1B), torch.bfloat16)
    save_pt2(name, module, (tokens(2, 128),), dynamic_shapes=({0: Dim.DYNAMIC, 1: Dim.DYNAMIC},))


EXPORTS = {
    "resnet50.onnx": resnet50,
    "bert_base.onnx": bert_base,
    "llama_1b_step.onnx": llama_1b_step,
    "llama_1b.pt2": llama_1b,
}

if __name__ == "__main__":
    for file in sys.argv[1:] or EXPORTS:
        EXPORTS[file](file)
