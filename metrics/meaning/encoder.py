"""Turns sentences into vectors that lie close when the sentences are about the same thing."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.meaning.hub import fetch
from specbound.metrics.meaning.network import Network, in_bulk, loaded_once

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
DIMENSIONS = 384
_WINDOW = 126
_THIRD_LAYER = "/encoder/layer.2/output/LayerNorm/Add_1_output_0"


@loaded_once
def _network() -> Network:
    return Network(REPOSITORY, fetch(REPOSITORY, "onnx/model_quantized.onnx"), _THIRD_LAYER)


@in_bulk
def _rows(text: str) -> NDArray[np.float32]:
    network, summed = _network(), np.zeros((2, DIMENSIONS), dtype=np.float32)
    opening, *words, closing = network.tokens(text)
    for start in range(0, len(words) or 1, _WINDOW):
        ids = np.array([[opening, *words[start : start + _WINDOW], closing]], dtype=np.int64)
        states = network.run(input_ids=ids, attention_mask=np.ones_like(ids), token_type_ids=ids * 0)
        summed += [state[0].sum(axis=0) for state in states]
    summed /= np.linalg.norm(summed, axis=1, keepdims=True)
    return summed


def encode(texts: Iterable[str]) -> NDArray[np.float32]:
    """One unit-length row for each text, so that a product of rows is their likeness."""
    return np.array([last for last, _ in _rows(texts)], dtype=np.float32).reshape(-1, DIMENSIONS)


def encode_with_inner(texts: Iterable[str]) -> NDArray[np.float32]:
    """For each text, its row of `encode` followed by one from an inner layer."""
    return np.array(_rows(texts), dtype=np.float32).reshape(-1, 2 * DIMENSIONS)
