"""The result of `finalize`, with the context, answers and assumptions that it carries."""

import re
from typing import Literal, NamedTuple, Self

from pydantic import Field, model_validator

from specbound.signatures.evidence import Evidence
from specbound.signatures.extraction import Extraction
from specbound.signatures.items import Edit, Item, Statement, citable, items_in
from specbound.signatures.record import Record, Result
from specbound.signatures.report import Finding, Skipped
from specbound.signatures.requirements_object import Clarification, Requirements
from specbound.signatures.usage import Usage

Status = Literal["ok", "partially_ok", "needs_clarification", "needs_human_review"]
OverviewField = Literal["title", "summary", "stakeholders", "assumptions", "acceptance_criteria"]

REPLY = "reply"  # In place of a question's id, for an answer in free text.
ANSWERS_HEADING = "\n\nAnswers\n"
_REASON = " (reason: "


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


class Cited(NamedTuple):
    """Something that a design must cover. `ref` is its id, and `number` its place among the design's sources."""

    number: int
    ref: str
    text: str
    id: str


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

    @property
    def title(self) -> str:
        return self.requirements.title if self.requirements else ""

    def cited(self) -> list[Cited]:
        """Each requirement, dependency and constraint, in the order of their numbers."""
        return sorted(Cited(self.citations[item.id], item.id, item.text, item.id) for item in citable(self.items))
