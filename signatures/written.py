"""The results of `write` and `run`, with the record of how they came about."""

from typing import Literal

from pydantic import Field

from specbound.signatures.contract import Contract
from specbound.signatures.evidence import Evidence
from specbound.signatures.record import Record, Result
from specbound.signatures.report import Report
from specbound.signatures.requirements import Finalized
from specbound.signatures.sections import TextEdit
from specbound.signatures.usage import Usage

Track = Literal["QUALITY", "FAST"]
OutputMode = Literal["deliverable-only", "deliverable-ownership", "audit", "full-transcript"]


class Attempt(Record):
    """One draft or repair, and the gates' ruling on it. `edits` made its text, and `actions` are for the next step."""

    step: str
    model: str
    verdict: Literal["PASS", "RETRY", "FAIL"]
    actions: list[str] = Field(default_factory=list)
    report: Report
    text: str = ""
    edits: list[TextEdit] = Field(default_factory=list)


class Decision(Record):
    """What one stage decided or did. `by` is a model's name, "rules", "template", "code" or "caller"."""

    stage: str
    by: str
    outcome: str
    reason: str = ""


class Proposal(Record):
    """One point that a specialist made. `section` is where the deliverable took it up, if it did."""

    id: str
    role: str
    text: str
    meant_for: str | None = None
    section: str | None = None

    def __str__(self) -> str:
        return self.text


class Objection(Record):
    """The critic's objection to the proposal of that id: resolved in `section`, rejected for `reason`, or open."""

    id: str
    proposal: str
    text: str
    fix: str = ""
    status: Literal["resolved", "rejected", "open"] = "open"
    section: str | None = None
    reason: str = ""


class CouncilRecord(Record):
    """What the council said. `absent` maps each role that failed to the cause.

    `judge_approved` says whether the reviewed document passed, and is null if no one reviewed it.
    """

    proposals: list[Proposal] = Field(default_factory=list)
    objections: list[Objection] = Field(default_factory=list)
    absent: dict[str, str] = Field(default_factory=dict)
    judge_approved: bool | None = None
    judge_notes: str = ""


class Provenance(Record):
    """Who said and decided what.

    `rendered` holds the spans of `draft` that code wrote from the record, and `by_hand` those that a person wrote.
    """

    request: str = ""
    track: Track = "QUALITY"
    decisions: list[Decision] = Field(default_factory=list)
    council: CouncilRecord | None = None
    rendered: list[tuple[int, int]] = Field(default_factory=list)
    by_hand: list[tuple[int, int]] = Field(default_factory=list)
    trace_id: str | None = None


class Written(Result):
    """The result of `write`. `document` is null unless the verdict is PASS; `draft` is the best attempt."""

    format_version: Literal[1] = 1
    verdict: Literal["PASS", "FAIL"]
    document: str | None
    draft: str
    contract: Contract
    evidence: list[Evidence] = Field(default_factory=list)
    report: Report
    attempts: list[Attempt] = Field(default_factory=list)
    provenance: Provenance = Field(default_factory=Provenance)
    stopped_reason: str | None = None
    usage: Usage = Field(default_factory=Usage)


class Run(Result):
    """The result of `run`. `written` is null when it stopped for a person. `usage` covers both parts.

    In `written.evidence`, `ref` is the id by which the design cites a requirement.
    """

    format_version: Literal[1] = 1
    finalized: Finalized
    written: Written | None = None
    usage: Usage = Field(default_factory=Usage)
