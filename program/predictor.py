"""The predictor that every stage calls its model through."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import dspy

from specbound.metrics.repair import whole_reply
from specbound.signatures.prompts.base import BINDING_RULES


class BoundPredict(dspy.Predict):
    """A `dspy.Predict` that puts the binding rules before its instructions, and raises `BadReply` for a partial reply.

    `narrow` maps output fields to stricter types for one call, such as a `Literal` of the ids that exist.
    """

    def forward(self, narrow: Mapping[str, Any] | None = None, **inputs: Any) -> dspy.Prediction:
        signature = self.signature.with_instructions(f"{BINDING_RULES}\n\n{self.signature.instructions}")
        for name, annotation in (narrow or {}).items():
            signature = signature.with_updated_fields(name, type_=annotation)
        # A model from `specbound.lm` brings the adapter that suits it, for a user who has chosen none.
        adapter = dspy.settings.adapter or getattr(self.lm or dspy.settings.lm, "adapter", None)
        with dspy.context(adapter=adapter):
            return whole_reply(partial(super().forward, signature=signature, **inputs))
