"""A request as it was read: its text, the blocks that the text is made of, and what could not be read."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from specbound.signatures.report import Finding
from specbound.signatures.requirements import Priority

Shape = Literal["heading", "paragraph", "item", "row", "aside"]
Purpose = Literal["requirement", "criterion", "assumption", "background"]


class Cell(NamedTuple):
    """A span of the text, and the header of its column."""

    column: str
    start: int
    end: int


@dataclass(slots=True)
class Block:
    """A span of the text, without its bullet or heading mark. An `aside` is code, a greeting, a footnote or the like.

    `depth` is a heading's level or an item's indent, and `number` an item's place in its list or outline. `label`,
    `priority` and `purpose` are set where the file's format settles them; otherwise the words and headings do.
    A `struck` block is one that the author crossed out, hid or removed.
    """

    shape: Shape
    start: int
    end: int
    depth: int = 0
    number: str = ""
    label: str | None = None
    priority: Priority | None = None
    purpose: Purpose | None = None
    struck: bool = False
    cells: list[Cell] = field(default_factory=list)


@dataclass
class Source:
    """`text` is Markdown or plain text, and every span points into it. Its `blocks` are found when none are given.

    Blocks hold spans and no words, so a text with characters masked one for one keeps them. `furniture` spans what
    stands inside blocks and is no part of them, such as a page header in the middle of a sentence.
    """

    text: str
    blocks: list[Block] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    furniture: list[tuple[int, int]] = field(default_factory=list)


def as_source(text: str | Source) -> Source:
    return text if isinstance(text, Source) else Source(text)
