"""The parts of a document that code writes from the record: its title, and the sections that close it."""

import json

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import split_sentences
from specbound.metrics.text.snippets import snippet_of
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.design_inputs import BLOCKING
from specbound.program.writing.draft import Draft
from specbound.program.writing.markdown import listed, quoted, table, with_citation
from specbound.program.writing.outline import FROM_THE_RECORD
from specbound.signatures.requirements import Assumption, Finalized

_LONGEST_QUOTE = 300
_IDS_NOTE = "Ids in square brackets refer to the requirements and assumptions in `requirements.md`."
_SKETCH_NOTE = "This sketch sorts the requirements into parts. It leaves open how each is built."


def first_draft_frame(assignment: Assignment) -> Draft:
    """The title and the headings that code writes, before a model has written anything."""
    draft, outline = Draft(), assignment.outline
    if outline.is_json:
        return draft
    if opening := _opening(assignment):
        draft = Draft(tuple(draft.made(opening, "code")))
    for heading in (one for one in outline.headings if not one.asked):
        # The result fills in the record, once there is one to show.
        body = draft.made("See the record of this document.", "code") if heading.kind in FROM_THE_RECORD else []
        draft = outline.placed(draft, {heading.title: body})
    return draft


def with_records(draft: Draft, assignment: Assignment) -> Draft:
    """With code's sections made anew from the contract, the requirements and what the draft now cites."""
    if assignment.outline.is_json or assignment.is_plan:
        return draft
    records, questions = {}, assignment.contract.open_questions
    if assignment.finalized and (found := assignment.finalized.requirements):
        assumptions, questions = _left_to_list(draft, assignment, assignment.finalized)
        title = "Recorded Assumptions" if draft.find("Recorded Assumptions", 2) else "Assumptions"
        records[title] = listed(_labelled(one.text, one.id, assignment) for one in assumptions)
        records["Out of Scope"] = listed(_with_sources(one, assignment) for one in found.non_goals)
    records["Open Questions"] = listed(_with_sources(one, assignment) for one in questions)
    if not assignment.finalized:
        references = _references(assignment, assignment.cited_in(draft.words_by("model", "person")))
        own = next((one.title for one in assignment.outline.headings if one.kind == "sources"), None)
        records |= {own: references or "No source was cited."} if own else {"References": references}
    elif (trace := draft.find("Trace", 2)) and draft.lines[trace.start].by == "code":
        records["Trace"] = _trace(assignment, draft)
    for title, text in records.items():
        draft = draft.with_record(title, text)
    return draft


def _left_to_list(draft: Draft, assignment: Assignment, finalized: Finalized) -> tuple[list[Assumption], list[str]]:
    """The assumptions and open questions that code lists, after those that the design cites.

    A writer who states the design's own assumptions has the last word on guesses, and the others stay in the
    requirements. What a person has settled, or must settle first, is always listed.
    """
    questions = assignment.contract.open_questions
    cited = {assignment.evidence[n - 1].ref for n in assignment.cited_in(draft.words_by("model", "person"))}
    left = [one for one in finalized.assumptions if one.id not in cited]
    if assignment.is_sketch or assignment.numbered or all(one.title != "Assumptions" for one in draft.own_sections):
        return left, questions
    settled = [one for one in left if any(answer.id in one.reason for answer in finalized.answers)]
    return settled, [one for one in questions if one.startswith(BLOCKING)]


def _opening(assignment: Assignment) -> str:
    """An answer that rests on nothing says so before anything else."""
    note = f"> {_SKETCH_NOTE}" if assignment.is_sketch else ""
    if assignment.finalized:
        kind = "Implementation Plan" if assignment.is_plan else "Sketch" if assignment.is_sketch else "Design"
        note = _IDS_NOTE if kind == "Design" else note
        title = assignment.finalized.title
        subject = title.removesuffix(" requirements").removeprefix("Requirements for ").rstrip(" :,-–—")
        return f"# {quoted(f'{kind}: {subject}', assignment.contract)}\n\n{note}".strip()
    if assignment.is_status and not any(source.source == "db" for source in assignment.evidence):
        unused = " Figures in the other evidence were not used, as a status needs the source db."
        return f"> Figures are unavailable: no database evidence was given.{unused if assignment.evidence else ''}"
    if not (assignment.evidence or assignment.is_design or assignment.contract.completeness):
        return "> No evidence was given, so this answer is unverified."
    return note


def _references(assignment: Assignment, numbers: list[int]) -> str:
    """The sources that were cited, and only those: an uncited one may hold a figure that must stay out."""
    entries, sources = [], [assignment.sources[number] for number in numbers]
    for source in sources:
        origin, words = ", ".join(filter(None, [source.ref, source.source])), " ".join(source.snippet.split())
        words = words if len(words) <= _LONGEST_QUOTE else words[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"
        entries.append(f"{source.cite} " + quoted(f"{origin}: “{words}”".removeprefix(": "), assignment.contract))
    if entries and assignment.contract.response_format == "hybrid":
        return (
            f"{listed(entries)}\n\n```json\n{json.dumps({'sources': {one.cite: one.source for one in sources}})}\n```"
        )
    return listed(entries)


def _labelled(text: str, ref: str, assignment: Assignment) -> str:
    """Cited at its end, and in each sentence with a figure, so that it passes a check made elsewhere too."""
    *first, last = (quoted(sentence, assignment.contract) for sentence in split_sentences(text) or [""])
    first = [with_citation(sentence, f"[{ref}]") if read_quantities(sentence) else sentence for sentence in first]
    return " ".join([*first, with_citation(last, f"[{ref}]")])


def _with_sources(text: str, assignment: Assignment) -> str:
    """Quoted words, each sentence citing the sources of its figures, so that they pass a check made elsewhere too."""
    said = []
    for sentence in split_sentences(text):
        giving = (
            next((one.cite for one in assignment.sources.values() if snippet_of(one.snippet).gives(figure)), "")
            for figure in read_quantities(sentence)
        )
        words, markers = quoted(sentence, assignment.contract), "".join(dict.fromkeys(giving))
        said.append(with_citation(words, markers) if markers else words)
    return " ".join(said)


def _trace(assignment: Assignment, draft: Draft) -> str:
    """A design that cites by number keeps the table that says what each number stands for."""
    places = {section.title: assignment.cited_in(section.text) for section in draft.own_sections}
    rows = [
        [
            f"[{number}] {assignment.evidence[number - 1].ref}",
            quoted(assignment.sources[number].snippet, assignment.contract),
            ", ".join(title for title, numbers in places.items() if number in numbers),
        ]
        for number in assignment.requirements
    ]
    return table(["Cited as", "Says", "Where"], rows)
