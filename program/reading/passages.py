"""A statement together with what the structure around it says."""

from dataclasses import dataclass, field
from typing import Literal

from specbound.signatures.quantity import Quantity
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Kind, Priority, Statement

Role = Literal["content", "heading", "aside", "answer", "reply", "criterion", "assumption"]
QUOTED = "the quoted mail"


@dataclass
class Passage:
    """`text` has no wraps, marks or tags, and starts with the list's lead-in when it needs one.

    `section` is the heading that bears on its kind. `kind` is set when structure alone settles it, and is background
    for what is withdrawn and for every role but `content`, `answer` and `reply`, which is an answer in free text.
    """

    statement: Statement
    text: str
    role: Role = "content"
    section: str = ""
    under: tuple["Passage", ...] = field(default=(), repr=False, compare=False)  # Its headings and lead-ins.
    kind: Kind | None = None
    priority: Priority | None = None
    rationale: str = ""
    lead_in: Statement | None = None
    criterion_of: Statement | None = None  # A criterion without it tests the system as a whole.
    target: Quantity | None = None  # From a column of targets.
    speaker: str = ""
    is_one_item: bool = False  # The author made it one requirement, so it is not split, merged or dropped.
    withdrawn: bool = False
    listed: bool = False
    is_row: bool = False
    is_excluded: bool = False  # It stands under a heading such as "Out of scope".
    describes: bool = False  # Its section has a name such as "Risks" or "Environment", which may hold either.
    continues: bool = False  # It follows another statement in the same paragraph or list item.
    foreign: bool = False
    findings: list[Finding] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.statement.id

    @property
    def sources(self) -> list[str]:
        return [self.id, self.lead_in.id] if self.lead_in else [self.id]

    @property
    def is_answer(self) -> bool:
        return self.role in ("answer", "reply")

    @property
    def is_readable(self) -> bool:
        """Whether it may ask for something."""
        return self.kind != "background"
