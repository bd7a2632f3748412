"""Works out, line by line, what a design must have written again."""

import re
from collections import Counter

from specbound.metrics.text.sentences import sentence_spans
from specbound.program.spec.diff import compare
from specbound.program.spec.staleness import Citations, Staleness, sections_of
from specbound.signatures.requirements import Finalized
from specbound.signatures.tasks import Spec
from specbound.signatures.written import Revision, StandingLine, Written


def revision_of(design: str, written: Written, old: Finalized, new: Finalized) -> Revision:
    """`design` is `written`'s document as a person left it, and was made for `old`."""
    changes = compare(old.items, new.items, ids_hold=True)
    staleness = Staleness(Spec(old, is_ours=True), new.items, changes)
    saved = {_unformatted(line) for line in written.draft.splitlines()}
    coded = {
        _unformatted(line)
        for start, end in written.provenance.rendered
        for line in written.draft[start:end].splitlines()
    }
    cited_now = {one.id: one.number for one in new.cited()}
    gone = {one.id for one in old.cited()} - cited_now.keys()
    lines: list[StandingLine] = []
    causes: set[str] = set()
    citations: Counter[str] = Counter()
    for title, section in sections_of(design).items():
        for place, text in enumerate(section.removesuffix("\n").split("\n") if section else []):
            words, form = text.strip(), _unformatted(text)
            is_heading, cited = words.startswith("# ") or (bool(title) and not place), staleness.citations.ids_in(words)
            # A line that a person has changed since may have been brought up to date by them.
            why = [] if is_heading else staleness.causes(words, cited if form in saved else cited & gone)
            by_code = bool(words) and form in coded
            if not (why and (by_code or (cited and cited <= gone and words.startswith(("- ", "* "))))):
                span = _stale_span(text, staleness) if why else None
                lines.append(
                    StandingLine(text=text, section=title, by_code=by_code, by_hand=form not in saved, stale=span)
                )
                causes.update(why)
                citations[title] += len(cited) * (not by_code)
    covering = max(citations, key=lambda title: (title == "Mechanisms", citations[title]), default="")
    return Revision(
        lines=lines,
        earlier=[
            f"{_named(change.id, cited_now)} said: {change.before}"
            if change.before
            else f"Now left out: {change.after}"
            for group in changes.groups().values()
            for change in group
            if change.id in causes
        ],
        changed=[number for id_, number in cited_now.items() if id_ in causes],
        ruled_under=written.contract if written.report.reviewed else None,
        added=_uncovered(design, old, new),
        add_after=max((n for n, line in enumerate(lines) if line.section == covering and line.text.strip()), default=0),
    )


def _unformatted(line: str) -> str:
    """What a Markdown formatter leaves alone: not the padding of tables, nor the signs for bullets and emphasis."""
    return re.sub(r"^\s*[-+]\s|[\s*_\\]|(?<=-)-+", "", line)


def _stale_span(line: str, staleness: Staleness) -> tuple[int, int]:
    """The line, without the sentences at either end that are there for other requirements."""
    start, end, found = 0, len(line), False
    for low, high in [] if line.lstrip().startswith("|") else sentence_spans(line):
        cited = staleness.citations.ids_in(line[low:high])
        if staleness.causes(line[low:high], cited):
            end, found = len(line), True
        elif cited and found:
            end = min(end, low)
        elif cited:
            start = high
    return (start, end) if found else (0, len(line))


def _named(id_: str, numbers: dict[str, int]) -> str:
    return f"[{numbers[id_]}]" if id_ in numbers else "A requirement that is now removed"


def _uncovered(design: str, old: Finalized, new: Finalized) -> list[int]:
    """The new requirements, but for any that a person has already designed for."""
    covered = {one.id for one in old.cited()} | Citations(Spec(new, is_ours=True)).ids_in(design)
    return [one.number for one in new.cited() if one.id not in covered]
