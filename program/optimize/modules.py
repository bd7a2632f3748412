"""A user's own `Pipeline`, `Finalizer` or `Writer`, as the pipeline of a program."""

from typing import Any

import dspy

from specbound.program.pipeline import Pipeline
from specbound.program.predictor import is_predictor, parts_of, whole_copy
from specbound.program.requirements.finalizer import Finalizer
from specbound.program.writing.writer import Writer
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import digest


def as_pipeline(module: Any) -> Pipeline:
    """A copy, so that later edits to the module do not reach it. A missing half is ours.

    A `ChainOfThought` gives way to the predictor inside it, so each predictor has the name that ours has.
    """
    if not isinstance(module, Pipeline | Finalizer | Writer):
        raise SpecboundError(
            f"A program is made of a Pipeline, a Finalizer or a Writer, not a {type(module).__name__}."
        )
    pipeline: Pipeline = whole_copy(module)
    if not isinstance(pipeline, Pipeline):
        pipeline = Pipeline(**{"finalizer" if isinstance(module, Finalizer) else "writer": pipeline})
    for name, _ in Pipeline().named_predictors():
        *path, slot = name.split(".")
        part: Any = pipeline
        for step in path:
            part = getattr(part, step, None)
        given: Any = getattr(part, slot, None)
        if is_predictor(given):
            # One predictor may stand in several places, and DSPy would list it only once.
            setattr(part, slot, (given.predict if type(given) is dspy.ChainOfThought else given).deepcopy())
    return pipeline


def digest_of(pipeline: Any) -> str:
    """A hash that changes with a prompt, a sampling option or the class of a part."""
    prompts = [
        (name, one.signature.dump_state(), [dict(demo) for demo in one.demos], one.config)
        for name, one in pipeline.named_predictors()
    ]
    return digest([prompts, [type(part).__qualname__ for _, part in parts_of(pipeline)]])
