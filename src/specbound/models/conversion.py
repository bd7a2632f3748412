"""From a Granite or SmolLM model's safetensors to a quantised GGUF file, without torch."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes  # noqa: F401  Importing it teaches NumPy the bfloat16 type.
import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track
from safetensors import safe_open

from specbound.models import q4_k
from specbound.signatures.errors import SpecboundError

_ROWS_AT_ONCE = 64
# At four bits a model this small stops making sense, and it is quick enough at eight.
_SMALLEST_WIDTH_FOR_FOUR_BITS = 1536
# For each architecture, the publisher's steps of splitting text, and llama.cpp's name for them.
_SPLITTERS = {"llama": (["Digits", "ByteLevel"], "smollm"), "granite": (["ByteLevel"], "refact")}
# The publisher's template adds today's date, which would change every prompt from day to day.
_GRANITE_CHAT = (
    "{% for message in messages %}<|start_of_role|>{{ message.role }}<|end_of_role|>{{ message.content }}"
    "<|end_of_text|>{{ '\\n' }}{% endfor %}"
    "{% if add_generation_prompt %}<|start_of_role|>assistant<|end_of_role|>{% endif %}"
)


def check_convertible(repository: str, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    """Refuse, before the weights are fetched, a model that this conversion would get wrong."""
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = [step.get("type") for step in splitter.get("pretokenizers", [splitter])]
    if config.get("rope_scaling") or steps != _SPLITTERS.get(config.get("model_type", ""), [None])[0]:
        raise SpecboundError(
            f"{repository} has no GGUF file, and only Granite 3 and SmolLM2 weights are converted. "
            "Name a repository with GGUF files, or use local:FILE.gguf."
        )


def convert(
    config: dict[str, Any], tokenizer: dict[str, Any], chat_template: str, weights: Sequence[Path], target: Path
) -> None:
    writer = gguf.GGUFWriter(target, config["model_type"])
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, tokenizer, chat_template)
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    stored = []
    for path in weights:
        with safe_open(path, framework="numpy") as tensors:
            stored += [(path, name) for name in tensors.keys()]  # noqa: SIM118
    for path, name in track(stored, description="Converting the model, once", console=Console(stderr=True)):
        with safe_open(path, framework="numpy") as tensors:
            data, kind = _prepared(name, tensors.get_tensor(name), config)
        writer.add_tensor(str(names.get_name(name, try_suffixes=(".weight",))), data, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _prepared(name: str, data: NDArray[Any], config: dict[str, Any]) -> tuple[NDArray[Any], Any]:
    if data.ndim == 1:
        return data.astype(np.float32), None
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        # llama.cpp rotates neighbouring dimensions, where the stored weights pair each half with the other.
        heads = config["num_attention_heads" if "q_proj" in name else "num_key_value_heads"]
        data = data.reshape(heads, 2, -1, data.shape[1]).swapaxes(1, 2).reshape(data.shape)
    blocks = (data[row : row + _ROWS_AT_ONCE].astype(np.float32) for row in range(0, len(data), _ROWS_AT_ONCE))
    wide = config["hidden_size"] >= _SMALLEST_WIDTH_FOR_FOUR_BITS and data.shape[1] % q4_k.BLOCK == 0
    if wide and "layers" in name:
        return np.concatenate([q4_k.quantise(block) for block in blocks]), gguf.GGMLQuantizationType.Q4_K
    kind = gguf.GGMLQuantizationType.Q8_0
    return np.concatenate([gguf.quantize(block, kind) for block in blocks]), kind


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], chat_template: str
) -> None:
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    tokens = {number: text for text, number in tokenizer["model"]["vocab"].items()} | added
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_SPLITTERS[config["model_type"]][1])
    writer.add_token_list([tokens.get(number, f"[PAD{number}]") for number in numbers])
    writer.add_token_types([gguf.TokenType.CONTROL if n in added else gguf.TokenType.NORMAL for n in numbers])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_GRANITE_CHAT if config["model_type"] == "granite" else chat_template)
