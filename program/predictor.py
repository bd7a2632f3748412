"""The predictor that every stage calls its model through."""

from collections.abc import Mapping
from copy import copy
from functools import partial
from typing import Any

import dspy

from specbound.metrics.repair import whole_reply
from specbound.program.context import running_on
from specbound.signatures.prompts.base import BINDING_RULES


class BoundPredict(dspy.Predict):
    """A `dspy.Predict` that puts the binding rules before its instructions, and raises `BadReply` for a partial reply.

    `narrow` maps output fields to stricter types for one call, such as a `Literal` of the ids that exist.
    """

    def forward(self, narrow: Mapping[str, Any] | None = None, **inputs: Any) -> dspy.Prediction:
        signature = self.signature.with_instructions(f"{BINDING_RULES}\n\n{self.signature.instructions}")
        for name, annotation in (narrow or {}).items():
            signature = signature.with_updated_fields(name, type_=annotation)
        with running_on(inputs.pop("lm", self.lm)):
            return whole_reply(partial(super().forward, signature=signature, lm=dspy.settings.lm, **inputs))

    def dump_state(self, json_mode: bool = True) -> Any:
        """A model from `specbound.lm` is left out: a file cannot hold its gates, and must not hold its key."""
        saved = copy(self)
        saved.lm = None if hasattr(self.lm, "opened") else self.lm
        return dspy.Predict.dump_state(saved, json_mode)

    def load_state(self, state: Any, **options: Any) -> "BoundPredict":
        """A file that names no model leaves the one that is set."""
        lm = self.lm
        super().load_state(state, **options)
        self.lm: Any = self.lm or lm
        return self
