"""The predictor that every stage calls its model through."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy
from functools import cache, partial
from typing import Any

import dspy
from pydantic import TypeAdapter, ValidationError

from specbound.metrics.repair import whole_reply
from specbound.program.context import running_on
from specbound.signatures.prompts.base import BINDING_RULES

reader: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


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
        self.demos: list[Any] = [{**demo, **typed_inputs(self.signature, demo)} for demo in self.demos]
        return self


def typed_inputs(signature: Any, demo: Mapping[str, Any]) -> dict[str, Any]:
    """A demo's inputs as records again, so that they are shown as a call's are. One that is text stays text."""
    typed = {}
    for name in demo.keys() & signature.input_fields.keys():
        with suppress(ValidationError):
            typed[name] = reader(signature.input_fields[name].annotation).validate_python(demo[name])
    return typed
