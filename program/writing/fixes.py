"""The first step of repair: changes that code can make because they cannot change the meaning."""

import re
from collections.abc import Sequence

from specbound.metrics.text.citations import cited, with_markers_as, without_markers
from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.snippets import snippet_of
from specbound.metrics.text.words import content_stems
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Body, Draft
from specbound.program.writing.markdown import with_citation
from specbound.program.writing.outline import Part
from specbound.signatures.report import Finding, Report

_LONGEST_GREETING_WORDS = 3
_MOST_SOURCES = 3


def fixed_by_code(assignment: Assignment, draft: Draft, report: Report) -> dict[Part, Body]:
    """The bodies, without a bare greeting, and with a bare figure cited or else marked as a proposal."""
    edits: dict[Part, dict[tuple[int, int], str]] = {}
    for finding in report.errors:
        placed = draft.at(finding)
        part = placed.piece.part if placed else None
        if not (placed and part in draft.bodies and part) or part.heading.form in ("json", "tasks"):
            continue
        start, end = _sentence_around(placed.piece.text, finding.start - placed.start)
        words = placed.piece.text[start:end]
        if finding.code == "greeting" and len(content_stems(words)) <= _LONGEST_GREETING_WORDS:
            edits.setdefault(part, {})[start, end] = ""
        elif finding.code == "uncited-number" and (marker := _sources_of_figures(assignment, words)):
            edits.setdefault(part, {})[start, end] = with_citation(words, marker)
        elif not report.reviewed and _may_be_proposed(
            assignment, finding, draft.text[finding.start : finding.end], placed.piece.text
        ):
            edits.setdefault(part, {}).setdefault((start, end), with_citation(words, "(proposed)"))
    bodies = dict(draft.bodies)
    for part, changes in edits.items():
        text = bodies[part].text
        for (start, end), words in sorted(changes.items(), reverse=True):
            text = text[:start] + words + text[end:]
        bodies[part] = bodies[part]._replace(text=text.rstrip() if part.previous else text.strip())
    return bodies


def rightly_cited(assignment: Assignment, sentences: list[str], *, is_optional: bool) -> list[str]:
    """A small model miscounts its sources, so a sentence that is plainly from another gets that one's number.

    It also fills an optional section from a source that has nothing for it. Such a section is left empty.
    """
    mended, is_borne_out = [], not is_optional
    for sentence in sentences:
        own = content_stems(sentence)
        shared = {number: len(own & content_stems(source.snippet)) for number, source in assignment.sources.items()}
        best, theirs = max(shared, key=shared.__getitem__), max((shared.get(n, 0) for n in cited(sentence)), default=0)
        is_wrong = shared[best] > 2 * theirs + 1
        mended.append(with_markers_as(sentence, assignment.sources[best].cite.format) if is_wrong else sentence)
        is_borne_out = is_borne_out or is_wrong or theirs > 0
    return mended if is_borne_out else []


def _may_be_proposed(assignment: Assignment, finding: Finding, words: str, around: str) -> bool:
    """Only a framework may propose a figure, and code never lets one stand as an open question's answer."""
    asked = map(content_stems, assignment.contract.open_questions)
    if any(2 * len(stems & content_stems(around)) >= len(stems) for stems in asked):
        return False
    figures = read_quantities(words) if finding.code in ("uncited-number", "forbidden-content") else []
    is_given = any(snippet_of(one.snippet).gives(figure) for one in assignment.sources.values() for figure in figures)
    return bool(figures) and not is_given and assignment.contract.completeness


def _sentence_around(body: str, position: int) -> tuple[int, int]:
    first = body.rfind("\n", 0, position) + 1
    line = body[first:].partition("\n")[0]
    spans = [(first + start, first + end) for start, end in sentence_spans(line)]
    return next(((start, end) for start, end in spans if start <= position < end), (first, first + len(line)))


def _sources_of_figures(assignment: Assignment, words: str) -> str:
    """A source that gives them all, or else one for each. The gates then judge the sentence by those."""
    figures = read_quantities(without_markers(re.sub(r"^\s*\d+[.)] ", "", words)))
    numbers = _giving(assignment, words, figures) if figures else []
    if not numbers and all(apart := [_giving(assignment, words, [figure]) for figure in figures]):
        numbers = sorted({number for own in apart for number in own})
    return "".join(assignment.sources[number].cite for number in numbers)


def _giving(assignment: Assignment, words: str, figures: Sequence[Figure]) -> list[int]:
    """The one source that gives the figures, or the nearest of the few requirements that do."""
    shared = {
        number: len(content_stems(words) & content_stems(source.snippet))
        for number, source in assignment.sources.items()
        if all(map(snippet_of(source.snippet).gives, figures))
    }
    giving = [number for number, count in shared.items() if count]
    if len(giving) > _MOST_SOURCES or (giving[1:] and not set(giving) <= set(assignment.requirements)):
        return []
    return [number for number in giving if shared[number] == max(shared.values())]
