"""The working records of this stage: what the author said, and what was made of it."""

from dataclasses import dataclass, field

from specbound.program.requirements.passages import Passage as Passage
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Clarification, Kind, Statement


@dataclass
class Item:
    """One requirement before it has an id. The first of `statements` is its main source."""

    kind: Kind
    text: str
    statements: list[str]
    confidence: float
    rationale: str = ""
    criterion: str = ""


@dataclass
class Reading:
    """What was made of the passages. `stopped_reason` is set when a part of them went unread."""

    items: list[Item] = field(default_factory=list)
    title: str = ""
    summaries: dict[str, str] = field(default_factory=dict)  # By the id of a chunk's first statement.
    stakeholders: list[str] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    questions: list[Clarification] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    stopped_reason: str | None = None
    unread_cause: str = ""  # Why the model read none of them.

    def add(self, other: "Reading") -> None:
        self.items += other.items
        self.title = self.title or other.title
        self.summaries |= other.summaries
        self.stakeholders += other.stakeholders
        self.assumptions += other.assumptions
        self.questions += other.questions
        self.findings += other.findings
        self.stopped_reason = self.stopped_reason or other.stopped_reason


def warning(code: str, message: str, hint: str, statement: Statement | None = None) -> Finding:
    start, end = (statement.start, statement.end) if statement else (0, 0)
    return Finding(code=code, severity="warning", message=message, hint=hint, start=start, end=end)


def shortened(text: str, length: int = 160) -> str:
    """For quoting in a message. An item or a statement is never shortened."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"


def chunks(passages: list[Passage], size: int) -> list[list[Passage]]:
    """Runs of at most `size` characters, cut at a heading when one falls near the end."""
    made: list[list[Passage]] = [[]]
    used = 0
    for passage in passages:
        new_section = bool(made[-1]) and passage.statement.heading != made[-1][-1].statement.heading
        if made[-1] and used + len(passage.text) > (size * 0.75 if new_section else size):
            made.append([])
            used = 0
        made[-1].append(passage)
        used += len(passage.text)
    return made if passages else []
