"""The sentence encoder, for stages that still take it from the job."""

from typing import Any

from specbound.metrics.meaning import encoder

REPOSITORY = encoder.REPOSITORY


def load_encoder() -> Any:
    return encoder
