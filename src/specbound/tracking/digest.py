"""The few facts of a job that an audit reads. They sit in the trace's metadata, so an audit loads no spans."""

from collections.abc import Iterable
from typing import Literal

from specbound.signatures.record import Record
from specbound.signatures.report import Finding
from specbound.signatures.usage import Usage

DIGEST_KEY = "specbound.digest"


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


def codes_of(findings: Iterable[Finding]) -> list[str]:
    return sorted({finding.code for finding in findings})
