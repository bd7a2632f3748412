"""A draft as the parts that a model wrote, and as the text made from them.

The text remembers which part each piece came from, so a finding leads back to the one part that must be redone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from specbound.program.writing.outline import Part
from specbound.signatures.report import Finding


class Body(NamedTuple):
    """What a model wrote for one part: as Markdown, and in the part's typed form."""

    text: str
    value: Any


class Piece(NamedTuple):
    """Markdown that stands in the document as it is here. With no `part`, code wrote it from the record."""

    text: str
    part: Part | None = None


@dataclass(frozen=True)
class Section:
    """With no title it has no heading. `by_code` says that the heading is code's too."""

    title: str
    pieces: Sequence[Piece]
    level: int = 2
    by_code: bool = False

    @property
    def body(self) -> str:
        return "\n".join(piece.text for piece in self.pieces)


class Placed(NamedTuple):
    start: int
    end: int
    section: Section
    piece: Piece
    by_code: bool


def on_record(title: str, text: str) -> Section:
    return Section(title, [Piece(text)], by_code=True)


@dataclass(frozen=True)
class Draft:
    bodies: Mapping[Part, Body] = field(default_factory=dict)
    sections: Sequence[Section] = ()

    @cached_property
    def placed(self) -> list[Placed]:
        placed, position = [], 0
        for section in self.sections:
            title = Piece(f"{'#' * section.level} {section.title}" + "\n" * bool(section.pieces))
            pieces = [(title, section.by_code)] * bool(section.title)
            for piece, by_code in [*pieces, *((one, not one.part) for one in section.pieces), (Piece(""), False)]:
                placed.append(Placed(position, position + len(piece.text), section, piece, by_code))
                position += len(piece.text) + 1
        return placed

    @cached_property
    def text(self) -> str:
        return "\n".join(one.piece.text for one in self.placed)

    @property
    def rendered(self) -> list[tuple[int, int]]:
        """The spans that code wrote."""
        spans: list[tuple[int, int]] = []
        for one in (one for one in self.placed if one.by_code):
            spans.append((spans.pop()[0] if spans and spans[-1][1] + 1 == one.start else one.start, one.end))
        return spans

    def at(self, finding: Finding) -> Placed | None:
        """The piece that a finding points at. One about something absent points at none."""
        if finding.start == finding.end:
            return None
        return next((one for one in self.placed if one.start <= finding.start <= one.end), None)
