"""One pass of a review: the calls to the reviewer, and what code accepts of its answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from functools import cached_property, partial
from itertools import accumulate
from typing import Any, NamedTuple

from specbound.metrics.gates.context import CheckContext, GateFault, quoted
from specbound.metrics.review.formulas import formula_fault
from specbound.metrics.review.inputs import halves, sources_for, sources_of, terms_of, text_of
from specbound.metrics.review.quotes import Quotable
from specbound.metrics.text.masking import mask
from specbound.metrics.text.plain_text import without_embedded_files
from specbound.metrics.text.sentences import sentence_spans
from specbound.metrics.text.spans import Span, overlaps
from specbound.signatures.errors import BadReply, BudgetSpent, CutOff, PromptTooLong
from specbound.signatures.report import Skipped
from specbound.signatures.review import Doubt, ReviewedFault, Ruling
from specbound.signatures.waiting import in_turn

# The characters of the document, and of its sources, that one call is shown.
ROOM = 120_000
OBJECTION = "objection-open"
_UNCOVERED = "requirement-uncovered"
_MOST_SPLITS, _LONGEST_WORDS, _NOWHERE = 4, 400, (0, 0)
_ONLY_DOUBTS = "Only rule on the doubts. Report no other fault."
_A_PART = (
    "This is one part of a longer document. Report each requirement that this part does not meet, as the answers for "
    "all parts are joined. A name may be defined in another part."
)
_EXCERPT = "These are the changed sentences of a document that has been reviewed. Report only faults in them."
_REPAIRED = (
    "The document has been reviewed, and then changed as below. Rule on the doubts. Report a new fault only if these "
    "changes brought it in, and quote the changed words."
)


class PendingFault(NamedTuple):
    """A fault to rule on. One that a reviewer reported is found again by its `quote`, wherever the words have moved.

    `note` says what was wrong with the last ruling on it.
    """

    code: str
    fault: GateFault
    quote: str | None = None
    note: str = ""


@dataclass
class ReviewOutcome:
    """The rulings of a pass. `unsettled` got none that code could accept, and `unread` says why text was not read."""

    upheld: list[PendingFault] = field(default_factory=list)
    cleared: list[PendingFault] = field(default_factory=list)
    unsettled: list[PendingFault] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


class ReviewPass:
    """Reviews one version of a document. Given an `earlier` one, the reviewer is pointed to what differs."""

    def __init__(
        self, reviewer: Callable[..., Any], context: CheckContext, earlier: str | None, is_excerpted: bool
    ) -> None:
        self._ask_model, self._context, self._earlier, self._is_excerpted = reviewer, context, earlier, is_excerpted
        self._text = context.document.text

    def run(self, points: list[PendingFault]) -> ReviewOutcome:
        if self._earlier == self._text and not points:
            return ReviewOutcome()
        outcomes = self._read((0, len(self._text)), points, 0)
        return outcomes[0] if len(outcomes) == 1 else _joined(outcomes)

    def line_of(self, point: PendingFault) -> str:
        """The words that a point is about, with those around them."""
        start, end = point.fault.span
        if start == end:
            return ""
        first, last = self._text.rfind("\n", 0, start) + 1, (self._text + "\n").index("\n", end)
        return self._text[max(first, start - _LONGEST_WORDS // 2) : min(last, end + _LONGEST_WORDS // 2)].strip()

    def placed_again(self, point: PendingFault) -> PendingFault:
        return point._replace(fault=replace(point.fault, span=self._place(point.quote or "") or _NOWHERE))

    @cached_property
    def _quotable(self) -> Quotable:
        return Quotable(self._text)

    @cached_property
    def _changes(self) -> tuple[list[Span], list[str]]:
        """The spans of the lines that are new, and the lines that are gone."""
        old, new = (self._earlier or "").splitlines(keepends=True), self._text.splitlines(keepends=True)
        starts = [0, *accumulate(map(len, new))]
        steps = [step for step in SequenceMatcher(None, old, new).get_opcodes() if step[0] != "equal"]
        spans = [(starts[n], starts[n + 1]) for *_, low, high in steps for n in range(low, high) if new[n].strip()]
        gone = [line.strip() for _, low, high, *_ in steps for line in old[low:high] if line.strip()]
        return [span for span in spans if not self._context.is_rendered((span[0], span[1] - 1))], gone

    def is_changed(self, span: Span) -> bool:
        return self._earlier is None or any(overlaps(span, changed) for changed in self._changes[0])

    def _place(self, quote: str) -> Span | None:
        """The span of a quote. Of several, one that the author wrote comes first, and then one that is new."""
        places = self._quotable.find(quote)
        return min(places, key=lambda one: (self._context.is_rendered(one), not self.is_changed(one)), default=None)

    def _read(self, part: Span, points: list[PendingFault], splits: int) -> list[ReviewOutcome]:
        """Review a part, in halves if it is too long for the model."""
        own = [one for one in points if one.fault.span == _NOWHERE or part[0] <= one.fault.span[0] < part[1]]
        is_long = not self._is_excerpted and len(text_of(self._context, part)) > ROOM
        try:
            if not is_long or halves(self._context, part) == [part]:
                return [self._reviewed(part, own, splits)]
        except (PromptTooLong, CutOff) as error:
            if splits >= _MOST_SPLITS or self._is_excerpted:
                return [self._unread(part, own, error)]
            splits += 1
        except (BadReply, BudgetSpent) as error:
            return [self._unread(part, own, error)]
        parts = halves(self._context, part)
        reads = in_turn(partial(self._read, half, own, splits) for half in parts)
        return [outcome for outcomes in reads for outcome in outcomes]

    def _unread(self, part: Span, points: list[PendingFault], error: Exception) -> ReviewOutcome:
        first, last = (self._text.count("\n", 0, place) + 1 for place in (part[0], max(part[0], part[1] - 1)))
        return ReviewOutcome(unsettled=points, unread=[f"The reviewer did not read lines {first} to {last}: {error}."])

    def _reviewed(self, part: Span, points: list[PendingFault], splits: int) -> ReviewOutcome:
        """Ask the reviewer, and once more for whatever code cannot accept of the first answer."""
        outcome, context = ReviewOutcome(), self._context
        inputs = self._inputs(part, points, splits, outcome)
        try:
            answer = self._ask(inputs, points)
        except (PromptTooLong, CutOff):
            raise
        except BadReply as bad:
            scope = f"{inputs['scope']}\nYour last reply could not be used: {bad}.".strip()
            answer = self._ask(inputs | {"scope": scope}, points)
        again = self._ruled(points, answer.rulings, outcome)
        for reported in (one for one in answer.faults if context.runs(one.code)):
            again += self._reported(reported, outcome)
        try:
            rulings = self._ask(inputs | {"scope": _ONLY_DOUBTS}, again).rulings if again else []
        except (BadReply, BudgetSpent):
            rulings = []
        outcome.unsettled = self._ruled(again, rulings, outcome)
        return outcome

    def _inputs(self, part: Span, points: list[PendingFault], splits: int, outcome: ReviewOutcome) -> dict[str, Any]:
        context, sources, scopes = self._context, self._context.shared(sources_of), []
        if self._is_excerpted:
            lines = ((start, self._text[start:end]) for start, end in self._changes[0])
            spans = [(start + low, start + high) for start, line in lines for low, high in sentence_spans(line)]
            spans = [(low, high) for low, high in spans if self._text[low:high] not in (self._earlier or "")]
            # Under "Assumptions" a sentence claims less than it would elsewhere.
            changed = [one for low, high in spans for one in (self._heading_over(low), self._text[low:high]) if one]
            shown = [*(line for line in map(self.line_of, points) if line not in changed), *changed]
            spans += [one.fault.span for one in points if one.fault.span != _NOWHERE]
            named = (n for n in sources if context.id_of(n) in {one.fault.requirement for one in points})
            document, numbers = "\n".join(dict.fromkeys(shown)), sorted({*sources_for(context, spans, 0), *named})
            scopes.append(_EXCERPT)
        else:
            document, numbers = text_of(context, part), sources_for(context, [part], ROOM >> splits)
            if part != (0, len(self._text)):
                scopes.append(_A_PART)
            if self._earlier is not None:
                added = [f"+ {self._text[start:end].strip()}" for start, end in self._changes[0]]
                gone = [f"- {line[:_LONGEST_WORDS]}" for line in self._changes[1]]
                scopes += [_REPAIRED, *gone, *added] if gone or added else [_ONLY_DOUBTS]
            if unshown := sorted(sources.keys() - {*numbers}):
                outcome.skipped.append(Skipped(code="contradicted-claim", reason=_too_many(context, unshown)))
                if any(number in context.sources_of("requirement") for number in unshown):
                    outcome.unread.append("The requirements are too many for the reviewer to read at once.")
        return {
            "request": without_embedded_files(context.authors_words),
            "contract": terms_of(context).model_copy(update={"required_sections": []} if self._is_excerpted else {}),
            "sources": [sources[number] for number in numbers],
            "document": without_embedded_files(document),
            "scope": without_embedded_files("\n".join(scopes)),
        }

    def _heading_over(self, place: int) -> str:
        titles = (one.title for one in self._context.document.sections_at(place) if one.start < place)
        return f"## {title}" if (title := next(titles, "")) else ""

    def _ask(self, inputs: dict[str, Any], points: list[PendingFault]) -> Any:
        doubts = [
            Doubt(
                number=number, code=one.code, concern=f"{one.fault.message} {one.note}".strip(), words=self.line_of(one)
            )
            for number, one in enumerate(points, 1)
        ]
        return self._ask_model(**mask(inputs | {"doubts": doubts}))

    def _ruled(
        self, points: list[PendingFault], rulings: Sequence[Ruling], outcome: ReviewOutcome
    ) -> list[PendingFault]:
        """Record each ruling, and return the points that still need one. Of two on one point, the harsher holds."""
        by_number = {one.doubt: one for one in sorted(rulings, key=lambda one: one.verdict == "fault")}
        left = []
        for number, point in enumerate(points, 1):
            ruling, fault = by_number.get(number), point.fault
            if ruling is None:
                left.append(point._replace(note=point.note or "It got no ruling."))
            elif (
                ruling.verdict == "derived"
                and fault.figure
                and (why := formula_fault(ruling.working, fault.figure, self._context))
            ):
                left.append(point._replace(note=f"The working {quoted(ruling.working)} was refused: {why}."))
            elif ruling.verdict != "fault":
                outcome.cleared.append(point)
            elif point.quote is None:
                reason = " ".join(ruling.reason.split())
                outcome.upheld.append(
                    point._replace(fault=replace(fault, severity="error", hint=f"{reason} {fault.hint}"))
                )
            elif fault.span != _NOWHERE or (point.code == _UNCOVERED and fault.requirement):
                outcome.upheld.append(point._replace(note=""))
            elif span := self._place(ruling.quote):
                message = " ".join(ruling.reason.split()) or fault.message
                outcome.upheld.append(
                    PendingFault(point.code, replace(fault, span=span, message=message), ruling.quote)
                )
            else:
                left.append(point._replace(note="It needs a quote that is in the document."))
        return left

    def _reported(self, reported: ReviewedFault, outcome: ReviewOutcome) -> list[PendingFault]:
        """Record a fault whose quote or requirement is there, and return any other, to be asked about."""
        context, is_absent = self._context, reported.code == _UNCOVERED
        named = (
            n for n in context.sources_of("requirement") if reported.source.strip(" []") in (str(n), context.id_of(n))
        )
        id_ = next(map(context.id_of, named), None)
        span = _NOWHERE if is_absent and id_ else self._place(reported.quote)
        if is_absent and span is None and Quotable(context.authors_words).find(reported.quote):
            span, id_ = _NOWHERE, " ".join(reported.quote.split())[:80]
        fault = GateFault(
            " ".join(reported.why.split()), " ".join(reported.fix.split()), span or _NOWHERE, requirement=id_
        )
        if is_absent and id_:
            fault = replace(fault, message=f"Nothing meets {id_}. {fault.message}")
        point = PendingFault(reported.code, fault, "" if span == _NOWHERE else reported.quote)
        # A name is defined or it is not, however easy the fix.
        is_serious = reported.weight == "serious" or reported.code == "unknown-name"
        if span is None and not is_serious:
            return []
        if span is None:
            return [point._replace(note=f"Its quote {quoted(reported.quote)} is not in the document.")]
        is_known = any(
            (one.fault.span, one.fault.requirement, one.code) == (span, id_, point.code) for one in outcome.upheld
        )
        if is_known or (span != _NOWHERE and context.is_rendered(span)):
            return []
        # An excerpt cannot show that something is absent from the document.
        is_error = is_serious and not (self._is_excerpted and span == _NOWHERE)
        outcome.upheld.append(point if is_error else point._replace(fault=replace(fault, severity="warning")))
        return []


def _too_many(context: CheckContext, unshown: list[int]) -> str:
    return (
        f"{len(unshown)} sources that the text does not cite did not fit the review, from {context.marker(unshown[0])}."
    )


def _joined(outcomes: list[ReviewOutcome]) -> ReviewOutcome:
    """One outcome for all parts. Something is absent only if it is absent from every part."""

    def absent(points: list[PendingFault]) -> Iterator[tuple[tuple[str, ...], PendingFault]]:
        for one in (one for one in points if one.fault.span == _NOWHERE):
            yield (one.code, one.fault.requirement or one.fault.section or one.fault.message), one

    reason = f"It was reviewed in {len(outcomes)} parts, which were not compared with each other."
    whole = ReviewOutcome(skipped=[Skipped(code="self-contradiction", reason=reason)])
    everywhere = set.intersection(*({key for key, _ in absent(one.upheld + one.unsettled)} for one in outcomes))
    for one in outcomes:
        whole.upheld += [point for point in one.upheld if point.fault.span != _NOWHERE]
        whole.cleared += one.cleared
        whole.unsettled += [point for point in one.unsettled if point not in whole.unsettled]
        whole.unread += one.unread
        whole.skipped += [skipped for skipped in one.skipped if skipped not in whole.skipped]
    whole.upheld += {key: point for one in outcomes for key, point in absent(one.upheld) if key in everywhere}.values()
    return whole
