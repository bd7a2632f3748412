"""A request as it was read: its text, the blocks that the text is made of, and what could not be read."""

from typing import Literal

from pydantic import Field

from specbound.signatures.record import Record
from specbound.signatures.report import Finding

MAX_CHARS = 2_000_000
# The depths of a heading that is only a bold line, and of one with no mark at all.
BOLD_DEPTH, PLAIN_DEPTH = 7, 8

Shape = Literal["heading", "paragraph", "item", "header", "row", "field", "scenario", "aside"]
Purpose = Literal["requirement", "criterion", "assumption", "background"]


class Cell(Record):
    """A span of the text, and the name of its column or field."""

    name: str
    start: int
    end: int


class Block(Record):
    """A span of the text, without its bullet, heading mark or speaker.

    A table is a `header` and its `row`s. A `field` is a line such as "Priority: High", and has one cell. An `aside`
    is code, a greeting or the like. `depth` is a heading's level or a line's indent, and `number` the place in a list
    or an outline. `label` and `purpose` are set where the format settles them; otherwise the words and headings do.
    """

    shape: Shape
    start: int
    end: int
    depth: int = 0
    number: str = ""
    label: str | None = None
    purpose: Purpose | None = None
    speaker: str = ""
    cells: list[Cell] = Field(default_factory=list)


class Source(Record):
    """`text` is Markdown or plain text, and every span points into it. Its `blocks` are found when none are given.

    What the author struck or hid stands between `~~`. `ignored` spans what stands inside blocks and is no part of
    them, such as a page header in the middle of a sentence.
    """

    text: str
    blocks: list[Block] = Field(default_factory=list)
    findings: list[Finding] = Field(default_factory=list)
    ignored: list[tuple[int, int]] = Field(default_factory=list)


def as_source(text: str | Source) -> Source:
    # Broken characters are refused with a message of our own, so they must get this far.
    return text if isinstance(text, Source) else Source.model_construct(text=text, blocks=[], findings=[], ignored=[])
