"""Lays the parts of a draft out as one document. It calls no model."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from specbound.program.writing.blueprint import Blueprint
from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import JSON, Draft, Key, Line, Section
from specbound.program.writing.markdown import listed, quoted
from specbound.program.writing.outline import FROM_THE_RECORD, Heading, Outline
from specbound.program.writing.record_sections import (
    carried_through,
    caveat,
    citing,
    references,
    trace_table,
    with_sources,
)


def compose(brief: Brief, outline: Outline, parts: Mapping[Key, Any]) -> Draft:
    """A section that nobody wrote is left out, so that the gates name it."""
    if JSON in parts:
        return Draft(dict(parts), [Section("", [Line(parts[JSON], JSON)])])
    blueprint = Blueprint(brief, parts)
    body = [
        Section(heading.title, _lines(heading, outline, parts, blueprint), heading.level)
        for heading in outline.headings
    ]
    numbers = list(citing(body))
    sources = outline.first("sources")
    by_code = sources is not None and ("section", sources.title) not in parts and bool(parts)
    for place, heading in enumerate(outline.headings):
        if heading is sources and by_code:
            lines = references(brief, numbers, with_data=brief.contract.response_format == "hybrid")
            body[place] = replace(body[place], lines=lines or [Line("No source bears on this request.", by_code=True)])
        elif heading.role.name in FROM_THE_RECORD:
            # The council fills these in once it has a record to show.
            body[place] = replace(body[place], lines=[Line("One writer made this document.")], by_code=True)
    body = [
        section for section, heading in zip(body, outline.headings, strict=True) if section.lines or heading.container
    ]
    taken = {section.title.casefold() for section in body}
    closing = [
        Section(
            f"{title} on Record" if title.casefold() in taken else title,
            [Line(listed([with_sources(entry, brief) for entry in entries]))],
            by_code=True,
        )
        for title, entries in carried_through(brief).items()
        if entries
    ]
    opening = caveat(brief, outline.is_design)
    if brief.finalized and brief.finalized.requirements:
        subject = brief.finalized.requirements.title.removesuffix(" requirements").removeprefix("Requirements for ")
        title = quoted(f"Design: {subject}", brief.contract)
        opening = [Section(title, [], level=1, by_code=True)]
        closing.append(trace_table(brief, brief.finalized, body))
    elif not by_code and (lines := references(brief, numbers)):
        closing.append(Section("Cited Sources" if "references" in taken else "References", lines, by_code=True))
    return Draft(dict(parts), [*opening, *body, *closing])


def _lines(heading: Heading, outline: Outline, parts: Mapping[Key, Any], blueprint: Blueprint) -> list[Line]:
    key: Key = ("section", heading.title)
    if key in parts:
        lines = [Line(parts[key], key)] if parts[key] else []
    elif absent := parts.get(("absent", heading.title)):
        lines = [Line(absent, by_code=True)]
    else:
        lines = blueprint.lines(heading) if outline.is_design and heading is outline.first(heading.role.name) else []
    if outline.is_design and heading is outline.first("diagram", "components") and (diagram := blueprint.diagram()):
        gap = [Line("")] if lines else []
        return [*diagram, *gap, *lines] if heading.role.name == "components" else [*lines, *gap, *diagram]
    return lines
