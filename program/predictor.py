"""The predictor that every stage calls its model through, and how a user's own predictor takes its place."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import copy
from functools import cache, lru_cache, partial
from typing import Any

import dspy
from pydantic import TypeAdapter, ValidationError

from specbound.metrics.repair import refuse_partial_reply
from specbound.program.context import running_on
from specbound.signatures.contract import first_fault
from specbound.signatures.prompts.base import BINDING_RULES

# The output field that `dspy.ChainOfThought` adds, and the room that it gets in a reply of limited length.
REASONING = "reasoning"
_REASONING_TOKENS = 300

Demo = dict[str, Any]

reader: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class BoundPredict(dspy.Predict):
    """A `dspy.Predict` that puts the binding rules before its instructions, and raises `BadReply` for a partial reply.

    `narrow` maps output fields to stricter types for one call, such as a `Literal` of the ids that exist.
    """

    def forward(self, narrow: Mapping[str, Any] | None = None, **inputs: Any) -> dspy.Prediction:
        signature = dspy.ensure_signature(inputs.pop("signature", self.signature))
        descriptions = tuple(field.json_schema_extra.get("desc") for field in signature.fields.values())
        signature = _with_binding_rules(signature, signature.instructions, descriptions)
        for name, annotation in (narrow or {}).items():
            signature = signature.with_updated_fields(name, type_=annotation)
        if REASONING in signature.output_fields and (limit := inputs.get("config", {}).get("max_tokens")):
            inputs["config"] = inputs["config"] | {"max_tokens": limit + _REASONING_TOKENS}
        with running_on(inputs.pop("lm", self.lm)):
            return refuse_partial_reply(partial(super().forward, signature=signature, lm=dspy.settings.lm, **inputs))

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


@lru_cache(maxsize=256)
def _with_binding_rules(signature: Any, instructions: str, descriptions: tuple[str, ...]) -> Any:
    """Making a signature is a fifth of a short job's work. The texts are in the key, as they can be edited in place."""
    return signature.with_instructions(f"{BINDING_RULES}\n\n{instructions}")


def is_predictor(value: Any) -> bool:
    return isinstance(value, dspy.Predict | dspy.ChainOfThought)


def parts_of(module: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """The module and each one below it, by path.

    `named_sub_modules` would also search call histories, and the candidates that an optimiser leaves on its result.
    """
    yield path, module
    for name, part in list(vars(module).items()):
        if isinstance(part, dspy.Module):
            yield from parts_of(part, f"{path}.{name}" if path else name)


def bind_predictors(module: Any) -> None:
    """Make each plain predictor a `BoundPredict`, in place, since an optimiser knows a predictor by its identity."""
    # DSPy lists all but the predictors of a part that it has compiled.
    roots = [part for path, part in parts_of(module) if not path or getattr(part, "_compiled", False)]
    for predictor in (one for root in roots for one in root.predictors() if type(one) is dspy.Predict):
        if (field := predictor.signature.output_fields.get(REASONING)) and field.annotation is dspy.Reasoning:
            # As text, it is part of the reply's schema for every model.
            predictor.signature = predictor.signature.with_updated_fields(REASONING, type_=str)
        predictor.__class__ = BoundPredict


def whole_copy(module: Any) -> Any:
    """A copy whose predictors are all bound, and all listed: DSPy hides those of a part that it has compiled."""
    copied = module.deepcopy()
    for _, part in copied.named_sub_modules():
        part._compiled = False
    bind_predictors(copied)
    return copied


def typed_inputs(signature: Any, demo: Mapping[str, Any]) -> dict[str, Any]:
    """A demo's inputs as records again, so that they are shown as a call's are. One that is text stays text."""
    typed = {}
    for name in demo.keys() & signature.input_fields.keys():
        with suppress(ValidationError):
            typed[name] = reader(signature.input_fields[name].annotation).validate_python(demo[name])
    return typed


def demo_fault(signature: Any, demo: Demo) -> str | None:
    if unknown := [name for name in demo if name not in signature.fields]:
        return f"it has the unknown field {unknown[0]!r}"
    for name, output in signature.output_fields.items():
        if name not in demo:
            if name == REASONING:  # A label comes with none.
                continue
            return f"it has no {name}"
        try:
            reader(output.annotation).validate_python(demo[name])
        except ValidationError as error:
            return f"{name}: {first_fault(error)}"
    return None
