"""The score of one acceptance criterion."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from specbound.metrics.judge import Score, judged_criterion
from specbound.metrics.labels import holds, is_copied
from specbound.metrics.likeness import COPY_SCORE, earned, likeness, lowered, shared_words
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.words import content_stems

PARTS = ("given", "when", "then")
_ON_THE_SUBJECT = 0.3
_ENOUGH_OF_ITS_OWN = 0.8
_SAME_WORDS = 0.9
_MOST_GROWTH = 4
_SURELY_OPPOSED = 0.9


def criterion_score(row: Mapping[str, Any], pred: Any, judge: Any) -> Score:
    """Scores the `given`, `when` and `then` of one acceptance criterion."""
    if pred.get("faults"):
        return Score(0, [f"The reply was refused: {why}." for why in pred.faults])
    requirement, parts = row["requirement"], [pred[name] for name in PARTS]
    criterion, scores = as_sentence(parts), []
    if judge:
        scores.append(judged_criterion(judge, requirement, criterion))
    if all(row.get(name) for name in PARTS):
        scores.append(_like_the_label(parts, [row[name] for name in PARTS], requirement))
    elif words := row.get("words"):
        left_out = [f"The test leaves out: {word}." for word in words if not holds(criterion, [word])]
        scores.append(Score(1 - len(left_out) / len(words), left_out))
    return lowered(earned(scores), [_not_a_copy(parts, requirement)])


def as_sentence(parts: Sequence[str]) -> str:
    return "Given {}, when {}, then {}.".format(*parts)


def _like_the_label(parts: Sequence[str], label: Sequence[str], requirement: str) -> Score:
    """The same case and the same result, in as many words of its own as the label has."""
    # A condition may stand in either of the first two parts.
    case, result = likeness([" ".join(label[:2]), label[2]], [" ".join(parts[:2]), parts[2]]).diagonal()
    # The encoder cannot tell a result from its opposite, and the entailment model finds a vague one to follow.
    there, back = relate([(label[2], parts[2]), (parts[2], label[2])])
    same = max(there.entails, back.entails) * min(1, result / _ON_THE_SUBJECT)
    value = fmean([case, result, same])
    wanted = _ENOUGH_OF_ITS_OWN * _own_share(label, requirement)
    own = min(1, _own_share(parts, requirement) / wanted) if wanted else 1
    faults = [Score(COPY_SCORE + (1 - COPY_SCORE) * own, ["It adds little to the requirement. Set up a real case."])]
    if min(there.contradicts, back.contradicts) > _SURELY_OPPOSED:
        faults.append(Score(COPY_SCORE, ["The result goes against the expected one."]))
    reasons = [f"The team's own criterion: {as_sentence(label)}"] if value < 1 else []
    return lowered(Score(value, reasons), faults)


def _own_share(parts: Sequence[str], requirement: str) -> float:
    stems = content_stems(" ".join(parts))
    return len(stems - content_stems(requirement)) / max(len(stems), 1)


def _not_a_copy(parts: Sequence[str], requirement: str) -> Score:
    repeats = any(shared_words([one], [other]).item() > _SAME_WORDS for one, other in combinations(parts, 2))
    copies = any(is_copied(requirement, [part]) and is_copied(part, [requirement]) for part in parts)
    rambles = len(" ".join(parts).split()) > _MOST_GROWTH * max(len(requirement.split()), 10)
    advice = "Give a starting state, an action and a result, briefly. Do not just repeat the requirement's words."
    return Score(COPY_SCORE if repeats or copies or rambles else 1, [advice])
