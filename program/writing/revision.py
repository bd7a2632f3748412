"""The design that an update starts from: who wrote each of its lines, and what has changed since."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from specbound.metrics.document_types import DESIGN, SKETCH
from specbound.metrics.text.citations import markers
from specbound.metrics.text.masking import mask
from specbound.metrics.text.quantities import read_quantities
from specbound.metrics.text.spans import overlaps
from specbound.metrics.text.words import content_stems
from specbound.program.spec.design_text import sections_of
from specbound.program.spec.diff import compare
from specbound.program.spec.staleness import Staleness
from specbound.program.writing.design_inputs import background_of
from specbound.program.writing.draft import Author, Draft, Line, split_lines
from specbound.program.writing.markdown import unformatted
from specbound.signatures.changes import Diff
from specbound.signatures.contract import Contract
from specbound.signatures.report import Finding
from specbound.signatures.requirements import Finalized
from specbound.signatures.tasks import Spec
from specbound.signatures.written import Written

_OPENS_A_BLOCK = re.compile(r"\s*(?:\Z|[-*+] |\d+[.)] |[|#]|```)")
_DIGITS = re.compile(r"\d[\d.,]*")
_TABLE_RULE = re.compile(r"[\s|:-]*\|[\s|:-]*")
_BANS = ("non_goals", "locked_decisions", "forbidden_content")


class Revision:
    """A design to bring from the `old` requirements to the `new`. It is `saved`'s draft as a person left it, masked.

    `changes` says what is different, and `changed` cites the items concerned. `stale` holds the lines that may rest on
    those, and `deleted` the titles of the sections that a person has taken out. `to_edit` is what an editor must read
    to take in the changes: the whole `draft`, unless only figures have changed.
    """

    def __init__(self, design: str, saved: Written, old: Finalized, new: Finalized) -> None:
        diff = compare(old.items, new.items, ids_hold=True)
        staleness = Staleness(Spec(old, is_ours=True), new.items, diff)
        self.saved = saved
        self.changes = mask([*_of_items(diff, old), *_of_background(old, new)])
        self.changed = "".join(f" [{change.id}]" for change in (*diff.changed, *diff.added))
        self.deleted = set() if design == saved.draft else sections_of(saved.draft).keys() - sections_of(design).keys()
        self.stale, self._typed, self._outdated = set[Line](), set[Line](), dict[Line, str]()
        subject = _subject_of_figures(diff) if len(self.changes) == len(diff.changed) else None
        lines, near = [], []
        for text, block, author in _with_authors(design, saved):
            line, cited = Line(text, author or "person"), staleness.cited_in(block)
            if not text.startswith("# ") and staleness.causes(block, cited):
                if author == "code" and block.lstrip("-*+ ").startswith("AC-"):
                    continue  # The acceptance criteria in a design of the first release are not made anew.
                self.stale.add(line)
            if author is None:
                self._typed.add(line)
            if author != "code" and (lost := staleness.lost_in(text, cited)):
                self._outdated[line] = mask(lost)
            if subject is None or line in self.stale or _may_follow_from(subject, block):
                near.append(line)
            lines.append(line)
        self.draft = Draft(tuple(lines))
        self.to_edit = self.draft if near == lines else _without_bare_headings(near)
        # A sketch stays one, and so does a design, whichever model updates it.
        self.template = SKETCH if design.lstrip("\ufeff").startswith("# Sketch") else DESIGN
        # The designs of earlier releases cite by number. An index in a design that cites by id is no such sign.
        by_model = self.draft.words_by("model")
        self.cites_by_number = len([*markers(by_model)]) > len(re.findall(r"\[[A-Z]+-\d", by_model))

    def reviewed_text(self, contract: Contract) -> str | None:
        """The text that a reviewer has passed, unless this contract bans more than that one did."""
        saved = self.saved
        bans_more = any({*getattr(contract, name)} - {*getattr(saved.contract, name)} for name in _BANS)
        if bans_more or not (saved.report.reviewed and saved.document):
            return None
        return "".join(line.text for line in self.draft.lines if line not in self._typed and line not in self.stale)

    def left_stale(self, draft: Draft) -> Iterator[Finding]:
        """Each line that no edit touched, although it cites a changed requirement and holds what that has lost."""
        for number, (line, start) in enumerate(zip(draft.lines, draft.starts, strict=False), 1):
            if line in self._outdated:
                yield Finding(
                    code="stale-line",
                    message=self._outdated[line],
                    hint="Bring it into step with the requirement.",
                    start=start,
                    end=start + len(line.text.rstrip()),
                    line=number,
                    section=draft.title_at(start),
                )


def _subject_of_figures(diff: Diff) -> frozenset[str] | None:
    """The words of the changed items, if only their figures differ."""
    pairs = [(change.before or "", change.after or "") for change in diff.changed]
    if diff.added or diff.removed or any(_DIGITS.sub("", old) != _DIGITS.sub("", new) for old, new in pairs):
        return None
    return content_stems(" ".join(new for _, new in pairs))


def _may_follow_from(subject: frozenset[str], line: str) -> bool:
    """Any figure may have been worked out from another. Headings stay, to say where each line stands."""
    words = re.sub(r"\[[^\[\]]*\]|\A\s*\d+[.)] ", "", line)
    has_figure = _DIGITS.search(words) or read_quantities(words)
    return line.startswith("#") or bool(has_figure or subject & content_stems(words))


def _without_bare_headings(excerpt: list[Line]) -> Draft:
    """They would read as sections that are empty."""
    own = [line for line in excerpt if line.text.strip() and line.by != "code"]
    bare = {
        line
        for line, following in zip_longest(own, own[1:])
        if line.text.startswith("## ") and (following is None or following.text.startswith("## "))
    }
    return Draft(tuple(line for line in excerpt if line not in bare))


def _of_items(diff: Diff, old: Finalized) -> Iterator[str]:
    """Each change to an item, in words. A new priority changes nothing in a design."""
    for change in diff.changed:
        kind = next((f" It is now of the kind {one.after}." for one in change.details if one.what == "kind"), "")
        if change.before != change.after or kind:
            yield f'{change.id} said "{change.before}" and now says "{change.after}"{kind}'
    for change in diff.added:
        what = "This must now not be built" if change.kind == "non_goal" else f"{change.id} is new"
        yield f'{what}: "{change.after}"'
    for change in diff.removed:
        if change.kind == "non_goal":
            yield f'This is no longer ruled out: "{change.before}"'
        else:
            yield f'{change.id} (number {old.citations[change.id]}) is no longer wanted: "{change.before}"'


def _of_background(old: Finalized, new: Finalized) -> Iterator[str]:
    """Each new answer, and each change to the background and assumptions, in words."""
    given = {(one.id, one.answer) for one in old.answers}
    for one in new.answers:
        if (one.id, one.answer) not in given:
            yield f'"{one.question}" is answered: "{one.answer}"'
    before, after = ({one.snippet: one.ref or "" for one in background_of(finalized)} for finalized in (old, new))
    yield from (f'This no longer holds: "{text}"' for text in before if text not in after)
    for text, ref in after.items():
        if text not in before:
            yield f'This now holds: "{text}"' + (f" [{ref}]" if ref.startswith("AS-") else "")


def _with_authors(design: str, saved: Written) -> Iterator[tuple[str, str, Author | None]]:
    """Each line, its block, and who wrote it if it is in the saved draft. A formatter may have wrapped it since."""
    spans: dict[Author, list[tuple[int, int]]] = {"code": saved.provenance.rendered, "person": saved.provenance.by_hand}
    authors, start = dict[str, Author](), 0
    for line, block in _with_blocks(saved.draft):
        span, start = (start, start + len(line) - 1), start + len(line)
        by: Author = next((by for by, own in spans.items() if any(overlaps(span, one) for one in own)), "model")
        authors |= {unformatted(line): by, unformatted(block): by}
    last = None
    for line, block in _with_blocks(design):
        if not _TABLE_RULE.fullmatch(line):
            last = authors.get(unformatted(line)) or authors.get(unformatted(block)) if unformatted(line) else "model"
        yield line, block, last


def _with_blocks(text: str) -> list[tuple[str, str]]:
    """Each line, with the whole paragraph, list item or row that it is a part of."""
    blocks: list[list[str]] = []
    for line in split_lines(text):
        if not blocks or _OPENS_A_BLOCK.match(line) or not blocks[-1][0].strip() or blocks[-1][0].startswith("#"):
            blocks.append([])
        blocks[-1].append(line)
    return [(line, "".join(block)) for block in blocks for line in block]
