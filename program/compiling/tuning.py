"""All that compilation can change, as plain data: each predictor's prompt, and who makes each decision."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import dspy
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from specbound.program.pipeline import Pipeline
from specbound.signatures.record import Record

Demo = dict[str, Any]


class Prompt(Record):
    """What one predictor sends before its inputs."""

    instructions: str
    demos: list[Demo]

    @classmethod
    def of(cls, predictor: Any) -> "Prompt":
        demos = [as_demo(predictor.signature, demo) for demo in predictor.demos]
        return cls(instructions=predictor.signature.instructions, demos=demos)

    def teach(self, predictor: Any) -> None:
        if self.instructions != predictor.signature.instructions:
            predictor.signature = predictor.signature.with_instructions(self.instructions)
        predictor.demos = [dspy.Example(demo) for demo in self.demos]


@dataclass(frozen=True)
class Tuning:
    """`prompts` has every predictor, by its path in the pipeline. A decider is True where the model decides."""

    prompts: Mapping[str, Prompt]
    deciders: Mapping[str, bool] = field(default_factory=dict)

    @classmethod
    def of(cls, pipeline: Pipeline, deciders: Mapping[str, bool] | None = None) -> "Tuning":
        return cls({name: Prompt.of(predictor) for name, predictor in pipeline.named_predictors()}, deciders or {})

    def with_prompts(self, prompts: Mapping[str, Prompt]) -> "Tuning":
        return replace(self, prompts={**self.prompts, **prompts})

    def with_deciders(self, deciders: Mapping[str, bool]) -> "Tuning":
        return replace(self, deciders={**self.deciders, **deciders})

    def changed_from(self, other: "Tuning") -> list[str]:
        return [name for name, prompt in self.prompts.items() if prompt != other.prompts[name]]

    @cached_property
    def pipeline(self) -> Pipeline:
        pipeline = Pipeline()
        for name, predictor in pipeline.named_predictors():
            self.prompts[name].teach(predictor)
        return pipeline

    @cached_property
    def key(self) -> str:
        return digest([self.prompts, sorted(self.deciders.items())])


def as_demo(signature: Any, values: Any) -> Demo:
    """Only the signature's fields, as JSON. An empty input is never sent, so it is not kept."""
    given = [name for name in signature.input_fields if values.get(name) not in (None, "", [])]
    answered = [name for name in signature.output_fields if name in values]
    return {name: to_jsonable_python(values[name], fallback=str) for name in given + answered}


def fingerprint(signature: Any) -> str:
    """It changes with a field's name, place, side or type, and not with any wording."""
    sides = (signature.input_fields, signature.output_fields)
    return digest(
        [[(name, _shape(TypeAdapter(one.annotation).json_schema())) for name, one in side.items()] for side in sides]
    )


def digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(to_jsonable_python(value)).encode()).hexdigest()[:16]


def _shape(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_shape(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    # A property may itself be named "title"; its value is then a schema and not text.
    wording = {key for key in ("title", "description") if isinstance(schema.get(key), str)}
    return {key: _shape(schema[key]) for key in sorted(schema.keys() - wording)}
