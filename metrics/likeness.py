"""How near an output comes to a team's own finished work, beyond what a copy of the input would give."""

import re
from collections.abc import Sequence
from math import prod
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.judge import Score
from specbound.metrics.meaning.encoder import encode
from specbound.metrics.text.words import content_stems

# The most that a copy of the input scores, unless the label is itself such a copy.
COPY_SCORE = 0.2
NOTHING_TO_GO_BY = "There is no judge and no label, so nothing can raise this score."
# Two texts on one subject come this near by chance, and two good wordings of one point this near.
_UNRELATED, _SAME_POINT = 0.25, 0.8
_WORTH_TELLING, _MOST_TOLD = 0.6, 12
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")


def likeness(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float64]:
    """From 0 to 1, with a row for each text. Half of it is meaning, and half is shared words and figures."""
    both = (encode(texts) @ encode(others).T + shared_words(texts, others)) / 2
    return np.asarray(np.interp(both, [_UNRELATED, _SAME_POINT], [0, 1]))


def shared_words(texts: Sequence[str], others: Sequence[str]) -> NDArray[np.float64]:
    """From 0 to 1, by the content words and figures that two texts share. Saying more lowers it, as does less."""
    rows, columns = ([content_stems(text) | {*_NUMBER.findall(text)} for text in side] for side in (texts, others))
    shares = [2 * len(one & other) / (len(one) + len(other) or 1) for one in rows for other in columns]
    return np.array(shares).reshape(len(rows), len(columns))


def beyond_copying(value: float, copied: float) -> float:
    """Rescale a likeness so that the one which copying gets, `copied`, counts as `COPY_SCORE`."""
    if not COPY_SCORE < copied < 1:
        return value
    return float(np.interp(value, [0, copied, 1], [0, COPY_SCORE, 1]))


def overlap(alike: NDArray[np.float64]) -> float:
    """The F1 score of each row's and each column's best match, so that both gaps and padding cost."""
    if not alike.size:
        return 0.0
    recall, precision = alike.max(axis=1).mean(), alike.max(axis=0).mean()
    return float(2 * recall * precision / (recall + precision or 1))


def unmatched(texts: Sequence[str], alike: NDArray[np.float64]) -> list[str]:
    """The texts whose rows have no good match, the worst first."""
    best = alike.max(axis=1, initial=0)
    return [texts[row] for row in np.argsort(best, kind="stable")[:_MOST_TOLD] if best[row] < _WORTH_TELLING]


def like_the_label(written: Sequence[str], label: Sequence[str], given: Sequence[str], name: str) -> Score:
    """Compare the points that were `written` with the label's. `given` holds the input's sentences."""
    written = list(dict.fromkeys(written))  # Repeating a good point must not dilute the bad ones.
    alike = likeness(label, written)
    value = beyond_copying(overlap(alike), overlap(likeness(label, given)))
    missing = [f"The team's own {name}: {text}" for text in unmatched(label, alike)]
    return Score(value, missing or [f"The team has nothing like: {text}" for text in unmatched(written, alike.T)])


def earned(scores: Sequence[Score]) -> Score:
    """The mean of what the judge and the labels gave. With neither, nothing shows that it is better than a copy."""
    if not scores:
        return Score(COPY_SCORE, [NOTHING_TO_GO_BY])
    return Score(fmean(one.value for one in scores), [reason for one in scores for reason in one.reasons])


def lowered(score: Score, factors: Sequence[Score]) -> Score:
    """The score after each factor that is under 1, whose reasons come first."""
    faults = [one for one in factors if one.value < 1]
    reasons = [reason for one in (*faults, score) for reason in one.reasons]
    return Score(score.value * prod(one.value for one in faults), reasons)
