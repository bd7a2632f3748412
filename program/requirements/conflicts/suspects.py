"""Pairs of statements on one subject, of which the entailment model finds that each goes against the other."""

from collections.abc import Sequence

import numpy as np

from specbound.metrics.meaning.encoder import encode
from specbound.metrics.meaning.entailment import relate
from specbound.metrics.text.comparison import new_names
from specbound.program.reading.scopes import is_story
from specbound.signatures.items import Statement

MOST_SEARCHED = 2_000  # Statements. Each is held against every other.
# Likeness by the encoder. A longer text has more chances of a false pair, so there it takes more.
_RELATED, _ONE_SUBJECT, _SHORT_TEXT = 0.45, 0.6, 12
_OPPOSED = 0.9
_MOST_READ, _MOST_ASKED = 20, 3


def suspect_pairs(statements: Sequence[Statement]) -> list[tuple[int, int]]:
    """By their places, the most alike first."""
    searched = statements[:MOST_SEARCHED]
    rows = encode(one.text for one in searched)
    likeness = np.triu(rows @ rows.T, 1)
    firsts, seconds = np.nonzero(likeness > (_RELATED if len(searched) <= _SHORT_TEXT else _ONE_SUBJECT))
    closest = np.argsort(-likeness[firsts, seconds], kind="stable")[:_MOST_READ]
    pairs = zip(firsts[closest].tolist(), seconds[closest].tolist(), strict=True)
    return [pair for pair in pairs if _are_opposed(*(searched[at] for at in pair))][:_MOST_ASKED]


def _are_opposed(one: Statement, other: Statement) -> bool:
    names_other_things = new_names(one.text, other.text) and new_names(other.text, one.text)
    # All stories are alike in their frame, and the model takes two different wishes for a contradiction.
    are_stories = is_story(one.text) and is_story(other.text)
    if one.kind == other.kind == "non_goal" or names_other_things or are_stories:
        return False
    texts = [_as_claim(one), _as_claim(other)]
    return all(relate([(first, second)])[0].contradicts > _OPPOSED for first, second in (texts, texts[::-1]))


def _as_claim(statement: Statement) -> str:
    return f"This is left out: {statement.text}" if statement.kind == "non_goal" else statement.text
