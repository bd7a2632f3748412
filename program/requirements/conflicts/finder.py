"""Finds conflicts. Code or a strong model makes one certain; what only the entailment model sees is a doubt."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import partial

import dspy
import numpy as np

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.comparison import new_figures, new_names
from specbound.program.context import model_decides, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.passages import shortened
from specbound.program.reading.structure import STORY
from specbound.program.requirements.conflicts.exact import exact_conflicts
from specbound.program.requirements.optional_calls import replies_to
from specbound.signatures.errors import PromptTooLong
from specbound.signatures.extraction import Conflict
from specbound.signatures.items import Statement
from specbound.signatures.prompts.requirements import CompareItems, NumberedStatement, ProposedConflict
from specbound.signatures.report import Skipped

NOT_JUDGED = "semantic-conflicts"
_MOST_JUDGED = 300_000  # Characters in one call.
_MOST_SEARCHED = 2_000  # Statements. Each is held against every other.
# Likeness by the encoder. A longer text has more chances of a false pair, so there it takes more.
_RELATED, _ONE_SUBJECT, _SHORT_TEXT = 0.45, 0.6, 12
_OPPOSED = 0.9
_MOST_READ, _MOST_ASKED = 20, 3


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
        is_trusted = model_decides() and sum(len(one.text) for one in asked) <= _MOST_JUDGED
        with stage("conflict"):
            jobs = [partial(self._judged, asked)] if is_trusted and not is_seen else []
            replies, findings = replies_to(jobs)
            judged = [one for reply in replies if reply for one in _verdicts(reply, asked)]
            is_read = is_trusted and None not in replies
            doubts = [] if is_read or is_seen else _doubts(asked)
            verdicts: dict[frozenset[str], Conflict] = {}
            for one in [*known, *judged, *exact_conflicts(asked, is_read), *doubts]:
                verdicts.setdefault(frozenset((one.first, one.second)), one)
        skipped = []
        if model_decides() and not (is_read or is_seen):
            skipped.append(Skipped(code=NOT_JUDGED, reason="The model did not compare the requirements as a whole."))
        if len(asked) > _MOST_SEARCHED and not is_read:
            reason = f"Past the first {_MOST_SEARCHED:,} statements, only exact conflicts were looked for."
            skipped.append(Skipped(code="conflict-rules", reason=reason))
        conflicts = [one for one in verdicts.values() if one.verdict == "certain"]
        return dspy.Prediction(conflicts=conflicts, verdicts=[*verdicts.values()], skipped=skipped, findings=findings)

    def _judged(self, statements: Sequence[Statement]) -> dspy.Prediction | None:
        """A server with a short context can read the parts, and never the whole."""
        shown = [
            NumberedStatement(id=one.id, text=one.text, form="out of scope" if one.kind == "non_goal" else "")
            for one in statements
        ]
        try:
            return self.judge(requirements=shown)
        except PromptTooLong:
            return None


def reported_conflicts(reported: Iterable[ProposedConflict], ids: Sequence[str]) -> Iterator[Conflict]:
    """Those of a model's conflicts that name two of `ids`, each pair in their order."""
    for one in reported:
        if len(pair := [id_ for id_ in ids if id_ in (one.first, one.second)]) == 2:
            said = {"reason": shortened(one.reason, 400), "recommendation": shortened(one.recommendation, 400)}
            yield Conflict(first=pair[0], second=pair[1], verdict="certain", **said)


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


def _doubts(statements: Sequence[Statement]) -> list[Conflict]:
    """Pairs on one subject, the most alike first, in which the entailment model finds each against the other."""
    rows = encode(one.text for one in statements[:_MOST_SEARCHED])
    likeness = np.triu(rows @ rows.T, 1)
    firsts, seconds = np.nonzero(likeness > (_RELATED if len(rows) <= _SHORT_TEXT else _ONE_SUBJECT))
    closest = np.argsort(-likeness[firsts, seconds], kind="stable")[:_MOST_READ]
    return [
        Conflict(first=one.id, second=other.id, verdict="doubtful", reason="They seem to go against each other")
        for at in closest
        if _are_opposed(one := statements[firsts[at]], other := statements[seconds[at]])
    ][:_MOST_ASKED]


def _are_opposed(one: Statement, other: Statement) -> bool:
    names_other_things = new_names(one.text, other.text) and new_names(other.text, one.text)
    # All stories are alike in their frame, and the model takes two different wishes for a contradiction.
    if (
        one.kind == other.kind == "non_goal"
        or names_other_things
        or (STORY.match(one.text) and STORY.match(other.text))
    ):
        return False
    first, second = (
        f"This is left out: {side.text}" if side.kind == "non_goal" else side.text for side in (one, other)
    )
    return all(relate([pair])[0].contradicts > _OPPOSED for pair in ((first, second), (second, first)))
