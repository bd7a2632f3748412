"""Finds conflicts. Code or a language model makes one certain; what only the entailment model sees is a doubt."""

import math
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from itertools import islice

import dspy

from specbound.program.context import decides, has_model, stage
from specbound.program.predictor import BoundPredict
from specbound.program.reading.vocabulary import rules
from specbound.program.requirements.conflicts.clashes import Clash
from specbound.program.requirements.conflicts.search import Pair, Search
from specbound.program.requirements.small_jobs import replies_to
from specbound.signatures.prompts.decisions import ConfirmConflict, JudgeConflicts, StatementPair
from specbound.signatures.report import Finding, Skipped
from specbound.signatures.requirements import Conflict, Statement

Verdicts = tuple[dict[Pair, Conflict], list[Skipped], list[Finding]]

NOT_JUDGED = "semantic-conflicts"
MOST_JUDGED = 60  # Pairs in one call to a strong model.
_MOST_CONFIRMED = 3  # Each is a call to the small model.
# The small model's chance of "yes" plus the likeness of the two. Neither tells a conflict alone.
_CONFIRMED, _DOUBTED = 1.05, 0.9


class ConflictFinder(dspy.Module):
    """Returns `conflicts`; `verdicts`, which add the doubtful and dismissed ones; `skipped`; and `findings`.

    A pair is not looked at again if it is `known`. If both of its ids are in one group of `compared`, a model has seen
    it, and only rules look. `judge` and `confirm` may be any modules with the signatures of the built-in ones.
    """

    def __init__(self, judge: dspy.Module | None = None, confirm: dspy.Module | None = None) -> None:
        super().__init__()
        self.judge: dspy.Module = judge or BoundPredict(JudgeConflicts)
        self.confirm: dspy.Module = confirm or BoundPredict(ConfirmConflict)
        if confirm is None:
            self.confirm.demos = [dspy.Example(**demo) for demo in rules("demos")["conflict"]]

    def forward(
        self, statements: Sequence[Statement], known: Sequence[Conflict] = (), compared: Sequence[Collection[str]] = ()
    ) -> dspy.Prediction:
        with stage("conflict"):
            search = Search([one for one in statements if one.kind != "background"], known, compared)
            clashes = search.clashes()
            judged, skipped, findings = (self._judged if decides("conflict") else self._confirmed)(search, clashes)
        found = {
            pair: search.conflict(pair, "certain", one.reason, one.advice) for pair, one in clashes.items()
        } | judged
        skipped += search.skipped()
        verdicts = [*known, *(found[pair] for pair in sorted(found))]
        conflicts = [one for one in verdicts if one.verdict == "certain"]
        return dspy.Prediction(conflicts=conflicts, verdicts=verdicts, skipped=skipped, findings=findings)

    def _judged(self, search: Search, clashes: dict[Pair, Clash]) -> Verdicts:
        """A strong model rules, in one call, on the clashes that may be harmless and on the closest other pairs."""
        doubtful = [pair for pair, clash in clashes.items() if not clash.flat]
        asked = dict(enumerate(islice([*doubtful, *search.candidates(clashes)], MOST_JUDGED), 1))
        pairs = [StatementPair(number=number, **search.texts(pair)) for number, pair in asked.items()]
        replies, findings = replies_to([partial(self.judge, pairs=pairs)] * bool(pairs))
        verdicts = {
            asked[one.number]: one for reply in replies if reply for one in reply.verdicts if one.number in asked
        }
        judged = {
            pair: search.conflict(pair, "certain" if one.conflict else "dismissed", one.reason).model_copy(
                update={"recommendation": one.recommendation}
            )
            for pair, one in verdicts.items()
            if one.conflict or pair in clashes
        }
        left = len({*asked.values(), *doubtful} - verdicts.keys())
        reason = f"The model did not judge {left} pairs of statements, so the rules stand for them."
        return judged, [Skipped(code=NOT_JUDGED, reason=reason)] * bool(left), findings

    def _confirmed(self, search: Search, clashes: dict[Pair, Clash]) -> Verdicts:
        """The entailment model names suspects, and a small model's "yes" makes one certain."""
        doubts = dict(search.doubts(clashes))
        judged = {pair: search.conflict(pair, "doubtful", reason) for pair, reason in doubts.items()}
        asked = list(islice(search.suspects(clashes), _MOST_CONFIRMED)) if has_model() else []
        config = {"max_tokens": 16, "logprobs": True, "top_logprobs": 8}
        replies, findings = replies_to([partial(self.confirm, **search.texts(pair), config=config) for pair in asked])
        for pair, reply in zip(asked, replies, strict=True):
            if reply and (score := _chance_of_yes(reply) + search.likeness(pair)) >= _CONFIRMED:
                judged[pair] = search.conflict(pair, "certain", "Two models find that these cannot both hold")
            elif reply and score >= _DOUBTED:
                judged.setdefault(pair, search.conflict(pair, "doubtful", "They seem to go against each other"))
        reason = "The model did not confirm or clear every suspect pair of statements."
        return judged, [Skipped(code=NOT_JUDGED, reason=reason)] * (None in replies), findings


def _chance_of_yes(reply: dspy.Prediction) -> float:
    """From the odds of "yes" against "no" where the model chose between them. A server may give only its choice."""
    tokens = reply.get("logprobs") or ()
    # DSPy's own adapters give them in the form of the chat API.
    for token in getattr(tokens, "content", tokens):
        if token.token.strip(' "').lower() in ("yes", "no"):
            odds: dict[str, float] = defaultdict(float)
            for other in getattr(token, "top", None) or getattr(token, "top_logprobs", None) or [token]:
                odds[other.token.strip(' "').lower()] += math.exp(other.logprob)
            return odds["yes"] / (odds["yes"] + odds["no"] or 1)
    return float(reply.contradict == "yes")
