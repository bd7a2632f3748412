"""The requirements object, the ledger of statements behind it, and the result of `finalize`."""

import json
import math
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any, Literal, NamedTuple

from pydantic import Field

from specbound.signatures.quantity import Quantity
from specbound.signatures.record import Record, Result
from specbound.signatures.report import Finding, Skipped
from specbound.signatures.usage import Usage

Kind = Literal["functional", "non_functional", "constraint", "dependency", "non_goal", "background"]
Priority = Literal["low", "medium", "high"]
Severity = Literal["blocking", "optional"]
Status = Literal["ok", "partially_ok", "needs_clarification", "needs_human_review"]

_LIMITS = {"<": "under ", "<=": "at most ", "=": "", ">=": "at least ", ">": "over "}
# For each canonical unit, the units that people write it in, with their sizes, in the order in which they are tried.
_WRITTEN_UNITS: dict[str, dict[str, float]] = {
    "ms": {" days": 86_400_000, " h": 3_600_000, " min": 60_000, " s": 1000, " ms": 1},
    "bytes": {" TB": 1e12, " GiB": 2**30, " GB": 1e9, " MiB": 2**20, " MB": 1e6, " KiB": 1024, " kB": 1e3},
    "per_second": {" per second": 1, " per minute": 1 / 60, " per hour": 1 / 3600, " per day": 1 / 86_400},
    "percent": {"%": 1},
    "count": {"": 1},
}


class Statement(Record):
    """One sentence, list item or table row of the source. `text` equals `source[start:end]`.

    `used_by` holds item ids, or pointers such as `constraints[0]`. `heading` is the nearest heading or list
    lead-in above it, and `label` the author's own id for it. One that the author took back is `withdrawn`.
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
    withdrawn: bool = False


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

    @property
    def readable_target(self) -> str:
        """The target as a person would write it, such as "p95 latency under 2 s". Empty when there is none."""
        if self.target is None:
            return ""
        amount, unit = self.target, " " + (self.unit or "").replace("_", " ")
        for name, size in _WRITTEN_UNITS.get(self.unit or "", {}).items():
            scaled = self.target / size
            if (size == 1 and self.unit != "per_second") or (scaled >= 1 and math.isclose(scaled, round(scaled, 1))):
                amount, unit = scaled, name
                break
        figure = f"{amount:,.4f}".rstrip("0").rstrip(".")
        unit = " day" if (figure, unit) == ("1", " days") else unit
        return f"{(self.metric or '').replace('_', ' ')} {_LIMITS[self.comparator or '=']}{figure}{unit}".strip()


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


class Item(Record):
    """One requirement before it has an id. The first of `statements` is its main source."""

    kind: Kind
    text: str
    statements: list[str]
    confidence: float = 1.0
    rationale: str = ""
    criteria: list[str] = Field(default_factory=list)


class Conflict(Record):
    """What was found of two statements, by their ids in source order. Only a `certain` conflict blocks."""

    first: str
    second: str
    verdict: Literal["certain", "doubtful", "dismissed"]
    reason: str
    recommendation: str = ""


class Extraction(Record):
    """What was made of the statements, before ids, answers and a person's edits.

    `read` holds the statements that `model` has dealt with, so that a later run sends it only the others.
    `withdrawn` maps a statement to the one that takes it back.
    """

    model: str = "none"
    read: list[str] = Field(default_factory=list)
    items: list[Item] = Field(default_factory=list)
    withdrawn: dict[str, str] = Field(default_factory=dict)
    conflicts: list[Conflict] = Field(default_factory=list)
    title: str = ""
    summary: str = ""
    stakeholders: list[str] = Field(default_factory=list)
    assumptions: list[str] = Field(default_factory=list)
    questions: list[Clarification] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)


class Cited(NamedTuple):
    """Something that a design must cover. `ref` is its id or pointer, and a document cites it as `[number]`."""

    number: int
    ref: str
    text: str


class Finalized(Result):
    """The result of `finalize`. `source` is the text as given, followed by any answers; spans point into it.

    `citations` gives each id or pointer its citation number. `last_numbers` holds the highest number that each series
    ("FR-", "S", "citation" and so on) has ever had, so that none is given out twice.
    """

    format_version: Literal[1] = 1
    status: Status
    stopped_reason: str | None = None
    source: str
    requirements: Requirements | None
    statements: list[Statement] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    skipped: list[Skipped] = Field(default_factory=list)
    answers: list[Answer] = Field(default_factory=list)
    later_questions: list[Clarification] = Field(default_factory=list)
    citations: dict[str, int] = Field(default_factory=dict)
    last_numbers: dict[str, int] = Field(default_factory=dict)
    extraction: Extraction | None = None
    usage: Usage = Field(default_factory=Usage)

    def cited(self) -> list[Cited]:
        """Each requirement, dependency and constraint. A result with no `citations` numbered them in this order."""
        if (found := self.requirements) is None:
            return []
        texts = {item.id: item.description for item in found.functional_requirements}
        texts |= {item.id: item.description for item in found.non_functional_requirements}
        for field in ("dependencies", "constraints"):
            texts |= {f"{field}[{place}]": entry for place, entry in enumerate(getattr(found, field))}
        unused = count(max([self.last_numbers.get("citation", 0), *self.citations.values()]) + 1)
        return [Cited(self.citations.get(ref) or next(unused), ref, text) for ref, text in texts.items()]


@cache
def _schema_text() -> str:
    return files("specbound.signatures").joinpath("schemas/requirements.v1.json").read_text(encoding="utf-8")


def requirements_schema() -> dict[str, Any]:
    """The shipped JSON Schema of `Requirements`."""
    schema: dict[str, Any] = json.loads(_schema_text())
    return schema
