"""The design that an update starts from, and what a reviewer need not read of it again."""

import re
from collections.abc import Iterator
from itertools import zip_longest

from specbound.metrics.document_types import DESIGN, SKETCH
from specbound.metrics.text.citations import markers
from specbound.metrics.text.masking import mask
from specbound.program.writing.draft import Draft, Line
from specbound.signatures.contract import Contract
from specbound.signatures.report import Finding
from specbound.signatures.written import Revision

_BANS = ("non_goals", "locked_decisions", "forbidden_content")


class EarlierDesign:
    """`stale` holds the lines that may rest on what has changed, and `concerned` cites the sources that did.

    `in_question` is what an editor must read to take in the changes: all of it, unless only figures have changed.
    """

    def __init__(self, revision: Revision) -> None:
        self._ruled_under, self.changes = revision.ruled_under, mask(revision.changes)
        self.warnings = revision.warnings
        self.concerned = "".join(f" [{id_}]" for id_ in revision.changed)
        self.deleted = {*revision.deleted}
        texts = mask([one.text for one in revision.lines])
        self._known = {Line(text, one.by): one for text, one in zip(texts, revision.lines, strict=True)}
        self.draft = Draft(tuple(self._known))
        self.stale = {line for line, one in self._known.items() if one.is_stale}
        near = Draft(tuple(line for line, one in self._known.items() if not one.is_apart))
        self.in_question = near if near.lines == self.draft.lines else _without_bare_headings(near)

    @property
    def cites_by_number(self) -> bool:
        """As the designs of earlier releases do. An index in a design that cites by id is no such sign."""
        text = self.draft.words_by("model")
        return len([*markers(text)]) > len(re.findall(r"\[[A-Z]+-\d", text))

    @property
    def template(self) -> str:
        """A sketch stays one, and so does a design, whichever model updates it."""
        return SKETCH if self.draft.text.lstrip("\ufeff").startswith("# Sketch") else DESIGN

    def reviewed_text(self, terms: Contract) -> str | None:
        """The text that a reviewer has passed under the same rules."""
        earlier = self._ruled_under
        if earlier is None or any({*getattr(terms, name)} - {*getattr(earlier, name)} for name in _BANS):
            return None
        return "".join(line.text for line, one in self._known.items() if not (one.is_new or one.is_stale))

    def left_stale(self, draft: Draft) -> Iterator[Finding]:
        """Each line that no edit touched, although it cites a changed requirement and holds what that has lost."""
        for number, line in enumerate(draft.lines):
            if line in self._known and (lost := self._known[line].lost):
                start = draft.starts[number]
                yield Finding(
                    code="stale-line",
                    message=lost,
                    hint="Bring it into step with the requirement.",
                    start=start,
                    end=start + len(line.text.rstrip()),
                    line=number + 1,
                    section=draft.title_at(start),
                )


def _without_bare_headings(excerpt: Draft) -> Draft:
    """They would read as sections that are empty."""
    own = [line for line in excerpt.lines if line.text.strip() and line.by != "code"]
    bare = {
        line
        for line, following in zip_longest(own, own[1:])
        if line.text.startswith("## ") and (following is None or following.text.startswith("## "))
    }
    return Draft(tuple(line for line in excerpt.lines if line not in bare))
