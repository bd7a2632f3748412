"""The first step of repair: changes that code can make because they cannot change the meaning."""

import re
from collections.abc import Sequence

from specbound.metrics.text.citations import without_markers
from specbound.metrics.text.comparison import is_about
from specbound.metrics.text.quantities import Figure, read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.snippets import snippet_of
from specbound.metrics.text.spans import replaced
from specbound.metrics.text.words import content_stems
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Draft, Line
from specbound.program.writing.markdown import with_citation
from specbound.program.writing.sketch import COMPONENTS
from specbound.program.writing.task_plan import without_idle_tasks
from specbound.signatures.report import Finding, Report

_LONGEST_GREETING_WORDS = 2
_MOST_SOURCES = 3


def fixed_by_code(assignment: Assignment, draft: Draft, report: Report) -> Draft:
    """The draft without a bare greeting, and with a bare figure cited or else marked as a proposal.

    A sketch loses a line that is at fault, as all that was asked for stands under its components.
    """
    if assignment.is_plan:
        return draft if report.reviewed else without_idle_tasks(assignment, draft)
    edits: dict[int, dict[tuple[int, int], str]] = {}
    for finding in report.errors:
        if not (line := draft.at(finding)) or line.by != "model":
            continue
        index = draft.index_at(finding.start)
        start, end = _sentence_around(line.text, finding.start - draft.starts[index])
        words = line.text[start:end]
        if assignment.is_sketch and draft.title_at(finding.start) != COMPONENTS and not line.text.startswith("#"):
            edits[index] = {(0, len(line.text)): ""}
        elif finding.code == "greeting" and len(words.split()) <= _LONGEST_GREETING_WORDS:
            edits.setdefault(index, {})[start, len(line.text) - len(line.text[end:].lstrip(" "))] = ""
        elif finding.code == "unknown-citation" and not assignment.sources:
            edits.setdefault(index, {})[start, end] = without_markers(words)
        elif report.reviewed and assignment.is_design:
            continue
        elif finding.code == "uncited-number" and (marker := _sources_of_figures(assignment, words)):
            edits.setdefault(index, {})[start, end] = with_citation(words, marker)
        elif not report.reviewed and _may_be_proposed(
            assignment, finding, draft.text[finding.start : finding.end], line.text
        ):
            edits.setdefault(index, {}).setdefault((start, end), with_citation(words, "(proposed)"))
    for index, changes in sorted(edits.items(), reverse=True):
        text = replaced(draft.lines[index].text, sorted(changes.items()))
        draft = draft.spliced(index, index + 1, [Line(text)] if text.strip() else [])
    return draft


def _may_be_proposed(assignment: Assignment, finding: Finding, words: str, around: str) -> bool:
    """Only a framework may propose a figure, and code never lets one stand as an open question's answer."""
    if is_about(content_stems(around), assignment.contract.open_questions):
        return False
    figures = read_quantities(words) if finding.code in ("uncited-number", "forbidden-content") else []
    is_given = any(snippet_of(one.snippet).gives(figure) for one in assignment.sources.values() for figure in figures)
    return bool(figures) and not is_given and assignment.contract.completeness


def _sentence_around(line: str, position: int) -> tuple[int, int]:
    line = line.rstrip()
    return next(((start, end) for start, end in sentence_spans(line) if start <= position < end), (0, len(line)))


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
