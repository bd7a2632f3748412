"""The few facts of a job that an audit reads. They sit in the trace's metadata, so an audit loads no spans."""

from collections.abc import Iterable, Mapping
from typing import Literal

from specbound.signatures.record import Record
from specbound.signatures.report import Finding
from specbound.signatures.usage import Usage

_KEY = "specbound.digest."
# A tracking server cuts longer metadata values without a word.
_PIECE_CHARACTERS = 250


class Step(Record):
    """One attempt at a document, and the codes of the gates that it failed."""

    step: str
    errors: list[str]


class Digest(Record):
    """`findings` holds the codes found in the requirements."""

    format_version: Literal[1] = 1
    outcome: str
    findings: list[str]
    attempts: list[Step]
    usage: Usage

    def as_metadata(self) -> dict[str, str]:
        text = self.model_dump_json(exclude_none=True)
        starts = range(0, len(text), _PIECE_CHARACTERS)
        return {f"{_KEY}{number:03}": text[start : start + _PIECE_CHARACTERS] for number, start in enumerate(starts)}


def digest_in(metadata: Mapping[str, str]) -> Digest | None:
    """None for a trace that something else wrote."""
    text = "".join(piece for key, piece in sorted(metadata.items()) if key.startswith(_KEY))
    return Digest.model_validate_json(text) if text else None


def codes_of(findings: Iterable[Finding]) -> list[str]:
    return sorted({finding.code for finding in findings})
