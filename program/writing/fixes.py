"""The first step of repair: changes that code can make because they cannot change the meaning."""

import re

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.snippets import snippet_of
from specbound.metrics.text.words import content_stems
from specbound.program.writing.assignment import Assignment
from specbound.program.writing.draft import Body, Draft
from specbound.program.writing.markdown import CITATION, with_citation
from specbound.program.writing.outline import Part
from specbound.signatures.report import Finding

_LONGEST_GREETING_WORDS = 3
_MOST_SOURCES = 3


def fixed_by_code(assignment: Assignment, draft: Draft, findings: list[Finding]) -> dict[Part, Body]:
    """The bodies, without a bare greeting, and with the citation of a figure whose source is plain."""
    edits: dict[Part, dict[tuple[int, int], str]] = {}
    for finding in findings:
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
    bodies = dict(draft.bodies)
    for part, changes in edits.items():
        text = bodies[part].text
        for (start, end), words in sorted(changes.items(), reverse=True):
            text = text[:start] + words + text[end:]
        bodies[part] = bodies[part]._replace(text=text.rstrip() if part.previous else text.strip())
    return bodies


def _sentence_around(body: str, position: int) -> tuple[int, int]:
    first = body.rfind("\n", 0, position) + 1
    line = body[first:].partition("\n")[0]
    spans = [(first + start, first + end) for start, end in sentence_spans(line)]
    return next(((start, end) for start, end in spans if start <= position < end), (first, first + len(line)))


def _sources_of_figures(assignment: Assignment, words: str) -> str:
    """The one source that gives them, or the few requirements that do. The gates then judge the sentence by those."""
    figures = read_quantities(CITATION.sub("", re.sub(r"^\s*\d+[.)] ", "", words)))
    shared = {
        number: len(content_stems(words) & content_stems(source.snippet))
        for number, source in assignment.sources.items()
        if figures and all(map(snippet_of(source.snippet).gives, figures))
    }
    giving = [number for number, count in shared.items() if count]
    if len(giving) > _MOST_SOURCES or (giving[1:] and not set(giving) <= set(assignment.requirements)):
        return ""
    return "".join(assignment.sources[n].cite for n in giving if shared[n] == max(shared.values()))
