"""The sources that a document may cite."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic import ConfigDict, ValidationError, field_validator

from specbound.signatures.contract import first_fault
from specbound.signatures.errors import SpecboundError
from specbound.signatures.record import Record


class Evidence(Record):
    """One source, cited as `[n]` by its place in the list, from 1.

    `source` is its kind: `doc`, `db`, `policy`, `requirement` or a name of your own. `ref` says where to find it.
    """

    model_config = ConfigDict(coerce_numbers_to_str=True)

    snippet: str
    source: str | None = None
    ref: str | None = None
    confidence: float | None = None

    @field_validator("source")
    @classmethod
    def _lower(cls, value: str | None) -> str | None:
        return value.strip().lower() if value else None


def as_evidence(items: Iterable[Evidence | Mapping[str, Any] | str] | None) -> list[Evidence]:
    """Read a list of evidence from models, plain mappings or bare snippets."""
    if items is None:
        return []
    if isinstance(items, str | Mapping | Evidence) or not isinstance(items, Iterable):
        raise SpecboundError("Evidence must be a list; put a single source in a list of one.")
    evidence = []
    for number, item in enumerate(items, 1):
        try:
            evidence.append(Evidence.model_validate({"snippet": item} if isinstance(item, str) else item))
        except ValidationError as error:
            keys = ", ".join(Evidence.model_fields)
            raise SpecboundError(
                f"Evidence [{number}] is not valid: {first_fault(error)}. Its keys are {keys}."
            ) from None
    return evidence
