"""The sections that code writes from the record, so that no model can make them up."""

import json
import re
from collections.abc import Sequence

from specbound.metrics.fidelity import new_figures
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import Line, Section
from specbound.program.writing.markdown import cited, listed, quoted, table
from specbound.signatures.requirements import Finalized

_LONGEST_QUOTE = 300


def citing(sections: Sequence[Section]) -> dict[int, list[str]]:
    """For each evidence number, where the body cites it: a section, or a component inside one."""
    places: dict[int, list[str]] = {}
    for section in sections:
        where = section.title
        for line in section.lines:
            if line.key and line.key[0] != "section" and line.text.startswith("#"):
                where = f"{section.title}: {line.text.lstrip('# ').strip()}"
            for number in () if line.by_code or section.by_code else cited(line.text):
                places.setdefault(number, []).append(where)
    return {number: list(dict.fromkeys(titles)) for number, titles in sorted(places.items())}


def references(brief: Brief, numbers: Sequence[int], *, with_data: bool = False) -> list[Line]:
    """The sources that were cited, and only those: an uncited one may hold a figure that must stay out."""
    known = [number for number in numbers if number in brief.passages]
    entries = []
    for number in known:
        source, passage = brief.evidence[number - 1], brief.passages[number]
        origin = ", ".join(filter(None, [source.ref, source.source]))
        words = passage if len(passage) <= _LONGEST_QUOTE else passage[:_LONGEST_QUOTE].rpartition(" ")[0] + " …"
        entries.append(f"[{number}] " + quoted(f"{origin}: “{words}”" if origin else f"“{words}”", brief.contract))
    lines = [Line(listed(entries), by_code=True)] if entries else []
    if with_data and known:
        kinds = {f"[{number}]": brief.evidence[number - 1].source for number in known}
        lines.append(Line(f"\n```json\n{json.dumps({'sources': kinds})}\n```", by_code=True))
    return lines


def caveat(brief: Brief, is_design: bool) -> list[Section]:
    """An answer that rests on nothing says so before anything else."""
    if brief.is_status and not any(source.source == "db" for source in brief.evidence):
        note = "Figures are unavailable: no database evidence was given."
        if brief.evidence:
            note += " Figures in the other evidence were not used, as a status needs the source db."
    elif not brief.evidence and not is_design and not brief.contract.completeness:
        note = "No evidence was given, so this answer is unverified."
    else:
        return []
    return [Section("", [Line(f"> {note}")], by_code=True)]


def with_sources(text: str, brief: Brief) -> str:
    """Quoted words, each sentence citing the evidence for its figures, so that they pass a check made elsewhere too."""
    said = []
    for start, end in sentence_spans(text):
        words = quoted(text[start:end], brief.contract)
        giving = (brief.source_of(figure, words) for figure in read_quantities(text[start:end]))
        markers = "".join(f"[{number}]" for number in dict.fromkeys(giving) if number)
        said.append(re.sub(r"[.!?]?\Z", rf" {markers}\g<0>", words, count=1) if markers else words)
    return " ".join(said)


def carried_through(brief: Brief) -> dict[str, list[str]]:
    """What the document repeats from the requirements and the contract, by heading."""
    questions, found = brief.contract.open_questions, brief.finalized and brief.finalized.requirements
    if not found:
        return {"Open Questions": questions}
    return {
        "Acceptance Criteria": [
            f"{one.id}{f' ({one.requirement})' if one.requirement else ''}: {one.description}"
            for one in found.acceptance_criteria
        ],
        "Out of Scope": found.non_goals,
        "Recorded Assumptions": found.assumptions,
        "Open Questions": questions,
    }


def _named(ref: str | None) -> str:
    """An id as it is, and a pointer such as `constraints[0]` as the kind of thing that it points at."""
    field = (ref or "").partition("[")[0]
    return {"dependencies": "Dependency", "constraints": "Constraint"}.get(field, field)


def trace_table(brief: Brief, finalized: Finalized, body: Sequence[Section]) -> Section:
    places = citing(body)
    words: dict[str, list[str]] = {}
    for statement in finalized.statements:
        for item in statement.used_by:
            words.setdefault(item, []).append(statement.text)
    rows = []
    for number, source in enumerate(brief.evidence, 1):
        said = " ".join(words.get(source.ref or "", []))
        said = with_sources(said, brief) if new_figures(said, source.snippet) else quoted(said, brief.contract)
        item = f"[{number}] {quoted(f'{_named(source.ref)}: {source.snippet}', brief.contract)}"
        where = "; ".join(places.get(number, ["not cited"]))
        rows.append((None, [f"“{said}”" if said else "given with the request", item, where]))
    return Section("Trace", table(["Source words", "Requirement", "Section"], rows), by_code=True)
