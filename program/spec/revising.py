"""Works out what has changed since a design was written, and who wrote each of its lines."""

import re
from collections.abc import Iterator
from itertools import accumulate

from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.words import content_stems
from specbound.program.spec.diff import compare
from specbound.program.spec.staleness import Staleness, sections_of
from specbound.program.writing.design_inputs import background_of
from specbound.program.writing.draft import split_lines
from specbound.program.writing.draft_check import minor_faults
from specbound.program.writing.markdown import unformatted
from specbound.signatures.changes import Diff
from specbound.signatures.requirements import Finalized
from specbound.signatures.tasks import Spec
from specbound.signatures.written import Author, EarlierLine, Revision, Written

_OPENS_A_BLOCK = re.compile(r"\s*(?:\Z|[-*+] |\d+[.)] |[|#]|```)")
_DIGITS = re.compile(r"\d[\d.,]*")
_RULE = re.compile(r"[\s|:-]*\|[\s|:-]*")


def revision_of(design: str, written: Written, old: Finalized, new: Finalized) -> Revision:
    """`design` is `written`'s draft as a person left it, and was made for `old`."""
    changes = compare(old.items, new.items, ids_hold=True)
    staleness = Staleness(Spec(old, is_ours=True), new.items, changes)
    told = [*_of_items(changes, old), *_of_background(old, new)]
    subject = _subject_of_figures(changes) if len(told) == len(changes.changed) else None
    lines = []
    for text, block, saved_by in _with_authors(design, written):
        cited = staleness.citations.ids_in(block) if text.strip() else set()
        is_stale = not text.startswith("# ") and bool(staleness.causes(block, cited))
        # The acceptance criteria in a design of the first release are not made anew.
        if not (is_stale and saved_by == "code" and block.lstrip("-*+ ").startswith("AC-")):
            by = saved_by or "person"
            lost = staleness.lost_in(text, cited) if by != "code" else ""
            is_apart = subject is not None and not (is_stale or _may_follow_from(subject, block))
            marks = {"is_new": not saved_by, "is_stale": is_stale, "is_apart": is_apart}
            lines.append(EarlierLine(text=text, by=by, lost=lost, **marks))
    return Revision(
        lines=lines,
        changes=told,
        changed=[change.id for change in (*changes.changed, *changes.added)],
        deleted=sorted(sections_of(written.draft).keys() - sections_of(design).keys()),
        ruled_under=written.contract if written.report.reviewed and written.document else None,
        warnings={written.draft[one.start : one.end]: one for one in minor_faults(written.report) if one.end},
    )


def _subject_of_figures(changes: Diff) -> frozenset[str] | None:
    """The words of the changed items, if only their figures differ."""
    pairs = [(change.before or "", change.after or "") for change in changes.changed]
    if changes.added or changes.removed or any(_DIGITS.sub("", old) != _DIGITS.sub("", new) for old, new in pairs):
        return None
    return content_stems(" ".join(new for _, new in pairs))


def _may_follow_from(subject: frozenset[str], line: str) -> bool:
    """Any figure may have been worked out from another. Headings stay, to say where each line stands."""
    words = re.sub(r"\[[^\[\]]*\]|\A\s*\d+[.)] ", "", line)
    has_figure = _DIGITS.search(words) or read_quantities(words)
    return line.startswith("#") or bool(has_figure or subject & content_stems(words))


def _of_items(changes: Diff, old: Finalized) -> Iterator[str]:
    """A new priority changes nothing in a design."""
    numbers = {one.id: one.number for one in old.cited()}
    for change in changes.changed:
        kind = next((f" It is now of the kind {one.after}." for one in change.details if one.what == "kind"), "")
        if change.before != change.after or kind:
            yield f'{change.id} said "{change.before}" and now says "{change.after}"{kind}'
    for change in changes.added:
        what = "This must now not be built" if change.kind == "non_goal" else f"{change.id} is new"
        yield f'{what}: "{change.after}"'
    for change in changes.removed:
        if change.id in numbers:
            yield f'{change.id} (number {numbers[change.id]}) is no longer wanted: "{change.before}"'
        else:
            yield f'This is no longer ruled out: "{change.before}"'


def _of_background(old: Finalized, new: Finalized) -> Iterator[str]:
    given = {(one.id, one.answer) for one in old.answers}
    yield from (
        f'"{one.question}" is answered: "{one.answer}"' for one in new.answers if (one.id, one.answer) not in given
    )
    before, after = ([one.snippet for one in background_of(finalized)] for finalized in (old, new))
    yield from (f'This no longer holds: "{text}"' for text in before if text not in after)
    ids = {one.snippet: f" [{one.ref}]" for one in background_of(new) if (one.ref or "").startswith("AS-")}
    yield from (f'This now holds: "{text}"{ids.get(text, "")}' for text in after if text not in before)


def _with_authors(design: str, written: Written) -> Iterator[tuple[str, str, Author | None]]:
    """Each line, its block, and who wrote it if it is in the saved draft. A formatter may have wrapped it since."""
    spans: dict[Author, list[tuple[int, int]]] = {
        "code": written.provenance.rendered,
        "person": written.provenance.by_hand,
    }
    saved, authors = split_lines(written.draft), dict[str, Author]()
    for line, start, block in zip(saved, accumulate(map(len, saved), initial=0), _blocks(saved), strict=False):
        within = (
            by for by, own in spans.items() if any(low < start + len(line) - 1 and start < high for low, high in own)
        )
        by: Author = next(within, "model")
        authors |= {unformatted(line): by, unformatted(block): by}
    lines, last = split_lines(design), None
    for line, block in zip(lines, _blocks(lines), strict=True):
        if not _RULE.fullmatch(line):
            last = authors.get(unformatted(line)) or authors.get(unformatted(block)) if unformatted(line) else "model"
        yield line, block, last


def _blocks(lines: list[str]) -> list[str]:
    """For each line, the whole paragraph, list item or row that it is a part of."""
    blocks: list[list[str]] = []
    for line in lines:
        if not blocks or _OPENS_A_BLOCK.match(line) or not blocks[-1][0].strip() or blocks[-1][0].startswith("#"):
            blocks.append([])
        blocks[-1].append(line)
    return ["".join(block) for block in blocks for _ in block]
