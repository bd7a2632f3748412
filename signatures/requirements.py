"""The requirements object, the ledger of statements behind it, and the result of `finalize`."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from itertools import count
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from specbound.signatures.evidence import Evidence
from specbound.signatures.quantity import Quantity
from specbound.signatures.record import Record, Result
from specbound.signatures.report import Finding, Skipped
from specbound.signatures.usage import Usage

Kind = Literal["functional", "non_functional", "constraint", "dependency", "non_goal", "background"]
Priority = Literal["low", "medium", "high"]
Severity = Literal["blocking", "optional"]
Status = Literal["ok", "partially_ok", "needs_clarification", "needs_human_review"]
OverviewField = Literal["title", "summary", "stakeholders", "assumptions", "acceptance_criteria"]

REPLY = "reply"  # In place of a question's id, for an answer in free text.
ANSWERS_HEADING = "\n\nAnswers\n"
ID_PREFIXES: dict[Kind, str] = {
    "functional": "FR-",
    "non_functional": "NFR-",
    "constraint": "CON-",
    "dependency": "DEP-",
    "non_goal": "NG-",
}
# The kinds that `Requirements` holds as plain text, with their fields.
PLAIN_LISTS: dict[Kind, str] = {"constraint": "constraints", "dependency": "dependencies", "non_goal": "non_goals"}
_REASON = " (reason: "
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

    `used_by` holds the ids of items and criteria. `heading` is the nearest heading or list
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


class Context(Record):
    """What the caller knows beyond the request."""

    existing_systems: list[str] = Field(default_factory=list)
    user_persona: str = ""
    notes: str = ""

    @property
    def text(self) -> str:
        return " ".join([*self.existing_systems, self.user_persona, self.notes])

    def decisions(self) -> list[str]:
        """Each paragraph or list item of the notes. All bind a design, as code cannot tell a rule from a fact."""
        parts = re.split(r"\n\s*\n|(?m:^)[ \t]*[-*+] ", self.notes)
        return [" ".join(part.split()) for part in parts if part.strip()]


class Answer(Record):
    """A question that has been answered. It is kept so that a later round needs only the new answers."""

    id: str
    question: str
    answer: str


class Item(Record):
    """A requirement, constraint, dependency or non-goal. The first of `statements` is its main source.

    One that a person wrote or changed is `by_hand`, and may have no statements.
    """

    id: str = ""
    kind: Kind
    text: str
    statements: list[str] = Field(default_factory=list)
    priority: Priority = "medium"
    rationale: str = ""
    criteria: list[str] = Field(default_factory=list)
    confidence: float = 1.0
    by_hand: bool = False


class Edit(Record):
    """A person's change to an item. `before` is as the request gives it.

    `before` is null for an added item, and `after` for a deleted one.
    """

    before: Item | None = None
    after: Item | None = None


class OverviewEdit(Record):
    """A person's change to a line that is not an item. One side is empty when a line was added or deleted."""

    field: OverviewField
    before: str = ""
    after: str = ""


class Assumption(Record):
    """A whole sentence that the design may rest on until the author says otherwise."""

    id: str = ""
    text: str
    reason: str = ""

    @classmethod
    def read(cls, line: str, id_: str = "") -> Self:
        """From a line of `Requirements.assumptions`."""
        text, _, reason = line.partition(_REASON)
        return cls(id=id_, text=text.rstrip(".") + ".", reason=reason.removesuffix(".").removesuffix(")"))

    @property
    def line(self) -> str:
        return f"{self.text.rstrip('.')}{_REASON}{self.reason.rstrip('.')})." if self.reason else self.text


class Question(Clarification):
    """A question, with what is needed to read its answer.

    A short answer is put after `subject`, and filed under `kind`. A "yes" makes `proposal` part of the request.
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
    """What was made of the statements, before ids, answers and a person's edits.

    `read` holds the statements that `model` has dealt with, so that a later run sends it only the others.
    `digests` tells how each statement read when it was filed. `withdrawn` maps one to the statement that takes it back.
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


class Cited(NamedTuple):
    """Something that a design must cover. `ref` is its id, and `number` its place among the design's sources."""

    number: int
    ref: str
    text: str
    id: str


def pointers_of(items: Iterable[Item]) -> dict[str, str]:
    """By id, the name that a result of an earlier release has for each item, such as `constraints[0]`."""
    places = {kind: count() for kind in PLAIN_LISTS}
    return {
        item.id: f"{PLAIN_LISTS[item.kind]}[{next(places[item.kind])}]" if item.kind in places else item.id
        for item in items
    }


def citable(items: Iterable[Item]) -> list[Item]:
    """What a design must cover, in the order in which it is first numbered."""
    order = ["functional", "non_functional", "dependency", "constraint"]
    return sorted((item for item in items if item.kind in order), key=lambda item: order.index(item.kind))


def items_in(found: Requirements, statements: list[Statement]) -> list[Item]:
    sources, criteria = defaultdict(list), defaultdict(list)
    for statement in statements:
        for ref in statement.used_by:
            sources[ref].append(statement.id)
    for criterion in found.acceptance_criteria:
        criteria[criterion.requirement].append(criterion.description)
    items = [
        Item(kind=kind, text=one.description, criteria=criteria[one.id], **one.model_dump(include={*Item.model_fields}))
        for kind in ("functional", "non_functional")
        for one in getattr(found, f"{kind}_requirements")
    ]
    return items + [
        Item(id=f"{ID_PREFIXES[kind]}{place + 1}", kind=kind, text=text, statements=sources[f"{field}[{place}]"])
        for kind, field in PLAIN_LISTS.items()
        for place, text in enumerate(getattr(found, field))
    ]


class Finalized(Result):
    """The result of `finalize`. `source` is the text as given, followed by any answers; spans point into it.

    `items` is what `requirements` was assembled from. `citations` holds the citation number of every id that ever had
    one, and `last_numbers` the highest number in each series of ids ("FR-", "S"), so that none is given out twice.
    `evidence` is what `run` chose of an existing system. Like `context`, it is carried from each result to the next.
    `doubted` holds the ids of statements that may ask for something, and wait for a person to say.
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
    context: Context = Field(default_factory=Context)
    evidence: list[Evidence] = Field(default_factory=list, exclude_if=lambda evidence: not evidence)
    items: list[Item] = Field(default_factory=list)
    assumptions: list[Assumption] = Field(default_factory=list)
    doubted: list[str] = Field(default_factory=list)
    edits: list[Edit] = Field(default_factory=list)
    overview_edits: list[OverviewEdit] = Field(default_factory=list)
    later_questions: list[Clarification] = Field(default_factory=list)
    citations: dict[str, int] = Field(default_factory=dict)
    last_numbers: dict[str, int] = Field(default_factory=dict)
    extraction: Extraction | None = None
    usage: Usage = Field(default_factory=Usage)

    @model_validator(mode="after")
    def _with_items(self) -> Self:
        """A result that was stored without `items` gets them from its lists, numbered as its design cites them."""
        if self.requirements and not self.items:
            self.items = items_in(self.requirements, self.statements)
        if self.requirements and not self.assumptions:
            lines = enumerate(self.requirements.assumptions, 1)
            self.assumptions = [Assumption.read(line, f"AS-{number}") for number, line in lines]
        if not self.citations:
            self.citations = {item.id: number for number, item in enumerate(citable(self.items), 1)}
        return self

    @property
    def request(self) -> str:
        """`source` without the answers at its end."""
        if not self.answers:
            return self.source
        return self.source.rpartition(f"{ANSWERS_HEADING}\n{self.answers[0].id}: ")[0] or self.source

    def cited(self) -> list[Cited]:
        """Each requirement, dependency and constraint, in the order of their numbers."""
        return sorted(Cited(self.citations[item.id], item.id, item.text, item.id) for item in citable(self.items))


@cache
def _schema_text() -> str:
    return files("specbound.signatures").joinpath("schemas/requirements.v1.json").read_text(encoding="utf-8")


def requirements_schema() -> dict[str, Any]:
    """The shipped JSON Schema of `Requirements`."""
    schema: dict[str, Any] = json.loads(_schema_text())
    return schema
