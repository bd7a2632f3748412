"""All that a compile can change, as plain data: each predictor's prompt."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import dspy
from pydantic_core import to_jsonable_python

from specbound.program.pipeline import Pipeline
from specbound.program.predictor import Demo, demo_fault, reader, typed_inputs
from specbound.signatures.record import Record, digest
from specbound.signatures.settings import ModelChoice


class Prompt(Record):
    """What one predictor sends before its inputs."""

    instructions: str
    demos: list[Demo]

    @classmethod
    def of(cls, predictor: Any) -> "Prompt":
        """Optimisers give a labelled row to every predictor, and some make a demo of a repair. Neither is kept."""
        first_tries = [demo for demo in predictor.demos if not (demo.get("augmented") and demo.get("attempt"))]
        demos = [as_demo(predictor.signature, demo) for demo in first_tries]
        fitting = [demo for demo in demos if not demo_fault(predictor.signature, demo)]
        return cls(instructions=predictor.signature.instructions, demos=fitting)

    def give_to(self, predictor: Any) -> None:
        if self.instructions != predictor.signature.instructions:
            predictor.signature = predictor.signature.with_instructions(self.instructions)
        predictor.demos = [dspy.Example(demo | typed_inputs(predictor.signature, demo)) for demo in self.demos]


@dataclass(frozen=True)
class Candidate:
    """A pipeline under other prompts. `prompts` has every predictor, by its path in `base`.

    `model` stands in for the job's. `label` tells apart two that differ only in their base or their model.
    """

    base: Pipeline
    prompts: Mapping[str, Prompt]
    model: ModelChoice | None = None
    label: str = ""

    @classmethod
    def of(cls, pipeline: Pipeline) -> "Candidate":
        return cls(pipeline, {}).with_prompts_of(pipeline)

    def with_prompts(self, prompts: Mapping[str, Prompt]) -> "Candidate":
        return replace(self, prompts={**self.prompts, **prompts})

    def with_prompts_of(self, module: Any) -> "Candidate":
        """From a module that names its predictors by their paths in the pipeline."""
        return self.with_prompts({name: Prompt.of(predictor) for name, predictor in module.named_predictors()})

    def __deepcopy__(self, memo: Any) -> "Candidate":
        """It never changes, so the copies that an optimiser makes of a module can share it."""
        return self

    def changed_from(self, other: "Candidate") -> list[str]:
        return [name for name, prompt in self.prompts.items() if prompt != other.prompts[name]]

    def pipeline(self) -> Pipeline:
        pipeline: Pipeline = self.base.deepcopy()
        for name, predictor in pipeline.named_predictors():
            if self.prompts[name] != Prompt.of(predictor):
                self.prompts[name].give_to(predictor)
        return pipeline

    @cached_property
    def key(self) -> str:
        """The same in every process, for the same prompts."""
        return digest([self.prompts, self.label])


def as_demo(signature: Any, values: Any) -> Demo:
    """Only the signature's fields, as JSON. An empty input is never sent, so it is not kept."""
    given = {name: values[name] for name in signature.input_fields if values.get(name) not in (None, "", [])}
    answered = {name: values[name] for name in signature.output_fields if name in values}
    inputs = reader(Any).dump_python(given | typed_inputs(signature, given), mode="json", exclude_defaults=True)
    return {**inputs, **to_jsonable_python(answered, fallback=str)}


def texts_in(value: Any) -> Iterator[str]:
    """Every string in any data, keys aside."""
    plain = to_jsonable_python(value, fallback=dict)
    if isinstance(plain, str):
        yield plain
    elif isinstance(plain, dict | list):
        for part in plain.values() if isinstance(plain, dict) else plain:
            yield from texts_in(part)
