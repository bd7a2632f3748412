"""A document as lines of Markdown, each of which knows whether a model, code or a person wrote it."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import Literal

from specbound.metrics.text.blocks import BOLD_LEVEL
from specbound.metrics.text.document import Document
from specbound.program.writing.markdown import unformatted
from specbound.signatures.report import Finding
from specbound.signatures.sections import Section

Author = Literal["model", "code", "person"]


@dataclass(frozen=True, eq=False)
class Line:
    """`text` has its line end. A line is the same object in every draft that keeps it."""

    text: str
    by: Author = "model"


def split_lines(text: str) -> list[str]:
    return re.findall(r"[^\n]*\n|[^\n]+", text)


@dataclass(frozen=True)
class Draft:
    lines: tuple[Line, ...] = ()

    @cached_property
    def text(self) -> str:
        return "".join(line.text for line in self.lines)

    @cached_property
    def starts(self) -> list[int]:
        return [0, *accumulate(len(line.text) for line in self.lines)]

    @cached_property
    def document(self) -> Document:
        return Document(self.text)

    @property
    def line_end(self) -> str:
        return "\r\n" if self.lines and self.lines[0].text.endswith("\r\n") else "\n"

    def words_by(self, *authors: Author) -> str:
        return "".join(line.text for line in self.lines if line.by in authors)

    def spans_by(self, author: Author) -> list[tuple[int, int]]:
        """Blank lines do not part a span."""
        written = (index for index, line in enumerate(self.lines) if line.text.strip())
        runs = (list(run) for by, run in groupby(written, key=lambda index: self.lines[index].by) if by == author)
        return [(self.starts[run[0]], self.starts[run[-1]] + len(self.lines[run[-1]].text.rstrip())) for run in runs]

    def index_at(self, position: int) -> int:
        return bisect_right(self.starts, position) - 1

    def author_at(self, position: int) -> Author:
        return self.lines[self.index_at(position)].by

    def lines_in(self, start: int, end: int) -> range:
        return range(self.index_at(start), self.index_at(end - 1) + 1)

    def at(self, finding: Finding) -> Line | None:
        """The line that a finding points at. One about something absent points at none."""
        return self.lines[self.index_at(finding.start)] if finding.start < finding.end else None

    def find(self, title: str, level: int | None = None) -> range | None:
        """The lines of the section with this title, from its heading on. Of several, the outermost."""
        named = (one for one in self.document.sections_named(title) if one.level < BOLD_LEVEL)
        section = min((one for one in named if level in (None, one.level)), key=lambda one: one.level, default=None)
        return self.lines_in(section.start, section.end) if section else None

    def title_at(self, position: int) -> str | None:
        """Of the second-level section that holds this place."""
        return next((one.title for one in self.document.sections_at(position) if one.level == 2), None)

    @cached_property
    def own_sections(self) -> list[Section]:
        """The sections with their subsections, without what code wrote."""
        sections = []
        for one in (one for one in self.document.sections if one.level == 2):
            body = tuple(self.lines[index] for index in self.lines_in(one.start, one.end)[1:])
            if text := Draft(body).words_by("model", "person").strip():
                sections.append(Section(title=one.title, text=text))
        return sections

    def made(self, text: str, by: Author = "model") -> list[Line]:
        """New lines, with this draft's line ends."""
        return [Line(line + self.line_end, by) for line in text.split("\n")]

    def spliced(self, start: int, stop: int, lines: Iterable[Line]) -> "Draft":
        before, rest = list(self.lines[:start]), [*lines, *self.lines[stop:]]
        if before and rest and not before[-1].text.endswith("\n"):
            before[-1] = Line(before[-1].text + self.line_end, before[-1].by)
        return Draft((*before, *rest))

    def with_section(self, place: int, heading: str, body: Sequence[Line], by: Author) -> "Draft":
        """With a new section in front of the line at this place."""
        lines = [*self.made(heading, by), *(self.made("", by) if body else ()), *body]
        if place and self.lines[place - 1].text.strip():
            lines = [*self.made(""), *lines]
        return self.spliced(place, place, [*lines, *self.made("")] if place < len(self.lines) else lines)

    def extended(self, section: range, lines: Sequence[Line]) -> "Draft":
        """With these lines after the last that code did not write. A list or a table goes on without a gap."""
        written = [index for index in section if self.lines[index].text.strip()]
        last = max((index for index in written if self.lines[index].by != "code"), default=written[0])
        marks = {
            re.sub(r"\A\s*(?:([-*|])|\d+(\.) )?(?s:.*)", r"\1\2", one.text) for one in (self.lines[last], lines[0])
        }
        gap = [] if len(marks) == 1 and "" not in marks else self.made("")
        return self.spliced(last + 1, last + 1, [*gap, *lines])

    def without(self, section: range) -> "Draft":
        start = section.start
        while section.stop == len(self.lines) and start and not self.lines[start - 1].text.strip():
            start -= 1
        return self.spliced(start, section.stop, [])

    def with_record(self, title: str, text: str) -> "Draft":
        """With this text in place of code's lines in that section. The lines of a model or a person stay."""
        if (section := self.find(title, 2)) is None:
            return self.with_section(len(self.lines), f"## {title}", self.made(text, "code"), "code") if text else self
        written = [index for index in section[1:] if self.lines[index].text.strip()]
        coded = [index for index in written if self.lines[index].by == "code"]
        if unformatted("".join(self.lines[index].text for index in coded)) == unformatted(text):
            return self
        if not coded:
            return self.extended(section, self.made(text, "code"))
        if not text and coded == written and self.lines[section.start].by == "code":
            return self.without(section)
        others = [self.lines[index] for index in written if coded[0] < index < coded[-1] and index not in coded]
        return self.spliced(coded[0], coded[-1] + 1, [*(self.made(text, "code") if text else ()), *others])
