"""The review of one document, through its repairs."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from specbound.metrics.gates.context import CheckContext, GateFault
from specbound.metrics.review.review_pass import OBJECTION, PendingFault, ReviewOutcome, ReviewPass
from specbound.signatures.report import Finding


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
        self._ask_model, self._text, self._is_excerpted = reviewer, reviewed_text, reviewed_text is not None
        self._cleared: set[tuple[str, str, str]] = set()
        self._raised: set[tuple[str, str, str]] = set()
        self._warned = [
            PendingFault(one.code, GateFault(one.message, one.hint, severity="warning"), words)
            for words, one in (warnings or {}).items()
        ]
        self._open = [
            PendingFault(OBJECTION, GateFault(f"It does not answer this objection: {text}", "", requirement=id_))
            for id_, text in (objections or {}).items()
        ]

    @property
    def unanswered(self) -> set[str]:
        """The objections that the reviewer has not found to be met."""
        return {point.fault.requirement or "" for point in self._open if point.code == OBJECTION}

    def of(self, context: CheckContext, doubts: Sequence[tuple[str, GateFault]]) -> ReviewOutcome:
        """Review a version. No doubt is raised on words that were cleared or reviewed before."""
        review_pass = ReviewPass(self._ask_model, context, self._text, self._is_excerpted)

        def key(point: PendingFault) -> tuple[str, str, str]:
            return point.code, point.fault.message, review_pass.line_of(point)

        points = [point for point in (PendingFault(*doubt) for doubt in doubts) if key(point) not in self._cleared]
        if self._is_excerpted:
            points = [
                one
                for one in points
                if one.fault.span == (0, 0) or review_pass.is_changed(one.fault.span) or key(one) in self._raised
            ]
            self._raised.update(map(key, points))
        outcome = review_pass.run([*points, *map(review_pass.placed_again, self._open)])
        # A minor fault that got no ruling still stands, and fails nothing.
        minor = [one for one in outcome.unsettled if one.quote is not None and one.fault.severity == "warning"]
        outcome.upheld += minor
        outcome.unsettled = [one for one in outcome.unsettled if one not in minor]
        if not outcome.unread:
            self._text = context.document.text
            self._cleared.update(key(point) for point in outcome.cleared if point.fault.span != (0, 0))
            left = (*outcome.upheld, *outcome.unsettled)
            self._open = [one for one in left if one.quote is not None or one.code == OBJECTION]
        placed = (one for one in map(review_pass.placed_again, self._warned) if one.fault.span != (0, 0))
        known = {(one.code, one.fault.span) for one in outcome.upheld}
        outcome.upheld += [one for one in placed if (one.code, one.fault.span) not in known]
        outcome.upheld = [point for point in outcome.upheld if point.code != OBJECTION]
        outcome.unsettled = [point for point in outcome.unsettled if point.code != OBJECTION]
        return outcome
