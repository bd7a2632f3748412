"""The sentence encoder that makes decisions for a small model: MiniLM on ONNX Runtime."""

from functools import cache
from importlib.util import find_spec

import numpy as np
from numpy.typing import NDArray

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_MOST_TOKENS = 128
_BATCH = 16


class SentenceEncoder:
    def __init__(self) -> None:
        import onnxruntime
        from tokenizers import Padding, Tokenizer, Truncation

        from specbound.models.hub import fetch

        tokenizer = Tokenizer.from_file(str(fetch(REPOSITORY, "tokenizer.json")))
        tokenizer.truncation, tokenizer.padding = Truncation(_MOST_TOKENS), Padding()
        self._tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Idle threads would spin, and take a core from the language model.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._network = onnxruntime.InferenceSession(str(fetch(REPOSITORY, "onnx/model.onnx")), options)

    def encode(self, texts: list[str]) -> NDArray[np.float32]:
        """One unit-length row for each text."""
        rows = np.zeros((len(texts), DIMENSIONS), dtype=np.float32)
        # Texts of like length share a batch, so little is padding.
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        for first in range(0, len(order), _BATCH):
            batch = order[first : first + _BATCH]
            tokens = self._tokenizer.encode_batch([texts[index].encode(errors="replace").decode() for index in batch])
            ids = np.array([each.ids for each in tokens], dtype=np.int64)
            mask = np.array([each.attention_mask for each in tokens], dtype=np.int64)
            inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
            summed = (self._network.run(None, inputs)[0] * mask[:, :, None]).sum(axis=1)
            rows[batch] = summed / np.linalg.norm(summed, axis=1, keepdims=True)
        return rows


@cache
def load_encoder() -> SentenceEncoder | None:
    """None without the `local` extra."""
    installed = all(find_spec(name) for name in ("onnxruntime", "tokenizers", "huggingface_hub"))
    return SentenceEncoder() if installed else None
