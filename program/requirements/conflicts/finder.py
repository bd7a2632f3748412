"""Finds conflicts. Code or a strong model makes one certain; what only the entailment model sees is a doubt."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

import dspy

from specbound.metrics.text.comparison import new_figures
from specbound.program.context import decides, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.findings import shortened
from specbound.program.requirements.conflicts.exact import exact_conflicts
from specbound.program.requirements.conflicts.suspects import MOST_SEARCHED, suspect_pairs
from specbound.program.requirements.optional_calls import replies_to
from specbound.signatures.errors import PromptTooLong
from specbound.signatures.extraction import Conflict
from specbound.signatures.items import Statement
from specbound.signatures.prompts.requirements import CompareItems, NumberedStatement, ProposedConflict
from specbound.signatures.report import Skipped

NOT_JUDGED = "semantic-conflicts"
_MOST_JUDGED = 300_000  # Characters in one call.


class ConflictFinder(dspy.Module):
    """Returns `conflicts`; `verdicts`, which add the doubtful ones and the repeats; `skipped`; and `findings`.

    What is `known` stands. A strong model is asked only if no group of `compared` holds every id, as it has then seen
    them side by side already. `judge` may be any module with the signature `CompareItems`.
    """

    def __init__(self, judge: dspy.Module | None = None) -> None:
        super().__init__()
        self.judge: dspy.Module = judge or BoundPredict(CompareItems)

    def forward(
        self, statements: Sequence[Statement], known: Sequence[Conflict] = (), compared: Sequence[Collection[str]] = ()
    ) -> dspy.Prediction:
        asked = [one for one in statements if one.kind != "background"]
        is_seen = len(asked) < 2 or any({one.id for one in asked} <= set(group) for group in compared)
        is_trusted = decides("conflict") and sum(len(one.text) for one in asked) <= _MOST_JUDGED
        with stage("conflict"):
            jobs = [partial(self._judged, asked)] if is_trusted and not is_seen else []
            replies, findings = replies_to(jobs)
            judged = [one for reply in replies if reply for one in _verdicts(reply, asked)]
            is_read = is_trusted and None not in replies
            doubts = [] if is_read or is_seen else _doubts(asked)
            verdicts: dict[frozenset[str], Conflict] = {}
            for one in [*known, *judged, *_exact(asked, is_read), *doubts]:
                verdicts.setdefault(frozenset((one.first, one.second)), one)
        skipped = []
        if decides("conflict") and not (is_read or is_seen):
            skipped.append(Skipped(code=NOT_JUDGED, reason="The model did not compare the requirements as a whole."))
        if len(asked) > MOST_SEARCHED and not is_read:
            reason = f"Past the first {MOST_SEARCHED:,} statements, only exact conflicts were looked for."
            skipped.append(Skipped(code="conflict-rules", reason=reason))
        conflicts = [one for one in verdicts.values() if one.verdict == "certain"]
        return dspy.Prediction(conflicts=conflicts, verdicts=[*verdicts.values()], skipped=skipped, findings=findings)

    def _judged(self, statements: Sequence[Statement]) -> dspy.Prediction | None:
        """A server with a short context can read the parts, and never the whole."""
        try:
            return self.judge(requirements=_shown(statements))
        except PromptTooLong:
            return None


def reported_conflicts(reported: Iterable[ProposedConflict], ids: Sequence[str]) -> Iterator[Conflict]:
    """Those of a model's conflicts that name two of `ids`, each pair in their order."""
    for one in reported:
        if len(pair := [id_ for id_ in ids if id_ in (one.first, one.second)]) == 2:
            said = {"reason": shortened(one.reason, 400), "recommendation": shortened(one.recommendation, 400)}
            yield Conflict(first=pair[0], second=pair[1], verdict="certain", **said)


def _shown(statements: Sequence[Statement]) -> list[NumberedStatement]:
    forms = {"non_goal": "out of scope"}
    return [NumberedStatement(id=one.id, text=one.text, form=forms.get(one.kind, "")) for one in statements]


def _verdicts(reply: dspy.Prediction, statements: Sequence[Statement]) -> Iterator[Conflict]:
    by_id = {one.id: one for one in statements}
    yield from reported_conflicts(reply.conflicts, list(by_id))
    repeated: set[str] = set()
    for one in reply.repeats:
        kept, repeat = by_id.get(one.of), by_id.get(one.repeat)
        if kept and repeat and kept is not repeat and kept.id not in repeated:
            is_same_side = (kept.kind == "non_goal") == (repeat.kind == "non_goal")
            if is_same_side and not new_figures(repeat.text, kept.text):
                repeated.add(repeat.id)
                yield Conflict(first=kept.id, second=repeat.id, verdict="repeat", reason="")


def _exact(statements: Sequence[Statement], is_read: bool) -> Iterator[Conflict]:
    """The same words under two headings may be about two things."""
    for found in exact_conflicts(statements):
        first, second = statements[found.first], statements[found.second]
        is_certain = (found.is_flat or not is_read) and (found.is_named or first.heading == second.heading)
        yield Conflict(
            first=first.id, second=second.id, verdict="certain" if is_certain else "doubtful", reason=found.reason
        )


def _doubts(statements: Sequence[Statement]) -> list[Conflict]:
    reason = "They seem to go against each other"
    return [
        Conflict(first=statements[first].id, second=statements[second].id, verdict="doubtful", reason=reason)
        for first, second in suspect_pairs(statements)
    ]
