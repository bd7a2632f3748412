"""A design that stands already, in which only the stale lines are written again, and new requirements get theirs."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from specbound.metrics.text.masking import mask
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Body, Draft, Piece, Section
from specbound.program.writing.layout import closing_sections
from specbound.program.writing.outline import Heading, Outline, Part, heading_for
from specbound.signatures.written import Revision, StandingLine

_OPENING = re.compile(r"\A\s*(?:(?:[-*]|\d+[.)]) )?")
_BANS = ("non_goals", "locked_decisions", "forbidden_content")
_FRAME = ("# ", "## ", "```")
_TASK = (
    "The requirements have changed. Give each numbered line as it must now read, in the same Markdown form, and "
    "change no more than that needs. Give an empty text for a line that served only a removed requirement."
)


def revised_outline(assignment: Assignment, revision: Revision) -> Outline:
    parts = [
        Part(heading_for(title, assignment), kept=mask("\n".join(line.text for line in lines if not line.stale)))
        for title, lines in groupby(revision.lines, key=lambda line: line.section)
    ]
    masked = mask([line.text for line in revision.lines])
    revised = Heading("Revised lines", "other", "lines", "\n".join([_TASK, *revision.earlier]))
    parts += [
        _part_for(revised, number, line, masked[number])
        for number, line in enumerate(revision.lines)
        if line.stale or (line.text.strip() and not (line.by_code or line.by_hand or line.text.startswith(_FRAME)))
    ]
    parts += [Part(heading_for("Mechanisms", assignment), number) for number in revision.added]
    required = [
        replace(heading_for(title, assignment), optional=False) for title in assignment.contract.required_sections
    ]
    return Outline(required, parts, revision)


def _part_for(heading: Heading, number: int, line: StandingLine, masked: str) -> Part:
    """Its indent and its bullet are not the model's to change."""
    low, high = line.stale or (0, len(line.text))
    start, end = low + len(_OPENING.findall(line.text[low:])[0]), len(line.text[:high].rstrip())
    around = line.text[:start], line.text[end:].removesuffix("\r")
    return Part(heading, line=number, previous=masked[start:end], around=around, stands=not line.stale)


def lay_out_revision(assignment: Assignment, outline: Outline, bodies: Mapping[Part, Body]) -> Draft:
    """One run of lines, so that every line that is kept stays byte for byte, blank ones and headings too."""
    revision = outline.revision
    assert revision
    end = "\r" * all(line.text.endswith("\r") for line in revision.lines[:-1])

    def new(text: str, part: Part | None = None) -> list[Piece]:
        return [Piece(text.replace("\n", f"{end}\n") + end, part)] if text else []

    kept = {part.heading.title: part for part in outline.parts if part.kept is not None}
    written = {part: new(bodies[part].text, part) if part in bodies else [] for part in outline.to_write}
    by_line = {part.line: part for part in written}
    sections: dict[str, list[Piece]] = {}
    for number, line in enumerate(revision.lines):
        pieces = sections.setdefault(line.section, [])
        part = by_line.get(number, kept[line.section])
        pieces += written[part] if part in bodies else [Piece(line.text, None if line.by_code else part)]
        if number == revision.add_after:
            pieces += [piece for part in written if part.requirement for piece in written[part]]
    drafted = {title: [piece for piece in pieces if piece.part] for title, pieces in sections.items()}
    for title, text in closing_sections(assignment, drafted).items():
        if title in sections:
            sections[title] = _renewed(sections[title], new(text))
        elif text and title != "Trace":
            sections[title] = new(f"\n## {title}\n\n{text}")
    return Draft(bodies, [Section("", [piece for pieces in sections.values() for piece in pieces])])


def reviewed_text(assignment: Assignment, revision: Revision) -> str | None:
    """The text that a reviewer has read under the same rules, and need not read again."""
    earlier, terms = revision.ruled_under, assignment.contract
    if earlier is None or any({*getattr(terms, name)} - {*getattr(earlier, name)} for name in _BANS):
        return None
    kept = (one.text[: one.stale[0]] + one.text[one.stale[1] :] if one.stale else one.text for one in revision.lines)
    return "".join(f"{text}\n" for text, line in zip(kept, revision.lines, strict=True) if not line.by_hand)


def _renewed(pieces: list[Piece], fresh: list[Piece]) -> list[Piece]:
    """One of code's sections, with code's lines made anew and a person's where they stand."""
    heading, *body = pieces
    if heading.part:
        return pieces
    own = [place for place, piece in enumerate(body) if not piece.part and piece.text.strip()]
    first = own[0] if own else 1
    body = [*body[:first], *fresh, *(piece for place, piece in enumerate(body) if place >= first and place not in own)]
    return [heading, *body] if any(piece.text.strip() for piece in body) else []
