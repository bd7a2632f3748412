"""The exported program: plain JSON, checked in full before any of it is used."""

from collections.abc import Mapping
from functools import cache
from importlib import metadata
from operator import not_
from typing import Any, Literal, get_args

import dspy
from pydantic import Field, TypeAdapter, ValidationError

from specbound.metrics.text.rules import Additions
from specbound.program.migration import EARLIER_EMBEDDED_MODEL, carried_over, split_rules
from specbound.program.optimize.candidate import Prompt, as_demo
from specbound.program.optimize.reports import Summary
from specbound.program.pipeline import Pipeline
from specbound.program.predictor import REASONING, demo_fault, parts_of
from specbound.signatures.contract import Contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record, digest

FORMAT = "specbound-program"
# After a release, a change to the predictors or their fields needs a new signature version, and a migration.
VERSIONS = {"format_version": 2, "signature_version": 3}

# The options of a predictor that a file may hold. Others could name a server or hold a key.
SamplingOption = Literal["temperature", "top_p", "max_tokens", "seed"]


class Entry(Prompt):
    """One predictor. `signature` is its name for people; `fingerprint` is what is checked.

    `reasoning` is true for a `ChainOfThought`. `descriptions` has those of the fields that differ from ours.
    """

    instructions: str = Field(min_length=1)
    signature: str
    fingerprint: str
    reasoning: bool = Field(default=False, exclude_if=not_)
    descriptions: dict[str, str] = Field(default_factory=dict, exclude_if=not_)
    sampling: dict[SamplingOption, int | float] = Field(default_factory=dict, exclude_if=not_)

    def signature_from(self, ours: Any) -> Any:
        """Our signature, with this entry's changes to its fields."""
        signature = ours.prepend(REASONING, dspy.OutputField(), str) if self.reasoning else ours
        for name, description in self.descriptions.items():
            signature = signature.with_updated_fields(name, desc=description)
        return signature


class ProgramFile(Record):
    """`compiles` has the scores of each compile that led to this program, oldest first.

    `gates` holds only names. `retired` and `retired_rules` keep the prompts and word lists of an earlier release that
    nothing can use any more, and `deciders` its choices between the rules and the model.
    """

    format: str = FORMAT
    format_version: int = VERSIONS["format_version"]
    signature_version: int = VERSIONS["signature_version"]
    specbound_version: str = Field(default_factory=lambda: metadata.version("specbound"))
    model: str
    profile: Literal["small", "strong"]
    compiles: list[Summary] = Field(default_factory=list)
    deciders: dict[Literal["file", "conflict", "route", "contract", "policy"], Literal["rules", "model"]] = Field(
        default_factory=dict, exclude_if=not_
    )
    rules: Additions = Field(default_factory=dict)
    policy: list[str] = Field(default_factory=list)
    contract: Contract | None = None
    gates: list[str] = Field(default_factory=list)
    predictors: dict[str, Entry]
    retired: dict[str, Entry] = Field(default_factory=dict)
    retired_rules: Additions = Field(default_factory=dict)

    def pipeline(self) -> Pipeline:
        pipeline = Pipeline()
        for name, predictor in pipeline.named_predictors():
            entry = self.predictors[name]
            predictor.signature, predictor.config = entry.signature_from(predictor.signature), dict(entry.sampling)
            entry.give_to(predictor)
        return pipeline

    def text(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


@cache
def signatures() -> dict[str, Any]:
    return {name: predictor.signature for name, predictor in Pipeline().named_predictors()}


def program_from(data: Any, origin: object) -> ProgramFile:
    """Check and migrate a file's data."""
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise SpecboundError(f"{origin} is not a Specbound program. Name a file that specbound compile wrote.")
    for key, newest in VERSIONS.items():
        if type(data.get(key)) is not int or not 1 <= data[key] <= newest:
            raise SpecboundError(
                f"{origin} has {key} {data.get(key)!r}, and this Specbound reads 1 to {newest}. "
                "Upgrade Specbound, or compile again."
            )
    try:
        file = ProgramFile.model_validate(data)
        if file.signature_version < VERSIONS["signature_version"]:
            file = _migrated(file)
        _check(file.predictors)
    except ValidationError as error:
        raise SpecboundError(f"{origin} is damaged: {first_fault(error)}. Restore it, or compile again.") from None
    except (KeyError, TypeError, AttributeError):
        raise SpecboundError(f"{origin} is damaged: a demo has the wrong form. Restore it, or compile again.") from None
    except ValueError as error:
        raise SpecboundError(f"{origin} cannot be loaded: {error}. Restore it, or compile again.") from None
    return file


def _migrated(file: ProgramFile) -> ProgramFile:
    predictors, retired = carried_over(file.predictors, file.signature_version, as_entries(Pipeline()), signatures())
    # What an earlier migration retired may have the name of something that is retired now.
    retired |= {f"{name} (version 1)" if name in retired else name: entry for name, entry in file.retired.items()}
    rules, retired_rules = split_rules(file.rules)
    model = EARLIER_EMBEDDED_MODEL if (file.model, file.signature_version) == ("local", 1) else file.model
    changes = {"predictors": predictors, "retired": retired, "rules": rules, "retired_rules": retired_rules}
    return file.model_copy(update={**VERSIONS, **changes, "model": model})


def as_entries(pipeline: Pipeline) -> dict[str, Entry]:
    """Every predictor of a pipeline. A change that a file cannot hold is refused, and named."""
    if getattr(pipeline.writer, "gates", ()):
        raise SpecboundError("A program file cannot hold a Writer's own gates. Give them in the setting gates.")
    ours, theirs = (
        {name: type(part) for name, part in [*parts_of(one), *one.named_predictors()]} for one in (Pipeline(), pipeline)
    )
    if changed := [name for name in ours | theirs if ours.get(name) != theirs.get(name)]:
        raise _unsavable(changed[0] or "the pipeline", "is code of your own")
    return {name: _entry(name, predictor) for name, predictor in pipeline.named_predictors()}


def _entry(name: str, predictor: Any) -> Entry:
    ours, theirs = signatures()[name], predictor.signature
    entry = Entry(
        instructions=theirs.instructions,
        # An optimiser gives a labelled row to every predictor. One that lacks the outputs is never sent.
        demos=[as_demo(theirs, demo) for demo in predictor.demos if all(field in demo for field in ours.output_fields)],
        signature=ours.__name__,
        fingerprint=fingerprint(ours),
        reasoning=REASONING in theirs.output_fields,
        sampling={option: value for option, value in predictor.config.items() if option in get_args(SamplingOption)},
    )
    plain = entry.signature_from(ours)
    if fingerprint(plain) != fingerprint(theirs):
        raise _unsavable(name, "has other fields than ours")
    if others := predictor.config.keys() - entry.sampling.keys():
        raise _unsavable(name, f"has the option {min(others)}")
    for number, demo in enumerate(entry.demos, 1):
        if fault := demo_fault(theirs, demo):
            raise SpecboundError(f"Demo {number} of {name} is not valid ({fault}). Correct it, or remove it.")
    entry.descriptions = dict(sorted(_descriptions(theirs).items() - _descriptions(plain).items()))
    return entry


def _descriptions(signature: Any) -> dict[str, str]:
    return {name: field.json_schema_extra["desc"] for name, field in signature.fields.items()}


def _unsavable(name: str, reason: str) -> SpecboundError:
    return SpecboundError(
        f"A program file holds only prompts, and {name} {reason}. "
        "Optimise and save this module with DSPy, and run it with Program(module=...)."
    )


def _check(entries: Mapping[str, Entry]) -> None:
    if missing := [name for name in signatures() if name not in entries]:
        raise ValueError(f"it has no entry for {missing[0]}")
    for name, entry in entries.items():
        if (signature := signatures().get(name)) is None:
            raise ValueError(f"this Specbound has no predictor {name}")
        if entry.fingerprint != fingerprint(signature):
            raise ValueError(f"{name} has an unknown version of the signature {entry.signature}")
        if unknown := entry.descriptions.keys() - {*signature.fields, REASONING if entry.reasoning else None}:
            raise ValueError(f"{name} describes the unknown field {min(unknown)!r}")
        for number, demo in enumerate(entry.demos, 1):
            if fault := demo_fault(entry.signature_from(signature), demo):
                raise ValueError(f"demo {number} of {name} is not valid ({fault})")


@cache
def fingerprint(signature: Any) -> str:
    """It changes with a field's name, place, side or type, and not with any wording."""
    sides = (signature.input_fields, signature.output_fields)
    return digest(
        [[(name, _shape(TypeAdapter(one.annotation).json_schema())) for name, one in side.items()] for side in sides]
    )


def _shape(schema: Any) -> Any:
    if isinstance(schema, list):
        return [_shape(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    # A property may itself be named "title"; its value is then a schema and not text.
    wording = {key for key in ("title", "description") if isinstance(schema.get(key), str)}
    return {key: _shape(schema[key]) for key in sorted(schema.keys() - wording)}
