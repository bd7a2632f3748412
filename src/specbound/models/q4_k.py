"""llama.cpp's Q4_K block format, which the `gguf` package can read but not write."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

BLOCK = 256
_GROUPS, _GROUP = 8, 32
_REFITS = 2


def quantise(rows: NDArray[np.float32]) -> NDArray[np.uint8]:
    """Store each group of 32 weights as `step * level - floor`, with 4-bit levels and 6-bit steps and floors."""
    weights = rows.reshape(-1, _GROUPS, _GROUP)
    floor = np.maximum(-weights.min(axis=2, keepdims=True), 0)
    step = (weights.max(axis=2, keepdims=True) + floor) / 15
    mean = weights.mean(axis=2, keepdims=True)
    for _ in range(_REFITS):
        # Least squares on the chosen levels loses less than the grid from minimum to maximum.
        levels = _levels(weights, step, floor)
        middle = levels.mean(axis=2, keepdims=True)
        levels -= middle
        spread = np.einsum("bgw,bgw->bg", levels, levels)[..., None]
        step = np.maximum(_ratio(np.einsum("bgw,bgw->bg", levels, weights)[..., None], spread), 0)
        floor = np.maximum(step * middle - mean, 0)
    step_unit, steps = _six_bits(step)
    floor_unit, floors = _six_bits(floor)
    nibbles = _levels(weights, step_unit.astype(np.float32) * steps, floor_unit.astype(np.float32) * floors)
    packed = nibbles.astype(np.uint8)
    steps, floors = steps[..., 0], floors[..., 0]
    parts = [
        step_unit[:, 0].view(np.uint8),
        floor_unit[:, 0].view(np.uint8),
        steps[:, :4] | (steps[:, 4:] >> 4 << 6),
        floors[:, :4] | (floors[:, 4:] >> 4 << 6),
        (steps[:, 4:] & 15) | (floors[:, 4:] << 4),
        (packed[:, 0::2] | (packed[:, 1::2] << 4)).reshape(len(weights), -1),
    ]
    return np.concatenate(parts, axis=1).astype(np.uint8).reshape(len(rows), -1)


def _ratio(top: NDArray[Any], bottom: NDArray[Any]) -> NDArray[np.float32]:
    ratio: NDArray[np.float32] = top / np.where(bottom > 0, bottom, np.inf).astype(np.float32)
    return ratio


def _levels(weights: NDArray[np.float32], step: NDArray[Any], floor: NDArray[Any]) -> NDArray[np.float32]:
    levels: NDArray[np.float32] = np.rint(_ratio(weights + floor, step)).clip(0, 15)
    return levels


def _six_bits(values: NDArray[Any]) -> tuple[NDArray[np.float16], NDArray[np.uint8]]:
    unit = (values.max(axis=1, keepdims=True) / 63).astype(np.float16)
    return unit, np.rint(_ratio(values, unit)).clip(0, 63).astype(np.uint8)
