"""One pass of a review: the calls to the reviewer, and what code accepts of its answers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from specbound.metrics.gates.context import NOWHERE, GateFault, quoted
from specbound.metrics.review.formulas import formula_fault
from specbound.metrics.review.quotes import Quotable
from specbound.metrics.review.version import ONLY_DOUBTS, ReviewedVersion
from specbound.metrics.text.masking import mask
from specbound.metrics.text.spans import Span
from specbound.signatures.errors import BadReply, BudgetSpent, CutOff, PromptTooLong
from specbound.signatures.report import Skipped
from specbound.signatures.review import Doubt, ReviewedFault, Ruling
from specbound.signatures.waiting import in_turn

# The characters of the document, and of its sources, that one call is shown.
ROOM = 120_000
_UNCOVERED = "requirement-uncovered"
_MOST_SPLITS = 4


@dataclass
class ReviewOutcome:
    """The rulings of a pass. `unsettled` got none that code could accept, and `unread` says why text was not read."""

    upheld: list[GateFault] = field(default_factory=list)
    cleared: list[GateFault] = field(default_factory=list)
    unsettled: list[GateFault] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


class ReviewPass:
    """Has the reviewer rule on doubts and report faults, in one version of a document."""

    def __init__(self, reviewer: Callable[..., Any], version: ReviewedVersion) -> None:
        self._reviewer, self._version, self._context = reviewer, version, version.context

    def run(self, doubts: list[GateFault]) -> ReviewOutcome:
        if self._version.earlier == self._version.text and not doubts:
            return ReviewOutcome()
        outcomes = self._read((0, len(self._version.text)), doubts, 0)
        return outcomes[0] if len(outcomes) == 1 else _joined(outcomes)

    def _read(self, part: Span, doubts: list[GateFault], splits: int) -> list[ReviewOutcome]:
        """Review a part, in halves if it is too long for the model."""
        version, own = self._version, [one for one in doubts if one.span == NOWHERE or part[0] <= one.span[0] < part[1]]
        try:
            if version.is_excerpted or len(version.text_of(part)) <= ROOM or version.halves(part) == [part]:
                return [self._reviewed(part, own, ROOM >> splits)]
        except (BadReply, BudgetSpent) as error:
            splits += 1
            if not isinstance(error, PromptTooLong | CutOff) or splits > _MOST_SPLITS or version.is_excerpted:
                first, last = (version.text.count("\n", 0, at) + 1 for at in (part[0], max(part[0], part[1] - 1)))
                return [
                    ReviewOutcome(
                        unsettled=own, unread=[f"The reviewer did not read lines {first} to {last}: {error}."]
                    )
                ]
        reads = in_turn(partial(self._read, half, own, splits) for half in version.halves(part))
        return [outcome for outcomes in reads for outcome in outcomes]

    def _reviewed(self, part: Span, doubts: list[GateFault], room: int) -> ReviewOutcome:
        """Ask the reviewer, and once more for whatever code cannot accept of the first answer."""
        outcome, context = ReviewOutcome(), self._context
        inputs, unshown = self._version.inputs(part, doubts, room)
        if unshown:
            reason = f"{len(unshown)} sources that the text does not cite did not fit the review"
            outcome.skipped.append(
                Skipped(code="contradicted-claim", reason=f"{reason}, from {context.marker(unshown[0])}.")
            )
        if context.sources_of("requirement").keys() & unshown:
            outcome.unread.append("The requirements are too many for the reviewer to read at once.")
        try:
            answer = self._ask(inputs, doubts)
        except (PromptTooLong, CutOff):
            raise
        except BadReply as bad:
            scope = f"{inputs['scope']}\nYour last reply could not be used: {bad}.".strip()
            answer = self._ask(inputs | {"scope": scope}, doubts)
        again = self._ruled(doubts, answer.rulings, outcome)
        for reported in (one for one in answer.faults if context.runs(one.code)):
            again += self._reported(reported, outcome)
        try:
            rulings = self._ask(inputs | {"scope": ONLY_DOUBTS}, again).rulings if again else []
        except (BadReply, BudgetSpent):
            rulings = []
        outcome.unsettled = self._ruled(again, rulings, outcome)
        return outcome

    def _ask(self, inputs: dict[str, Any], doubts: list[GateFault]) -> Any:
        line_of = self._version.line_of
        numbered = [
            Doubt(number=number, code=one.code, concern=f"{one.message} {one.note}".strip(), words=line_of(one))
            for number, one in enumerate(doubts, 1)
        ]
        return self._reviewer(**mask(inputs | {"doubts": numbered}))

    def _ruled(self, doubts: list[GateFault], rulings: Sequence[Ruling], outcome: ReviewOutcome) -> list[GateFault]:
        """Record each ruling, and return the doubts that still need one. Of two on one doubt, the harsher holds."""
        by_number = {one.doubt: one for one in sorted(rulings, key=lambda one: one.verdict == "fault")}
        left = []
        for number, doubt in enumerate(doubts, 1):
            if (ruling := by_number.get(number)) is None:
                left.append(replace(doubt, note=doubt.note or "It got no ruling."))
                continue
            figure, reason = doubt.figure if ruling.verdict == "derived" else None, " ".join(ruling.reason.split())
            if figure and (why := formula_fault(ruling.working, figure, self._context)):
                left.append(replace(doubt, note=f"The working {quoted(ruling.working)} was refused: {why}."))
            elif ruling.verdict != "fault":
                outcome.cleared.append(doubt)
            elif doubt.quote is None:
                outcome.upheld.append(replace(doubt, severity="error", hint=f"{reason} {doubt.hint}"))
            elif doubt.span != NOWHERE or (doubt.code == _UNCOVERED and doubt.requirement):
                outcome.upheld.append(replace(doubt, note=""))
            elif span := self._version.place(ruling.quote):
                outcome.upheld.append(
                    replace(doubt, span=span, message=reason or doubt.message, quote=ruling.quote, note="")
                )
            else:
                left.append(replace(doubt, note="It needs a quote that is in the document."))
        return left

    def _reported(self, reported: ReviewedFault, outcome: ReviewOutcome) -> list[GateFault]:
        """Record a fault whose quote or requirement is there, and return any other, to be asked about."""
        context, is_absent, source = self._context, reported.code == _UNCOVERED, reported.source.strip(" []")
        id_ = next(
            (context.id_of(n) for n in context.sources_of("requirement") if source in (str(n), context.id_of(n))), None
        )
        span = NOWHERE if is_absent and id_ else self._version.place(reported.quote)
        if is_absent and span is None and Quotable(context.authors_words).find(reported.quote):
            span, id_ = NOWHERE, " ".join(reported.quote.split())[:80]
        why, quote = " ".join(reported.why.split()), "" if span == NOWHERE else reported.quote
        message = f"Nothing meets {id_}. {why}" if is_absent and id_ else why
        fault = GateFault(message, " ".join(reported.fix.split()), requirement=id_, code=reported.code, quote=quote)
        # A name is defined or it is not, however easy the fix.
        is_serious = reported.weight == "serious" or reported.code == "unknown-name"
        if span is None:
            return [replace(fault, note=f"Its quote {quoted(quote)} is not in the document.")] if is_serious else []
        is_known = any((one.span, one.requirement, one.code) == (span, id_, fault.code) for one in outcome.upheld)
        if not is_known and (span == NOWHERE or not context.is_rendered(span)):
            # An excerpt cannot show that something is absent from the document.
            is_error = is_serious and not (self._version.is_excerpted and span == NOWHERE)
            outcome.upheld.append(replace(fault, span=span, severity="error" if is_error else "warning"))
        return []


def _joined(outcomes: list[ReviewOutcome]) -> ReviewOutcome:
    """One outcome for all parts. Something is absent only if it is absent from every part."""

    def absent(faults: list[GateFault]) -> dict[tuple[str, str], GateFault]:
        return {(one.code, one.requirement or one.section or one.message): one for one in faults if one.span == NOWHERE}

    reason = f"It was reviewed in {len(outcomes)} parts, which were not compared with each other."
    whole = ReviewOutcome(skipped=[Skipped(code="self-contradiction", reason=reason)])
    for one in outcomes:
        whole.upheld += [fault for fault in one.upheld if fault.span != NOWHERE]
        whole.cleared += one.cleared
        whole.unsettled += [fault for fault in one.unsettled if fault not in whole.unsettled]
        whole.unread += one.unread
        whole.skipped += [skipped for skipped in one.skipped if skipped not in whole.skipped]
    everywhere = set.intersection(*(set(absent(one.upheld + one.unsettled)) for one in outcomes))
    anywhere = absent([fault for one in outcomes for fault in one.upheld])
    whole.upheld += [fault for key, fault in anywhere.items() if key in everywhere]
    return whole
