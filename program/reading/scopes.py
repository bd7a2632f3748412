"""What stands over a statement: its headings and lead-ins, and the fields of the entry that it belongs to."""

import re
from dataclasses import dataclass, field

from specbound.metrics.text.comparison import share_in
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import content_stems, is_negated
from specbound.program.reading.passages import Passage
from specbound.program.reading.structure import DANGLING, ID, MODAL, STORY, is_named_section, tag_meaning
from specbound.signatures.source import PLAIN_DEPTH, Block

# A lead-in that each entry completes, as "Guests must not:".
UNFINISHED = re.compile(
    r"(?i)\b(?:to|not|never|can|cannot|can't|may|must|shall|should|will|won't|be)(?: [a-z]+ly)?:?\Z"
)
_LONG_LEAD_IN, _WHOLE_ENTRY = 15, 4  # Words.


@dataclass
class TextEntry:
    """What the author set apart as one thing: a section, a row with its `blocks`, or a block with the fields under it.

    `tags` are what `tag_meaning` gives. In an entry that `is_requirement`, the first statement is `main`.
    """

    label: str | None = None
    title: str = ""
    tags: list[str] = field(default_factory=list)
    rationale: str = ""
    opening: str = ""
    targets: list[tuple[str, str]] = field(default_factory=list)
    unit: str = ""
    blocks: list[Block] = field(default_factory=list)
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
        main.label = self.label
        # A title beside a formal requirement only names it. Beside a remark, it is part of what is asked.
        stems, is_formal = content_stems(self.title), re.search(r"\b(?:shall|SHALL|MUST)\b", main.text)
        if stems and not (is_formal or STORY.match(main.text)) and share_in(stems, content_stems(main.text)) < 0.5:
            main.text = f"{self.title.rstrip('.:')}: {main.text}"
        if targets := [(name, f"{value} {self.unit}".strip()) for name, value in self.targets]:
            figures = read_quantities(targets[0][1])
            # "Uptime must reach" and "Go live by" go on in the next cell.
            is_cut = main.text.split()[-1] in DANGLING or re.search(
                r"\b(?:must|shall|should)(?: not)? \w+\Z", main.text
            )
            named = "; ".join(f"{name}: {value}" if name else value for name, value in targets)
            main.text += f" {targets[0][1]}" if is_cut and len(targets) == 1 else f" ({named})"
            if figures:
                # Its comparator may stand in the cell before it, as in "Uptime must be at least".
                same = (one for one in reversed(read_quantities(main.text)) if one.key == figures[0].key)
                main.target = next(same, figures[0]).quantity if is_cut else figures[0].quantity


@dataclass(kw_only=True)
class Scope(TextEntry):
    """A heading, or the lead-in of a list. `tested` is what the criteria under it belong to."""

    depth: int
    passage: Passage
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
                scope.is_open = scope.is_requirement

    def close(self, depth: int) -> list[Scope]:
        closed = [scope for scope in self.headings if scope.depth >= depth]
        self.headings = self.headings[: len(self.headings) - len(closed)]
        self.lead_ins, self.after_list = [], False
        return closed

    @property
    def all(self) -> list[Scope]:
        return [*self.headings, *self.lead_ins]

    @property
    def nearest(self) -> str:
        return self.all[-1].passage.text if self.all else ""

    @property
    def open(self) -> list[Scope]:
        return [scope for scope in self.all if scope.is_open]

    @property
    def meanings(self) -> list[str]:
        """Those of the open scopes, the nearest last. A marked heading over background reaches past its list."""
        deep = ("background", "description", "withdrawn")
        return [one.meaning for one in self.all if one.is_open or (one.depth < PLAIN_DEPTH and one.meaning in deep)]

    @property
    def requirement(self) -> Scope | None:
        """The nearest section that is one requirement."""
        return next((scope for scope in reversed(self.headings) if scope.is_requirement), None)

    def tested(self, is_adjacent: bool) -> Passage | None:
        """The requirement or story that criteria follow. After a section of several, they belong to none."""
        owners = [one for one in self.recent if one.is_one_item or STORY.match(one.text)]
        if len(owners) == 1 or (owners and is_adjacent):
            return owners[-1]
        return (section.main or section.passage) if (section := self.requirement) else None


def opens_list(text: str, following: Block) -> bool:
    return text.endswith(":") or (
        following.shape == "item" and text.endswith((" to", " must", " shall", " can", " not"))
    )


def join_lead_in(lead: Passage, passage: Passage) -> None:
    """ "Guests cannot:" is part of each entry below it. "Must have:" is only their heading."""
    text, words, is_open = passage.text, passage.text.split(), UNFINISHED.search(lead.text)
    binds = MODAL.search(re.sub(r"\b(?:that|which) (?:will|can|may)\b", "", lead.text))
    is_heading = is_named_section(lead.text) or tag_meaning(lead.text) or not binds
    is_sentence = STORY.match(text) or MODAL.search(" ".join(words[:5]))
    # A long sentence that only announces its list would drown each entry, unless the entry is a mere fragment.
    only_announces = len(lead.text.split()) > _LONG_LEAD_IN and not is_open and not is_negated(lead.text)
    if not (is_heading or is_sentence or (only_announces and len(words) >= _WHOLE_ENTRY)):
        rest = text[0].lower() + text[1:] if is_open and words[0][1:].islower() else text
        passage.text, passage.lead_in = f"{lead.text.rstrip(':') if is_open else lead.text} {rest}", lead
