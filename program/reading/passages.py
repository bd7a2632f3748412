"""A statement together with what the structure around it says."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from specbound.metrics.text.quantities import read_quantities
from specbound.signatures.items import Kind, Statement
from specbound.signatures.quantity import Quantity
from specbound.signatures.report import Finding
from specbound.signatures.requirements_object import Priority

Role = Literal["content", "heading", "aside", "answer", "reply", "criterion", "assumption"]


@dataclass(eq=False)
class Passage:
    """The source from `start` to `end` is `typed`. `text` has no wraps, marks or tags, and starts with any `lead_in`.

    `heading` is the nearest one, and `section` the one that bears on its kind. `kind` is set when structure alone
    settles it, and is background for what is withdrawn and for every role but `content`, `answer` and `reply`, which
    is an answer in free text.
    """

    start: int
    end: int
    text: str
    role: Role = "content"
    id: str = ""
    label: str | None = None  # The author's own id.
    typed: str = ""
    heading: str = ""
    section: str = ""
    under: tuple["Passage", ...] = field(default=(), repr=False)  # Its headings and lead-ins.
    tags: list[str] = field(default_factory=list)  # As `tag_meaning` gives them.
    kind: Kind | None = None
    priority: Priority | None = None
    rationale: str = ""
    lead_in: "Passage | None" = None
    criterion_of: "Passage | None" = None  # A criterion without it tests the system as a whole.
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

    @cached_property
    def quantities(self) -> list[Quantity]:
        return [] if self.role in ("heading", "aside") else [one.quantity for one in read_quantities(self.text)]

    @property
    def statement(self) -> Statement:
        """What a result keeps of it."""
        same = {name: getattr(self, name) for name in ("id", "start", "end", "quantities", "heading", "label")}
        return Statement(text=self.typed, withdrawn=self.withdrawn, **same)

    @property
    def sources(self) -> list[str]:
        return [self.id, self.lead_in.id] if self.lead_in else [self.id]

    @property
    def is_answer(self) -> bool:
        return self.role in ("answer", "reply")

    @property
    def is_marked_as_asked(self) -> bool:
        """Whether the author's layout says that it asks for something. That outranks the classifier."""
        is_named = self.label and not self.label[0].isdigit()
        return bool(self.kind or self.is_one_item or self.target or is_named or self.role == "answer")

    @property
    def is_readable(self) -> bool:
        """Whether it may ask for something."""
        return self.kind != "background"

    def finding(self, code: str, message: str, hint: str) -> Finding:
        """A warning about it."""
        return Finding(code=code, severity="warning", message=message, hint=hint, start=self.start, end=self.end)


def needs_person(code: str, message: str, hint: str, passages: Sequence[Passage]) -> Finding:
    """An error that spans the passages. It makes the status `needs_human_review`, and may be the `stopped_reason`."""
    return Finding(code=code, message=message, hint=hint, start=passages[0].start, end=passages[-1].end)


def lone_passage(text: str) -> Passage:
    """A sentence that stands in no document."""
    return Passage(0, len(text), text, typed=text)


def shortened(text: str, length: int = 160) -> str:
    """For quoting in a message. An item or a statement is never shortened."""
    text = " ".join(text.split())
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"
