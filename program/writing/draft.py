"""A draft as the parts that a model wrote, and as the text made from them.

The text remembers which part each line came from, so a finding leads back to the one part that must be redone.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

from specbound.signatures.report import Finding

# ("section", title), ("blueprint", ""), ("duty", number), ("detail", component), ("wishes", ""), ("json", "") or
# ("absent", title), which holds what code says of a section that no evidence concerns.
Key: TypeAlias = tuple[str, str | int]
Parts: TypeAlias = dict[Key, Any]
BLUEPRINT: Key = ("blueprint", "")
JSON: Key = ("json", "")


@dataclass(frozen=True)
class Line:
    """Markdown that stands in the document as it is here. `by_code` marks what was rendered from the record."""

    text: str
    key: Key | None = None
    by_code: bool = False


@dataclass(frozen=True)
class Section:
    """With no title it has no heading. `by_code` covers the heading and every line."""

    title: str
    lines: Sequence[Line]
    level: int = 2
    by_code: bool = False

    @property
    def body(self) -> str:
        return "\n".join(line.text for line in self.lines)


@dataclass(frozen=True)
class Placed:
    start: int
    end: int
    section: Section
    line: Line


@dataclass(frozen=True)
class Fault:
    """A finding, with the part to redo, the section that shows it, and the words at fault."""

    key: Key
    title: str
    finding: Finding
    words: str = ""

    def __str__(self) -> str:
        where = f'In "{self.title}"' if self.title else "In the document"
        at = f', at "{self.words[:200]}"' if self.words else ""
        return f"{where}{at}: {self.finding.message} {self.finding.hint}".strip()


@dataclass(frozen=True)
class Draft:
    parts: Mapping[Key, Any] = field(default_factory=dict)
    sections: Sequence[Section] = ()

    @cached_property
    def placed(self) -> list[Placed]:
        placed, position = [], 0
        for section in self.sections:
            title = (
                [Line(f"{'#' * section.level} {section.title}" + "\n" * bool(section.lines))] if section.title else []
            )
            for line in [*title, *section.lines, Line("")]:
                placed.append(Placed(position, position + len(line.text), section, line))
                position += len(line.text) + 1
        return placed

    @cached_property
    def text(self) -> str:
        return "\n".join(one.line.text for one in self.placed)

    @property
    def rendered(self) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        for one in self.placed:
            if one.line.by_code or one.section.by_code:
                start = spans.pop()[0] if spans and spans[-1][1] + 1 == one.start else one.start
                spans.append((start, one.end))
        return spans

    def at(self, finding: Finding) -> Placed | None:
        """The line that a finding points at. One about something absent points at none."""
        if finding.start == finding.end:
            return None
        return next((one for one in self.placed if one.start <= finding.start <= one.end), None)

    def body_of(self, title: str) -> str:
        return next((section.body for section in self.sections if section.title == title), "")
