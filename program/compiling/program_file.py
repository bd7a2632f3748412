"""The exported program: plain JSON, checked in full before any of it is used."""

from collections.abc import Mapping
from importlib import metadata
from typing import Any, Literal

from pydantic import Field, ValidationError

from specbound.program.compiling import migrations
from specbound.program.compiling.records import Summary
from specbound.program.compiling.tuning import Prompt, Tuning, fingerprint
from specbound.program.pipeline import Pipeline
from specbound.program.profile import Decision
from specbound.program.runtime.reply_schema import reply_type
from specbound.signatures.contract import first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record

FORMAT = "specbound-program"
FORMAT_VERSION = 1


class Entry(Prompt):
    """One predictor. `signature` is its name for people; `fingerprint` is what is checked."""

    instructions: str = Field(min_length=1)
    signature: str
    fingerprint: str


class ProgramFile(Record):
    """`compiles` has the scores of each compile that led to this program, oldest first."""

    format: str = FORMAT
    format_version: int = FORMAT_VERSION
    signature_version: int
    specbound_version: str
    model: str
    profile: Literal["small", "strong"]
    compiles: list[Summary]
    deciders: dict[Decision, Literal["rules", "model"]]
    predictors: dict[str, Entry]

    @classmethod
    def of(cls, tuning: Tuning, model: str, profile: str, compiles: list[Summary]) -> "ProgramFile":
        predictors = {
            name: {"signature": signature.__name__, "fingerprint": fingerprint(signature), **dict(tuning.prompts[name])}
            for name, signature in signatures().items()
        }
        return cls.model_validate(
            {
                "signature_version": migrations.signature_version(),
                "specbound_version": metadata.version("specbound"),
                "model": model,
                "profile": profile,
                "compiles": compiles,
                "deciders": {name: "model" if by_model else "rules" for name, by_model in tuning.deciders.items()},
                "predictors": predictors,
            }
        )

    def tuning(self) -> Tuning:
        """A predictor that came after the file was written has its default prompt."""
        prompts = {
            name: Prompt(instructions=one.instructions, demos=one.demos) for name, one in self.predictors.items()
        }
        deciders: dict[str, bool] = {name: decider == "model" for name, decider in self.deciders.items()}
        return Tuning.of(Pipeline(), deciders).with_prompts(prompts)

    def text(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


def signatures() -> dict[str, Any]:
    return {name: predictor.signature for name, predictor in Pipeline().named_predictors()}


def program_from(data: Any, origin: object, *, compiled_only: bool = False) -> ProgramFile:
    """Check and migrate a file's data. With `compiled_only`, predictors that no compile changed are left out."""
    if not isinstance(data, Mapping) or data.get("format") != FORMAT:
        raise SpecboundError(f"{origin} is not a Specbound program. Name a file that specbound compile wrote.")
    for key, newest in (("format_version", FORMAT_VERSION), ("signature_version", migrations.signature_version())):
        if type(data.get(key)) is not int or not 1 <= data[key] <= newest:
            raise SpecboundError(
                f"{origin} has {key} {data.get(key)!r}, and this Specbound reads 1 to {newest}. "
                "Upgrade Specbound, or compile again."
            )
    try:
        program = ProgramFile.model_validate(data)
    except ValidationError as error:
        raise SpecboundError(f"{origin} is damaged: {first_fault(error)}. Restore it, or compile again.") from None
    wanted = signatures()
    if compiled_only:
        changed = {name for summary in program.compiles for name in summary.changed}
        program.predictors = {name: entry for name, entry in program.predictors.items() if name in changed}
    entries = {name: entry.model_dump() for name, entry in program.predictors.items()}
    entries, newer = migrations.migrated(entries, program.signature_version)
    program.predictors = {name: Entry(**entry) for name, entry in entries.items()}
    program.signature_version = migrations.signature_version()
    faults = [
        f"it has no entry for {name}" for name in wanted if not (name in entries or name in newer or compiled_only)
    ]
    faults += filter(None, (_fault(name, entry, wanted.get(name)) for name, entry in program.predictors.items()))
    if faults:
        more = f" (and {len(faults) - 1} more)" if faults[1:] else ""
        raise SpecboundError(f"{origin} cannot be loaded: {faults[0]}{more}. Restore it, or compile again.")
    return program


def _fault(name: str, entry: Entry, signature: Any) -> str | None:
    if signature is None:
        return f"this Specbound has no predictor {name}"
    if entry.fingerprint != fingerprint(signature):
        return f"{name} has an unknown version of the signature {entry.signature} (fingerprint {entry.fingerprint})"
    for number, demo in enumerate(entry.demos, 1):
        if unknown := [key for key in demo if key not in signature.fields]:
            return f"demo {number} of {name} has the unknown field {unknown[0]!r}"
        try:
            reply_type(signature)[0].model_validate(demo)
        except ValidationError as error:
            return f"demo {number} of {name} is not valid ({first_fault(error)})"
    return None
