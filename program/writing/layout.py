"""Lays the written parts out as one document, with the sections that code makes from the record."""

import json
import re
from collections.abc import Mapping, Sequence

from specbound.metrics.text.citations import cited
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.snippets import snippet_of
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Body, Draft, Piece, Section, on_record
from specbound.program.writing.handover import assumed
from specbound.program.writing.markdown import listed, quoted, table, with_citation
from specbound.program.writing.outline import FROM_THE_RECORD, Outline, Part

_LONGEST_QUOTE = 300


def lay_out(assignment: Assignment, outline: Outline, bodies: Mapping[Part, Body]) -> Draft:
    """A section that nobody wrote is left out. The gates name a required one, and the reader is told of the rest."""
    written: dict[str, list[Piece]] = {heading.title: [] for heading in outline.headings}
    for part in outline.parts:
        if part in bodies and bodies[part].text:
            written[part.heading.title].append(Piece(bodies[part].text, part))
    if assignment.contract.response_format == "json":
        return Draft(bodies, [Section("", written[""])])
    places = _places(assignment, written)
    sections = []
    for heading in outline.headings:
        pieces = written[heading.title]
        if not pieces and bodies and heading.kind == "sources":
            pieces = [Piece(_references(assignment, places) or "No source was cited.")]
        elif heading.kind in FROM_THE_RECORD:
            # The result fills these in, once there is a record to show.
            pieces = [Piece("See the record of this document.")]
        if pieces or not heading.form:
            sections.append(Section(heading.title, pieces, heading.level, by_code=heading.kind in FROM_THE_RECORD))
    closing = closing_sections(assignment, written)
    if not assignment.finalized and not any(heading.kind == "sources" for heading in outline.headings):
        closing["References"] = _references(assignment, places)
    left_out = [one.title for one in outline.headings if one.optional and one.form and not written[one.title]]
    note = [on_record("", f"> Left out, as nothing sound was written for them: {', '.join(left_out)}.")]
    return Draft(bodies, [*_opening(assignment), *appended([*sections, *note * bool(left_out)], closing)])


def closing_sections(assignment: Assignment, written: Mapping[str, list[Piece]]) -> dict[str, str]:
    """The text of each section that code adds from the requirements and the contract, by title."""
    trace = {"Trace": _trace(assignment, _places(assignment, written))} if assignment.finalized else {}
    return _carried_over(assignment) | trace


def appended(sections: Sequence[Section], texts: Mapping[str, str]) -> list[Section]:
    """The sections, and then code's own under titles that none of them has."""
    taken = {section.title.casefold() for section in sections}
    titles = {title: f"{title} on Record" if title.casefold() in taken else title for title in texts}
    return [*sections, *(on_record(titles[title], text) for title, text in texts.items() if text)]


def _opening(assignment: Assignment) -> list[Section]:
    """An answer that rests on nothing says so before anything else."""
    if assignment.finalized and (found := assignment.finalized.requirements):
        subject = found.title.removesuffix(" requirements").removeprefix("Requirements for ")
        return [Section(quoted(f"Design: {subject}", assignment.contract), [], level=1, by_code=True)]
    if assignment.is_status and not any(source.source == "db" for source in assignment.evidence):
        unused = " Figures in the other evidence were not used, as a status needs the source db."
        note = "Figures are unavailable: no database evidence was given." + unused * bool(assignment.evidence)
    elif not (assignment.evidence or assignment.is_design or assignment.contract.completeness):
        note = "No evidence was given, so this answer is unverified."
    else:
        return []
    return [on_record("", f"> {note}")]


def _places(assignment: Assignment, written: Mapping[str, list[Piece]]) -> dict[int, list[str]]:
    """For each source that is cited, the titles of the sections that cite it."""
    places: dict[int, list[str]] = {}
    for title, pieces in written.items():
        text = "\n".join(piece.text for piece in pieces)
        markers = {f"[{number}]" for number in cited(text)}.union(re.findall(r"\[[\w-]+\]", text))
        for number in (number for number, source in assignment.sources.items() if source.cite in markers):
            places.setdefault(number, []).append(title)
    return dict(sorted(places.items()))


def _references(assignment: Assignment, places: Mapping[int, list[str]]) -> str:
    """The sources that were cited, and only those: an uncited one may hold a figure that must stay out."""
    entries = []
    for source in (assignment.sources[number] for number in places):
        origin, words = ", ".join(filter(None, [source.ref, source.source])), source.snippet
        words = words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"
        entries.append(f"{source.cite} " + quoted(f"{origin}: “{words}”".removeprefix(": "), assignment.contract))
    if entries and assignment.contract.response_format == "hybrid":
        kinds = {assignment.sources[number].cite: assignment.sources[number].source for number in places}
        return f"{listed(entries)}\n\n```json\n{json.dumps({'sources': kinds})}\n```"
    return listed(entries)


def _carried_over(assignment: Assignment) -> dict[str, str]:
    def sourced(entries: list[str]) -> str:
        return listed(_with_sources(one, assignment) for one in entries)

    carried = {}
    if found := assignment.finalized and assignment.finalized.requirements:
        labelled = (
            " ".join(with_citation(quoted(text[a:b], assignment.contract), f"[{ref}]") for a, b in sentence_spans(text))
            for ref, text in assumed(found).items()
        )
        carried = {"Out of Scope": sourced(found.non_goals), "Recorded Assumptions": listed(labelled)}
    return carried | {"Open Questions": sourced(assignment.contract.open_questions)}


def _with_sources(text: str, assignment: Assignment) -> str:
    """Quoted words, each sentence citing the sources of its figures, so that they pass a check made elsewhere too."""
    said = []
    for sentence in (text[start:end] for start, end in sentence_spans(text)):
        giving = (
            next((one.cite for one in assignment.sources.values() if snippet_of(one.snippet).gives(figure)), "")
            for figure in read_quantities(sentence)
        )
        words, markers = quoted(sentence, assignment.contract), "".join(dict.fromkeys(giving))
        said.append(with_citation(words, markers) if markers else words)
    return " ".join(said)


def _trace(assignment: Assignment, places: Mapping[int, list[str]]) -> str:
    ids = {one.number: f" {one.id}" for one in assignment.finalized.cited()} if assignment.finalized else {}
    rows = [
        [
            source.cite + ids.get(number, ""),
            quoted(source.snippet, assignment.contract),
            ", ".join(places.get(number, [])),
        ]
        for number, source in assignment.sources.items()
        if number in ids or (number in places and not source.cite.startswith("[AS-"))
    ]
    return table(["Cited as", "Says", "Where"], rows)
