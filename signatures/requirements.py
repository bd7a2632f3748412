"""The requirements object, the ledger of statements behind it, and the result of `finalize`."""

import json
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from pydantic import Field

from specbound.signatures.quantity import Quantity
from specbound.signatures.record import Record, Result
from specbound.signatures.report import Finding, Skipped
from specbound.signatures.usage import Usage

Kind = Literal["functional", "non_functional", "constraint", "dependency", "non_goal", "background"]
Priority = Literal["low", "medium", "high"]
Severity = Literal["blocking", "optional"]
Status = Literal["ok", "partially_ok", "needs_clarification", "needs_human_review"]


class Statement(Record):
    """One sentence, list item or table row of the source. `text` equals `source[start:end]`.

    `used_by` holds item ids, or pointers such as `constraints[0]`. `heading` is the nearest heading or list
    lead-in above it, and `label` the author's own id for it.
    """

    id: str
    start: int
    end: int
    text: str
    kind: Kind = "background"
    used_by: list[str] = Field(default_factory=list)
    quantities: list[Quantity] = Field(default_factory=list)
    heading: str = ""
    label: str | None = None


class FunctionalRequirement(Record):
    """Something that the system does. `rationale` is the author's reason, and empty when none was given."""

    id: str
    description: str
    rationale: str = ""
    priority: Priority = "medium"
    statements: list[str] = Field(default_factory=list)


class NonFunctionalRequirement(Record):
    """A quality. `target` is in the canonical `unit`; one that no test could decide is not `verifiable`."""

    id: str
    description: str
    metric: str | None = None
    target: float | None = None
    unit: str | None = None
    comparator: Literal["<", "<=", "=", ">=", ">"] | None = None
    verifiable: bool = False
    priority: Priority = "medium"
    statements: list[str] = Field(default_factory=list)


class AcceptanceCriterion(Record):
    """A test of the requirement whose id is `requirement`."""

    id: str
    description: str
    priority: Priority = "medium"
    type: Literal["functional", "non_functional"] = "functional"
    requirement: str | None = None


class Clarification(Record):
    """A question for the author. `default` is what `assume` records in place of an answer."""

    id: str
    question: str
    context: str = ""
    severity: Severity = "optional"
    default: str | None = None
    statements: list[str] = Field(default_factory=list)


class ContradictionIssue(Record):
    """Two statements that cannot both hold. `field` names where each is used; `statements` holds the two ids."""

    field: str
    explanation: str
    recommendation: str = ""
    statements: list[str] = Field(min_length=2, max_length=2)


class Contradiction(Record):
    """Every contradiction found. The object is null when there is none."""

    flag: Literal[True] = True
    issues: list[ContradictionIssue] = Field(min_length=1)


class Meta(Record):
    """How the object was made. `pii` holds the kinds of personal data found, never the data."""

    prompt_version: str
    model: str
    timestamp: str
    trace_id: str | None = None
    schema_version: Literal["1"] = "1"
    chunk_count: int = Field(default=1, ge=1)
    summary_fragments: list[str] = Field(default_factory=list)
    pii: list[str] = Field(default_factory=list)


class Requirements(Record):
    """Validated requirements that a design can rest on."""

    id: str
    title: str = Field(min_length=1)
    summary: str = Field(min_length=1)
    stakeholders: list[str] = Field(default_factory=list)
    assumptions: list[str] = Field(default_factory=list)
    non_goals: list[str] = Field(default_factory=list)
    acceptance_criteria: list[AcceptanceCriterion]
    functional_requirements: list[FunctionalRequirement]
    non_functional_requirements: list[NonFunctionalRequirement] = Field(default_factory=list)
    dependencies: list[str] = Field(default_factory=list)
    constraints: list[str] = Field(default_factory=list)
    clarifications: list[Clarification] = Field(default_factory=list, max_length=3)
    contradiction: Contradiction | None = None
    confidence: float = Field(ge=0, le=1)
    meta: Meta


class Context(Record):
    """What the caller knows beyond the request."""

    existing_systems: list[str] = Field(default_factory=list)
    user_persona: str = ""
    notes: str = ""


class Answer(Record):
    """A question that has been answered. It is kept so that a later round needs only the new answers."""

    id: str
    question: str
    answer: str


class Finalized(Result):
    """The result of `finalize`. `source` is the text as given, followed by any answers; spans point into it."""

    format_version: Literal[1] = 1
    status: Status
    stopped_reason: str | None = None
    source: str
    requirements: Requirements | None
    statements: list[Statement] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    skipped: list[Skipped] = Field(default_factory=list)
    answers: list[Answer] = Field(default_factory=list)
    usage: Usage = Field(default_factory=Usage)


@cache
def _schema_text() -> str:
    return files("specbound.signatures").joinpath("schemas/requirements.v1.json").read_text(encoding="utf-8")


def requirements_schema() -> dict[str, Any]:
    """The shipped JSON Schema of `Requirements`."""
    schema: dict[str, Any] = json.loads(_schema_text())
    return schema
