"""A user's own `Pipeline`, `Finalizer` or `Writer`, and whether a program file can hold it."""

from typing import Any

import dspy

from specbound.program.optimize.candidate import Candidate, digest
from specbound.program.pipeline import Pipeline
from specbound.program.requirements.finalizer import Finalizer
from specbound.program.writing.writer import Writer
from specbound.signatures.errors import SpecboundError


def as_pipeline(module: Any) -> Pipeline:
    """A copy, so that later edits to the module do not reach it. A missing half is ours."""
    if not isinstance(module, Pipeline | Finalizer | Writer):
        raise SpecboundError(
            f"A program is made of a Pipeline, a Finalizer or a Writer, not a {type(module).__name__}."
        )
    copy = module.deepcopy()
    for _, part in copy.named_sub_modules():
        part._compiled = False  # DSPy hides the predictors of a part that it has optimised.
    if isinstance(copy, Pipeline):
        return copy
    return Pipeline(finalizer=copy) if isinstance(copy, Finalizer) else Pipeline(writer=copy)


def stage_of(module: Any) -> str | None:
    return "finalize" if isinstance(module, Finalizer) else "write" if isinstance(module, Writer) else None


def require_savable(pipeline: Pipeline) -> None:
    """A file holds instructions and demos. Any other change would be lost in it."""
    if getattr(pipeline.writer, "gates", ()):
        raise SpecboundError("A program file cannot hold a Writer's own gates. Give them in the setting gates.")
    ours, theirs = _parts(Pipeline()), _parts(pipeline)
    if changed := [name for name in ours | theirs if ours.get(name) != theirs.get(name)]:
        raise SpecboundError(
            f"A program file holds only instructions and demos, and {changed[0]} differs from ours in more than those. "
            "Optimise and save this module with DSPy, and run it with Program(module=...)."
        )


def digest_of(pipeline: Pipeline) -> str:
    """It changes with a prompt, or with the class of a part."""
    classes = {name: type(part).__qualname__ for name, part in pipeline.named_sub_modules()}
    return digest([Candidate.uncompiled(pipeline).prompts, classes])


def _parts(pipeline: Pipeline) -> dict[str, object]:
    """Each module's class, and each predictor's fields and options."""
    return {
        name.removeprefix("self."): (type(part), _form(part) if isinstance(part, dspy.Predict) else None)
        for name, part in pipeline.named_sub_modules()
    }


def _form(predictor: Any) -> object:
    fields = predictor.signature.fields.items()
    return [(name, field.annotation, field.json_schema_extra) for name, field in fields], predictor.config
