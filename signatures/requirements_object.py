"""The requirements object and its JSON Schema, which other tools rely on."""

import json
import math
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from pydantic import Field

from specbound.signatures.record import Record

Priority = Literal["low", "medium", "high"]
Severity = Literal["blocking", "optional"]
_LIMITS = {"<": "under ", "<=": "at most ", "=": "", ">=": "at least ", ">": "over "}
# For each canonical unit, the units that people write it in, with their sizes, in the order in which they are tried.
_WRITTEN_UNITS: dict[str, dict[str, float]] = {
    "ms": {" days": 86_400_000, " h": 3_600_000, " min": 60_000, " s": 1000, " ms": 1},
    "bytes": {" TB": 1e12, " GiB": 2**30, " GB": 1e9, " MiB": 2**20, " MB": 1e6, " KiB": 1024, " kB": 1e3},
    "per_second": {" per second": 1, " per minute": 1 / 60, " per hour": 1 / 3600, " per day": 1 / 86_400},
    "percent": {"%": 1},
    "count": {"": 1},
}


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

    @property
    def in_full(self) -> str:
        """With its options and the recommended one, where a model gave them."""
        _, mark, options = self.context.partition("(a) ")
        if not (mark and self.default):
            return self.question
        return f"{self.question} {mark}{options} Recommended: {self.default}."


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


@cache
def _schema_text() -> str:
    return files("specbound.signatures").joinpath("schemas/requirements.v1.json").read_text(encoding="utf-8")


def requirements_schema() -> dict[str, Any]:
    """The shipped JSON Schema of `Requirements`."""
    schema: dict[str, Any] = json.loads(_schema_text())
    return schema
