"""What the classifier sees of a statement: its words, its headings, its form and its neighbours."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from specbound.metrics.meaning.encoder import encode, encode_with_inner
from specbound.metrics.meaning.entailment import inner_states
from specbound.metrics.text.words import is_negated
from specbound.program.reading.passages import Passage

Rows = NDArray[np.float32]

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")
_LONGEST = 600  # Characters. The opening of a statement tells what it is.
_SHORT_REQUEST, _MANY_IDS = 20, 20  # Statements.
_ENDS = 2
_HYPOTHESIS = "This is a requirement."
FORM = "form: "


def vectors(passages: Sequence[Passage]) -> Rows:
    """For each, the encoder's two vectors of its text, and one each of its nearest heading and the heading above."""
    paths = [_headings(one) for one in passages]
    above = (encode(path[at] for path in paths) * [[bool(path[at])] for path in paths] for at in (0, 1))
    return np.hstack([encode_with_inner(_opening(one.text) for one in passages), *above], dtype=np.float32)


def entailment_vectors(passages: Sequence[Passage]) -> Rows:
    """For each, how the entailment model reads it under its heading. That takes ten times as long as `vectors`."""
    headed = (f"{_headings(one)[0].rstrip(':')}: {_opening(one.text)}".removeprefix(": ") for one in passages)
    return np.array(inner_states((text, _HYPOTHESIS) for text in headed))


def is_plain_request(passages: Sequence[Passage]) -> bool:
    """A short text, or one with no sections. Most of it asks, and a statement's neighbours tell little."""
    return len(passages) <= _SHORT_REQUEST or not any(one.section for one in passages)


def marks(passages: Sequence[Passage]) -> list[list[str]]:
    """For each, the names of its word pairs and of its form. Which of them matter is fitted."""
    whole = ["plain request"] if is_plain_request(passages) else []
    if sum(one.is_one_item for one in passages) >= _MANY_IDS:
        whole.append("many ids")
    forms = [[*_form(one), *whole] for one in passages]
    return [[*_word_marks(one), *(FORM + name for name in form)] for one, form in zip(passages, forms, strict=True)]


def neighbourhood(passages: Sequence[Passage], odds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each statement's own log-odds of asking, with the leaning of its neighbours, its section and its lead-in."""
    leaning = np.tanh(odds / 2)
    places = [one.under[-1].start if one.under else -1 for one in passages]
    _, section, sizes = np.unique(places, return_inverse=True, return_counts=True)
    together = section[1:] == section[:-1]
    before, after = np.append(0, leaning[:-1] * together), np.append(leaning[1:] * together, 0)
    others = (np.bincount(section, leaning)[section] - leaning) / sizes[section]
    is_entry = np.array([one.listed and not one.continues for one in passages])
    own = {one.start: leans for one, leans in zip(passages, leaning, strict=True)}
    lead_ins = [own.get(place, 0) for place in places]
    return np.column_stack([odds, before, after, others, others * is_entry, lead_ins])


def _opening(text: str) -> str:
    return text[:_LONGEST].replace("’", "'")


def _headings(passage: Passage) -> tuple[str, str]:
    """A document's title tells its subject, and nothing of what a statement is."""
    texts = [one.text[:_LONGEST] for one in passage.under] if passage.section else []
    nearest, outer, *_ = [*reversed(texts[1:] or texts), "", ""]
    return nearest, outer


def _tokens(text: str) -> list[str]:
    return [re.sub(r"\d+", "0", token) for token in _TOKEN.findall(_opening(text).lower())]


def _word_marks(passage: Passage) -> list[str]:
    tokens = ["^", *_tokens(passage.text), "$"]
    endings = [f"-{token[-_ENDS:]}" for token in tokens if len(token) > 4]
    return list(dict.fromkeys([*tokens[1:-1], *map(" ".join, pairwise(tokens)), *endings]))


def _form(passage: Passage) -> list[str]:
    facts = {
        "listed": passage.listed and not passage.continues,
        "continues": passage.continues,
        "question": passage.text.endswith("?"),
        "announces": passage.text.endswith(":"),
        "row": passage.is_row,
        "numbered": passage.is_one_item or passage.label,
        "ranked": passage.priority,
        "led in": passage.lead_in,
        "spoken": passage.speaker,
        "describes": passage.describes,
        "no heading": not passage.section,
        "limit": any(one.comparator != "=" for one in passage.quantities),
        "negated": is_negated(passage.text),
        "excluded": passage.is_excluded,
        "emphasised": passage.typed[:1] in "*_[",
    }
    units = sorted({f"in {one.unit}" for one in passage.quantities})
    length = f"length {len(passage.text.split()).bit_length()}"
    return [*(name for name, holds in facts.items() if holds), *units, length]
