"""The first rung of repair: changes that code can make because they cannot change the meaning."""

import re

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.support import SUPPORTED, support
from specbound.metrics.text.words import content_stems
from specbound.program.writing.brief import Brief
from specbound.program.writing.draft import Draft, Parts
from specbound.program.writing.markdown import CITATION
from specbound.signatures.report import Finding

_LONGEST_GREETING_WORDS = 3
_END_OF_WORDS = re.compile(r"[.!?:;]?\s*\|?\s*\Z")


def fixed_by_code(brief: Brief, draft: Draft, findings: list[Finding]) -> Parts:
    """The parts, without a bare greeting, and with the citation of a figure that exactly one source gives."""
    parts = dict(draft.parts)
    edits: dict[tuple[int, int], tuple[int, str, str]] = {}
    for finding in findings:
        placed = draft.at(finding)
        if placed is None or placed.line.key is None or placed.line.key[0] != "section":
            continue
        body = placed.line.text
        start, end = _sentence_around(body, finding.start - placed.start)
        words = body[start:end]
        if finding.code == "greeting" and len(content_stems(words)) <= _LONGEST_GREETING_WORDS:
            edits[placed.start + start, end - start] = (start, str(placed.line.key[1]), "")
        elif finding.code == "uncited-number" and (number := _only_source(brief, words)):
            marked = _END_OF_WORDS.sub(lambda close, number=number: f" [{number}]{close[0]}", words, count=1)  # type: ignore[misc]
            edits[placed.start + start, end - start] = (start, str(placed.line.key[1]), marked)
    for (_, length), (start, title, words) in sorted(edits.items(), reverse=True):
        body = parts["section", title]
        parts["section", title] = (body[:start] + words + body[start + length :]).strip()
    return parts


def _sentence_around(body: str, position: int) -> tuple[int, int]:
    first = body.rfind("\n", 0, position) + 1
    line = body[first:].partition("\n")[0]
    spans = [(first + start, first + end) for start, end in sentence_spans(line)]
    return next(((start, end) for start, end in spans if start <= position < end), (first, first + len(line)))


def _only_source(brief: Brief, words: str) -> int | None:
    figures = read_quantities(CITATION.sub("", re.sub(r"^\s*\d+[.)] ", "", words)))
    giving = [
        number
        for number, passage in brief.passages.items()
        if figures and all(map(brief.sources[number].gives, figures)) and support(words, passage) >= SUPPORTED
    ]
    return giving[0] if len(giving) == 1 else None
