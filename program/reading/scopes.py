"""What stands over a statement: its headings and lead-ins, and the fields of the entry that it belongs to."""

import re
from dataclasses import dataclass, field

from specbound.metrics.text.comparison import share_in
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import content_stems
from specbound.program.reading.passages import Passage
from specbound.program.reading.structure import ID, tag_meaning
from specbound.program.reading.vocabulary import MODAL, grammar
from specbound.signatures.source import PLAIN_DEPTH, Block

_STORY = re.compile(r"(?i)as (?:an?|the) [^,]{1,80}?,? I\b")
_DEEP = ("background", "description", "withdrawn")


def is_story(text: str) -> bool:
    return bool(_STORY.match(text))


@dataclass
class TextEntry:
    """What the author set apart as one thing: a section, a row, or a block with the fields under it.

    `tags` are what `tag_meaning` gives. In an entry that `is_requirement`, the first statement is `main`.
    """

    label: str | None = None
    title: str = ""
    tags: list[str] = field(default_factory=list)
    rationale: str = ""
    opening: str = ""
    targets: list[tuple[str, str]] = field(default_factory=list)
    unit: str = ""
    is_requirement: bool = False
    is_filled: bool = False
    main: Passage | None = None

    def take(self, role: str, name: str, value: str) -> None:
        if role == "id" and ID.fullmatch(value := value.rstrip(".:")):
            self.label, self.is_requirement = value.lstrip("#"), True
        elif role == "priority" or (role == "status" and tag_meaning(value) in ("withdrawn", "non_goal")):
            self.tags.insert(0, tag_meaning(value))
        elif role in ("title", "rationale", "unit"):
            setattr(self, role, value)
        elif role == "target" and re.search(r"\w", value):
            self.targets.append((name, value))

    def complete(self, main: Passage) -> None:
        """Give the main statement its id, and whatever its title and targets add to its words."""
        main.statement.label = self.label
        # A title beside a formal requirement only names it. Beside a remark, it is part of what is asked.
        stems, is_formal = content_stems(self.title), re.search(r"\b(?:shall|SHALL|MUST)\b", main.text)
        if not is_formal and not is_story(main.text) and stems and share_in(stems, content_stems(main.text)) < 0.5:
            main.text = f"{self.title.rstrip('.:')}: {main.text}"
        if not (targets := [(name, f"{value} {self.unit}".strip()) for name, value in self.targets]):
            return
        main.target = next((figure.quantity for figure in read_quantities(targets[0][1])), None)
        # "Uptime must reach" and "Go live by" go on in the next cell.
        is_cut = main.text.split()[-1] in grammar("dangling") or re.search(rf"\b{MODAL}(?: not)? \w+\Z", main.text)
        named = "; ".join(f"{name}: {value}" if name else value for name, value in targets)
        main.text += f" {targets[0][1]}" if is_cut and len(targets) == 1 else f" ({named})"


@dataclass
class Scope:
    """A heading, or the lead-in of a list. `tested` is what the criteria under it belong to."""

    depth: int
    passage: Passage
    entry: TextEntry
    meaning: str = ""
    tested: Passage | None = None
    is_open: bool = True  # A paragraph after its list is no longer one of the things that it names.


@dataclass
class Scopes:
    headings: list[Scope] = field(default_factory=list)
    lead_ins: list[Scope] = field(default_factory=list)
    after_list: bool = False
    # The statements of this section, of which the next criteria may test one.
    recent: list[Passage] = field(default_factory=list)

    def enter(self, block: Block) -> None:
        if block.shape != "paragraph":
            self.after_list = True
            self.lead_ins = [scope for scope in self.lead_ins if scope.depth < block.depth]
        elif self.after_list and not block.depth:
            self.lead_ins, self.after_list = [], False
            for scope in self.headings:
                scope.is_open = scope.entry.is_requirement

    def close(self, depth: int) -> list[Scope]:
        closed = [scope for scope in self.headings if scope.depth >= depth]
        self.headings = self.headings[: len(self.headings) - len(closed)]
        self.lead_ins, self.after_list = [], False
        return closed

    @property
    def nearest(self) -> str:
        return (self.lead_ins or self.headings)[-1].passage.text if self.lead_ins or self.headings else ""

    @property
    def open(self) -> list[Scope]:
        return [scope for scope in (*self.headings, *self.lead_ins) if scope.is_open]

    @property
    def meanings(self) -> list[str]:
        """Those of the open scopes, the nearest last. A marked heading over background reaches past its list."""
        return [
            scope.meaning
            for scope in (*self.headings, *self.lead_ins)
            if scope.is_open or (scope.depth < PLAIN_DEPTH and scope.meaning in _DEEP)
        ]

    @property
    def requirement(self) -> Scope | None:
        """The nearest section that is one requirement."""
        return next((scope for scope in reversed(self.headings) if scope.entry.is_requirement), None)

    def tested(self, is_adjacent: bool) -> Passage | None:
        """The requirement or story that criteria follow. After a section of several, they belong to none."""
        owners = [one for one in self.recent if one.is_one_item or is_story(one.text)]
        if len(owners) == 1 or (owners and is_adjacent):
            return owners[-1]
        return (section.entry.main or section.passage) if (section := self.requirement) else None
