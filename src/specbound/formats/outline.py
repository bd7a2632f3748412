"""Each block of a text with the headings above it, which is how the tools' formats give it a meaning."""

import re
from typing import NamedTuple

from specbound.program.requirements.marks import shown_with_struck
from specbound.program.requirements.structure import section_meaning
from specbound.signatures.source import Block, Source

_OPENING_CHARS = 200


class Placed(NamedTuple):
    """`opening` is the first of a block's words. The `path` of a heading ends with itself."""

    block: Block
    opening: str
    path: tuple[str, ...]

    def under(self, pattern: str) -> re.Match[str] | None:
        return next(filter(None, (re.match(pattern, title, re.IGNORECASE) for title in reversed(self.path))), None)

    def set_aside(self) -> None:
        """Beside the numbered requirements, a spec only describes, unless its heading says what kind of thing it holds."""
        meanings = {section_meaning(title) for title in self.path}
        if "dependency" in meanings or self.under(r"(?:assumptions|dependencies)\b"):
            self.block.purpose = "assumption"
        elif meanings.isdisjoint({"non_goal", "constraint", "assumption"}):
            self.block.purpose = "background"


def outline(source: Source) -> list[Placed]:
    headings: list[tuple[int, str]] = []
    placed = []
    for block in source.blocks:
        opening = shown_with_struck(source.text[block.start : min(block.end, block.start + _OPENING_CHARS)])
        if block.shape == "heading":
            headings = [*(one for one in headings if one[0] < block.depth), (block.depth, opening)]
        placed.append(Placed(block, opening, tuple(title for _, title in headings)))
    return placed
