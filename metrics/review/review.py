"""The review of one document, through its repairs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from specbound.metrics.gates.context import NOWHERE, CheckContext, GateFault
from specbound.metrics.review.review_pass import ReviewPass
from specbound.metrics.review.version import ReviewedVersion
from specbound.signatures.report import Finding, Skipped

_OBJECTION = "objection-open"


class Review:
    """The first pass reads a whole document. A later one checks only the faults named and the text changed.

    `reviewer` takes the inputs of `ReviewDocument`, with secrets masked. `reviewed_text` is an earlier
    version, and only the lines that differ from it are shown. Its `warnings`, by their words, last as long as those
    do. `objections` are a critic's, by id.
    """

    def __init__(
        self,
        reviewer: Callable[..., Any],
        *,
        reviewed_text: str | None = None,
        warnings: Mapping[str, Finding] | None = None,
        objections: Mapping[str, str] | None = None,
    ) -> None:
        self._reviewer, self._text, self._is_excerpted = reviewer, reviewed_text, reviewed_text is not None
        self._cleared: set[tuple[str, str, str]] = set()
        self._raised: set[tuple[str, str, str]] = set()
        self._warned = [
            GateFault(one.message, one.hint, severity="warning", code=one.code, quote=words)
            for words, one in (warnings or {}).items()
        ]
        self._open = [
            GateFault(f"It does not answer this objection: {text}", "", requirement=id_, code=_OBJECTION)
            for id_, text in (objections or {}).items()
        ]

    @property
    def unanswered(self) -> set[str]:
        """The objections that the reviewer has not found to be met."""
        return {one.requirement or "" for one in self._open if one.code == _OBJECTION}

    def of(self, context: CheckContext, doubts: list[GateFault]) -> tuple[list[GateFault], list[Skipped], bool]:
        """The faults that stand in a version, what was skipped, and whether the reviewer read it all.

        No doubt is raised on words that were cleared or reviewed before. What stays unsettled is `context.unjudged`.
        """
        version = ReviewedVersion(context, self._text, self._is_excerpted)

        def key(fault: GateFault) -> tuple[str, str, str]:
            return fault.code, fault.message, version.line_of(fault)

        def placed(faults: list[GateFault]) -> list[GateFault]:
            return [replace(one, span=version.place(one.quote or "") or NOWHERE) for one in faults]

        doubts = [one for one in doubts if key(one) not in self._cleared]
        if self._is_excerpted:
            doubts = [
                one for one in doubts if one.span == NOWHERE or version.is_changed(one.span) or key(one) in self._raised
            ]
            self._raised.update(map(key, doubts))
        outcome = ReviewPass(self._reviewer, version).run([*doubts, *placed(self._open)])
        # A minor fault that got no ruling still stands, and fails nothing.
        upheld = outcome.upheld + [
            one for one in outcome.unsettled if one.quote is not None and one.severity == "warning"
        ]
        unsettled = [one for one in outcome.unsettled if one not in upheld]
        context.unjudged += [("The document", reason) for reason in outcome.unread]
        if not outcome.unread:
            self._text = version.text
            self._cleared.update(key(one) for one in outcome.cleared if one.span != NOWHERE)
            self._open = [one for one in (*upheld, *unsettled) if one.quote is not None or one.code == _OBJECTION]
            context.unjudged += [(one.code, f"{one.message} {one.note}") for one in unsettled if one.code != _OBJECTION]
        known = {(one.code, one.span) for one in upheld}
        warned = [one for one in placed(self._warned) if one.span != NOWHERE and (one.code, one.span) not in known]
        faults = [*upheld, *warned, *(one for one in unsettled if one.quote is None)]
        return [one for one in faults if one.code != _OBJECTION], outcome.skipped, not outcome.unread
