"""A statement together with what the structure around it says."""

from dataclasses import dataclass, field
from typing import Literal

from specbound.metrics.text.quantities import read_quantities
from specbound.signatures.items import Kind, Statement
from specbound.signatures.quantity import Quantity
from specbound.signatures.report import Finding
from specbound.signatures.requirements_object import Priority

Role = Literal["content", "heading", "aside", "answer", "reply", "criterion", "assumption"]
QUOTED = "the quoted mail"
_SHORTEST_SPOKEN_ASK = 3  # Words.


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
    def is_marked_as_asked(self) -> bool:
        """Whether the author's layout says that it asks for something. That outranks the classifier."""
        label = self.statement.label or ""
        is_named = bool(label) and not label[0].isdigit()
        return bool(self.kind or self.is_one_item or self.target or is_named or self.role == "answer")

    @property
    def is_small_talk(self) -> bool:
        """Whether it is a spoken question, or a reply too short to ask for anything."""
        return bool(self.speaker) and (self.text.endswith("?") or len(self.text.split()) < _SHORTEST_SPOKEN_ASK)

    @property
    def is_readable(self) -> bool:
        """Whether it may ask for something."""
        return self.kind != "background"


def passage_at(source: str, start: int, end: int) -> Passage:
    """A span of the source as a passage, with nothing known of its layout."""
    text = source[start:end]
    quantities = [figure.quantity for figure in read_quantities(text)]
    return Passage(Statement(id="", start=start, end=end, text=text, quantities=quantities), text)


def lone_passage(text: str) -> Passage:
    return passage_at(text, 0, len(text))
