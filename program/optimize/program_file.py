"""The exported program: plain JSON, checked in full before any of it is used."""

from collections.abc import Mapping
from functools import cache
from importlib import metadata
from typing import Any, Literal

from pydantic import Field, TypeAdapter, ValidationError

from specbound.metrics.text.rules import Additions
from specbound.program.optimize.candidate import Candidate, Prompt, as_demo, demo_fault, digest
from specbound.program.optimize.migration import EARLIER_EMBEDDED_MODEL, carried_over, split_rules
from specbound.program.optimize.reports import Summary
from specbound.program.pipeline import Pipeline
from specbound.signatures.contract import Contract, first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record

FORMAT = "specbound-program"
# After a release, a change to the predictors or their fields needs a new signature version, and a migration.
VERSIONS = {"format_version": 2, "signature_version": 3}


class Entry(Prompt):
    """One predictor. `signature` is its name for people; `fingerprint` is what is checked."""

    instructions: str = Field(min_length=1)
    signature: str
    fingerprint: str


class ProgramFile(Record):
    """`compiles` has the scores of each compile that led to this program, oldest first.

    `gates` holds only names. `retired` and `retired_rules` keep the prompts and word lists of an earlier release that
    nothing can use any more.
    """

    format: str = FORMAT
    format_version: int = VERSIONS["format_version"]
    signature_version: int = VERSIONS["signature_version"]
    specbound_version: str = Field(default_factory=lambda: metadata.version("specbound"))
    model: str
    profile: Literal["small", "strong"]
    compiles: list[Summary] = Field(default_factory=list)
    deciders: dict[Literal["file", "conflict", "route", "contract", "policy"], Literal["rules", "model"]]
    rules: Additions = Field(default_factory=dict)
    policy: list[str] = Field(default_factory=list)
    contract: Contract | None = None
    gates: list[str] = Field(default_factory=list)
    predictors: dict[str, Entry]
    retired: dict[str, Entry] = Field(default_factory=dict)
    retired_rules: Additions = Field(default_factory=dict)

    @classmethod
    def of(cls, candidate: Candidate, **fields: Any) -> "ProgramFile":
        deciders = {name: "model" if by_model else "rules" for name, by_model in candidate.by_model.items()}
        own = {"deciders": deciders, "rules": candidate.rules, "predictors": as_entries(candidate.prompts)}
        return cls.model_validate(own | fields)

    def candidate(self) -> Candidate:
        prompts = {
            name: Prompt(instructions=one.instructions, demos=[as_demo(signatures()[name], demo) for demo in one.demos])
            for name, one in self.predictors.items()
        }
        return Candidate(prompts, {name: by == "model" for name, by in self.deciders.items()}, self.rules)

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
    prompts, left = carried_over(file.predictors, signatures(), file.signature_version)
    rules, retired_rules = split_rules(file.rules)
    changes: dict[str, Any] = {
        "model": EARLIER_EMBEDDED_MODEL if (file.model, file.signature_version) == ("local", 1) else file.model,
        "predictors": as_entries(prompts),
        "retired": {name: file.predictors[name] for name in left},
        "rules": rules,
        "retired_rules": retired_rules,
    }
    # What an earlier migration retired may have the name of something that is retired now.
    for name, entry in file.retired.items():
        changes["retired"][f"{name} (version 1)" if name in left else name] = entry
    return file.model_copy(update=VERSIONS | changes)


def as_entries(prompts: Mapping[str, Prompt]) -> dict[str, Entry]:
    return {
        name: Entry(signature=signature.__name__, fingerprint=fingerprint(signature), **dict(prompts[name]))
        for name, signature in signatures().items()
    }


def _check(entries: Mapping[str, Entry]) -> None:
    if missing := [name for name in signatures() if name not in entries]:
        raise ValueError(f"it has no entry for {missing[0]}")
    for name, entry in entries.items():
        if (signature := signatures().get(name)) is None:
            raise ValueError(f"this Specbound has no predictor {name}")
        if entry.fingerprint != fingerprint(signature):
            raise ValueError(f"{name} has an unknown version of the signature {entry.signature}")
        for number, demo in enumerate(entry.demos, 1):
            if fault := demo_fault(signature, demo):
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
