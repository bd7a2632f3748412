"""Each block of a text with the headings above it, which is how the tools' formats give it a meaning."""

import re
from dataclasses import dataclass

from specbound.program.reading.marks import shown_with_struck
from specbound.program.reading.structure import section_meaning
from specbound.signatures.source import Block, Source

_OPENING_CHARS = 200
# OpenSpec wants SHALL or MUST in each requirement, so an export puts this before one that has neither.
BINDING = "This SHALL hold: "
# Kiro wants a story for each requirement, and an export invents none.
STORY = "As a stakeholder, I want the criterion below to be met."
_EXPORTED_ID = re.compile(r"\*\*([^*\n]{1,200})\*\*: (?=.*\s+- Priority: )|\*\*((?:CON|DEP|NG)-\d+)\*\*: ")
_EXPORTED_SCENARIO = re.compile(r"Scenario: (\S+) (?:check \d+|holds)")
_OWN_WORDS = re.compile(rf"{BINDING}|Feature Specification: ")


@dataclass
class HeadedBlock:
    """A block with the headings above it. `opening` is its first words. A heading's `path` ends with itself."""

    block: Block
    opening: str
    path: tuple[str, ...]
    is_joined: bool = False

    def under(self, pattern: str) -> re.Match[str] | None:
        return next(filter(None, (re.match(pattern, title, re.IGNORECASE) for title in reversed(self.path))), None)

    def join(self, part: "HeadedBlock") -> None:
        """Take in the block after it, as a part of the same requirement."""
        self.block.end, part.is_joined = part.block.end, True

    def holds(self, part: "HeadedBlock") -> bool:
        """Whether the block after it is indented under it, or is the list, table or code that it announces."""
        block, other = self.block, part.block
        is_sibling = other.shape == block.shape and bool(other.number) == bool(block.number)
        is_announced = self.opening.endswith(":") and not is_sibling
        is_code = other.shape == "aside" and part.opening.startswith("```")
        return other.shape not in ("heading", "field") and (other.depth > block.depth or is_announced or is_code)

    def set_aside(self) -> None:
        """Mark the block as background, unless a heading names another kind of item."""
        meanings = {section_meaning(title) for title in self.path}
        if "dependency" in meanings or self.under(r"(?:assumptions|dependencies)\b"):
            self.block.purpose = "assumption"
        elif meanings.isdisjoint({"non_goal", "constraint", "assumption"}) and not (
            self.block.shape == "item" and self.under("non-?functional") and "background" not in meanings
        ):
            self.block.purpose = "background"


def outline(source: Source) -> list[HeadedBlock]:
    headings: list[tuple[int, str]] = []
    placed = []
    for block in source.blocks:
        opening = shown_with_struck(source.text[block.start : min(block.end, block.start + _OPENING_CHARS)])
        if block.shape == "heading":
            headings = [*(one for one in headings if one[0] < block.depth), (block.depth, opening)]
        placed.append(HeadedBlock(block, opening, tuple(title for _, title in headings)))
    return placed


def unwrap_export(source: Source, placed: list[HeadedBlock]) -> None:
    """Take off what an export put around an item: its id, of whatever form, and the words that the tool insists on."""
    for one in placed:
        block = one.block
        if block.shape in ("item", "scenario") and (named := _EXPORTED_ID.match(source.text, block.start)):
            block.shape, block.purpose = "item", "requirement"
            block.label, block.start = shown_with_struck(named[1] or named[2]), named.end()
        elif block.number and one.under("acceptance scenarios") and one.under("(?:introduction|why)$"):
            block.purpose = "criterion"
        elif one.opening.endswith(STORY):
            block.shape = "aside"
        elif added := _OWN_WORDS.match(source.text, block.start, block.end - 1):
            block.start = added.end()
        elif one.path and _EXPORTED_SCENARIO.fullmatch(one.path[-1]):
            if block.shape == "heading":
                block.end = block.start + len("Scenario:")
            elif one.path[-1].endswith("holds"):
                block.shape = "aside"
            elif source.text.startswith("**THEN** ", block.start):
                block.start += len("**THEN** ")
