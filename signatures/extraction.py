"""What a model or the classifier has made of a request, kept so that a rerun can build on it."""

from typing import Literal

from pydantic import Field

from specbound.signatures.items import Item, Kind
from specbound.signatures.record import Record
from specbound.signatures.report import Finding
from specbound.signatures.requirements_object import Clarification


class Question(Clarification):
    """A question, with what is needed to read its answer.

    A short answer is put after `subject`, and becomes an item of `kind`. A "yes" makes `proposal` part of the request.
    """

    subject: str = ""
    kind: Kind | None = None
    proposal: str = ""
    options: list[str] = Field(default_factory=list)
    needs_figure: bool = False

    @property
    def shown(self) -> Clarification:
        return Clarification(**self.model_dump(include={*Clarification.model_fields}))


class Conflict(Record):
    """What was found of two statements, by their ids in source order. Only a `certain` conflict blocks.

    In a `repeat`, the second adds nothing to the first, wherever it stands.
    """

    first: str
    second: str
    verdict: Literal["certain", "doubtful", "dismissed", "repeat"]
    reason: str
    recommendation: str = ""


class Extraction(Record):
    """What was made of the statements. A result keeps it as it was before ids, answers and a person's edits.

    `read` holds the statements that `model` has dealt with, so that a later run sends it only the others.
    `digests` tells how each statement read at the time. `withdrawn` maps one to the statement that takes it back.
    """

    model: str = "none"
    read: list[str] = Field(default_factory=list)
    items: list[Item] = Field(default_factory=list)
    digests: dict[str, str] = Field(default_factory=dict)
    doubted: list[str] = Field(default_factory=list)
    withdrawn: dict[str, str] = Field(default_factory=dict)
    conflicts: list[Conflict] = Field(default_factory=list)
    title: str = ""
    summary: str = ""
    stakeholders: list[str] = Field(default_factory=list)
    assumptions: list[str] = Field(default_factory=list)
    questions: list[Question] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)

    @property
    def has_errors(self) -> bool:
        return any(finding.severity == "error" for finding in self.findings)
